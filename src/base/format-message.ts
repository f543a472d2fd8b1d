import { type MessageFormatElement, parse } from "@formatjs/icu-messageformat-parser";
import { type Formats, type Formatters, formatToParts } from "intl-messageformat";

/** An array is written as a list: "a, b and c". */
export type Values = Record<string, string | number | boolean | readonly string[]>;

/** Making a formatter or parsing a message takes far longer than using it. */
function cached<Args extends unknown[], Result>(make: (...args: Args) => Result): (...args: Args) => Result {
  const made = new Map<string, Result>();
  return (...args) => {
    const key = JSON.stringify(args);
    if (!made.has(key)) made.set(key, make(...args));
    return made.get(key) as Result;
  };
}

export const cachedNumberFormat = cached(
  (language: string, options?: Intl.NumberFormatOptions) => new Intl.NumberFormat(language, options),
);

const FORMATTERS = {
  getNumberFormat: cachedNumberFormat,
  getDateTimeFormat: cached((language, options) => new Intl.DateTimeFormat(language, options)),
  getPluralRules: cached((language, options) => new Intl.PluralRules(language, options)),
} as Formatters;

const FORMATS: Formats = { number: { percent: { style: "percent" } }, date: {}, time: {} };

// Planvas is written in British English, which has no comma before "and".
const listFormat = cached((language: string) => new Intl.ListFormat(language === "en" ? "en-GB" : language));

/** Chinese sets a space between its own characters and Latin letters or digits, which `Intl` leaves out. */
function joinList(items: readonly string[], language: string): string {
  return listFormat(language)
    .formatToParts(items)
    .map(({ type, value }, at, parts) => {
      if (type === "element" || !/^\p{Script=Han}+$/u.test(value)) return value;
      const spaceAt = (edge: RegExp, neighbour: number) => (edge.test(parts[neighbour]?.value ?? "") ? " " : "");
      return `${spaceAt(/\w$/, at - 1)}${value}${spaceAt(/^\w/, at + 1)}`;
    })
    .join("");
}

const parsed = cached((message: string, hasTags: boolean): MessageFormatElement[] =>
  parse(message, { ignoreTag: !hasTags }),
);

/** Fills in an ICU message. A value that is not text, such as an element of a page, stays a part of its own. */
export function formatParts<Part>(message: string, values: object, language: string, hasTags = false) {
  const filled = Object.entries(values).map(([name, value]) => {
    if (Array.isArray(value)) return [name, joinList(value, language)];
    return [name, typeof value === "boolean" ? `${value}` : value];
  });
  const parts = formatToParts<Part>(
    parsed(message, hasTags),
    language,
    FORMATTERS,
    FORMATS,
    Object.fromEntries(filled),
  );
  return parts.map(({ value }) => value);
}

/** Without values, a message is plain text, so its braces and apostrophes need no escaping. */
export function formatMessage(message: string, values: Values | undefined, language: string): string {
  return values ? formatParts<string>(message, values, language).join("") : message;
}

/** For text that is never translated: prompts, the command line, and files that other programs read. */
export function english(message: string, values?: Values): string {
  return formatMessage(message, values, "en");
}
