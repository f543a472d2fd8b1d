const OPENING = /^\s*<think(ing)?>/;
const CLOSING = /<\/think(ing)?>/;

/** A reply, whole or still arriving, without the reasoning that some models put before it. */
export function withoutThinking(text: string): string {
  const closing = CLOSING.exec(text);
  if (!closing) return OPENING.test(text) ? "" : text;
  // Some chat templates open the tag in the prompt, so that only its end appears. A reply that
  // merely mentions the tag has it in the middle of a line, or after its opening.
  const before = text.slice(0, closing.index);
  const after = text.slice(closing.index + closing[0].length);
  const endsThinking = !before.includes("<think") && (before.endsWith("\n") || /^(\n|[{[]|$)/.test(after));
  return OPENING.test(text) || endsThinking ? after.trimStart() : text;
}

/** Enough to hold the longest tag and the character after it. */
const TAG_ROOM = "</thinking>".length + 1;

/**
 * A reply's text as it arrives. Searching the whole of it for each piece would take time that grows with the square of
 * its length, so that is done only near the start and near a closing tag, where the answer can change.
 */
export class ArrivingText {
  whole = "";
  /** The same as `withoutThinking(whole)`. */
  answer = "";
  private tail = "";
  private stage: "unknown" | "thinking" | "answering" = "unknown";

  add(piece: string): void {
    const recent = this.tail + piece;
    this.tail = recent.slice(-TAG_ROOM);
    this.whole += piece;
    if (this.stage === "unknown" || recent.includes("</think")) {
      this.answer = withoutThinking(this.whole);
      const isThinking = OPENING.test(this.whole) && !CLOSING.test(this.whole);
      this.stage = isThinking ? "thinking" : this.answer.trim().length > TAG_ROOM ? "answering" : "unknown";
    } else if (this.stage === "answering") {
      this.answer += piece;
    }
  }
}
