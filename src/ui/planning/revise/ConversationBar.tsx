import { ArrowUp, ChevronDown, MessagesSquare, X } from "lucide-react";
import { useEffect, useId } from "react";
import { capitalised, count } from "../../../base/text";
import { isAwaited } from "../../../engine/journal/conversation";
import type { Entry } from "../../../engine/journal/events";
import { notesIn, subjectText } from "../../../plan/revision";
import { useEditor, useView } from "../../editor/editor";
import { useAnnouncement } from "../../editor/use-announcement";
import { Button, IconButton } from "../../kit/Button";
import { submitOnEnter } from "../../kit/keys";
import { showError } from "../../kit/toast";
import { usePendingRequest } from "../../running/requests/requests";
import { composerOf, subjectOf, useComposer } from "./composer";
import { failAbandonedTurns, MESSAGE_REQUEST, sendDraft } from "./send-message";
import { Thread } from "./Thread";
import { useFocusRequest } from "./use-focus-request";
import { useSelectedPassage } from "./use-selected-passage";

/** Only a finished reply is announced, so that a screen reader does not read each word as it streams in. */
function announce(_: unknown, entry: Entry): string | undefined {
  if (entry.type === "message-sent") return "Sent. Waiting for the reply.";
  if (entry.type !== "message-answered") return undefined;
  return `${entry.reply} ${entry.proposal ? "A change is proposed." : ""}`;
}

/** The one line under the plan for questions and changes, with the thread that opens from it. */
export function ConversationBar() {
  const editor = useEditor();
  const { setState } = composerOf(editor);
  const hasThread = useView(({ state }) => state.turns.length > 0 || notesIn(state.plan).length > 0);
  const open = useComposer(({ threadOpen }) => threadOpen) && hasThread;
  const hasDraft = useComposer(({ draft }) => draft.trim() !== "");
  const pending = usePendingRequest(MESSAGE_REQUEST);
  const announcement = useAnnouncement(announce);
  useSelectedPassage();

  const awaitedElsewhere = useView(({ state }) => state.turns.some(isAwaited)) && !pending;
  useEffect(() => {
    if (!awaitedElsewhere) return;
    const watching = new AbortController();
    failAbandonedTurns(editor, watching.signal).catch((error: unknown) => watching.signal.aborted || showError(error));
    return () => watching.abort();
  }, [awaitedElsewhere, editor]);

  return (
    <section aria-label="Conversation" data-prompt-bar className="@container shrink-0 border-t bg-surface">
      {open && <Thread />}
      <div className="mx-auto flex max-w-3xl items-end gap-1.5 px-2 py-1.5">
        {hasThread && (
          <IconButton
            icon={open ? ChevronDown : MessagesSquare}
            label={open ? "Hide the conversation" : "Show the conversation"}
            aria-expanded={open}
            onClick={() => setState({ threadOpen: !open })}
          />
        )}
        <MessageField onEscape={() => (pending ? pending.abort() : editor.camera?.focus(editor.selected[0]?.id))} />
        {/* One button for Send and Cancel, so that it keeps the focus. A double click must not cancel. */}
        <Button
          className="@max-md:w-8 @max-md:px-0 @max-md:*:[span]:sr-only"
          tone={hasDraft && !pending ? "primary" : "plain"}
          icon={pending ? X : ArrowUp}
          onClick={({ detail }) => detail < 2 && (pending ? pending.abort() : editor.perform(sendDraft))}
        >
          {pending ? "Cancel" : "Send"}
        </Button>
      </div>
      <p aria-live="polite" className="sr-only">
        {announcement}
      </p>
    </section>
  );
}

function MessageField({ onEscape }: { onEscape(): void }) {
  const editor = useEditor();
  const { setState } = composerOf(editor);
  const draft = useComposer((composer) => composer.draft);
  const chosen = useComposer((composer) => composer.chosen);
  const about = useView((view) => subjectText(view.state.plan, subjectOf(view, chosen)));
  const selected = useView((view) => subjectOf(view, chosen).scope?.length ?? 0);
  const field = useFocusRequest("message");
  const description = useId();
  const removeSubject = () => {
    if (selected > 0) editor.select({});
    setState({ chosen: undefined, focusRequest: "message" });
  };
  return (
    <div className="flex min-w-0 flex-1 items-end gap-1 rounded-lg border border-line-strong pr-1 transition-colors has-[textarea:focus]:border-accent has-[textarea:focus]:ring-1 has-[textarea:focus]:ring-accent">
      <textarea
        ref={field}
        aria-label="Talk to the plan"
        aria-describedby={description}
        aria-keyshortcuts="E"
        dir="auto"
        placeholder={about ? "Ask or change…" : "Ask, or describe a change…"}
        value={draft}
        onChange={({ target }) => setState({ draft: target.value })}
        onKeyDown={submitOnEnter(() => editor.perform(sendDraft), onEscape)}
        className="field-sizing-content max-h-32 min-w-0 flex-1 resize-none px-2.5 py-[5px] outline-none placeholder:truncate pointer-coarse:text-base"
      />
      <span id={description} hidden>
        About {about ?? "the whole plan"}
      </span>
      {about && (
        <button
          type="button"
          title={capitalised(about)}
          onClick={removeSubject}
          className="mb-[3px] flex h-6 max-w-[40%] shrink-0 items-center gap-1 rounded-md bg-accent/10 pr-1 pl-2 text-xs font-medium text-accent-ink"
        >
          <span className="sr-only">Remove the subject: </span>
          <bdi className="truncate">{selected > 1 ? count(selected, "subtask") : about.slice(about.indexOf("“"))}</bdi>
          <X className="size-3.5" />
        </button>
      )}
    </div>
  );
}
