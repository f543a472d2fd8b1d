// The mistake that models make most is punctuation in a label with no quotes, as in `A[Cost (net)]`.

/** A label with its brackets: in `[]`, `{}`, `()` or an arrow's `||`. Doubled brackets are other shapes, and are left. */
const LABEL = new RegExp(
  [
    /(?<=[\p{L}\p{N}_])\[(?![([/\\])(?:[^[\]\n]|\[[^[\]\n]*\])+\]/u,
    /(?<=[\p{L}\p{N}_])\{(?!\{)[^{}\n]+\}/u,
    /(?<=[\p{L}\p{N}_])\((?![([])(?:[^()\n]|\([^()\n]*\))+\)/u,
    /(?<=[-=.>] ?)\|[^|\n]+\|/u,
    // Matched only so that nothing inside it is.
    /"[^"]*"/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);
const SUBGRAPH_TITLE = /^([ \t]*subgraph +)([^"[\n]*\([^"[\n]*?)[ \t]*$/gm;
const PIE_SLICE = /^([ \t]*)(?!title |pie )([^\s":][^":\n]*?)( *: *[\d.]+)%?[ \t]*$/gm;

/** A flowchart or a pie chart with its labels in quotes. Any other diagram is returned as it is. */
export function mendedDiagram(source: string): string {
  if (/^\s*pie\b/m.test(source)) return source.replace(PIE_SLICE, '$1"$2"$3');
  if (!/^\s*(?:flowchart|graph)\b/m.test(source)) return source;
  return source
    .replace(SUBGRAPH_TITLE, '$1"$2"')
    .replace(LABEL, (label) => (label.startsWith('"') ? label : label[0] + quoted(label.slice(1, -1)) + label.at(-1)));
}

function quoted(label: string): string {
  return `"${label.replace(/^"(.*)"$/, "$1").replaceAll('"', "#quot;")}"`;
}
