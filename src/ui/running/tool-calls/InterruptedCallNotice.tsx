import { t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { isRunning } from "../../../engine/journal/state";
import { hasUnknownEffect } from "../../../engine/journal/tool-calls/calls";
import { toolLabel } from "../../../engine/journal/tool-calls/describe-call";
import { callsOf } from "../../../insights/tool-use-summary";
import { graphOf } from "../../../plan/graph";
import { shownTitleOf } from "../../../plan/schema";
import { useEditor, useView } from "../../editor/editor";
import { Notice } from "../../kit/Notice";
import { rich } from "../../kit/rich";

/** Between runs, names an interrupted tool call, so that the user can check its effect before resuming. */
export function InterruptedCallNotice() {
  const editor = useEditor();
  const state = useView((view) => (isRunning(view.state) ? undefined : view.state));
  if (!state) return null;
  const [first, ...more] = graphOf(state.plan)
    .order.filter((subtask) => subtask.state === "TODO")
    .flatMap((subtask) =>
      callsOf(state, subtask)
        .filter(hasUnknownEffect)
        .map((call) => ({ subtask, call })),
    );
  if (!first) return null;
  return (
    <Notice
      banner
      tone="warning"
      actions={[{ label: t("Show the call"), onClick: () => editor.show(first.subtask.id) }]}
    >
      {rich(
        "{name} called {tool} and never heard back, so its effect is unknown. It is not repeated without asking you.{others, plural, =0 {} one { The same goes for # other call.} other { The same goes for # other calls.}}",
        {
          name: quote(shownTitleOf(first.subtask)),
          tool: <code>{toolLabel(first.call.tool)}</code>,
          others: more.length,
        },
      )}
    </Notice>
  );
}
