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
