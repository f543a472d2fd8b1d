import { isServedLocally } from "../../../browser/local-server";
import { isMeantForAgent, needsSetup } from "../../../engine/status/coding-setup";
import { isWatched } from "../../../engine/status/watched";
import { isCodingPlan } from "../../../plan/coding";
import type { Editor } from "../../editor/editor";
import { editorStore } from "../../editor/editor-store";

export interface GrantRequest {
  /** What the dialog's button goes on to do. "allow" only stores the choices, and "ask" has the agent revise the plan. */
  verb: "run" | "approve" | "allow" | "ask";
  /** The subtasks that have no assignee go to the agent. */
  assigns?: boolean;
  /** Called once the grant is stored. It must read the plan anew, since the dialog may have edited it. */
  resume?(editor: Editor): unknown;
}

/** Why the dialog that allows work in a repository is open, if it is. */
export const [grantRequestStoreOf, useGrantRequest] = editorStore<{ request?: GrantRequest }>({});

export function openGrantDialog(editor: Editor, request: GrantRequest): void {
  grantRequestStoreOf(editor).setState({ request });
}

/** Opens the dialog if the plan has programs that the user has not allowed, and returns whether it did. */
export function promptForGrant(
  editor: Editor,
  resume: GrantRequest["resume"],
  verb: "run" | "approve" = "run",
): boolean {
  const { state } = editor.live;
  const assigns = isMeantForAgent(state);
  const lacksCommand = isCodingPlan(state.plan) && !isServedLocally();
  const asks = !isWatched(state) && (assigns || lacksCommand || needsSetup(state));
  if (asks) openGrantDialog(editor, { verb, assigns, resume });
  return asks;
}
