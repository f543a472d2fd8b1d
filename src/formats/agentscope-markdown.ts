import { msg } from "../base/messages";
import { checkCountLimit } from "../plan/limits";
import { normalizeKey } from "../plan/schema";
import { LOCAL_TIME } from "./agentscope-shape";
import type { Draft, Format, Item, Source } from "./format";
import { unfenced } from "./json-text";
import { assignIds } from "./markdown-tasks";
import { linkInSequence } from "./order";
import { stateOf } from "./state-words";

// AgentScope does not escape the values in its Markdown, so a fence or a checklist in an outcome would mislead a
// Markdown parser. Only AgentScope's own markers at the start of a line can be trusted.

const MARK = /^ ?[-*+] \[([ x]?)\] ?(?:\[(WIP|Abandoned)\])?/i;
const NAMES = "Description|Expected Outcome|State|Created At|Finished At|Actual Outcome";
const PLAN_FIELD = new RegExp(String.raw`^(?:[-*+] )?\*\*(${NAMES})(?:\*\*:|:\*\*)`, "i");
const SUBTASK_FIELD = new RegExp(String.raw`^\s+[-*+] (${NAMES}):`, "i");
const SUBTASKS = /^## Subtasks[ \t]*$/im;
const FIRST_FIELD = /^\s+[-*+] Created At:/i;

/** The output of `Plan.to_markdown` in Python and Java, brief or detailed, or only its subtasks. */
export const agentScopeMarkdown: Format = {
  name: "agentscope",
  title: "AgentScope",
  recognises({ text }) {
    if (SUBTASKS.test(text) && /^(?:[-*+] )?\*\*Expected Outcome/im.test(text) && /^(?:[-*+] )?\*\*State/im.test(text))
      return true;
    const lines = unfenced(text.slice(0, 20_000))
      .split("\n")
      .filter((line) => line.trim());
    if (!MARK.test(lines[0] ?? "")) return false;
    return (
      FIRST_FIELD.test(lines[1] ?? "") ||
      (lines.every((line) => MARK.test(line)) && lines.some((line) => MARK.exec(line)?.[2]))
    );
  },
  read,
};

function read({ text }: Source): Draft {
  const lines = (text.trimStart().startsWith("```") ? unfenced(text) : text).split("\n");
  const heading = lines.findIndex((line) => SUBTASKS.test(line));
  const marks = lines.flatMap((line, at) => (at > heading && MARK.test(line) ? at : []));
  const detailed = marks.filter((at) => FIRST_FIELD.test(lines[at + 1] || (lines[at + 2] ?? "")));
  const starts = detailed.length > 0 ? detailed : marks;
  checkCountLimit("subtasks", starts.length);

  const items = starts.map((at, index): Item => {
    const own = lines.slice(at, starts[index + 1]);
    const [mark = "", box, word = ""] = MARK.exec(own[0] ?? "") ?? [];
    const fields = fieldsOf(own.slice(1), SUBTASK_FIELD);
    return {
      ...fields,
      name: own[0]?.slice(mark.length).trim() || "Untitled",
      state: box?.trim() ? "DONE" : (stateOf(word) ?? fields.state),
      lines: [at + 1, at + own.findLastIndex((line) => line.trim()) + 1],
    };
  });
  assignIds(items);
  linkInSequence(items);
  const head = lines.slice(0, Math.max(heading, 0));
  const name = head
    .find((line) => line.startsWith("# "))
    ?.slice(2)
    .trim();
  return {
    plan: { name, ...fieldsOf(head, PLAN_FIELD) },
    items,
    impliedBy: msg("the order of its list, which AgentScope follows"),
  };
}

/** A value continues until the next field. */
function fieldsOf(lines: readonly string[], field: RegExp) {
  const values = new Map<string, string[]>();
  let value: string[] = [];
  values.set("", value);
  for (const line of lines) {
    const [start = "", name = ""] = field.exec(line) ?? [];
    if (values.has(normalizeKey(name))) value.push(line);
    else {
      value = [line.slice(start.length)];
      values.set(normalizeKey(name), value);
    }
  }
  const textOf = (name: string) =>
    (values.get(name) ?? [])
      .join("\n")
      .trim()
      .replace(/^(?:None|null|N\/A)$/, "");
  return {
    description: textOf("description") || (field === SUBTASK_FIELD ? textOf("") : ""),
    expectedOutcome: textOf("expectedoutcome"),
    state: stateOf(textOf("state")),
    outcome: textOf("actualoutcome"),
    createdAt: readTime(textOf("createdat")),
    finishedAt: readTime(textOf("finishedat")),
  };
}

function readTime(text: string): string | undefined {
  return (LOCAL_TIME.test(text) && new Date(text.replace(" ", "T")).toJSON()) || undefined;
}
