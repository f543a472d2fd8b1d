import { translate } from "./i18n";

export function singleLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** One line of at most `length` characters. */
export function excerpt(text: string, length: number): string {
  const line = singleLine(text);
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line;
}

export function quote(text: string): string {
  return `“${excerpt(text, 60)}”`;
}

/** The first `max` lines, and then one that says how many more there are, if any. */
export function firstLines(lines: readonly string[], max: number, describeRest: (rest: number) => string): string[] {
  return lines.length > max ? [...lines.slice(0, max), describeRest(lines.length - max)] : [...lines];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error's message in the reader's language, to show now. */
export function describeError(error: unknown): string {
  return translate(messageOf(error));
}
