import { dateToSerial, format } from "numfmt";

/** A number or a date, with the Excel format that shows it exactly as it was written. */
export interface TypedCell {
  value: number;
  /** Absent for General. */
  format?: string;
}

/**
 * The cells of a column that are numbers or dates. The others, which are undefined here, stay text. So does anything
 * whose value would be a guess, or whose format would not show the same characters again.
 */
export function typedCells(header: string, cells: readonly string[]): (TypedCell | undefined)[] {
  const dates = datesIn(cells);
  const holdsCodes = looksLikeCodes(header, cells);
  return cells.map((text, index) => dates[index] ?? (holdsCodes && /^\+?\d+$/.test(text) ? undefined : numberIn(text)));
}

const CODE_HEADER = /phone|mobile|\b(?:tel|fax|id|zip|postcode|code|no|isbn|ean|sku)\b|_id\b|电话|手机|号|编码|邮编/i;

/** Postcodes, phone numbers and ids are digits that nobody adds up. */
function looksLikeCodes(header: string, cells: readonly string[]): boolean {
  const runs = cells.filter((text) => /^\+?\d+$/.test(text));
  if (runs.some((digits) => /^(?:0\d|\+\d{7}|\d{16})/.test(digits))) return true;
  if (CODE_HEADER.test(header)) return runs.some(({ length }) => length >= 5);
  const length = runs[0]?.length ?? 0;
  // Large amounts differ in length, or are round.
  return (
    length >= 10 && runs.every((digits) => digits.length === length) && !runs.every((digits) => digits.endsWith("000"))
  );
}

/** Excel keeps no more. */
const MAX_DIGITS = 15;
/** General shows a longer number rounded, or as 1.23457E+11. */
const MAX_GENERAL_LENGTH = 11;
const NUMBER =
  /^(?<before>[-−+(]?(?:[A-Z]{0,3}\p{Sc} ?)?[-−(]?)(?<whole>0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(?<decimals>\d+))?(?<after>(?: ?[%\p{Sc}元])?\)?)$/u;

function numberIn(text: string): TypedCell | undefined {
  const { before = "", whole, decimals = "", after = "" } = NUMBER.exec(text)?.groups ?? {};
  const digits = `${whole}${decimals}`.replaceAll(",", "");
  if (!whole || digits.length > MAX_DIGITS || before.includes("(") !== after.includes(")")) return undefined;
  // Alone in brackets, a short number is a note's mark or a year, and no accountant's loss.
  if (/^\(\d{1,4}\)$/.test(text)) return undefined;
  const isNegative = /[-−(]/.test(before);
  const value = Number(`${isNegative ? "-" : ""}${digits}e-${decimals.length + (after.includes("%") ? 2 : 0)}`);
  if (String(value) === text && text.length <= MAX_GENERAL_LENGTH) return { value };

  const literal = (marks: string) => marks.replace(/[^%]+/g, '"$&"');
  const shape = `${whole.length > 3 && !whole.includes(",") ? "0" : "#,##0"}${decimals && `.${"0".repeat(decimals.length)}`}`;
  const written = literal(before) + shape + literal(after);
  const unsigned = literal(before.replace(/[-−(]/g, "")) + shape + literal(after.replace(")", ""));
  const pattern = isNegative ? (before.startsWith("-") ? unsigned : `${unsigned};${written}`) : written;
  return format(pattern, value) === text ? { value, format: pattern } : undefined;
}

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAY_FORMATS = [
  ...["yyyy-mm-dd", "yyyy/m/d", "yyyy/mm/dd", "yyyy.mm.dd", "yyyy年m月d日", "yyyy年mm月dd日", "yyyy年m月"],
  ...["d/m", "dd/mm", "m/d", "mm/dd"].flatMap((start) => [`${start}/yyyy`, `${start}/yy`]),
  ...["d.m.yyyy", "dd.mm.yyyy", "d-m-yyyy", "dd-mm-yyyy", "m-d-yyyy", "mm-dd-yyyy", "dd-mm-yy", "mm-dd-yy"],
  ...["d-mmm-yy", "dd-mmm-yy", "d-mmm-yyyy", "dd-mmm-yyyy", "d mmm yyyy", "dd mmm yyyy", "d mmmm yyyy"],
  ...["mmm d, yyyy", "mmmm d, yyyy", "mmm-yy", "mmm yyyy", "mmmm yyyy"],
];
const TIME_FORMATS = ["", " h:mm", " hh:mm", " h:mm:ss", " hh:mm:ss"];
const FIELDS: Record<string, string> = {
  yyyy: String.raw`(?<year>\d{4})`,
  yy: String.raw`(?<year>\d\d)`,
  mmmm: "(?<month>[A-Z][a-z]+)",
  mmm: "(?<month>[A-Z][a-z]{2})",
  ":mm": String.raw`:(?<minute>\d\d)`,
  m: String.raw`(?<month>\d\d?)`,
  d: String.raw`(?<day>\d\d?)`,
  h: String.raw`(?<hour>\d\d?)`,
  ss: String.raw`(?<second>\d\d)`,
  ".": String.raw`\.`,
};
const DATE_FORMATS = DAY_FORMATS.flatMap((day) => TIME_FORMATS.map((time) => day + time)).map((pattern) => ({
  pattern: pattern.replace(/[年月日]/g, '"$&"').replace(/[./]/g, "\\$&"),
  shape: new RegExp(
    `^${pattern.replace(/:mm|([ymdhs])\1*|\./g, (field) => FIELDS[field] ?? FIELDS[field.charAt(0)] ?? "")}$`,
  ),
}));
type DateFormat = (typeof DATE_FORMATS)[number];

/** One format must fit all of a column's dates. Where 03/04/2025 could be March or April throughout, none is a date. */
function datesIn(cells: readonly string[]): (TypedCell | undefined)[] {
  let fitting = DATE_FORMATS;
  for (const text of new Set(cells)) {
    if (text.length > 30 || !/\d\d[-/.年]\d\d?[-/.月]|\d[-/.]\d\d?[-/.]\d|[a-z,][- ]\d\d/.test(text)) continue;
    const fits = (candidate: DateFormat) => serialOf(text, candidate) !== undefined;
    const remaining = fitting.filter(fits);
    if (remaining.length > 0) fitting = remaining;
    else if (DATE_FORMATS.some(fits)) return [];
  }
  const [chosen, ...others] = fitting;
  if (!chosen || fitting === DATE_FORMATS) return [];
  const values = cells.map((text) => serialOf(text, chosen));
  if (others.some((other) => cells.some((text, index) => serialOf(text, other) !== values[index]))) return [];
  return values.map((value) => (value === undefined ? undefined : { value, format: chosen.pattern }));
}

function serialOf(text: string, { pattern, shape }: DateFormat): number | undefined {
  const { year, month = "", day = "1", hour = "0", minute = "0", second = "0" } = shape.exec(text)?.groups ?? {};
  if (!year) return undefined;
  // As Excel reads a year of two digits.
  const century = year.length > 2 ? 0 : Number(year) < 30 ? 2000 : 1900;
  const monthNumber = Number(month) || MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1;
  const serial = dateToSerial([century + Number(year), monthNumber, ...[day, hour, minute, second].map(Number)]);
  // Excel has no days before 1900, and disagrees with other programs until March of that year.
  return serial !== undefined && serial > 60 && format(pattern, serial) === text ? serial : undefined;
}
