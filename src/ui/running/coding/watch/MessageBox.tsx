import { type KeyboardEvent, useState } from "react";
import { t } from "../../../../base/i18n";
import type { PlanState } from "../../../../engine/journal/state";
import { tellAgent } from "../../../../engine/scheduler/coding-actions";
import { useEditor } from "../../../editor/editor";
import { editorStore } from "../../../editor/editor-store";
import { Button } from "../../../kit/Button";
import { runUpTo } from "../../run/run-commands";

/** By subtask. They are kept outside the box, so that looking at another card loses nothing. */
const [draftStoreOf, useDrafts] = editorStore<{ drafts: ReadonlyMap<string, string> }>({ drafts: new Map() });

/** Sends a subtask's agent a message, and runs the subtask if it is not running. */
export function MessageBox({ state, id }: { state: PlanState; id: string }) {
  const editor = useEditor();
  const draft = useDrafts(({ drafts }) => drafts.get(id) ?? "");
  const setDraft = (text: string) =>
    draftStoreOf(editor).setState(({ drafts }) => ({ drafts: new Map(drafts).set(id, text) }));
  const [isSending, setSending] = useState(false);
  const unheard = unheardMessages(state, id);

  const send = () => {
    if (isSending || !draft.trim()) return;
    setSending(true);
    editor.perform(async ({ live }) => {
      await tellAgent(live, id, draft).finally(() => setSending(false));
      setDraft("");
      if (!live.state.active.has(id)) await runUpTo(editor, [id]);
    });
  };
  const sendOnEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    send();
  };

  return (
    <>
      {unheard.length > 0 && (
        <div>
          <h4 className="caption mb-1">{t("Waiting for the agent")}</h4>
          <ul aria-label={t("Messages that the agent has yet to deal with")} className="flex flex-col gap-1">
            {[...unheard.entries()].map(([index, text]) => (
              <li
                key={index}
                dir="auto"
                className="rounded-lg bg-wash px-2 py-1 text-xs whitespace-pre-wrap wrap-anywhere"
              >
                {text}
              </li>
            ))}
          </ul>
        </div>
      )}
      <div className="flex items-end gap-1.5">
        <textarea
          dir="auto"
          aria-label={t("Message to the agent")}
          placeholder={t("Tell the agent…")}
          value={draft}
          readOnly={isSending}
          onChange={({ target }) => setDraft(target.value)}
          onKeyDown={sendOnEnter}
          className="field field-sizing-content max-h-40 min-w-0 flex-1 resize-none"
        />
        <Button onClick={send}>{state.active.has(id) ? t("Send") : t("Send and run")}</Button>
      </div>
    </>
  );
}

function unheardMessages({ executions, redos }: PlanState, id: string): string[] {
  const { messages = [], heard = 0, hasRedoFeedback } = executions.get(id)?.work ?? {};
  const told = messages.slice(heard).flatMap(({ from, text }) => (from === "user" ? text : []));
  const forNextRun = !hasRedoFeedback && redos.get(id);
  return forNextRun ? [...told, forNextRun] : told;
}
