import { ArrowUp, ChevronDown, MessagesSquare, X } from "lucide-react";
import { useEffect, useId } from "react";
import { joinTranslated, t } from "../../../base/i18n";
import { isAwaited } from "../../../engine/journal/conversation";
import type { Entry } from "../../../engine/journal/events";
import { composerOf, hasThread, subjectOf, useComposer, useShowsThread } from "../../editor/composer";
import { useEditor, useView } from "../../editor/editor";
import { useAnnouncement } from "../../editor/use-announcement";
import { Button, IconButton } from "../../kit/Button";
import { submitOnEnter } from "../../kit/keys";
import { showError } from "../../kit/toast";
import { usePendingRequest } from "../../running/requests/requests";
import { failAbandonedTurns, MESSAGE_REQUEST, sendDraft } from "./send-message";
import { aboutText, subjectName } from "./subject-text";
import { Thread } from "./Thread";
import { useFocusRequest } from "./use-focus-request";
import { useSelectedPassage } from "./use-selected-passage";

/** Only a finished reply is announced, so that a screen reader does not read each word as it streams in. */
function announce(_: unknown, entry: Entry): string | undefined {
  if (entry.type === "message-sent") return t("Sent. Waiting for the reply.");
  if (entry.type !== "message-answered") return undefined;
  return joinTranslated([entry.reply, Boolean(entry.proposal) && t("A change is proposed.")]);
}

/** The line for questions and changes. It fills a row, whose other items should align to its end: the thread opens above. */
export function ConversationBar() {
  const editor = useEditor();
  const { setState } = composerOf(editor);
  const hasMessages = useView(({ state }) => hasThread(state));
  const open = useShowsThread();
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

  const sendOrCancel = () => {
    // The button goes once there is nothing to send or cancel.
    setState({ focusRequest: "message" });
    if (pending) pending.abort();
    else editor.perform(sendDraft);
  };

  return (
    <section aria-label={t("Conversation")} data-prompt-bar className="@container min-w-0 flex-1">
      {open && <Thread />}
      <div className="mx-auto flex max-w-3xl items-end gap-1.5 p-1.5">
        {hasMessages && (
          <IconButton
            icon={open ? ChevronDown : MessagesSquare}
            label={open ? t("Hide the conversation") : t("Show the conversation")}
            aria-expanded={open}
            onClick={() => setState({ threadOpen: !open })}
          />
        )}
        <MessageField onEscape={() => (pending ? pending.abort() : editor.camera?.focus(editor.selected[0]?.id))} />
        {(hasDraft || pending) && (
          <Button
            className="@max-md:w-8 @max-md:px-0 @max-md:*:[span]:sr-only"
            icon={pending ? X : ArrowUp}
            onClick={sendOrCancel}
          >
            {pending ? t("Cancel") : t("Send")}
          </Button>
        )}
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
  const about = useView((view) => aboutText(view.state.plan, subjectOf(view, chosen)));
  const name = useView((view) => subjectName(view.state.plan, subjectOf(view, chosen)));
  const selected = useView((view) => subjectOf(view, chosen).scope?.length ?? 0);
  const field = useFocusRequest("message");
  const description = useId();
  const removeSubject = () => {
    if (selected > 0) editor.select({});
    setState({ chosen: undefined, focusRequest: "message" });
  };
  return (
    <div className="flex min-w-0 flex-1 flex-wrap items-end gap-x-1 rounded-lg border border-line-strong pr-1 transition-colors has-[textarea:focus]:border-accent has-[textarea:focus]:ring-1 has-[textarea:focus]:ring-accent">
      <textarea
        ref={field}
        aria-label={t("Talk to the plan")}
        aria-describedby={description}
        aria-keyshortcuts="E"
        dir="auto"
        placeholder={about ? t("Ask or change…") : t("Ask, or describe a change…")}
        value={draft}
        onChange={({ target }) => setState({ draft: target.value })}
        onKeyDown={submitOnEnter(() => editor.perform(sendDraft), onEscape)}
        className="field-sizing-content max-h-32 min-w-0 flex-1 basis-24 resize-none px-2.5 py-[5px] outline-none placeholder:truncate pointer-coarse:text-base"
      />
      <span id={description} hidden>
        {about ?? t("About the whole plan")}
      </span>
      {about && (
        <button
          type="button"
          title={about}
          aria-label={t("Remove the subject: {name}", { name })}
          onClick={removeSubject}
          className="mb-[3px] ml-1 flex h-6 max-w-[40%] shrink-0 @max-2xs:max-w-[95%] items-center gap-1 rounded-md bg-accent/10 pr-1 pl-2 text-xs font-medium text-accent-ink"
        >
          <bdi className="truncate">{name}</bdi>
          <X className="size-3.5" />
        </button>
      )}
    </div>
  );
}
