import type { KnownTool } from "../../engine/executors/model/tool-use/tool";
import type { PlanState } from "../../engine/journal/state";
import { goalWithAssumptions } from "../../engine/reading/goal";
import type { Purpose } from "../../engine/reading/notes-prompt";
import type { Fit, PromptSection } from "../../engine/reading/prompt-section";
import { sourceOf } from "../../engine/status/rewrites";
import { statusOf } from "../../engine/status/subtask-status";
import { runsCommand } from "../../plan/coding";
import { forEachOf } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import { locate, type Passage } from "../../plan/passage";
import { messageText, type RevisionRequest } from "../../plan/revision";
import type { Plan, Subtask } from "../../plan/schema";
import { sectionOf } from "../../plan/sections";
import { describeAbilities } from "../prompts/abilities";
import { buildMessages } from "../prompts/build-messages";
import { listSourcesOf } from "../replies/answer-rules";
import { PATCH_RULES, REPLAN_RULES } from "../replies/patch";
import type { OptionalField } from "../replies/revision-reply";
import { toolsField } from "../replies/tools-field";

/** What each field is, and then the advice that a tight context goes without. */
const RULES: Record<OptionalField, [rule: string, advice?: string]> = {
  read: [
    `names of texts under "Not shown" that you need. If you name any, leave all else empty: you will be asked again with them.`,
    `"outcomes" names every outcome.`,
  ],
  assumptions: [
    `assumptions to correct, each with its old and its new text. An old of "" adds one, and a new of "" drops one.`,
    "Every subtask is told the assumptions, so upsert one only if its own text no longer fits.",
  ],
  rewrite: [
    `passages to reword in a finished text. id is the subtask whose outcome it is, or "" for the answer. old is the passage, copied exactly and long enough to occur once; "" is the selected passage or, if there is none, the whole text. new is its new Markdown.`,
    `Its neighbours stay word for word. Use it when you can write the new words yourself. To delete a passage, copy it into old and leave new as "". Rewrite each section under its own id, without its heading. The table of a forEach cannot be rewritten.`,
  ],
  redo: [
    "DONE subtasks to have done again, with your feedback.",
    "Use it when that takes their tools, their sources or a new approach. Each is shown its outcome, but not this conversation. Feedback applies once, so put a lasting wish, or any wish for a subtask with forEach, in its description instead. A subtask whose text changes is done again anyway.",
  ],
  order: ["to move a section, or to put a new one anywhere but last: the ids of all sections, in their new order."],
  replaces: [
    "true if this is a new version of your latest change that awaits a decision. That change is then withdrawn, and it is not in the plan or the texts shown, so repeat all of it that should stay.",
  ],
};

/** With less room, as in a context of 4,096 tokens, the full instructions would leave none for a section. */
const ROOM_FOR_ADVICE = 3000;
const ANSWER_ADVICE =
  " For a change, say what it does in a sentence. For a question, answer briefly in Markdown from the plan and the material alone, name the subtask or document that each fact comes from, and say so if they do not tell. If nothing needs to change, or you cannot do it, say why.";
const BRIEF_PATCH_RULES = `${REPLAN_RULES} A subtask's section is its heading in the answer. Leave it and forEach empty to keep them.`;

function instructionsFor(plan: Plan, { tools = [], fields, small, room }: PromptOptions): string {
  const brief = room < ROOM_FOR_ADVICE;
  const rules = fields.map((field) => `- ${field}: ${brief ? RULES[field][0] : RULES[field].join(" ")}`);
  return `You revise a plan as its owner asks, and answer their questions about it. For a question, change nothing. Otherwise change as little as does it, and name only what changes: the rest stays as it is. The owner then accepts or rejects the change. ${describeAbilities(tools, plan)}

- reason: your reply to the owner, in the language of their request even if the goal has another.${brief ? "" : ANSWER_ADVICE}
${[...rules, small ? REPLAN_RULES : brief ? BRIEF_PATCH_RULES : PATCH_RULES].join("\n")}

Leave each list empty unless you need it. A new subtask has an id that the plan lacks, a name that starts with a verb, a description and an expectedOutcome. If another subtask needs its outcome, upsert that one too, with the new id in its dependsOn.${toolsField(tools).rule}`;
}

interface PromptOptions {
  now: number;
  small?: boolean;
  room: number;
  tools?: readonly KnownTool[];
  fields: readonly OptionalField[];
  material: readonly PromptSection[];
  /** Tells the model which texts are missing, given those that fitted. */
  describeUnread(shown: readonly PromptSection[]): string;
  fit: Fit;
}

export function revisionMessages(plan: Plan, request: RevisionRequest, options: PromptOptions) {
  const { now, small, material, describeUnread, fit } = options;
  // Sections are listed as they stand in the answer, so that a new one can be placed among them.
  const subtasks = plan.subtasks.some(sectionOf) ? plan.subtasks : graphOf(plan).order;
  const lines = subtasks.map((subtask) => lineOf(plan, subtask));
  return buildMessages({
    instructions: instructionsFor(plan, options),
    plan,
    material: [
      { tag: "plan", title: "The subtasks, one a line", text: lines.join("\n") },
      ...(small ? [] : listSourcesOf(plan)),
      ...material,
    ],
    fit,
    sections: [(_, shown) => describeUnread(shown), sectionOn(plan, request)],
    now,
  });
}

/** What to take notes for, when the material is too long for the model. Note takers do not see the conversation. */
export function revisionPurpose({ plan, turns }: PlanState, request: RevisionRequest): Purpose {
  const previous = turns.findLast(({ reply }) => reply !== undefined);
  const task = [
    "Answer the request below, or revise the plan as it asks. A change needs the whole line, word for word, of each subtask that may have to change.",
    previous && `# The request before it\n${messageText(plan, previous.request)}`,
    sectionOn(plan, request),
  ];
  return { goal: goalWithAssumptions(plan), task: task.filter(Boolean).join("\n\n") };
}

/** Texts are not shortened, since a model that rewrote an excerpt would drop the rest. */
function lineOf(plan: Plan, subtask: Subtask): string {
  const { id, name, description, expectedOutcome, dependsOn, tools, assignee, state, reason } = subtask;
  return JSON.stringify({
    id,
    name,
    description,
    expectedOutcome,
    dependsOn,
    tools,
    assignee,
    command: runsCommand(subtask) ? subtask.command : undefined,
    section: sectionOf(subtask),
    forEach: forEachOf(subtask),
    ...(state !== "TODO" && { state, reason, caveats: subtask.recordedCaveats }),
    ...(statusOf(plan, subtask).stale && { stale: true }),
  });
}

/** Repeats what the request is about, since long material may be shown only as notes. */
function sectionOn(plan: Plan, request: RevisionRequest): string {
  const line = (id: string) => {
    const subtask = graphOf(plan).get(id);
    return subtask ? lineOf(plan, subtask) : `${JSON.stringify(id)}, which has since been deleted`;
  };
  if (request.kind === "notes") {
    return `# Request\nAct on each of these notes.\n\n${request.notes.map(({ id, text }) => `On ${line(id)}\nNote: ${text}`).join("\n\n")}`;
  }
  const { text, scope, assumption, passage } = request;
  const subject =
    (scope &&
      `The request is about these. Rewrite or remove no others, but for their dependsOn.\n${scope.map(line).join("\n")}`) ||
    (assumption &&
      `The request is about this assumption. If it says what is true instead, correct the assumption.\n${JSON.stringify(assumption)}`) ||
    (passage && describePassage(plan, passage));
  return `${subject ? `# Selected\n${subject}\n\n` : ""}# Request\n${text}`;
}

const NEIGHBOUR_LENGTH = 120;
const MAX_QUOTED_LENGTH = 4000;

/** The passage is a model's text, so it is quoted as data. Its neighbours say which of several alike is meant. */
function describePassage(plan: Plan, passage: Passage): string {
  const source = sourceOf(plan, passage) ?? "";
  const from = locate(source, passage);
  const neighbours = from !== undefined && {
    before: source.slice(Math.max(0, from - NEIGHBOUR_LENGTH), from).toWellFormed(),
    after: source.slice(from + passage.text.length, from + passage.text.length + NEIGHBOUR_LENGTH).toWellFormed(),
  };
  const place = passage.subtask === undefined ? "the answer" : `the outcome of ${JSON.stringify(passage.subtask)}`;
  const { text } = passage;
  // A selected table may be too long to repeat. Its ends find it in the material.
  const quoted =
    text.length > MAX_QUOTED_LENGTH
      ? {
          startsWith: text.slice(0, NEIGHBOUR_LENGTH).toWellFormed(),
          endsWith: text.slice(-NEIGHBOUR_LENGTH).toWellFormed(),
        }
      : { passage: text };
  return `The request is about this passage of ${place}.\n${JSON.stringify({ ...quoted, ...neighbours })}`;
}
