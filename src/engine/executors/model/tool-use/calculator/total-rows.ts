import type { Decimal } from "decimal.js";
import type { Column } from "./column";
import { Exact } from "./numbers";
import { readFigure } from "./read-figure";

const WORD =
  "(?:grand |sub[- ]?)?totals?|sum|summe|gesamt(?:summe)?|zwischensumme|totale|totaal|итого|合计|合計|总计|總計|小计|小計";
/** The whole label, as in "Total:" or "Subtotal (USD)". */
const IS_LABEL = new RegExp(`^(?:${WORD}|average|avg|mean)\\s*(?:\\([^)]*\\))?[:：]?$`, "iu");
/** A part of the label, as in "West total", or in a name such as "Total Wine". */
const HAS_LABEL = new RegExp(`^(?:${WORD})(?!\\p{L})|(?<!\\p{L})(?:${WORD})[:：]?$`, "iu");
const MAX_LABEL = 60;
/** Without a label, a row can equal the sum of fewer rows by chance. */
const MIN_ROWS_ABOVE = 3;

export interface TotalRows {
  /** Rows that sum up others, and so must not be counted. */
  totals: Set<number>;
  /** Rows that are labelled like a total but do not add up. They are counted. */
  doubtful: number[];
}

/** Finds the rows of totals and subtotals, by their label and by whether they add up. */
export function findTotalRows(rows: readonly string[][], columns: readonly Column[]): TotalRows {
  const found: TotalRows = { totals: new Set(), doubtful: [] };
  const labels = rows.map(
    (cells) => cells.find((cell) => /\p{L}{2}/u.test(cell) && !/^\P{L}*\d/u.test(cell))?.trim() ?? "",
  );
  const labelled = (pattern: RegExp, row: number) =>
    (labels[row] ?? "").length <= MAX_LABEL && pattern.test(labels[row] ?? "");
  const lastEntry = rows.findLastIndex(
    (cells, row) => !labelled(IS_LABEL, row) && cells.some((cell) => readFigure(cell)),
  );
  const isFirstCell = (row: number) => rows[row]?.find((cell) => cell.trim())?.trim() === labels[row];
  const sums = columns.map((column) => new RunningSum(column, found.totals));
  let sectionStart = 0;
  for (const row of rows.keys()) {
    const isUnlabelledEnd = row === rows.length - 1 && row >= MIN_ROWS_ABOVE && !rows[row]?.[0]?.trim() && !labels[row];
    const isLabel = labelled(IS_LABEL, row) && isFirstCell(row);
    const hasLabel = labelled(HAS_LABEL, row);
    if (!isLabel && !hasLabel && !isUnlabelledEnd) continue;
    const isFooter = isLabel && lastEntry >= 0 && (row > lastEntry || /sub|zwischen|小/i.test(labels[row] ?? ""));
    const matches = sums.filter((sum) => sum.isRepeatedAt(row, sectionStart)).length;
    // A figure before the label may be a running number, which can add up by chance: 1, 2, 3.
    const addsUp = matches > (columns[0]?.figureAt(row) && sums[0]?.isRepeatedAt(row, sectionStart) ? 1 : 0);
    if (isFooter || addsUp) {
      found.totals.add(row);
      sectionStart = row + 1;
    } else if (hasLabel) found.doubtful.push(row);
  }
  return found;
}

/** A column's sums from the top, worked out only as far as they are needed. */
class RunningSum {
  private readonly above: Decimal[] = [new Exact(0)];

  constructor(
    private readonly column: Column,
    private readonly totals: ReadonlySet<number>,
  ) {}

  /** Whether the row's figure is the sum of all rows above it, or of those since `sectionStart`. */
  isRepeatedAt(row: number, sectionStart: number): boolean {
    const figure = this.column.figureAt(row)?.value;
    if (!figure || figure.isZero()) return false;
    const sum = this.sumAbove(row);
    return figure.eq(sum) || figure.eq(sum.minus(this.sumAbove(sectionStart)));
  }

  private sumAbove(end: number): Decimal {
    for (let row = this.above.length - 1; row < end; row++) {
      const value = this.totals.has(row) ? undefined : this.column.figureAt(row)?.value;
      this.above.push((this.above[row] as Decimal).plus(value ?? 0));
    }
    return this.above[end] as Decimal;
  }
}
