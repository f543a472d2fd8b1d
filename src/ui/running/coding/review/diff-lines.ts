import type { Hunk } from "../../../../protocol/coding-review";

/** An added line has no number `before`, and a removed one has none `after`. */
export interface DiffLine {
  before?: number;
  after?: number;
  code: string;
  /** It ends its file with no line break. */
  unterminated?: true;
}

export function kindOfLine({ before, after }: DiffLine): "added" | "removed" | "unchanged" {
  return before === undefined ? "added" : after === undefined ? "removed" : "unchanged";
}

/** As values for a message. A removed line has the number that it had. */
export function placeOfLine(line: DiffLine): { kind: string; number: number } {
  return { kind: kindOfLine(line), number: line.after ?? line.before ?? 0 };
}

function numbered({ oldStart: before, newStart: after, lines }: Hunk): DiffLine[] {
  return lines.flatMap((text, index) => {
    if (text.startsWith("\\")) return [];
    return {
      ...(!text.startsWith("+") && { before: before++ }),
      ...(!text.startsWith("-") && { after: after++ }),
      code: text.slice(1),
      ...(lines[index + 1]?.startsWith("\\") && { unterminated: true as const }),
    };
  });
}

/** Each hunk's lines. If they all end in CRLF, that is reported once, and not shown as a hidden character on each. */
export function linesOf(hunks: readonly Hunk[]): { hunks: DiffLine[][]; crlf: boolean } {
  const all = hunks.map(numbered);
  const terminated = all.flat().filter(({ unterminated }) => !unterminated);
  const crlf = terminated.length > 0 && terminated.every(({ code }) => code.endsWith("\r"));
  const trimmed = (line: DiffLine) => (line.unterminated ? line : { ...line, code: line.code.slice(0, -1) });
  return { hunks: crlf ? all.map((lines) => lines.map(trimmed)) : all, crlf };
}

export function inPieces<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
