/** Removes the characters that XML cannot hold. Word and Excel call a file that has one corrupt. */
export function xmlSafe(text: string): string {
  return text.toWellFormed().replace(/[^\P{Cc}\n\t]|[\ufffe\uffff]/gu, "");
}
