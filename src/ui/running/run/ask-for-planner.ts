import { isServedLocally } from "../../../browser/local-server";
import { isDropped } from "../../../engine/journal/fingerprint";
import { isWatched } from "../../../engine/status/watched";
import { runsAgent } from "../../../plan/coding";
import { isTemplate } from "../../../plan/template";
import type { Editor } from "../../editor/editor";
import { askForModel } from "../../settings/models/model-settings";
import { hasWorkers } from "../../settings/models/use-workers";
import { openGrantDialog } from "./grant-request";

/** Whether the plan's own agent would revise it, once the user has allowed that agent. */
export function plansWithAgent({ plan, live }: Editor): boolean {
  const hasAgent = plan.subtasks.some((subtask) => runsAgent(subtask) && !isDropped(subtask));
  // With workers, the dialog would offer their agents, which take no part in planning.
  return hasAgent && isServedLocally() && !hasWorkers() && !isWatched(live.state) && !isTemplate(plan);
}

/** Asks for what a `request` lacked: leave to start the plan's agent, or else a model. */
export function askForPlanner(editor: Editor, pending: Parameters<typeof askForModel>[0]): void {
  if (plansWithAgent(editor)) openGrantDialog(editor, { verb: "ask", resume: pending.resume });
  else askForModel(pending);
}
