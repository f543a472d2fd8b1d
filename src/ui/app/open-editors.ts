import { messageOf } from "../../base/text";
import { openPlan } from "../../browser/library";
import { applyStashedChanges } from "../../browser/unsaved-changes";
import { Editor } from "../editor/editor";
import { AgentEditor } from "../external/agent/agent-editor";
import { migrateFollowUps } from "../planning/revise/migrate-follow-ups";
import { hasPendingRequest } from "../running/requests/requests";

type Opened = { editor: Editor; error?: undefined } | { editor?: undefined; error: string };

const open = new Map<string, Promise<Opened>>();

const AGENT_PREFIX = "agent:";

/** This cannot collide with the key of a library plan, which never has a colon. */
export function agentEditorKey(planKey: string): string {
  return `${AGENT_PREFIX}${planKey}`;
}

async function openEditor(key: string): Promise<Editor> {
  if (key.startsWith(AGENT_PREFIX)) return AgentEditor.open(key, key.slice(AGENT_PREFIX.length));
  const live = await openPlan(key);
  await applyStashedChanges(key, live);
  await migrateFollowUps(key, live);
  return new Editor(key, live);
}

/** An editor outlives its screen, so that a run goes on while the user looks at another plan. */
export function editorFor(key: string): Promise<Opened> {
  const opening =
    open.get(key) ??
    openEditor(key)
      .then((editor) => ({ editor }))
      .catch((error: unknown) => ({ error: messageOf(error) }));
  open.set(key, opening);
  return opening;
}

/** Closing a busy editor would lose a model call in progress, and the user would pay for it again. */
function isInUse(editor: Editor): boolean {
  if (editor instanceof AgentEditor) return editor.hasUnsentChanges;
  return editor.runsInThisTab || hasPendingRequest(editor);
}

export async function closeIdleEditors(except: string): Promise<void> {
  for (const [key, opening] of [...open]) {
    const { editor } = await opening;
    if (key === except || (editor && isInUse(editor))) continue;
    open.delete(key);
    editor?.close();
  }
}
