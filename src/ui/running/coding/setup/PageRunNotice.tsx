import { t } from "../../../../base/i18n";
import { isCodingPlan } from "../../../../plan/coding";
import { useEditor, useView } from "../../../editor/editor";
import { Notice } from "../../../kit/Notice";

/** For an agent's or a command's subtask that is added to a run in the page, which cannot start it. */
export function PageRunNotice() {
  const editor = useEditor();
  const applies = useView(
    ({ state: { plan, run } }) =>
      isCodingPlan(plan) && run?.phase === "running" && !run.inCommand && editor.runsInThisTab,
  );
  if (!applies) return null;
  return (
    <Notice banner tone="info">
      {t(
        "Subtasks for agents and commands will start once the rest of this run is done. To start them sooner, pause and resume.",
      )}
    </Notice>
  );
}
