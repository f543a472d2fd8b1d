const WIDE_CHARACTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303f\uff00-\uff60]/gu;

/** The width of a text's longest line, in Latin letters. A Chinese, Japanese or Korean character takes two. */
export function displayWidth(text: string): number {
  return text
    .replace(WIDE_CHARACTER, "xx")
    .split("\n")
    .reduce((widest, { length }) => Math.max(widest, length), 0);
}

export function widestOf(texts: readonly string[]): number {
  return texts.reduce((widest, text) => Math.max(widest, displayWidth(text)), 0);
}
