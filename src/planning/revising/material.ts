import { english } from "../../base/format-message";
import { atMost } from "../../base/messages";
import type { Turn } from "../../engine/journal/conversation";
import type { PlanState, ProposalRecord } from "../../engine/journal/state";
import { wholeDocument } from "../../engine/reading/documents";
import { type PromptSection, tokensOf } from "../../engine/reading/prompt-section";
import { answerWriter } from "../../engine/status/answer";
import { sectionSpans } from "../../engine/status/joined-answer";
import { englishFateText } from "../../engine/status/proposals";
import { shownAnswerOf } from "../../engine/status/shown-answer";
import { graphOf } from "../../plan/graph";
import { addedSubtasks, removedIds } from "../../plan/ops";
import { without } from "../../plan/records";
import { messageText, type RevisionRequest, subjectText } from "../../plan/revision";
import { type Plan, titleOf } from "../../plan/schema";

// What the model may read for a message. A short message should not pay for every document, so texts are shown up to an
// allowance, and the model asks for any others that it needs.

/** The names of the texts that the model has asked for. "*" is all of them. */
export type Wanted = ReadonlySet<string>;

/** A text with the names that it can be asked for by. */
export type Material = PromptSection & { names: readonly string[] };

export const EVERYTHING = "*";
const ALLOWANCE_TOKENS = 20_000;
const SMALL_ALLOWANCE_TOKENS = 1_000;
/** These are always shown, so that "do that" makes sense. */
const RECENT_TURNS = 3;

/** Every text, with those that the message is about first. */
export function materialFor(state: PlanState, request: RevisionRequest): Material[] {
  const { plan } = state;
  const { scope = [], passage } = request.kind === "instruction" ? request : {};
  const section = passage && sectionSpans(plan).find(({ from, to }) => from <= passage.from && passage.from < to);
  const selected = passage ? [passage.subtask ?? section?.subtask.id ?? "answer"] : scope;
  const turns = state.turns.filter(({ reply }) => reply !== undefined).map((turn) => turnText(state, turn));
  const conversation = (title: string, texts: string[], more?: Partial<Material>): Material[] =>
    texts.length > 0
      ? [{ tag: "conversation", title, text: texts.join("\n\n"), names: ["conversation"], ...more }]
      : [];
  const all: Material[] = [
    ...outcomesOf(plan),
    ...Object.entries(plan.inputs ?? {}).map(([title, text]) => ({
      tag: "input" as const,
      title,
      text,
      names: [title],
    })),
    ...(plan.attachedDocuments ?? []).map((document) => ({ ...wholeDocument(document), names: [document.name] })),
    ...conversation("The first turns of this conversation", turns.slice(0, -RECENT_TURNS)),
    ...conversation("The latest turns of this conversation", turns.slice(-RECENT_TURNS), { priority: "high" }),
  ];
  const isSelected = ({ names }: Material) => Number(names.some((name) => selected.includes(name)));
  return all.sort((a, b) => isSelected(b) - isSelected(a));
}

function outcomesOf(plan: Plan): Material[] {
  const answer = shownAnswerOf(plan);
  const outcomes = graphOf(plan).order.flatMap((subtask): Material[] => {
    const { id, outcome: text } = subtask;
    return text ? [{ tag: "outcome", title: `${id}: ${titleOf(subtask)}`, text, names: [id, "outcomes"] }] : [];
  });
  if (!answer?.text) return outcomes;
  const spans = sectionSpans(plan);
  // Each section is a text of its own, so that a small context can hold the one that matters word for word.
  const sections = spans.map(({ subtask: { id, outcome = "" } }, index): Material => {
    const title = `${id}: section ${index + 1} of the answer`;
    return { tag: "outcome", title, text: outcome, names: [id, "answer", "outcomes"] };
  });
  const text = spans.reduceRight(
    (whole, { subtask, from, to }) => `${whole.slice(0, from)}[the outcome of ${subtask.id}]${whole.slice(to)}`,
    answer.text,
  );
  const writer = answerWriter(plan);
  const repeated = writer?.outcome && text.endsWith(writer.outcome) ? [writer.id] : [];
  const title = `The answer${answer.outOfDate ? ", out of date" : ""}${repeated.map((id) => `, which is the outcome of ${id}`).join("")}`;
  const included = [...repeated, ...spans.map(({ subtask }) => subtask.id)];
  const others = outcomes.filter(({ names: [id = ""] }) => !included.includes(id));
  return [{ tag: "outcome", title, text, names: ["answer", "outcomes", ...repeated] }, ...sections, ...others];
}

function turnText({ plan, proposals }: PlanState, { request, reply, proposal }: Turn): string {
  const subject = subjectText(plan, request);
  const proposed = proposals.find(({ id }) => id === proposal);
  return [
    `Owner${subject ? `, about ${subject}` : ""}: ${messageText(plan, request)}`,
    `You: ${reply}`,
    ...(proposed
      ? [`Your change (${englishFateText(proposed).toLowerCase()}): ${JSON.stringify(replyFor(proposed))}`]
      : []),
  ].join("\n");
}

/** A proposal in the shape of the reply that made it. */
function replyFor({ change: { ops }, corrections, rewrites, redos, reordering }: ProposalRecord) {
  const changed = ops.flatMap((op) => (op.type === "set-subtask" ? { id: op.id, ...op.fields } : []));
  const upsert = [...addedSubtasks(ops), ...changed].map((fields) => without(fields, ["addedBecause", "state"]));
  const lists = {
    upsert: upsert.filter((fields) => Object.keys(fields).length > 1),
    remove: removedIds(ops),
    assumptions: corrections?.map(({ was, is }) => ({ old: was, new: is })),
    rewrite: rewrites?.map(({ subtask = "", text, replacement }) => ({ id: subtask, old: text, new: replacement })),
    redo: redos,
    order: reordering?.is,
  };
  return Object.fromEntries(Object.entries(lists).filter(([, list]) => list?.length));
}

export function isWanted({ names, priority }: Material, wanted: Wanted): boolean {
  return priority === "high" || wanted.has(EVERYTHING) || names.some((name) => wanted.has(name));
}

/** The texts to put in the prompt: all that are wanted, and as optional ones those that the allowance covers. */
export function withinAllowance(material: readonly Material[], wanted: Wanted, small = false): Material[] {
  let left = small ? SMALL_ALLOWANCE_TOKENS : ALLOWANCE_TOKENS;
  return material.flatMap((item) => {
    if (isWanted(item, wanted)) return item;
    const size = tokensOf(item);
    if (size > left) return [];
    left -= size;
    return { ...item, priority: "optional" };
  });
}

export function unreadSection(unread: readonly Material[]): string {
  if (unread.length === 0) return "";
  const names = atMost(
    unread.map(({ tag, names: [name] }) => `${JSON.stringify(name)} (${tag})`),
    20,
  );
  return english("# Not shown\n{count, plural, one {# more text} other {# more texts}}: {names}.", {
    count: unread.length,
    names,
  });
}
