/** The language of a text's East Asian characters, if it has any. One character is drawn differently in each. */
export function eastAsianLanguageOf(text: string): "ja-JP" | "ko-KR" | "zh-CN" | undefined {
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text)) return "ja-JP";
  if (/\p{sc=Hangul}/u.test(text)) return "ko-KR";
  return /\p{sc=Han}/u.test(text) ? "zh-CN" : undefined;
}

/** The `lang` of a model's text, which need not be the reader's. Empty if its letters do not tell. */
export function languageOf(text: string): string {
  const start = text.slice(0, 2000);
  const latinWords = start.match(/\p{sc=Latin}+/gu)?.length ?? 0;
  const others = start.match(/(?!\p{sc=Latin})\p{L}/gu)?.length ?? 0;
  return (others > latinWords && eastAsianLanguageOf(start)) || "";
}
