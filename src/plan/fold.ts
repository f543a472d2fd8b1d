/** Letters that Unicode does not split into a plain letter and an accent, and marks that keyboards type in two ways. */
const PLAIN: Partial<Record<string, string>> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  þ: "th",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ħ: "h",
  ŧ: "t",
  ı: "i",
  ς: "σ",
  "‘": "'",
  "’": "'",
};
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

/** Letters, digits and marks outside ASCII, and full-width forms. Other signs, such as "…", are left alone. */
const FOLDABLE = /(?:(?![\0-\x7f])[\p{L}\p{N}\p{M}\uff01-\uffee])+/gu;
/** Only those of Latin, Greek and Cyrillic. In other scripts a mark makes another letter. */
const ACCENTS = /[\u0300-\u036f]/g;
/** What may be folded together with the character before it: marks, half-width voicing and the end of a Hangul syllable. */
const CONTINUES = /[\udc00-\udfff]|[\u1160-\u11ff\uff9e\uff9f]|\p{M}/u;

/** Text as every search compares it: case, accents and full-width forms make no difference. The length may change. */
export function foldForSearch(text: string): string {
  return text
    .replace(FOLDABLE, (run) => run.normalize("NFKD").replace(ACCENTS, "").normalize())
    .toLowerCase()
    .replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? letter);
}

/** Where a folded word first occurs in a text, as offsets into the text as it was written. */
export function rangeOf(text: string, word: string): { start: number; end: number } | undefined {
  const index = foldForSearch(text).indexOf(word);
  if (index < 0) return undefined;
  return { start: unfold(text, index), end: characterEnd(text, unfold(text, index + word.length - 1) + 1) };
}

/** The start of the character that an offset into the folded text is from. By blocks first, as a text may be long. */
function unfold(text: string, offset: number): number {
  let [left, place] = [offset, 0];
  for (const step of [1024, 1]) {
    while (place < text.length) {
      const end = characterEnd(text, place + step);
      const { length } = foldForSearch(text.slice(place, end));
      if (length > left) break;
      [left, place] = [left - length, end];
    }
  }
  return place;
}

/** Moves an offset that would split a character to just after it. */
function characterEnd(text: string, offset: number): number {
  let end = Math.min(offset, text.length);
  while (CONTINUES.test(text.charAt(end))) end++;
  return end;
}
