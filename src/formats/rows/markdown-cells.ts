// Converts between plain text and the cells of a Markdown table. The Markdown parser is not used here: the scheduler
// needs these synchronously, and for tables of 10,000 rows.

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " " };
/** An address is linked as it is written, so a backslash or an emphasis mark in it is literal. */
const ADDRESS = String.raw`https?:\/\/[^\s|<>\\]+`;

const MARKUP = new RegExp(
  [
    String.raw`\\(?<escaped>[!-/:-@[-${"`"}{-~])`,
    "`(?<code>[^`]+)`",
    String.raw`!?\[(?<label>[^[\]]*)\]\((?<url>(?:[^\s()]|\([^\s()]*\))+)\)`,
    `(?<address>${ADDRESS})`,
    String.raw`(?<!\w)(?<mark>\*{1,3}|_{1,2})(?<emphasised>[^\s*_](?:[^*]{0,500}?[^\s*\\])?)\k<mark>(?!\w)`,
    String.raw`&#(?<point>\d{1,5});|&(?<entity>${Object.keys(ENTITIES).join("|")});`,
    String.raw`<br\s*\/?>`,
  ].join("|"),
  "gi",
);

/** The text that a line of Markdown shows. A link becomes its label, followed by its address. */
export function plainText(markdown: string): string {
  return markdown.replace(MARKUP, (...match) => {
    const { escaped, code, label, url, address, emphasised, point, entity }: Record<string, string> = match.at(-1);
    if (url) return label && label !== url ? `${plainText(label)} (${url})` : url;
    if (emphasised) return plainText(emphasised);
    if (point) return String.fromCodePoint(Number(point));
    return escaped ?? code?.replaceAll("\\|", "|") ?? address ?? ENTITIES[entity?.toLowerCase() ?? ""] ?? "\n";
  });
}

/** The cells of one line of a table, as plain text. */
export function cellsIn(line: string): string[] {
  const cells = [""];
  for (const [piece] of line.trim().matchAll(/\\.?|\||[^\\|]+/g)) {
    if (piece === "|") cells.push("");
    else cells[cells.length - 1] += piece;
  }
  if (cells[0] === "") cells.shift();
  if (cells.at(-1) === "") cells.pop();
  return cells.map((cell) => plainText(cell.trim()));
}

const SPECIAL = new RegExp(
  String.raw`(${ADDRESS})|[\\|*${"`"}]|<(?=\S)|&(?=#?\w+;)|~(?=~)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])`,
  "gu",
);

/** Escapes only what Markdown would misread, so that the table is also readable as text. */
function escapeCell(text: string): string {
  let cell = text.trim().replace(SPECIAL, (special, address) => address ?? `\\${special}`);
  // `\[` would open a formula, so a bracket that could start a link or a footnote is written as an entity.
  if (/\]\(|\[\^/.test(cell)) cell = cell.replaceAll("[", "&#91;");
  if (cell.indexOf("$") !== cell.lastIndexOf("$")) cell = cell.replaceAll("$", "\\$");
  return cell.replace(/\r\n?|\n/g, "&#10;");
}

/** A Markdown table that shows these cells literally. The first row is its header. */
export function markdownTable([header = [], ...rows]: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.map(escapeCell).join(" | ")} |`;
  return [line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n");
}
