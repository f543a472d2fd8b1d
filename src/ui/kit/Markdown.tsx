import { memo, useMemo, useRef } from "react";
import remend from "remend";
import { definitionsFor, LONG, type Pieces, piecesOf } from "../../formats/answer-pieces";
import { contentsOf } from "../../sharing/contents";
import { LongTable, LongText } from "./markdown/LongPieces";
import { Parsed } from "./markdown/Parsed";
import { TableOfContents } from "./markdown/TableOfContents";
import { usePaced } from "./markdown/use-paced";

export { UnverifiedLinks } from "./markdown/Parsed";

/** Past this many characters, a piece is laid out and painted only while it is near the screen. */
const FIRST_SCREENS = 8000;
const CHARACTERS_AN_EM = 30;

interface MarkdownProps {
  text: string;
  className?: string;
  /** Marks each element with its offsets in `text`, so that a selection can be mapped back to the source. */
  withSourcePositions?: boolean;
  /** More of the text is to come, so markup that is still open at its end is drawn as if it were closed. */
  streaming?: boolean;
}

/** Markdown from a model or a file, with its code, formulas and diagrams drawn. Raw HTML in it is shown as text. */
export const Markdown = memo(function Markdown({
  text,
  className = "",
  withSourcePositions,
  streaming,
}: MarkdownProps) {
  const latest = useRef<Pieces>(undefined);
  const found = useMemo(() => {
    latest.current = piecesOf(text, streaming ? latest.current : undefined);
    return latest.current;
  }, [text, streaming]);
  // A list that grew at the top would keep moving the text that is being read.
  const contents = useMemo(() => (streaming ? undefined : contentsOf(text, found)), [text, found, streaming]);
  const { pieces, definitions } = found;

  const drawn = [...usePaced(pieces).entries()].map(([index, piece]) => {
    const { kind, from, source, firstNumber } = piece;
    if (kind === "table") {
      return <LongTable key={index} {...piece} definitions={definitions} withSourcePositions={withSourcePositions} />;
    }
    if (kind !== "markdown") return <LongText key={index} {...piece} />;
    const isGrowing = Boolean(streaming) && index === pieces.length - 1;
    const parsed = (
      <Parsed
        key={index}
        from={from}
        source={isGrowing ? withMarkupClosed(source) : source}
        before={definitionsFor(source, definitions)}
        firstNumber={firstNumber}
        withSourcePositions={withSourcePositions}
        isGrowing={isGrowing}
      />
    );
    if (from < FIRST_SCREENS) return parsed;
    const estimatedHeight = `auto ${Math.ceil(source.length / CHARACTERS_AN_EM)}em`;
    return (
      <div key={index} className="later-piece" style={{ containIntrinsicBlockSize: estimatedHeight }}>
        {parsed}
      </div>
    );
  });
  if (contents) drawn.splice(contents.after, 0, <TableOfContents key="contents" contents={contents} />);
  return (
    <div dir="auto" className={`prose ${className}`}>
      {drawn}
    </div>
  );
});

/** These repairs would turn a price into a formula, or hide text after a `<`. */
const REPAIRS = {
  linkMode: "text-only",
  katex: false,
  htmlTags: false,
  comparisonOperators: false,
  singleTilde: false,
} as const;

function withMarkupClosed(source: string): string {
  return source.length > 2 * LONG ? source : remend(source, REPAIRS);
}
