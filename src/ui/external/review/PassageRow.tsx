import { MessageSquare, MessageSquarePlus, Square, SquareCheck } from "lucide-react";
import { memo, type ReactNode, useId, useRef } from "react";
import { t } from "../../../base/i18n";
import type { AgentNote } from "../../../engine/journal/supervision/events";
import type { Passage } from "../../../external/review/passages";
import { plainTextOf } from "../../../external/review/passages";
import { Markdown } from "../../kit/Markdown";
import { Scrolls } from "../../kit/markdown/Scrolls";
import { WordDiff } from "../../kit/WordDiff";
import { DIFF_LABELS } from "../../views/canvas/card-facts";
import { DIFF_COLOURS } from "../../views/inspector/DifferenceFields";
import { passageSubject, useNoteDraft } from "../supervision/note-drafts";
import { KeptMark } from "./KeptMark";
import { PassageNoteField } from "./PassageNoteField";
import type { Row } from "./rows";

const MAX_INDENT = 6;
const TINTS = { added: "border-done bg-done/6", changed: "border-notice", removed: "border-failed bg-failed/5" };

interface PassageRowProps {
  row: Row;
  notes?: readonly AgentNote[];
  selected: boolean;
  /** The user has deleted this passage's subtask. */
  deleted: boolean;
  /** The user deleted it from the last version, and this one still has it. */
  kept: boolean;
  /** The agent has finished with the plan, so it takes no more notes. */
  closed: boolean;
  isTabStop: boolean;
  writing: boolean;
  onVisit(row: Row): void;
  onWrite(row: Row | undefined): void;
}

export const PassageRow = memo(function PassageRow(props: PassageRowProps) {
  const { row, notes, selected, deleted, kept, closed, isTabStop, writing, onVisit, onWrite } = props;
  const { passage, change, was } = row;
  const textId = useId();
  const button = useRef<HTMLButtonElement>(null);
  const subject = passageSubject(passage);
  const removed = change === "removed";
  const hasDraft = useNoteDraft(subject) !== "" && !removed;
  const indent = Math.min(passage.depth, MAX_INDENT) * 1.5;
  const tint = selected ? "border-accent bg-accent/8" : change ? TINTS[change] : "border-transparent";
  return (
    <div
      data-passage={row.key}
      aria-current={selected || undefined}
      className={`group border-l-2 py-0.5 pr-1.5 pl-3.5 ${tint} ${passage.node.type === "heading" ? "not-first:mt-3" : ""}`}
    >
      <div className="flex items-start gap-1">
        {/* biome-ignore lint/a11y/noStaticElementInteractions: the keyboard gets there by the button beside it. */}
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: as above. */}
        <div
          id={textId}
          style={{ paddingInlineStart: `${indent}rem` }}
          className="min-w-0 flex-1 py-0.5 leading-[1.65]"
          onClick={() => !removed && onVisit(row)}
        >
          {change && <p className={`text-xs font-semibold ${DIFF_COLOURS[change]}`}>{DIFF_LABELS[change]}</p>}
          {deleted && row.opensSubtask && (
            <p className="text-xs font-semibold text-failed">{t("You deleted this subtask")}</p>
          )}
          {kept && !deleted && row.opensSubtask && <KeptMark />}
          <div className={`relative ${removed || deleted ? "text-muted line-through" : ""}`}>
            {passage.item && <Marker {...passage.item} />}
            {was && plainTextOf(was) !== plainTextOf(passage) ? (
              <PassageDiff was={was} is={passage} />
            ) : (
              <PassageText passage={passage} />
            )}
          </div>
        </div>
        {!removed && (
          <button
            ref={button}
            type="button"
            data-stop={row.key}
            tabIndex={isTabStop ? 0 : -1}
            aria-label={t("Note on line {line}", { line: passage.line })}
            aria-describedby={textId}
            aria-disabled={closed}
            title={closed ? undefined : t("Write a note on this passage")}
            onClick={() => !closed && onWrite(row)}
            className={`grid size-6 shrink-0 place-items-center rounded-md text-muted group-hover:opacity-100 hover:bg-wash hover:text-ink focus-visible:opacity-100 pointer-coarse:opacity-100 ${isTabStop ? "" : "opacity-0"}`}
          >
            <MessageSquarePlus className="size-3.5" />
          </button>
        )}
      </div>
      <div style={{ marginInlineStart: `${indent}rem` }} className="flex flex-col gap-1 pr-1 pb-1 empty:hidden">
        {notes?.map(({ at, text }) => (
          <p key={at + text} className="flex gap-1.5 rounded-lg bg-wash px-2.5 py-1.5">
            <MessageSquare className="mt-0.5 size-3.5 text-accent-ink" />
            <span className="sr-only">{t("Your note:")}</span>
            <bdi className="min-w-0 whitespace-pre-wrap wrap-anywhere">{text}</bdi>
          </p>
        ))}
        {(writing || hasDraft) && !closed && (
          <PassageNoteField
            subject={subject}
            takesFocus={writing}
            onFocus={() => onWrite(row)}
            onEnd={() => {
              onWrite(undefined);
              button.current?.focus();
            }}
          />
        )}
      </div>
    </div>
  );
});

function Marker({ number, checked }: NonNullable<Passage["item"]>) {
  const Box = checked ? SquareCheck : Square;
  return (
    <span className="absolute -start-6 flex h-[1.65em] w-5 items-center justify-end text-muted tabular-nums">
      {checked === undefined ? number === undefined ? "•" : `${number}.` : <Box className="size-3.5" />}
      {checked && <span className="sr-only">{t("Done:")}</span>}
    </span>
  );
}

function PassageText({ passage: { node, quote } }: { passage: Passage }) {
  if (node.type === "heading") {
    // All headings are one level below the pane's heading, so that the page outline skips no level.
    const size = node.depth === 1 ? "text-[1.3em]" : node.depth === 2 ? "text-[1.12em]" : "";
    return (
      // biome-ignore lint/a11y/useSemanticElements: a heading element may not hold the paragraph that Markdown makes.
      <div role="heading" aria-level={3} className={`font-semibold ${size}`}>
        <Markdown text={stripHeadingMarkers(quote)} />
      </div>
    );
  }
  if (
    node.type === "paragraph" ||
    node.type === "table" ||
    node.type === "blockquote" ||
    node.type === "thematicBreak"
  ) {
    return (
      <Markdown
        text={dedent(quote, node.position?.start.column)}
        className="[&_:is(td,th)]:min-w-0 [&_:is(td,th)]:whitespace-normal [&_table]:wrap-anywhere"
      />
    );
  }
  if (node.type === "code") return <Code>{node.value}</Code>;
  // Show the source, since an HTML comment or a link definition would render as nothing.
  return (
    <div className="prose">
      <pre className="wrap-anywhere">
        <code>{quote}</code>
      </pre>
    </div>
  );
}

/** It scrolls, since a wrapped line of code would read as two. */
function Code({ children }: { children: ReactNode }) {
  return (
    <div className="prose">
      <Scrolls label={t("Code")}>
        <pre className="m-0! w-max min-w-full whitespace-pre!">
          <code>{children}</code>
        </pre>
      </Scrolls>
    </div>
  );
}

function PassageDiff({ was, is }: { was: Passage; is: Passage }) {
  const [before, after] = [plainTextOf(was), plainTextOf(is)];
  const diff = (
    <span aria-hidden>
      <WordDiff before={before} after={after} />
    </span>
  );
  return (
    <div dir="auto" className="whitespace-pre-wrap wrap-anywhere">
      {/* Few screen readers announce struck or underlined words, so give them both texts in full. */}
      <span className="sr-only">{t("was {before}; became {after}", { before, after })}</span>
      {is.node.type === "code" ? <Code>{diff}</Code> : diff}
    </div>
  );
}

/** Strips a heading's markers, and escapes "1." so that it does not render as a list. */
function stripHeadingMarkers(heading: string): string {
  return heading.replace(/^#+\s*|\s+#+\s*$|\n\s*[=-]+\s*$/g, "").replace(/^(\d+)([.)])/, "$1\\$2");
}

function dedent(quote: string, column = 1): string {
  return quote.replace(new RegExp(`\\n[ \\t]{0,${column - 1}}`, "g"), "\n");
}
