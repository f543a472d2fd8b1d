import { ChevronLeft, ChevronRight } from "lucide-react";
import { memo, useMemo, useRef, useState } from "react";
import { t, tc } from "../../../base/i18n";
import {
  batchesOf,
  contentOf,
  definitionsFor,
  joinedLines,
  LONG,
  linesOf,
  type Piece,
  type Pieces,
  type Stretch,
  tableOf,
} from "../../../formats/answer-pieces";
import { Button } from "../Button";
import { CodeBlock } from "./Figures";
import { Parsed } from "./Parsed";
import { Scrolls } from "./Scrolls";
import { TableTools } from "./TableTools";
import { useIsPrinting, usePaced } from "./use-paced";

/** A browser lays a table out whole each time that it changes, so there is a limit to what it can hold smoothly. */
const ROWS_A_PAGE = 200;
const CELLS_A_PAGE = 2400;

interface LongTableProps extends Stretch {
  definitions: Pieces["definitions"];
  withSourcePositions?: boolean;
}

/** A table that is parsed a few rows at a time, and shown a page at a time. Print gets every row. */
export function LongTable({ from, source, definitions, withSourcePositions }: LongTableProps) {
  const { head, rows, columns } = useMemo(() => tableOf({ from, source }), [from, source]);
  const size = Math.min(ROWS_A_PAGE, Math.ceil(CELLS_A_PAGE / columns));
  const lastPage = Math.max(0, Math.ceil(rows.length / size) - 1);
  const [chosen, setChosen] = useState(0);
  const page = Math.min(chosen, lastPage);
  const isPrinting = useIsPrinting();
  const first = isPrinting ? 0 : page * size;
  const end = isPrinting ? rows.length : Math.min(rows.length, first + size);
  const batches = usePaced(useMemo(() => batchesOf(rows.slice(first, end), columns), [rows, first, end, columns]));
  const top = useRef<HTMLDivElement>(null);

  const turnTo = (next: number) => {
    setChosen(Math.max(0, Math.min(next, lastPage)));
    top.current?.scrollIntoView({ block: "nearest" });
  };
  return (
    <>
      {lastPage > 0 && (
        <div ref={top} className="pager">
          <span role="status">
            {t("Rows {first, number} to {last, number} of {total, number}", {
              first: first + 1,
              last: end,
              total: rows.length,
            })}
          </span>
          <Button
            small
            tone="quiet"
            repeatable
            icon={ChevronLeft}
            aria-disabled={page === 0}
            onClick={() => turnTo(page - 1)}
          >
            {tc("page", "Previous")}
          </Button>
          <Button
            small
            tone="quiet"
            repeatable
            icon={ChevronRight}
            aria-disabled={page === lastPage}
            onClick={() => turnTo(page + 1)}
          >
            {tc("page", "Next")}
          </Button>
        </div>
      )}
      <TableTools source={source} />
      <Scrolls label={t("Table")} hint={t("Scroll sideways for more columns")}>
        <table {...(withSourcePositions && { "data-from": from, "data-to": from + source.trimEnd().length })}>
          <thead>
            <Parsed
              from={from}
              source={head}
              before={definitionsFor(head, definitions)}
              tablePart="thead"
              withSourcePositions={withSourcePositions}
            />
          </thead>
          <tbody>
            {[...batches.entries()].map(([index, batch]) => (
              <Parsed
                key={index}
                {...batch}
                before={definitionsFor(batch.source, definitions) + head}
                tablePart="tbody"
                withSourcePositions={withSourcePositions}
              />
            ))}
          </tbody>
        </table>
      </Scrolls>
      {page < lastPage && (
        <div className="pager">
          <Button small icon={ChevronRight} onClick={() => turnTo(page + 1)}>
            {t("Next rows")}
          </Button>
        </div>
      )}
    </>
  );
}

const LINE_PART = new RegExp(`[^]{1,${LONG}}(?:\\s|$)|[^]{1,${LONG}}`, "gu");

/** Code or text that is too long to parse. Each part is a block, so that adding one does not lay out the others. */
export const LongText = memo(function LongText({ kind, from, source }: Piece) {
  const content = useMemo(() => contentOf({ kind, from, source }), [kind, from, source]);
  const parts = usePaced(
    useMemo(() => {
      const lines = linesOf(content).flatMap((line) =>
        line.source.length <= LONG
          ? line
          : Array.from(line.source.matchAll(LINE_PART), (part) => ({ from: line.from + part.index, source: part[0] })),
      );
      return joinedLines(lines, LONG, LONG);
    }, [content]),
  );
  const spans = parts.map((part) => (
    <span key={part.from} className="block">
      {part.source}
    </span>
  ));
  return kind === "code" ? (
    <CodeBlock code={content.source}>
      <code>{spans}</code>
    </CodeBlock>
  ) : (
    <p className="unparsed">{spans}</p>
  );
});
