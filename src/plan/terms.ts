import { foldForSearch } from "./fold";
import { wordsIn } from "./words";

const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before but by can could do does each for from had has have how i if
  in into is it its me my not of on or our should so some than that the their them then there these they this those to
  up us was we were what when where which who why will with would you your
  的 了 和 与 及 或 是 在 我 你 我们 我的 请 把 对 为 到 从 给 要 有 这 那 个 一 一个 一份 一次 这个 如何 怎么 什么`.split(
    /\s+/,
  ),
);

/** Tokenizes a text for search and comparison: drops stop words and makes English plurals singular. */
export function termsIn(text: string): string[] {
  return (
    foldForSearch(text.normalize("NFKC"))
      // A line of Chinese may end in the middle of a word.
      .replace(/(?<=\p{sc=Han})\n(?=\p{sc=Han})/gu, "")
      .split(/\s+/)
      .filter((chunk) => /[\p{L}\p{N}]/u.test(chunk))
      // Segmenting is the slow part of indexing, and a plain word needs none.
      .flatMap((chunk) => /^[("“]?([a-z]+|\d+)[)"”]?[.,;:!?]?$/.exec(chunk)?.[1] ?? wordsIn(chunk))
      .filter((word) => !STOP_WORDS.has(word))
      .map((word) => word.replace(/'s$|(?<=[a-z]{2}[^su])s$/, "").replace(/(?<=[a-z]{2})(y|ie)$/, "i"))
  );
}

const HYPHENATED = /(?<!\p{L})(\p{L}+)[-‐][\n\f]?(?=(\p{L}+))/gu;

/** For searching documents. A hyphenated word also counts as one, so "termination" finds "termi-nation". */
export function searchTermsIn(text: string): string[] {
  const plain = text.replace(/\u00ad\s*/g, "");
  const joined = Array.from(plain.matchAll(HYPHENATED), ([, head, tail]) => `${head}${tail}`);
  return termsIn([plain, ...joined].join(" "));
}
