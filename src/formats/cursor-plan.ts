import { isMap, isNode, LineCounter, parseDocument } from "yaml";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt, messageOf } from "../base/text";
import { checkCountLimit, LIMITS } from "../plan/limits";
import { isRecord } from "../plan/schema";
import { nameKey, plainSpaces } from "./clean-text";
import type { Draft, Format, Item, Source } from "./format";
import { fieldOf } from "./json-fields";
import { unfenced } from "./json-text";
import { assignIds } from "./markdown-tasks";
import { FILE_ORDER, linkInStages, oneByOne } from "./order";
import { StateReader } from "./state-words";

const MAX_NAME_LENGTH = 120;
/** In characters. The YAML parser takes a few hundred bytes of memory for each. */
const MAX_FRONT_MATTER_LENGTH = 2_000_000;
const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;
/** An unquoted one-line value. */
const BARE_TEXT = /^([ -]*)((?:name|overview|content): +)(?!["'|>])(\S.*)$/;

/** The .plan.md of Cursor's plan mode: to-dos in front matter, over a design in Markdown. */
export const cursorPlan: Format = {
  name: "cursor",
  title: "Cursor",
  recognises(source) {
    const { frontMatter } = splitFrontMatter(source);
    return /^["']?todos["']?[ \t]*:/im.test(frontMatter) && /\bcontent["']?[ \t]*:/i.test(frontMatter);
  },
  read,
};

function read(source: Source): Draft {
  const { frontMatter, body } = splitFrontMatter(source);
  const { fields, linesOf } = parse(frontMatter);
  const todos = fieldOf(fields, "todos");
  if (!Array.isArray(todos)) throw new Refusal(msg('Its front matter must have a list of "todos".'));
  checkCountLimit("subtasks", todos.length);
  const states = new StateReader();
  const items = todos.flatMap((todo: unknown, at): Item[] => {
    const content = textOf(isRecord(todo) ? fieldOf(todo, "content") : todo);
    const id = textOf(fieldOf(todo, "id"));
    // Cursor saves a row that was added and never filled in.
    if (!content && fieldOf(todo, "content") === "") return [];
    if (!content) throw new Refusal(msg('On line {line}, a to-do has no "content".', { line: linesOf(at)?.[0] ?? 1 }));
    const name = excerpt(content, MAX_NAME_LENGTH);
    const dependencies = [fieldOf(todo, "dependencies") ?? fieldOf(todo, "dependsOn")].flat();
    return [
      {
        id: id || undefined,
        name,
        description: name === content ? undefined : content,
        state: states.read(textOf(fieldOf(todo, "status"))),
        dependsOn: dependencies.flatMap((each) => textOf(each).split(/\s*,\s*/)).filter(Boolean),
        lines: linesOf(at),
      },
    ];
  });
  assignIds(items);
  const ids = new Set(items.map(({ id }) => id));
  const byKey = new Map(items.map(({ id = "" }) => [nameKey(id), id]));
  for (const item of items)
    item.dependsOn = item.dependsOn?.map((id) => (ids.has(id) ? id : (byKey.get(nameKey(id)) ?? id)));
  // Where any to-do lists its dependencies, one that lists none has none.
  if (items.every(({ dependsOn }) => !dependsOn?.length)) linkInStages(items, oneByOne(items));
  const name = textOf(fieldOf(fields, "name")) || /^# +(\S.{0,119})/m.exec(body)?.[1];
  const design = body ? [{ name: "plan.md", text: body }] : undefined;
  return {
    plan: { name, description: textOf(fieldOf(fields, "overview")), attachedDocuments: design },
    items,
    impliedBy: FILE_ORDER,
    leftOut: states.leftOut,
  };
}

/** The front matter keeps its opening line, so that its line numbers are the file's. */
function splitFrontMatter(source: Source): { frontMatter: string; body: string } {
  const text = /^\s*```/.test(source.text) ? unfenced(source.text) : source.text;
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined) return { frontMatter: "", body: text };
  const closing = CLOSING.exec(text.slice(start));
  const end = closing ? start + closing.index : text.length;
  return { frontMatter: text.slice(0, end), body: text.slice(end + (closing?.[0].length ?? 0)).trim() };
}

function parse(frontMatter: string) {
  checkCountLimit("subtasks", frontMatter.split(/^[ -]*content:/m, LIMITS.subtasks + 2).length - 1);
  if (frontMatter.length > MAX_FRONT_MATTER_LENGTH)
    throw new Refusal(msg("Its front matter is over the limit of 2 MB."));
  const lineCounter = new LineCounter();
  // Every value is read as text, so that the ids 1.1 and 1.10 stay apart.
  const options = { schema: "failsafe", lineCounter, prettyErrors: false };
  // The parser's own check for repeated keys takes quadratic time.
  const document = parseDocument(withQuotes(frontMatter), { ...options, uniqueKeys: false });
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const [error] = document.errors;
  if (error)
    throw new Refusal(
      msg("On line {line}, its front matter is not valid YAML: {cause}.", {
        line: lineAt(error.pos[0]),
        cause: error.message,
      }),
    );
  const linesOf = (at: number) => {
    const node = document.getIn(["todos", at], true);
    const [start, end] = (isNode(node) && node.range) || [];
    if (isMap(node) && new Set(node.items.map(({ key }) => String(key))).size < node.items.length) {
      throw new Refusal(
        msg('On line {line}, a to-do has a field twice. Start each to-do with "- ".', { line: lineAt(start ?? 0) }),
      );
    }
    return start === undefined || end === undefined ? undefined : ([lineAt(start), lineAt(end - 1)] as const);
  };
  try {
    const fields: unknown = document.toJS();
    return { fields, linesOf };
  } catch (cause) {
    throw new Refusal(msg("Its front matter is not valid YAML: {cause}.", { cause: messageOf(cause) }));
  }
}

/** People type "Step 1: fix #12" with no quotes, which YAML would refuse, or cut at the "#". */
function withQuotes(frontMatter: string): string {
  const lines = plainSpaces(frontMatter)
    .split("\n")
    .map((line) => line.replace(/^[ \t]+/, (indent) => indent.replaceAll("\t", "  ")));
  return lines
    .map((line, at) => {
      const [, indent = "", key, text = ""] = BARE_TEXT.exec(line) ?? [];
      const continues = (lines[at + 1] ?? "").search(/\S/) > indent.length;
      return key && !continues ? indent + key + JSON.stringify(text.replace(/ # .*/, "").trimEnd()) : line;
    })
    .join("\n");
}

function textOf(value: unknown): string {
  return typeof value === "string" && value !== "null" ? value.trim() : "";
}
