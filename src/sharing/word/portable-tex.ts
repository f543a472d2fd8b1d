// LibreOffice reads a Word equation's characters as its own formula language, and draws "¿" where they do not parse.
// These rewrites keep a formula's meaning, and give an equation that it can draw too.

const ZERO_WIDTH_SPACE = "\u200b";
/** A sized bracket, an escaped character, or any other one. */
const TOKEN = /\\(?:left|right|middle|[bB]igg?[lr]?)\s*[()[\]|]|\\.|./gs;

export function portableTex(tex: string): string {
  return withBracketsGrouped(tex)
    .replace(/\\begin\{(aligned|align\*?|split)\}(.*?)\\end\{\1\}/gs, (whole, _, rows: string) =>
      // An array has no place for the numbers of equations.
      rows.includes("\\tag") ? whole : asArray(rows),
    )
    .replace(/([_^])(?:([-+])|\{([-+])\})/g, "$1{\\text{$2$3}}");
}

/** It shows the `&` of an aligned equation, and wants something to the left of each `=`. */
function asArray(rows: string): string {
  return `\\begin{array}{rl}${rows.replace(/(?<!\\)&/g, `& \\text{${ZERO_WIDTH_SPACE}}`)}\\end{array}`;
}

/** It cannot raise the lone bracket of `(1+r)^t`, nor pair those of `[0,1)`, and it reads `|` as "or". */
function withBracketsGrouped(tex: string): string {
  const tokens = Array.from(tex.matchAll(TOKEN), ([token]) => (token === "|" ? "∣" : token));
  const opened: number[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token === "(" || token === "[") opened.push(index);
    const start = token === ")" || token === "]" ? opened.pop() : undefined;
    if (start === undefined) continue;
    const isPair = ["()", "[]"].includes(tokens[start] + token);
    if (isPair && !/[_^]/.test(tokens[index + 1] ?? "")) continue;
    tokens[start] = `\\left${tokens[start]}`;
    tokens[index] = `\\right${token}`;
  }
  return tokens.join("");
}
