import type { Decimal } from "decimal.js";
import { Exact } from "./numbers";

// Reads a number as people write one in a table. It guesses nothing: a cell that fits no form has no figure.

export type DecimalMark = "." | ",";

export interface Figure {
  value: Decimal;
  /** A currency, "%" or a unit of measure, as written. Empty for a bare number. */
  unit: string;
  /** It had a multiplier, such as "k" or "million". */
  scaled: boolean;
}

const MAX_LENGTH = 60;
const CURRENCY =
  /^(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|BRL|MXN|ZAR|kr\.?|Rs\.?)$/u;
const PARTS = /^([^\d.,]*(?:(?<=\p{L})\.)?)\s*([\d.,](?:[\d.,' ]*\d)?)(e[+-]?\d{1,2})?(\D*)$/iu;
const SUFFIX =
  /^(?:(thousand|million|billion|trillion|[kKMB]|[bm]n|[万亿])(?![A-Za-z]))? ?(%|\p{Sc}|\p{L}{1,10}\.?)?$/u;
const EXPONENTS: Record<string, number> = {
  k: 3,
  thousand: 3,
  万: 4,
  m: 6,
  mn: 6,
  million: 6,
  亿: 8,
  b: 9,
  bn: 9,
  billion: 9,
  trillion: 12,
};

/** Thousands are grouped in threes, or as in India: 1,00,000. */
const DIGITS: Record<DecimalMark, RegExp> = {
  ".": /^(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$/,
  ",": /^(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?$/,
};

function partsOf(cell: string) {
  if (cell.length > MAX_LENGTH) return undefined;
  const text = cell.trim().replace(/\s+/g, " ").replace(/[−–]/g, "-").replaceAll("’", "'").replaceAll("％", "%");
  const [, prefix = "", digits, exponent = "", suffix = ""] = PARTS.exec(text) ?? [];
  return digits === undefined ? undefined : { prefix, digits, exponent, suffix };
}

/** The decimal marks with which a cell's digits make sense. "1,200" has both, and text has neither. */
export function marksOf(cell: string): DecimalMark[] {
  const digits = /[.,]\d/.test(cell) && partsOf(cell)?.digits;
  return digits ? ([".", ","] as const).filter((mark) => DIGITS[mark].test(digits)) : [];
}

/** `usualMark` decides only where the digits make sense either way. */
export function readFigure(cell: string, usualMark: DecimalMark = "."): Figure | undefined {
  const parts = partsOf(cell);
  if (!parts) return undefined;
  const { prefix, digits, exponent, suffix } = parts;
  const mark = ([usualMark, ".", ","] as const).find((one) => DIGITS[one].test(digits));
  const signs = `${prefix}#${suffix}`.replace(/[^-+()#]/g, "");
  const [currency = "", rest = ""] = [prefix, suffix].map((affix) => affix.replace(/[-+()]/g, "").trim());
  // After a currency, "m" means a million. Elsewhere it may be metres or minutes.
  const affixes = SUFFIX.exec(currency && /^[mb]$/.test(rest) ? rest.toUpperCase() : rest);
  const isSigned = ["#", "+#", "-#", "#-", "(#)"].includes(signs);
  if (!mark || !affixes || !isSigned || (currency && !CURRENCY.test(currency))) return undefined;

  const [, multiplier = "", unit = ""] = affixes;
  const plain = digits.replace(mark === "." ? /[^\d.]/g : /[^\d,]/g, "").replace(",", ".");
  const shift = Number(exponent.slice(1)) + (EXPONENTS[multiplier.toLowerCase()] ?? 0) - (unit === "%" ? 2 : 0);
  const value = new Exact(`${/[-(]/.test(signs) ? "-" : ""}${plain}e${shift}`);
  return value.isFinite() ? { value, unit: currency + unit, scaled: multiplier !== "" } : undefined;
}
