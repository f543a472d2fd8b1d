import { Copy, FileDiff, LoaderCircle } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { joinTranslated, t, translate } from "../../../base/i18n";
import { msg } from "../../../base/messages";
import { copyText } from "../../../browser/clipboard";
import { isAwaited, type Turn } from "../../../engine/journal/conversation";
import { fateText } from "../../../engine/status/proposals";
import { WAITING_TEXT } from "../../../llm/waiting";
import { byUser } from "../../../plan/edits";
import { clearNotesOps, messageText, notesIn, type RevisionRequest } from "../../../plan/revision";
import { useComposer } from "../../editor/composer";
import { type Editor, useEditor, useView } from "../../editor/editor";
import { Button, IconButton } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { Notice } from "../../kit/Notice";
import { showError, showToast } from "../../kit/toast";
import { CheckedMarkdown } from "../../running/tool-calls/Sources";
import { focusProposal } from "../proposals/decide";
import { PastChange } from "../proposals/PastChange";
import { sendMessage } from "./send-message";
import { aboutText } from "./subject-text";
import { useThenFocusBar } from "./use-focus-request";

/** Older turns are drawn on request, since each is parsed as Markdown. */
const TURNS_AT_FIRST = 20;

export function Thread() {
  const turns = useView(({ state }) => state.turns);
  const [hidden, setHidden] = useState(Math.max(0, turns.length - TURNS_AT_FIRST));
  const thenFocusBar = useThenFocusBar();
  const list = useRef<HTMLOListElement>(null);
  const last = turns.at(-1);
  // A long reply is read from its start.
  useEffect(() => {
    if (last) list.current?.lastElementChild?.scrollIntoView({ block: "start" });
  }, [last]);
  const clear = async ({ live }: Editor) => {
    setHidden(0);
    await live.transact(({ record }) => record({ type: "conversation-cleared" }));
    showToast({ text: t("The model no longer sees those messages. They stay in the plan's history and in backups.") });
  };
  const showAll = () => {
    setHidden(0);
    list.current?.focus({ preventScroll: true });
  };

  return (
    // Reversed, so that the browser keeps the end in view while a reply streams in.
    <div data-thread className="flex max-h-[30dvh] flex-col-reverse overflow-y-auto max-md:max-h-[24dvh]">
      <div className="mx-auto flex w-full max-w-3xl shrink-0 flex-col gap-3 px-4 py-3">
        {turns.some((turn) => !isAwaited(turn)) && (
          <div className="-mx-2 -my-1.5 flex justify-end">
            {hidden > 0 && (
              <Button small tone="quiet" className="mr-auto" onClick={showAll}>
                {t("Show {count, plural, one {# earlier message} other {# earlier messages}}", { count: hidden })}
              </Button>
            )}
            <Button small tone="quiet" onClick={thenFocusBar(clear)}>
              {t("Clear the conversation")}
            </Button>
          </div>
        )}
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus. */}
        <ol ref={list} tabIndex={0} aria-label={t("Messages")} className="flex flex-col gap-4 empty:hidden">
          {turns.slice(hidden < turns.length ? hidden : 0).map((turn) => (
            <li key={turn.id} className="flex scroll-mt-3 flex-col gap-1.5">
              <Message request={turn.request} />
              {isAwaited(turn) ? <Arriving /> : <Ending turn={turn} isLast={turn === last} />}
            </li>
          ))}
        </ol>
        <UnsentNotes />
      </div>
    </div>
  );
}

function Message({ request, children }: { request: RevisionRequest; children?: ReactNode }) {
  const about = useView(({ state }) => aboutText(state.plan, request));
  const text = useView(({ state }) => messageText(state.plan, request));
  return (
    <div className="max-w-[85%] self-end rounded-lg bg-wash px-2.5 py-1.5 wrap-anywhere">
      <span className="sr-only">{t("You:")} </span>
      <p className="text-xs text-muted empty:hidden">{children ?? about}</p>
      <p dir="auto" className="whitespace-pre-wrap">
        {translate(text)}
      </p>
    </div>
  );
}

function Arriving() {
  const { reply, status, waiting } = useComposer(({ arriving }) => arriving) ?? {};
  if (reply) return <CheckedMarkdown streaming text={reply} />;
  return (
    <p className="flex gap-2 text-xs text-muted wrap-anywhere">
      <LoaderCircle className="animate-spin" />
      {joinTranslated([status ?? t("Working on it. You can go on editing."), waiting && WAITING_TEXT[waiting]])}
    </p>
  );
}

function Ending({ turn: { id, request, reply, proposal, failure }, isLast }: { turn: Turn; isLast: boolean }) {
  const editor = useEditor();
  const thenFocusBar = useThenFocusBar();
  const proposed = useView(({ state }) => state.proposals.find((other) => other.id === proposal));
  if (failure !== undefined) {
    const retry = { label: t("Retry"), onClick: thenFocusBar(() => sendMessage(editor, request, id)) };
    return (
      <Notice tone={isLast ? "error" : "info"} actions={[retry]}>
        {joinTranslated([t("There is no reply."), translate(failure)])}
      </Notice>
    );
  }
  const text = reply || (proposed ? t("Here is the change.") : t("The model changed nothing, and gave no reason."));
  const copy = () => copyText(text).then(() => showToast({ text: t("Copied as Markdown.") }), showError);
  return (
    <>
      <div className="flex items-start gap-2">
        <CheckedMarkdown text={text} className="min-w-0 flex-1" />
        {!proposed && (
          <IconButton icon={Copy} label={t("Copy this reply")} className="-my-1 -mr-1 size-7!" onClick={copy} />
        )}
      </div>
      {proposed?.fate && (
        <Disclosure title={translate(fateText(proposed))}>
          <PastChange proposed={proposed} />
        </Disclosure>
      )}
      {proposed && !proposed.fate && (
        <Button small icon={FileDiff} className="self-start" onClick={() => focusProposal(editor, proposed.id)}>
          {t("Show the proposed change")}
        </Button>
      )}
    </>
  );
}

/** The `revisionNote`s that the plan came with, as a message that is ready to send. */
function UnsentNotes() {
  const plan = useView(({ state }) => state.plan);
  const notes = notesIn(plan);
  const thenFocusBar = useThenFocusBar();
  const areSent = useView(({ state: { turns, proposals } }) => {
    const turn = turns.findLast(({ request }) => request.kind === "notes");
    const isOpen = proposals.some(({ request, fate }) => request?.kind === "notes" && !fate);
    return isOpen || (turn !== undefined && turn.reply === undefined);
  });
  if (notes.length === 0 || areSent) return null;
  const discard = (editor: Editor) =>
    editor.edit((latest) => byUser(msg("Discard notes"), clearNotesOps(latest, notes)));
  return (
    <div className="flex flex-col items-end gap-1.5">
      <Message request={{ kind: "notes", notes }}>{t("Your notes on the cards")}</Message>
      <div className="flex gap-1.5">
        <Button small tone="quiet" onClick={thenFocusBar(discard)}>
          {t("Discard")}
        </Button>
        <Button small onClick={thenFocusBar((editor) => sendMessage(editor, { kind: "notes", notes }))}>
          {t("Send {count, plural, one {# note} other {# notes}}", { count: notes.length })}
        </Button>
      </div>
    </div>
  );
}
