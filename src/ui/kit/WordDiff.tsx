import { diffArrays } from "diff";
import { tc } from "../../base/i18n";
import { segmentsOf } from "../../plan/words";

/** Beyond this many edits the diff is slow to compute and useless to read, so the whole text is replaced. */
const MAX_EDITS = 200;
const SEPARATOR = tc("between the items of a list", "; ");
const REMOVED = "rounded-xs bg-failed/10 text-failed";
const ADDED = "rounded-xs bg-done/6 text-done underline decoration-done/40 underline-offset-2";

/** A list is diffed by items, and a string by words. */
type DiffText = string | readonly string[];

function tokensOf(text: DiffText): string[] {
  return typeof text === "string"
    ? segmentsOf(text)
    : text.flatMap((item, index) => (index > 0 ? [SEPARATOR, item] : item));
}

export function plainText(text: DiffText): string {
  return typeof text === "string" ? text : text.join(SEPARATOR);
}

/** An inline diff, with removed words struck through and added words underlined. */
export function WordDiff({ before, after }: { before: DiffText; after: DiffText }) {
  let at = 0;
  return runsBetween(before, after).map(({ was, is }) => {
    at += was.length + is.length;
    if (was === is) return was;
    return (
      <span key={at}>
        {was.trim() && <del className={REMOVED}>{was}</del>}
        {was.trim() && is.trim() && " "}
        {is.trim() ? <ins className={ADDED}>{is}</ins> : is}
      </span>
    );
  });
}

function runsBetween(before: DiffText, after: DiffText): { was: string; is: string }[] {
  const changes = diffArrays(tokensOf(before), tokensOf(after), { maxEditLength: MAX_EDITS });
  if (!changes) return [{ was: plainText(before), is: plainText(after) }];
  const runs: { was: string; is: string }[] = [];
  for (const [index, { value, added, removed }] of changes.entries()) {
    const text = value.join("");
    const last = runs.at(-1);
    // A shared space or "a" in the middle of a rewritten phrase would only chop it up.
    const joins = added || removed || (text.trim().length < 2 && index < changes.length - 1);
    const run = { was: added ? "" : text, is: removed ? "" : text };
    if (joins && last && last.was !== last.is)
      runs[runs.length - 1] = { was: last.was + run.was, is: last.is + run.is };
    else runs.push(run);
  }
  return runs;
}
