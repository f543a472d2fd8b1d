import { useQuery } from "@tanstack/react-query";
import { Check, MessageSquarePlus, Send, X } from "lucide-react";
import { Dialog } from "radix-ui";
import { type KeyboardEvent, useMemo, useRef, useState } from "react";
import { english } from "../../../../base/format-message";
import { t } from "../../../../base/i18n";
import { describeError, quote } from "../../../../base/text";
import { fetchChangedFiles } from "../../../../browser/code-review";
import { MERGE, subtaskOf, type Target } from "../../../../engine/journal/events";
import { isRunning } from "../../../../engine/journal/state";
import { revealHiddenCharacters } from "../../../../engine/journal/tool-calls/describe-call";
import { awaitsReview } from "../../../../engine/status/coding-status";
import type { CodeChange } from "../../../../plan/code-change";
import { runsAgent } from "../../../../plan/coding";
import { shownTitleOf } from "../../../../plan/schema";
import type { ChangedFile } from "../../../../protocol/coding-review";
import { useEditor, useView } from "../../../editor/editor";
import { focusStage } from "../../../editor/stage";
import { Button, IconButton } from "../../../kit/Button";
import { Notice } from "../../../kit/Notice";
import { rich } from "../../../kit/rich";
import { showError, showToast } from "../../../kit/toast";
import { ChangeFacts, LineCounts } from "./ChangeFacts";
import { CommentBox, openComment, openerId } from "./CommentBox";
import { anchorKey, commentsOf, isWritten, removeComments, useComments } from "./comments";
import { FILE_STATUSES, FileDiff, FileName, fileHeadingId, statusOfFile } from "./FileDiff";
import { acceptAndGoOn, showDiff } from "./review-commands";
import { runWithDependents, sendComments } from "./send-comments";
import { ShownDiffContext, useShownDiff } from "./shown-diff";

/** The diff of a subtask or of the whole plan. It stays on the commit that it opened with until the user moves on. */
export function DiffDialog({ target, latest }: { target: Target; latest: CodeChange }) {
  const editor = useEditor();
  const [opener] = useState(document.activeElement);
  const [change, setChange] = useState(latest);
  const scroller = useRef<HTMLElement>(null);
  const title = useView(({ state }) => shownTitleOf(subtaskOf(state.plan, target) ?? state.plan));
  const takesComments = useView(({ state }) =>
    state.plan.subtasks.some((one) => runsAgent(one) && (target === MERGE || one.id === target)),
  );
  const shown = useMemo(() => ({ target, change, takesComments }), [target, change, takesComments]);
  const { data, error } = useQuery({
    queryKey: ["changed-files", editor.key, change.from, change.commit],
    queryFn: () => fetchChangedFiles(editor.key, change),
    staleTime: Infinity,
  });
  const isLatest = latest.commit === change.commit;
  const close = () => {
    removeComments(
      editor,
      commentsOf(editor).filter((comment) => !isWritten(comment)),
    );
    showDiff(editor, undefined);
  };

  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 flex animate-fade justify-center bg-[#0a0b1066] sm:p-4">
          <Dialog.Content
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              scroller.current?.focus();
            }}
            onCloseAutoFocus={() =>
              opener instanceof HTMLElement && opener.isConnected ? opener.focus() : focusStage(editor)
            }
            // In a comment, Escape only goes back to its line.
            onEscapeKeyDown={(event) => event.target instanceof HTMLTextAreaElement && event.preventDefault()}
            className="floating flex w-full max-w-[100rem] min-w-0 flex-col overflow-hidden bg-surface outline-none max-sm:rounded-none max-sm:border-0"
          >
            <ShownDiffContext value={shown}>
              <div className="flex items-start gap-2 border-b py-2 pr-2 pl-4">
                <div className="min-w-0 flex-1">
                  <Dialog.Title className="truncate text-base font-semibold tracking-tight">{title}</Dialog.Title>
                  <Dialog.Description className="flex items-start gap-3 text-xs">
                    <code className="text-muted">{change.commit.slice(0, 7)}</code>{" "}
                    {isLatest && <ChangeFacts target={target} change={latest} />}
                  </Dialog.Description>
                </div>
                <IconButton icon={X} label={t("Close")} onClick={close} />
              </div>
              {!isLatest && (
                <Notice
                  banner
                  tone="warning"
                  actions={[
                    {
                      label: t("Show it"),
                      onClick: () => {
                        setChange(latest);
                        scroller.current?.focus();
                      },
                    },
                  ]}
                >
                  {t("There is a newer commit than this one.")}
                </Notice>
              )}
              <div className="flex min-h-0 flex-1 max-md:flex-col">
                {data && data.files.length > 1 && <FileList files={data.files} />}
                <section
                  ref={scroller}
                  data-diff
                  aria-label={t("Diff")}
                  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus.
                  tabIndex={0}
                  onKeyDown={moveBetweenLines}
                  className="min-h-0 min-w-0 flex-1 overflow-y-auto -outline-offset-2"
                >
                  <EarlierComments />
                  <CommentBox anchor={{ target, commit: change.commit }} />
                  {error && (
                    <Notice banner tone="error">
                      {describeError(error)}
                    </Notice>
                  )}
                  {!data && !error && <p className="animate-pulse p-4 text-muted">{t("Reading the diff…")}</p>}
                  {data?.files.length === 0 && <p className="p-4 text-muted">{t("No file changed.")}</p>}
                  {data?.files.map((file, index) => (
                    <FileDiff key={`${change.commit} ${file.path}`} file={file} index={index} />
                  ))}
                  {data && data.omitted > 0 && (
                    <Notice banner tone="warning">
                      {rich(
                        "This leaves out {count, plural, one {# more file} other {# more files}}. To read them all, run {command}",
                        {
                          count: data.omitted,
                          command: (
                            <code>
                              {english("git diff {from} {to}", {
                                from: change.from.slice(0, 12),
                                to: change.commit.slice(0, 12),
                              })}
                            </code>
                          ),
                        },
                      )}
                    </Notice>
                  )}
                </section>
              </div>
              {takesComments && <Verdict isLatest={isLatest} onDone={close} />}
            </ShownDiffContext>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function moveBetweenLines(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20 }[event.key];
  if (!step || !(event.target instanceof HTMLElement) || !event.target.matches("[data-line]")) return;
  event.preventDefault();
  const lines = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-line]")];
  lines.at(Math.max(0, Math.min(lines.length - 1, lines.indexOf(event.target) + step)))?.focus();
}

function goToFile(index: number, withFocus: boolean): void {
  const heading = document.getElementById(fileHeadingId(index));
  // The heading is sticky, so it may be anywhere in its file.
  heading?.closest("[data-file]")?.scrollIntoView();
  if (withFocus) heading?.focus({ preventScroll: true });
}

function FileList({ files }: { files: readonly ChangedFile[] }) {
  return (
    <nav
      aria-label={t("Changed files")}
      className="shrink-0 p-1.5 max-md:border-b md:w-64 md:overflow-y-auto md:border-r"
    >
      <select
        aria-label={t("Go to a file")}
        onChange={({ target }) => goToFile(target.selectedIndex, false)}
        className="field font-mono text-xs md:hidden"
      >
        {files.map(({ path }) => (
          <option key={path}>{revealHiddenCharacters(path)}</option>
        ))}
      </select>
      <ul className="max-md:hidden">
        {files.map((file, index) => {
          const slash = file.path.lastIndexOf("/");
          const status = statusOfFile(file);
          return (
            <li key={file.path} className="[contain-intrinsic-height:auto_2.5rem] [content-visibility:auto]">
              <button
                type="button"
                onClick={() => goToFile(index, true)}
                className="flex w-full items-start gap-2 rounded-md px-2 py-1 text-left text-xs -outline-offset-2 hover:bg-wash"
              >
                <span dir="ltr" className="min-w-0 flex-1">
                  <span className="block font-medium wrap-anywhere">
                    <FileName path={file.path.slice(slash + 1)} />
                  </span>
                  <span className="block truncate text-muted">
                    {status !== "changed" && `${FILE_STATUSES[status]}${slash > 0 ? " · " : ""}`}
                    <FileName path={file.path.slice(0, Math.max(0, slash))} />
                  </span>
                </span>
                <LineCounts {...file} />
              </button>
            </li>
          );
        })}
      </ul>
    </nav>
  );
}

/** Unsent comments on another commit. Their lines may have changed, so they are shown apart, with the code that they quote. */
function EarlierComments() {
  const { target, change } = useShownDiff();
  const earlier = useComments((all) => all).filter((one) => one.target === target && one.commit !== change.commit);
  if (earlier.length === 0) return null;
  return (
    <div className="border-b bg-notice-wash py-2">
      <h3 className="px-3 text-xs font-medium">{t("Unsent comments on an earlier commit")}</h3>
      {earlier.map((comment) => (
        <CommentBox key={anchorKey(comment)} anchor={comment} quoted />
      ))}
    </div>
  );
}

/** Sends the comments, or accepts the change. */
function Verdict({ isLatest, onDone }: { isLatest: boolean; onDone(): void }) {
  const editor = useEditor();
  const { target, change } = useShownDiff();
  const { commit } = change;
  const state = useView((view) => view.state);
  const [sending, setSending] = useState(false);
  const comments = useComments((all) => all).filter(
    (one) => one.target === target && isWritten(one) && (one.commit === commit || one.keptFor === commit),
  );
  const mayAccept = target !== MERGE && isLatest && awaitsReview(state, target);
  const anchor = { target, commit };

  const send = async () => {
    const unaddressed = comments.find(({ to }) => !to || !subtaskOf(editor.plan, to));
    if (unaddressed) {
      openComment(editor, change, unaddressed);
      return showToast({ text: t("Choose the subtask that this comment goes to."), error: true });
    }
    const ids = await sendComments(editor, comments);
    onDone();
    const only = ids.length === 1 ? subtaskOf(editor.plan, ids[0] ?? "") : undefined;
    showToast({
      text: only
        ? t("Sent {count, plural, one {# comment} other {# comments}} to {name}.", {
            count: comments.length,
            name: quote(shownTitleOf(only)),
          })
        : t(
            "Sent {count, plural, one {# comment} other {# comments}} to {subtasks, plural, one {# subtask} other {# subtasks}}.",
            { count: comments.length, subtasks: ids.length },
          ),
    });
    await runWithDependents(editor, ids);
  };
  const onSend = () => {
    setSending(true);
    send()
      .catch(showError)
      .finally(() => setSending(false));
  };
  const accept = () => {
    onDone();
    if (target !== MERGE) editor.perform(() => acceptAndGoOn(editor, target, commit));
  };

  return (
    <div className="flex flex-wrap items-center justify-end gap-2 border-t py-2 pr-2 pl-4">
      <p className="mr-auto text-xs text-muted max-md:basis-full">
        {t("Click a line's number to tell the agent what to change.")}
        <span className="sr-only"> {t("Or reach it with Tab and the arrow keys, and press Enter.")}</span>
      </p>
      <Button
        id={openerId(anchor)}
        tone="quiet"
        icon={MessageSquarePlus}
        iconOnlyWhenNarrow
        onClick={() => openComment(editor, change, anchor)}
      >
        {t("Comment on the whole change")}
      </Button>
      {mayAccept && (
        <Button tone={comments.length > 0 ? "plain" : "primary"} icon={Check} onClick={accept}>
          {isRunning(state) ? t("Accept") : t("Accept and resume")}
        </Button>
      )}
      <Button
        tone={comments.length > 0 ? "primary" : "plain"}
        icon={Send}
        disabled={comments.length === 0 || sending}
        onClick={onSend}
      >
        {t("Send {count, plural, =0 {comments} one {# comment} other {# comments}}", { count: comments.length })}
      </Button>
    </div>
  );
}
