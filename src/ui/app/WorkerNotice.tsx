import { t } from "../../base/i18n";
import { quote } from "../../base/text";
import { MERGE } from "../../engine/journal/events";
import { isRunning } from "../../engine/journal/state";
import { lacksWorker, WAITING_TEXT } from "../../llm/waiting";
import { graphOf } from "../../plan/graph";
import { titleOf } from "../../plan/schema";
import { useEditor, useView } from "../editor/editor";
import { useStatuses, useStreamStatus } from "../editor/stream-store";
import { Notice } from "../kit/Notice";
import { openSettings } from "../settings/models/model-settings";

const NO_TEMPORAL = WAITING_TEXT["no-temporal"];

/** Says why a run stands still. Its card may be out of sight, and the answer has no card. */
export function WorkerNotice() {
  const active = useView(({ state, past }) => (past || !isRunning(state) ? undefined : state.active));
  const stuck = useStatuses((statuses = new Map()) => {
    for (const [target, status] of statuses) {
      // The answer has a status while it is checked too, when no execution is active.
      const isCurrent = active && (target === MERGE || active.has(target));
      if (isCurrent && (status === NO_TEMPORAL || lacksWorker(status))) return target;
    }
    return undefined;
  });
  return stuck === undefined ? null : <Stuck target={stuck} />;
}

function Stuck({ target }: { target: string | null }) {
  const editor = useEditor();
  const status = useStreamStatus(target) ?? "";
  const isCutOff = useStatuses((statuses) => statuses?.get(target) === NO_TEMPORAL);
  const about = isCutOff ? undefined : graphOf(editor.plan).get(target ?? "");
  const actions = [
    about && { label: t("Show"), onClick: () => editor.show(about.id) },
    !isCutOff && { label: t("See the workers"), onClick: openSettings },
  ];
  return (
    <Notice banner tone="warning" urgency="warning" actions={actions}>
      {about ? t("{name}: {text}", { name: quote(titleOf(about)), text: status }) : status}
    </Notice>
  );
}
