import type { Decimal } from "decimal.js";
import { english } from "../../../../../base/format-message";
import { atMost } from "../../../../../base/messages";
import { excerpt } from "../../../../../base/text";
import { cellsText } from "./amounts";
import { type DecimalMark, type Figure, marksOf, readFigure } from "./read-figure";

const MAX_EXAMPLES = 8;
const DATE = /^\d{4}-\d\d(?!\d)/;

type Wanted = "number" | "date";

/** One column of a table. It remembers how its cells were read, so that a result can say what it left out or assumed. */
export class Column {
  private readonly figures = new Map<number, Figure | undefined>();
  private readonly used = new Map<number, Figure>();
  private readonly skipped = { blank: new Set<number>(), number: new Set<number>(), date: new Set<number>() };
  private readonly lacked = new Set<Wanted>();
  private marks?: Record<DecimalMark, number>;

  constructor(
    readonly name: string,
    readonly textAt: (row: number) => string,
    private readonly rowCount: number,
  ) {}

  /** Reads a cell without reporting on it. */
  figureAt(row: number): Figure | undefined {
    if (!this.figures.has(row)) this.figures.set(row, readFigure(this.textAt(row), this.decimalMark));
    return this.figures.get(row);
  }

  numberAt(row: number): Decimal | undefined {
    const figure = this.figureAt(row);
    if (figure) this.used.set(row, figure);
    else this.lack(row, "number");
    return figure?.value;
  }

  dateAt(row: number): string | undefined {
    const text = this.textAt(row);
    if (DATE.test(text)) return text;
    this.lack(row, "date");
    return undefined;
  }

  skipBlank(row: number): void {
    this.skipped.blank.add(row);
  }

  private lack(row: number, wanted: Wanted): void {
    this.lacked.add(wanted);
    this.skipped[this.textAt(row) === "" ? "blank" : wanted].add(row);
  }

  /** For each kind of value that a calculation wanted and missed here, how many of these rows lack it. */
  gapsIn(rows: readonly number[]): { wanted: Wanted; cells: number }[] {
    const has = { number: (row: number) => this.figureAt(row), date: (row: number) => DATE.test(this.textAt(row)) };
    return Array.from(this.lacked, (wanted) => ({ wanted, cells: rows.filter((row) => !has[wanted](row)).length }));
  }

  /** What a reader of the result must know about the cells that were used. */
  notes(): string[] {
    const { blank, number, date } = this.skipped;
    const scaled = [...this.used].flatMap(([row, figure]) => (figure.scaled ? row : []));
    return [
      blank.size > 0 &&
        english("left out {count, plural, one {# blank cell} other {# blank cells}} ({examples}).", {
          count: blank.size,
          examples: this.examples([...blank]),
        }),
      number.size > 0 && `left out ${cellsText(number.size)} with no number (${this.examples([...number])}).`,
      date.size > 0 &&
        `left out ${cellsText(date.size)} with no date as YYYY-MM-DD (${this.examples([...date])}). Use contains() for other forms.`,
      scaled.length > 0 &&
        english(
          "multiplied out {count, plural, one {# abbreviated figure} other {# abbreviated figures}} ({examples}).",
          { count: scaled.length, examples: this.examples(scaled) },
        ),
      this.unitsNote(),
      this.ambiguityNote(),
    ].flatMap((note) => (note ? `[${excerpt(this.name, 80)}]: ${note}` : []));
  }

  /** How many cells make sense with only one decimal mark, for each mark. */
  private get evidence(): Record<DecimalMark, number> {
    if (this.marks) return this.marks;
    this.marks = { ".": 0, ",": 0 };
    for (let row = 0; row < this.rowCount; row++) {
      const [mark, other] = marksOf(this.textAt(row));
      if (mark && !other) this.marks[mark]++;
    }
    return this.marks;
  }

  private get decimalMark(): DecimalMark {
    return this.evidence[","] > this.evidence["."] ? "," : ".";
  }

  private ambiguityNote(): string | undefined {
    const isSettled = this.evidence["."] > 0 !== this.evidence[","] > 0;
    const ambiguous = isSettled ? [] : [...this.used.keys()].filter((row) => marksOf(this.textAt(row)).length > 1);
    if (ambiguous.length === 0) return undefined;
    return `assumed that "${this.decimalMark}" is the decimal mark in ${cellsText(ambiguous.length)} (${this.examples(ambiguous)}).`;
  }

  private unitsNote(): string | undefined {
    const units = new Map<string, number>();
    for (const { unit } of this.used.values()) units.set(unit, (units.get(unit) ?? 0) + 1);
    const named = [...units.keys()].filter(Boolean);
    if (named.length === 0) return undefined;
    const percent = units.has("%") ? " Percentages are read as fractions: 12% is 0.12." : "";
    if (units.size === 1) return `in ${named[0]}.${percent}`;
    const amounts = Array.from(units, ([unit, cells]) => `${cellsText(cells)} ${unit ? `in ${unit}` : "with no unit"}`);
    const listed = english("{amounts}", { amounts: atMost(amounts, MAX_EXAMPLES) });
    if (named.length === 1 && !percent) return `${listed}.`;
    return `MIXED UNITS, not converted: ${listed}.${percent} To keep them apart, group by unit([${excerpt(this.name, 80)}]).`;
  }

  private examples(rows: readonly number[]): string {
    const shown = rows.slice(0, MAX_EXAMPLES).map((row) => {
      const text = this.textAt(row);
      return `row ${row + 1}${text && ` ${JSON.stringify(excerpt(text, 30))}`}`;
    });
    return [...shown, ...(rows.length > MAX_EXAMPLES ? ["…"] : [])].join(", ");
  }
}
