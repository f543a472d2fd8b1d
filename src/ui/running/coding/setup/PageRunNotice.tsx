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
      This run is in the page, and agents and commands need the planvas command. Those that you approve start there once
      nothing else is left to run. To start them sooner, pause and resume.
    </Notice>
  );
}
