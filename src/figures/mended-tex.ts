/** Words inside a formula, unless they hold a formula of their own. */
const TEXT = /\\text(?:bf|it|rm)?\{(?![^{}]*\$[^{}]*\$)[^{}]*\}/g;
/** TeX puts a space after each bare comma. */
const AMOUNT = /[$€£¥]\d{1,3}(?:,\d{3})+/g;

/**
 * Mends the slips that models make in TeX. They write "5%", "$20" and "R&D" as in prose, where TeX would drop the rest
 * of the line as a comment, or fail. A label is for cross-references, which only a whole LaTeX document has.
 */
export function mendedTex(tex: string): string {
  return tex
    .replace(/\\label\{[^{}]*\}/g, "")
    .replace(TEXT, (text) => text.replace(/(?<!\\)[%&#_$]/g, "\\$&"))
    .replace(/\\text\w*\{[^{}]*\}|((?<=\d ?)%|(?<!\\)\$(?=\d))/g, (written, sign) => (sign ? `\\${sign}` : written))
    .replace(AMOUNT, (amount) => amount.replaceAll(",", "{,}"));
}
