import { Trash2 } from "lucide-react";
import { type KeyboardEvent, useEffect, useId } from "react";
import { t } from "../../../../base/i18n";
import { fetchAuthors } from "../../../../browser/code-review";
import { MERGE } from "../../../../engine/journal/events";
import { type CodeChange, changeOf } from "../../../../plan/code-change";
import { runsAgent } from "../../../../plan/coding";
import { shownTitleOf } from "../../../../plan/schema";
import { type Editor, useEditor, useView } from "../../../editor/editor";
import { IconButton } from "../../../kit/Button";
import { Checkbox } from "../../../kit/Checkbox";
import { isPlainEscape } from "../../../kit/keys";
import { CODE_BOX_CLASSES, Verbatim } from "../../tool-calls/Verbatim";
import {
  type Anchor,
  anchorKey,
  commentsOf,
  findComment,
  isWritten,
  type ReviewComment,
  removeComments,
  startComment,
  updateComment,
  useComments,
} from "./comments";
import { kindOfLine, placeOfLine } from "./diff-lines";
import { useShownDiff } from "./shown-diff";

/** The ids that lead from a comment's field to the button that opens it, and back. */
const fieldId = (anchor: Anchor) => `comment-${encodeURIComponent(anchorKey(anchor))}`;
export const openerId = (anchor: Anchor) => `open-${fieldId(anchor)}`;

/** A field that does not exist yet takes the focus when it mounts. */
let wantsFocus: string | undefined;

export function openComment(editor: Editor, change: CodeChange, anchor: Anchor): void {
  const field = document.getElementById(fieldId(anchor));
  field?.focus();
  if (field) return;
  wantsFocus = fieldId(anchor);
  startComment(editor, anchor);
  // If this fails, the user is asked to choose.
  if (anchor.target === MERGE) addressToAuthor(editor, change, anchor).catch(() => {});
}

/** Blame names the author of an added line. For any other, it is the one subtask that changed the file, if only one did. */
async function addressToAuthor(editor: Editor, change: CodeChange, anchor: Anchor): Promise<void> {
  const { path, line } = anchor;
  const added = line && kindOfLine(line) === "added" ? line.after : undefined;
  const commits = path === undefined ? undefined : await fetchAuthors(editor.key, change, path, added);
  const authors = editor.plan.subtasks.filter((subtask) => {
    const own = changeOf(subtask);
    return own && own.files > 0 && (commits?.includes(own.commit) ?? true);
  });
  const [only] = authors;
  if (only && authors.length === 1 && runsAgent(only) && !findComment(commentsOf(editor), anchor)?.to) {
    updateComment(editor, anchor, { to: only.id });
  }
}

/** The comment at `anchor`, if there is one. `quoted` is for one that is not shown under its line. */
export function CommentBox({ anchor, quoted }: { anchor: Anchor; quoted?: boolean }) {
  const comment = useComments((comments) => findComment(comments, anchor));
  return comment ? <CommentForm comment={comment} quoted={quoted} /> : null;
}

function CommentForm({ comment, quoted }: { comment: ReviewComment; quoted?: boolean }) {
  const editor = useEditor();
  const { commit } = useShownDiff().change;
  const { path, line, text, target, keptFor } = comment;
  const id = fieldId(comment);
  useEffect(() => {
    if (wantsFocus !== id) return;
    wantsFocus = undefined;
    document.getElementById(id)?.focus();
  }, [id]);

  const leave = (remove: boolean) => {
    const opener = document.getElementById(openerId(comment)) ?? document.querySelector<HTMLElement>("[data-diff]");
    opener?.focus();
    if (remove) removeComments(editor, [comment]);
  };
  const onKeyDown = (event: KeyboardEvent) => isPlainEscape(event) && leave(!isWritten(comment));
  const caption = line
    ? t(
        "Your comment on {kind, select, added {added line} removed {removed line} other {line}} {number}",
        placeOfLine(line),
      )
    : path === undefined
      ? t("Your comment on the whole change")
      : t("Your comment on the file");
  return (
    <div className="m-2 flex max-w-3xl flex-col gap-1.5 rounded-lg border border-line-strong bg-raised p-2 font-sans text-sm shadow-card">
      <div className="-my-1 flex items-center gap-2">
        <label htmlFor={id} className="caption mr-auto min-w-0 wrap-anywhere">
          {caption}
          {quoted && path !== undefined && (
            <>
              {" · "}
              <Verbatim text={path} />
            </>
          )}
        </label>
        <IconButton icon={Trash2} label={t("Delete the comment")} className="size-7!" onClick={() => leave(true)} />
      </div>
      {quoted && line && (
        <p dir="ltr" className={CODE_BOX_CLASSES}>
          <Verbatim text={line.code} />
        </p>
      )}
      <textarea
        id={id}
        dir="auto"
        placeholder={t("What should change?")}
        value={text}
        onChange={(event) => updateComment(editor, comment, { text: event.target.value })}
        onKeyDown={onKeyDown}
        className="field field-sizing-content max-h-72 min-h-14 resize-none"
      />
      {target === MERGE && <Recipient comment={comment} />}
      {comment.commit !== commit && (
        <Checkbox
          className="flex min-h-6 items-center gap-2 text-xs"
          checked={keptFor === commit}
          onChange={(kept) => updateComment(editor, comment, { keptFor: kept ? commit : undefined })}
        >
          {t("Send it anyway")}
        </Checkbox>
      )}
    </div>
  );
}

function Recipient({ comment }: { comment: ReviewComment }) {
  const editor = useEditor();
  const id = useId();
  const agents = useView(({ state }) => state.plan.subtasks).filter(
    (one) => runsAgent(one) && one.state !== "ABANDONED",
  );
  return (
    <div className="flex items-center gap-2">
      <label htmlFor={id} className="caption shrink-0">
        {t("Goes to")}
      </label>
      <select
        id={id}
        value={agents.find((agent) => agent.id === comment.to)?.id ?? ""}
        onChange={({ target }) => updateComment(editor, comment, { to: target.value || undefined })}
        className="field min-h-7 w-auto min-w-0 truncate py-0.5 text-xs"
      >
        <option value="">{t("Choose a subtask…")}</option>
        {agents.map((agent) => (
          <option key={agent.id} value={agent.id}>
            {shownTitleOf(agent)}
          </option>
        ))}
      </select>
    </div>
  );
}
