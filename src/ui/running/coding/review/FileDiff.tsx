import { useQuery } from "@tanstack/react-query";
import { MessageSquarePlus, UnfoldVertical } from "lucide-react";
import { memo, useMemo, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { joinTranslated, t, tc } from "../../../../base/i18n";
import { describeError } from "../../../../base/text";
import { fetchPatch } from "../../../../browser/code-review";
import { type ChangedFile, SUBMODULE_MODE } from "../../../../protocol/coding-review";
import { useEditor } from "../../../editor/editor";
import { IconButton } from "../../../kit/Button";
import { Notice } from "../../../kit/Notice";
import { Verbatim } from "../../tool-calls/Verbatim";
import { LineCounts } from "./ChangeFacts";
import { CommentBox, openComment, openerId } from "./CommentBox";
import { anchorKey, commentsOf, useComments } from "./comments";
import { DiffLines, LINE_HEIGHT } from "./DiffLines";
import { type DiffLine, linesOf } from "./diff-lines";
import { useShownDiff } from "./shown-diff";
import { useIsNear } from "./use-is-near";

export const fileHeadingId = (index: number) => `changed-file-${index}`;

export const FILE_STATUSES = {
  added: tc("file", "Added"),
  deleted: tc("file", "Deleted"),
  renamed: tc("file", "Renamed"),
  changed: tc("file", "Changed"),
};

export function statusOfFile({ before, after }: ChangedFile): keyof typeof FILE_STATUSES {
  return !before ? "added" : !after ? "deleted" : before.path === after.path ? "changed" : "renamed";
}

const MODES: Record<string, string> = {
  "100644": t("plain file"),
  "100755": t("executable file"),
  "120000": t("symbolic link"),
  [SUBMODULE_MODE]: t("submodule"),
};

/** What the lines do not show. */
function remarksOn({ before, after, binary }: ChangedFile): string[] {
  const kind = (mode: string) => MODES[mode] ?? mode;
  const { mode = "", id = "" } = after ?? before ?? {};
  const modeRemark =
    before && before.mode !== mode
      ? t("Its type changed from {before} to {after}.", { before: kind(before.mode), after: kind(mode) })
      : mode !== "100644" && t("Type: {type}.", { type: kind(mode) });
  return [
    modeRemark,
    after?.mode === SUBMODULE_MODE && t("It points at commit {commit}.", { commit: id.slice(0, 12) }),
    before?.id === after?.id
      ? t("Its content is the same.")
      : binary && t("It is binary, so its content is not shown."),
  ].filter((remark) => remark !== false);
}

/** One file of a diff. Its lines are fetched when it comes near the screen. */
export const FileDiff = memo(function FileDiff({ file, index }: { file: ChangedFile; index: number }) {
  const editor = useEditor();
  const { target, change, takesComments } = useShownDiff();
  const { path, before, after } = file;
  const anchor = { target, commit: change.commit, path };
  const keys = useComments(
    useShallow((comments) =>
      comments
        .filter((one) => one.target === target && one.commit === change.commit && one.path === path)
        .map(anchorKey),
    ),
  );
  const commented = useMemo(() => new Set(keys), [keys]);
  const [isNear, ref] = useIsNear(index < 3 || keys.length > 0);
  const [whole, setWhole] = useState(false);
  const [old, current] = [before, after].map((version) => (version?.mode === SUBMODULE_MODE ? undefined : version));
  const hasLines = !file.binary && old?.id !== current?.id;
  const { data: patch, error } = useQuery({
    queryKey: ["patch", editor.key, old?.id, current?.id, whole],
    queryFn: () => fetchPatch(editor.key, old?.id, current?.id, whole),
    enabled: isNear && hasLines,
    staleTime: Infinity,
    gcTime: 60_000,
  });
  const { hunks, crlf } = useMemo(() => linesOf(patch && "hunks" in patch ? patch.hunks : []), [patch]);
  const isLoading = hasLines && !patch && !error;

  // A comment that was written with the whole file shown would otherwise be sent unseen.
  const shownKeys = new Set(keys.length > 0 ? hunks.flat().map((line) => anchorKey({ ...anchor, line })) : []);
  const apart = commentsOf(editor).filter((one) => commented.has(anchorKey(one)) && !shownKeys.has(anchorKey(one)));
  const remarks = [
    ...remarksOn(file),
    crlf && t("Its lines end in CRLF."),
    patch && "hunks" in patch && hunks.length === 0 && t("It is empty."),
    patch && "tooLarge" in patch && t("It is too large to show here. Read it with git diff."),
  ].filter(Boolean);

  return (
    <div ref={ref} data-file className="border-b">
      <div className="sticky top-0 z-10 flex min-h-9 items-center gap-2 border-b bg-canvas pr-1.5 pl-3 text-xs">
        <h3
          id={fileHeadingId(index)}
          tabIndex={-1}
          dir="ltr"
          className="min-w-0 py-1.5 font-mono font-medium wrap-anywhere outline-none"
        >
          {before && before.path !== path && (
            <span className="font-normal text-muted">
              <FileName path={before.path} /> →{" "}
            </span>
          )}
          <FileName path={path} />
        </h3>
        <span className="mr-auto shrink-0 text-muted">{FILE_STATUSES[statusOfFile(file)]}</span>
        <LineCounts {...file} />
        {isNear && hasLines && old && current && (
          <IconButton
            icon={UnfoldVertical}
            label={t("Show the whole file")}
            aria-pressed={whole}
            className="size-7! aria-pressed:bg-wash aria-pressed:text-ink"
            onClick={() => setWhole(!whole)}
          />
        )}
        {isNear && takesComments && (
          <IconButton
            id={openerId(anchor)}
            icon={MessageSquarePlus}
            label={t("Comment on the file")}
            className="size-7!"
            onClick={() => openComment(editor, change, anchor)}
          />
        )}
      </div>
      {remarks.length > 0 && <p className="px-3 py-2 text-xs text-muted">{joinTranslated(remarks)}</p>}
      {error && <Notice tone="error">{describeError(error)}</Notice>}
      {apart.map(
        (one) =>
          (!isLoading || !one.line) && <CommentBox key={anchorKey(one)} anchor={one} quoted={Boolean(one.line)} />,
      )}
      {isLoading && <div style={{ height: (file.added + file.removed) * LINE_HEIGHT }} />}
      <div key={String(whole)} dir="ltr" className="font-mono text-xs leading-6">
        {[...hunks.entries()].map(([at, lines]) => (
          <div key={at}>
            <Gap previous={hunks[at - 1]} lines={lines} />
            <DiffLines path={path} lines={lines} commented={commented} isFirst={at === 0} />
          </div>
        ))}
      </div>
    </div>
  );
});

/** A line break or a tab in a name is spelt out, as other hidden characters are. */
export function FileName({ path }: { path: string }) {
  return <Verbatim text={path.replaceAll("\n", "⟨U+000A⟩").replaceAll("\t", "⟨U+0009⟩")} />;
}

function Gap({ previous = [], lines }: { previous?: readonly DiffLine[]; lines: readonly DiffLine[] }) {
  const skipped = (lines[0]?.before ?? 1) - (previous.at(-1)?.before ?? 0) - 1;
  return (
    skipped > 0 && (
      <p className="bg-wash px-3 font-sans text-muted">
        {t("{count, plural, one {# unchanged line} other {# unchanged lines}}", { count: skipped })}
      </p>
    )
  );
}
