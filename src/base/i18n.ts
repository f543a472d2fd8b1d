import { formatMessage, formatParts, type Values } from "./format-message";
import { JOINED, messageFor, partsOf } from "./messages";

export interface Language {
  /** The name of its file in `src/locales`, or "en". */
  tag: string;
  /** For dates: the language with the reader's region, if the browser gave one. */
  locale?: string;
  /** Each English message with its translation. */
  catalogue: ReadonlyMap<string, string>;
}

let current: Language = { tag: "en", catalogue: new Map() };

/** A page calls this once, before the app's modules load. The command and the API stay in English. */
export function setLanguage(language: Language): void {
  current = language;
}

export function currentLanguage(): Language {
  return current;
}

export function isTranslated(): boolean {
  return current.catalogue.size > 0;
}

/** An ICU message in the reader's language, to show now. Use `msg` for what is thrown, stored or sent. */
export function t(message: string, values?: Values): string {
  const translated = values && isTranslated() ? translateValues(values) : values;
  return formatMessage(current.catalogue.get(message) ?? message, translated, current.tag);
}

/** Like `t`, for a word with several meanings, such as "Open". `context` tells a translator which. */
export function tc(context: string, message: string): string {
  return current.catalogue.get(`${context}|${message}`) ?? message;
}

/** Like `t`, for a message with `<tags>` or with values that are not text. */
export function translatedParts<Part>(message: string, values: object) {
  return formatParts<Part>(current.catalogue.get(message) ?? message, translateValues(values), current.tag, true);
}

/** Text from `msg`, wherever that was called, in the reader's language. Any other text stays as it is. */
export function translate(text: string): string {
  if (!isTranslated()) return text;
  // Text that was stored with no code can still be found, if it has no values.
  const message = messageFor(text) ?? { code: text };
  if (message.code === JOINED && partsOf(message).filter(Boolean).length > 1)
    return joinTranslated(partsOf(message), `${message.values?.separator}`);
  const translation = current.catalogue.get(message.code);
  if (translation === undefined) return text;
  return formatMessage(translation, message.values && translateValues(message.values, text.length), current.tag);
}

/** A value can itself be a message, such as the cause of an error. `within` ends the search in one that holds itself. */
function translateValues(values: object, within = Number.POSITIVE_INFINITY): Values {
  const inner = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(inner);
    return typeof value === "string" && value.length < within && messageFor(value) ? translate(value) : value;
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, inner(value)])) as Values;
}

/** Joins sentences or lines in the reader's language. Skips empty ones. */
export function joinTranslated(all: readonly (string | false | undefined)[], separator = " "): string {
  const parts = all.flatMap((part) => (!part ? [] : messageFor(part) ? translate(part) : part));
  // Chinese and Japanese punctuation has its space built in.
  const needsSeparator = (text: string) => text && !(separator === " " && /[。！？：；]$/.test(text));
  return parts.reduce((text, part) => (needsSeparator(text) ? text + separator : text) + part, "");
}

/** "a, b and c", for a list that is not part of a sentence. */
export function formatList(items: readonly string[]): string {
  return t("{items}", { items });
}
