// Decides what in a model's text is a formula. Every delimiter has another common meaning: a dollar sign starts a price
// or a shell variable, and `\[` is how Markdown escapes a bracket.

const DOLLAR = /(?<![A-Za-z\d$])\$((?:\\.|[^\\$`\r\n]){1,1000})\$(?![A-Za-z\d${])/y;
const DOLLARS = /(?<!\$)\$\$(?!\$)((?:\\[\s\S]|[^\\$`]|\$(?!\$)){1,20000})\$\$(?!\$)/y;
const PARENTHESES = /\\\(((?:\\[^()]|[^\\`]){1,2000})\\\)/y;
const BRACKETS = /\\\[((?:\\[^[\]]|[^\\`]){1,20000})\\\]/y;
/** Models write these with no delimiter, as LaTeX does. One before a closing delimiter belongs to that formula. */
const ENVIRONMENT =
  /\\begin\{((?:equation|align|gather)\*?)\}(?:(?!\\end\{\1\})[^`]){1,20000}\\end\{\1\}(?! *\r?\n *(?:\$\$|\\\]))/y;

const TEX_SIGN = /\\[A-Za-z,;%]|[\^=]| \+ |_[{\d]|\b[A-Za-z]_/;
const WORDS = /(?:^\s|[\p{L}\p{N}][,.;:*)]*\s)\s*[(*]*(?!log|ln|sin|cos|tan|mod)\p{L}{2}|\p{Lo}/u;
/** As in "$HOME/$" or "($) and ($)": no formula stops there. */
const LOOSE_END = /(?<![\^_\\])[-–—+*/:;=,(["~]$|^[)\]/,;:"']/;
const VARIABLE = /^(?:[A-Z]{2,}_[A-Z_]+|[A-Z]{5,}|\{\w+\}\W*)$/;
const LINE_END = /[ \t]*(?:[\r\n]|$)/y;

function matchAt(pattern: RegExp, source: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(source);
}

const isProse = (text: string) => !TEX_SIGN.test(text) && WORDS.test(text);

function isFormulaInDollar(tex: string): boolean {
  if (tex.includes("](http") || VARIABLE.test(tex)) return false;
  if (tex === tex.trim()) return !LOOSE_END.test(tex) && !isProse(tex) && !(/^\d/.test(tex) && isPriceInSentence(tex));
  // Some models pad both sides. One padded side is two amounts, as in "$5 and $".
  return /^ (?:[A-Za-z]|\S.*\S) $/.test(tex) && (tex.length === 3 || TEX_SIGN.test(tex)) && !isPriceInSentence(tex);
}

function isPriceInSentence(tex: string): boolean {
  return !tex.includes("\\") && WORDS.test(tex);
}

/** Where the formula that starts at `offset` ends, if one does. */
export function endOfMath(source: string, offset: number): number | undefined {
  const endIf = (pattern: RegExp, isFormula: (tex: string) => boolean) => {
    const [whole, tex] = matchAt(pattern, source, offset) ?? [];
    return whole && tex?.trim() && isFormula(tex) ? offset + whole.length : undefined;
  };
  // An unclosed formula must not reach across paragraphs to the start of the next one.
  const isOneFormula = (tex: string) => {
    const paragraphs = tex.trim().split(/\n\s*\n/);
    return (
      paragraphs.length === 1 || paragraphs.every((part) => TEX_SIGN.test(part) && !/^#|\w{3} \w+ \w{3}/m.test(part))
    );
  };
  const isOnOwnLines = (tex: string) => /^[ \t]*[\r\n]/.test(tex);
  switch (source.slice(offset, offset + 2)) {
    case "\\(":
      return endIf(PARENTHESES, (tex) => !isProse(tex.trim()));
    case "\\[":
      return endIf(
        BRACKETS,
        (tex) => isOneFormula(tex) && (TEX_SIGN.test(tex) || (/^\s/.test(tex) && !isProse(tex.trim()))),
      );
    case "$$":
      return endIf(
        DOLLARS,
        (tex) => isOneFormula(tex) && /[\p{L}\p{N}]/u.test(tex) && (isOnOwnLines(tex) || !isProse(tex)),
      );
    default:
      return endIf(DOLLAR, isFormulaInDollar);
  }
}

/** The same for a formula in `$$`, `\[` or an environment that has its lines to itself. */
export function endOfMathBlock(source: string, offset: number): number | undefined {
  const isDisplay = source.startsWith("$$", offset) || source.startsWith("\\[", offset);
  const environment = matchAt(ENVIRONMENT, source, offset)?.[0];
  const end = isDisplay ? endOfMath(source, offset) : environment && offset + environment.length;
  return end && matchAt(LINE_END, source, end) ? end : undefined;
}
