import { messageOf } from "../../base/text";
import { keepCopy, openPlan } from "../../browser/library";
import { libraryConnection } from "../../browser/library-connection";
import { isServedLocally } from "../../browser/local-server";
import { replacementListeners } from "../../browser/served-journal";
import { applyStashedChanges } from "../../browser/unsaved-changes";
import { isRunning } from "../../engine/journal/state";
import { Editor } from "../editor/editor";
import { AgentEditor } from "../external/agent/agent-editor";
import { preloadLazyModules } from "../external/agent/preload-modules";
import { showError } from "../kit/toast";
import { migrateFollowUps } from "../planning/revise/migrate-follow-ups";
import { hasPendingRequest } from "../running/requests/requests";

type Opened = { editor: Editor; error?: undefined } | { editor?: undefined; error: string };

/** Long enough not to slow the opening of a plan. */
const PRELOAD_DELAY_MS = 5000;

const open = new Map<string, Promise<Opened>>();
const failed = new Set<string>();

async function openEditor(key: string): Promise<Editor> {
  const live = await openPlan(key);
  // Only the plan can say whose it is, as the list may not have come yet.
  if (live.state.supervision && isServedLocally()) {
    live.close();
    return AgentEditor.open(key);
  }
  await applyStashedChanges(key, live);
  await migrateFollowUps(key, live);
  if (isServedLocally()) setTimeout(preloadLazyModules, PRELOAD_DELAY_MS);
  return new Editor(key, live);
}

/** An editor outlives its screen, so that a run goes on while the user looks at another plan. */
export function editorFor(key: string): Promise<Opened> {
  const opening =
    open.get(key) ??
    openEditor(key)
      .then((editor) => ({ editor }))
      .catch((error: unknown) => {
        failed.add(key);
        return { error: messageOf(error) };
      });
  open.set(key, opening);
  return opening;
}

/** Lets the next `editorFor` try again, if the plan has failed to open. */
export function forgetFailure(key: string): void {
  if (failed.delete(key)) open.delete(key);
}

/** Closing a busy editor would lose a model call in progress, or the notifications of a run that is elsewhere. */
function isInUse(editor: Editor): boolean {
  if (editor instanceof AgentEditor) return editor.hasUnsentChanges;
  return editor.runsInThisTab || isRunning(editor.live.state) || hasPendingRequest(editor);
}

// The editor is about to show what is left of the file, and its present state may be the only good one.
replacementListeners.add(async (key) => {
  const editor = (await open.get(key))?.editor;
  if (editor && !(editor instanceof AgentEditor)) await keepCopy(editor.plan).catch(showError);
});

export async function closeIdleEditors(except: string): Promise<void> {
  // They could not be opened again.
  if (libraryConnection.isLost) return;
  for (const [key, opening] of [...open]) {
    const { editor } = await opening;
    if (key === except || (editor && isInUse(editor))) continue;
    open.delete(key);
    failed.delete(key);
    editor?.close();
  }
}
