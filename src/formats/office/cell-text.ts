import { format, getFormatFromId, getFormatInfo, isDateFormat } from "numfmt";
import { child, childrenNamed, type XmlElement } from "./xml";

/** What a workbook's cells refer to by index. */
export interface CellContext {
  strings: readonly string[];
  /** The number format of each cell style. A General one has none. */
  formats: readonly (string | undefined)[];
  /** Dates count from 1904, as in files from older Macs. */
  from1904: boolean;
}

const DAYS_FROM_1900_TO_1904 = 1462;
/** Excel draws these built-in formats in the reader's locale, which the file does not name. ISO is never ambiguous. */
const LOCALE_FORMATS = new Map([
  ["m/d/yyyy", "yyyy-mm-dd"],
  ["m/d/yyyy h:mm", "yyyy-mm-dd hh:mm"],
]);

export function numberFormatsIn(styles: XmlElement | undefined): CellContext["formats"] {
  const custom = new Map(
    childrenNamed(child(styles, "numFmts"), "numFmt").map(({ attributes }) => [
      attributes.numFmtId,
      attributes.formatCode,
    ]),
  );
  return childrenNamed(child(styles, "cellXfs"), "xf").map(({ attributes: { numFmtId = "0" } }) => {
    const builtIn = getFormatFromId(Number(numFmtId));
    const pattern = custom.get(numFmtId) ?? LOCALE_FORMATS.get(builtIn) ?? builtIn;
    return /^(?:general|@|)$/i.test(pattern ?? "") ? undefined : pattern;
  });
}

/** The text of a shared or inline string. Phonetic guides are left out, as they are in the cell. */
export function stringIn(item: XmlElement | undefined): string {
  const pieces = [child(item, "t"), ...childrenNamed(item, "r").map((run) => child(run, "t"))];
  return unescaped(pieces.map((piece) => piece?.text ?? "").join(""));
}

/** A cell as Excel shows it in a column that is wide enough, except that a number keeps the digits that its format hides. */
export function cellText(cell: XmlElement, { strings, formats, from1904 }: CellContext): string {
  const { t: type = "n", s: style = "0" } = cell.attributes;
  if (type === "inlineStr") return stringIn(child(cell, "is"));
  const value = child(cell, "v")?.text ?? "";
  if (type === "str" || type === "e") return unescaped(value);
  if (value === "") {
    // A file that a script wrote may never have been calculated. A blank would pass for an empty cell.
    const formula = child(cell, "f");
    return formula ? `=${formula.text}` : "";
  }
  if (type === "s") return strings[Number(value)] ?? "";
  if (type === "b") return value === "1" || value === "true" ? "TRUE" : "FALSE";
  if (type === "d") return value.replace(/T00:00:00(?:\.0+)?Z?$/, "").replace("T", " ");
  const pattern = formats[Number(style)];
  if (pattern === undefined) return generalNumber(value);
  try {
    if (!isDateFormat(pattern)) return numberWithEveryDigit(pattern, value);
    const isDay = from1904 && /^date/.test(getFormatInfo(pattern).type);
    return format(pattern, Number(value) + (isDay ? DAYS_FROM_1900_TO_1904 : 0));
  } catch {
    // A format that only the program that wrote it understands.
    return generalNumber(value);
  }
}

/** The quoted text, colours, escapes and padding in a format, which hold no digits of the number. */
const LITERAL = /"[^"]*"|\[[^\]]*\]|[\\_*]./g;
/** Fractions, exponents and thousands such as "1.2M" have no decimals that could be added to. */
const ABBREVIATES = /[?#0]\/[?\d#]|E[+-]|[0#],(?![0#])/i;
const DIGITS = new RegExp(`${LITERAL.source}|([0#][0#,]*)(\\.[0#]*)?`, "g");

/** A rounded number would give a wrong total, and would replace the real one in a sheet that is saved again. */
function numberWithEveryDigit(pattern: string, stored: string): string {
  const value = Number(generalNumber(stored));
  if (ABBREVIATES.test(pattern.replace(LITERAL, ""))) return generalNumber(stored);
  if (Number.isInteger(value)) return format(pattern, value);
  const widened = pattern.replace(DIGITS, (literal, whole, decimals = ".") =>
    whole ? `${whole}${decimals}${"#".repeat(15)}` : literal,
  );
  // A percentage may have no decimals to show after all, and then only its point is left.
  return format(widened, value).replace(/(?<=\d)\.(?!\d)/, "");
}

/** As General, except that a long whole number keeps its digits: it is usually an id, and 1.23457E+11 identifies nothing. */
function generalNumber(stored: string): string {
  const value = Number(stored);
  if (/^-?\d+$/.test(stored) || !Number.isFinite(value)) return stored;
  if (Math.abs(value) < 1e-4) return format("General", value);
  // Beyond nine decimals or fifteen digits there is only the noise of binary arithmetic.
  return String(Number(Number(value.toFixed(9)).toPrecision(15)));
}

/** Excel writes a character that XML cannot hold as in `_x000D_`. */
function unescaped(text: string): string {
  return text
    .replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "");
}
