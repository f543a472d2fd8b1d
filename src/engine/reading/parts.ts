import { excerpt } from "../../base/text";
import { type Table, tableIn } from "../../formats/rows/tables";
import { estimateTokens } from "../../llm/prompt";
import { piecesOf } from "./passages";
import { type PromptSection, tokensOf } from "./prompt-section";

/** Room for a piece's tags and title. */
const TAG_TOKENS = 100;
/** A piece ends at a heading or paragraph only if it is at least this full, because each piece costs a call. */
const MIN_FILL = 0.8;

/**
 * Splits material into parts of at most `tokens`, in order and losing nothing. Short items share a part. A long item
 * starts a new one, so that it is always cut in the same places and its notes can be reused.
 */
export function partsOf(material: readonly PromptSection[], tokens: number): PromptSection[][] {
  return pack(material, tokens, tokensOf).flatMap((part) => {
    const [item] = part;
    return item && tokensOf(item) > tokens ? split(item, tokens).map((piece) => [piece]) : [part];
  });
}

/** Groups consecutive items to fit `room`. An oversized item gets a group of its own. */
function pack<Item>(items: readonly Item[], room: number, sizeOf: (item: Item) => number): Item[][] {
  const groups: Item[][] = [];
  let left = -1;
  for (const item of items) {
    const size = sizeOf(item);
    if (size > left) {
      groups.push([]);
      left = room;
    }
    groups.at(-1)?.push(item);
    left -= size;
  }
  return groups;
}

function split(item: PromptSection, tokens: number): PromptSection[] {
  const room = tokens - TAG_TOKENS;
  const name = excerpt(item.title, 60);
  const table = tableIn(item.title, item.text);
  const byRows = table && splitTable(table, room);
  if (byRows) return byRows.map(({ rows, text }) => ({ ...item, title: `${name}, ${rows}`, text }));
  return splitText(item.text, room).map((text, index, { length }) => ({
    ...item,
    title: `${name}, part ${index + 1} of ${length}`,
    text,
  }));
}

/** A file may have no header, and its first row would then be counted once for each part. */
const AFTER_HEADER = "[The text above is repeated from the top of the table. Count only the rows below.]\n";

/** Splits a table between rows, repeating the header in each piece. Undefined if a single row is too long. */
function splitTable({ header, rows }: Table, room: number): { rows: string; text: string }[] | undefined {
  const left = room - estimateTokens(header + AFTER_HEADER);
  if (rows.length === 0 || left < room / 2 || rows.some((row) => estimateTokens(row) > left)) return undefined;
  let before = 0;
  return pack(rows, left, estimateTokens).map((group) => {
    const first = before + 1;
    before += group.length;
    const top = first === 1 ? header : header + AFTER_HEADER;
    return { rows: `rows ${first} to ${before} of ${rows.length}`, text: top + group.join("") };
  });
}

/** A Markdown table's line of column names, and the rule under it. */
const TABLE_HEADER = /^\|.{0,300}\n\|[ \t:|-]{0,300}-[ \t:|-]{0,300}\n/gm;

/** A Markdown table that runs over into the next piece has its header repeated there. */
function splitText(text: string, room: number): string[] {
  const longestHeader = Math.max(0, ...new Set(text.match(TABLE_HEADER)?.map(estimateTokens)));
  const spare = Math.min(longestHeader, room / 4);
  let header = "";
  return Array.from(piecesOf(text, Math.floor(room - spare), MIN_FILL), (piece) => {
    const continuesTable = piece.startsWith("|") && piece.search(TABLE_HEADER) !== 0 && estimateTokens(header) <= spare;
    const whole = continuesTable ? header + piece : piece;
    header = piece.match(TABLE_HEADER)?.at(-1) ?? header;
    return whole;
  });
}
