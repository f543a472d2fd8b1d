import { useQuery } from "@tanstack/react-query";
import { memo, type ReactNode, useId, useMemo } from "react";
import { t } from "../../../../base/i18n";
import { codeTokensInWorker } from "../../../../browser/figures";
import { languageNamed } from "../../../../figures/code-languages";
import type { CodeToken } from "../../../../figures/code-tokens";
import { useEditor } from "../../../editor/editor";
import { Verbatim } from "../../tool-calls/Verbatim";
import { CommentBox, openComment, openerId } from "./CommentBox";
import { type Anchor, anchorKey } from "./comments";
import { type DiffLine, inPieces, kindOfLine, placeOfLine } from "./diff-lines";
import { useShownDiff } from "./shown-diff";
import { useIsNear } from "./use-is-near";

export const LINE_HEIGHT = 24;
/** Lines are drawn a block at a time, as they come near the screen. */
const BLOCK_LINES = 50;
/** Lines are highlighted a section at a time, so that a long file does not hold the worker up. */
const SECTION_LINES = 1000;
/** A longer line is minified code or data, which would take seconds to wrap. */
const MAX_LINE_LENGTH = 5000;

interface LinesProps {
  path: string;
  lines: readonly DiffLine[];
  /** The `anchorKey` of each comment in the file. */
  commented: ReadonlySet<string>;
  /** They open the file, so their first line is its one stop for the Tab key. */
  isFirst: boolean;
}

/** One hunk. */
export function DiffLines({ lines, isFirst, ...props }: LinesProps) {
  const sections = useMemo(() => inPieces(lines, SECTION_LINES), [lines]);
  return [...sections.entries()].map(([index, section]) => (
    <Section key={index} {...props} lines={section} isFirst={isFirst && index === 0} />
  ));
}

type Tokens = ReadonlyMap<DiffLine, readonly CodeToken[]>;

/** The old and the new lines are highlighted apart, since a mix of the two need not be valid code. */
async function highlight(lines: readonly DiffLine[], language: string): Promise<Tokens> {
  const tokens = new Map<DiffLine, readonly CodeToken[]>();
  const hasRemovals = lines.some(({ after }) => after === undefined);
  for (const side of hasRemovals ? (["before", "after"] as const) : (["after"] as const)) {
    const own = lines.filter((line) => line[side] !== undefined);
    const drawn = await codeTokensInWorker(own.map(({ code }) => code.slice(0, MAX_LINE_LENGTH)).join("\n"), language);
    for (const [index, line] of own.entries()) tokens.set(line, drawn?.[index] ?? []);
  }
  return tokens;
}

function Section({ lines, isFirst, ...props }: LinesProps) {
  const [isNear, ref] = useIsNear(isFirst);
  const language = languageNamed(props.path.toLowerCase().split(/[./]/).at(-1) ?? "");
  const { data: tokens } = useQuery({
    queryKey: ["highlight", useId()],
    queryFn: () => highlight(lines, language ?? ""),
    enabled: isNear && language !== undefined,
    staleTime: Infinity,
    gcTime: 0,
  });
  const blocks = useMemo(() => inPieces(lines, BLOCK_LINES), [lines]);
  return (
    <div ref={ref}>
      {[...blocks.entries()].map(([index, block]) => (
        <Block key={index} {...props} lines={block} tokens={tokens} isFirst={isFirst && index === 0} />
      ))}
    </div>
  );
}

const Block = memo(function Block({ path, lines, commented, isFirst, tokens }: LinesProps & { tokens?: Tokens }) {
  const { target, change } = useShownDiff();
  const anchors = useMemo(
    () => lines.map((line) => ({ target, commit: change.commit, path, line })),
    [lines, target, change.commit, path],
  );
  const hasComment = commented.size > 0 && anchors.some((anchor) => commented.has(anchorKey(anchor)));
  const [isNear, ref] = useIsNear(isFirst || hasComment);
  if (!isNear) return <div ref={ref} style={{ height: lines.length * LINE_HEIGHT }} />;
  return (
    <div
      className="[content-visibility:auto]"
      style={{ containIntrinsicHeight: `auto ${lines.length * LINE_HEIGHT}px` }}
    >
      {anchors.map((anchor, index) => (
        <Line
          key={anchorKey(anchor)}
          anchor={anchor}
          tokens={tokens?.get(anchor.line)}
          hasComment={commented.has(anchorKey(anchor))}
          isTabStop={isFirst && index === 0}
        />
      ))}
    </div>
  );
});

const LOOKS = {
  added: { sign: "+", tint: "bg-done/10", ink: "text-done" },
  removed: { sign: "−", tint: "bg-failed/10", ink: "text-failed" },
  unchanged: { sign: "", tint: "", ink: "" },
};

interface LineProps {
  anchor: Anchor & { line: DiffLine };
  tokens?: readonly CodeToken[];
  hasComment: boolean;
  isTabStop: boolean;
}

const Line = memo(function Line({ anchor, tokens = [], hasComment, isTabStop }: LineProps) {
  const editor = useEditor();
  const { change, takesComments } = useShownDiff();
  const codeId = useId();
  const { line } = anchor;
  const { sign, tint, ink } = LOOKS[kindOfLine(line)];
  const code = line.code.slice(0, MAX_LINE_LENGTH);
  const cut = line.code.length - code.length;
  // Whatever the highlighter leaves out, such as a carriage return, is still shown.
  const rest = code.slice(tokens.reduce((length, { text }) => length + text.length, 0));
  const gutter = (
    <>
      <span className={`w-10 ${line.after === undefined ? "" : "max-sm:hidden"}`}>{line.before}</span>
      <span className={`w-10 ${line.after === undefined ? "max-sm:hidden" : ""}`}>{line.after}</span>
      <span className={`w-6 text-center font-semibold ${ink}`}>{sign}</span>
    </>
  );
  const gutterClasses = "flex shrink-0 text-right text-muted select-none";
  return (
    <>
      <div className={`flex ${tint}`}>
        {takesComments ? (
          <button
            type="button"
            id={openerId(anchor)}
            data-line
            tabIndex={isTabStop ? 0 : -1}
            title={t("Comment on this line")}
            aria-label={t(
              "Comment on {kind, select, added {added line} removed {removed line} other {line}} {number}",
              placeOfLine(line),
            )}
            aria-describedby={codeId}
            onClick={() => openComment(editor, change, anchor)}
            className={`${gutterClasses} scroll-mt-12 -outline-offset-2 hover:bg-accent/15 hover:text-ink`}
          >
            {gutter}
          </button>
        ) : (
          <span className={gutterClasses}>{gutter}</span>
        )}
        <code id={codeId} className="min-w-0 flex-1 pr-3 wrap-anywhere whitespace-break-spaces [tab-size:4]">
          {[...tokens.entries()].map(([index, { text, color }]) => (
            <span key={index} style={{ color }}>
              <Verbatim text={text} />
            </span>
          ))}
          <Verbatim text={rest} />
          {cut > 0 && (
            <Remark>
              {t("{count, plural, one {# more character} other {# more characters}} not shown", { count: cut })}
            </Remark>
          )}
          {line.unterminated && <Remark>{t("No line break at the end")}</Remark>}
        </code>
      </div>
      {hasComment && <CommentBox anchor={anchor} />}
    </>
  );
});

function Remark({ children }: { children: ReactNode }) {
  return (
    <span className="ml-2 rounded border border-line-strong px-1 font-sans whitespace-nowrap text-muted select-none">
      {children}
    </span>
  );
}
