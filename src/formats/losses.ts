import { count, listOf } from "../base/text";
import { storedChangeOf } from "../plan/code-change";
import type { Plan, Subtask } from "../plan/schema";
import { DEFAULT_KIND, kindOf, worksInRepository } from "../plan/subtask-kind";

const some = (value: unknown) => (Array.isArray(value) || typeof value === "string" ? value.length > 0 : !!value);

const OF_SUBTASKS = {
  dependencies: (subtask) => [subtask.dependsOn],
  states: (subtask) => [subtask.state !== "TODO"],
  groups: (subtask) => [subtask.group],
  descriptions: (subtask) => [subtask.description],
  "expected outcomes": (subtask) => [subtask.expectedOutcome],
  "required phrases": (subtask) => [subtask.mustInclude],
  "section headings": (subtask) => [subtask.section],
  outcomes: (subtask) => [subtask.outcome],
  "reasons and notes": (subtask) => [subtask.reason, subtask.revisionNote],
  sources: (subtask) => [subtask.sources],
  complexity: (subtask) => [subtask.complexity],
  assignees: (subtask) => [kindOf(subtask) !== DEFAULT_KIND],
  "commands and checks": (subtask) => (worksInRepository(subtask) ? [subtask.command, subtask.check] : []),
  commits: (subtask) => [storedChangeOf(subtask)?.commit],
  "tools and personas": (subtask) => [subtask.tools, subtask.persona],
  "how documents are read": (subtask) => [subtask.documentUse],
  "scope, inputs and products": (subtask) => [subtask.inScope, subtask.outOfScope, subtask.consumes, subtask.produces],
} satisfies Record<string, (subtask: Subtask) => unknown[]>;

const OF_THE_PLAN = {
  name: (plan) => plan.name,
  goal: (plan) => plan.description,
  "expected outcome": (plan) => plan.expectedOutcome,
  answer: (plan) => plan.outcome,
  assumptions: (plan) => plan.assumptions,
  inputs: (plan) => Object.keys(plan.inputs ?? {}),
  documents: (plan) => plan.attachedDocuments,
  settings: (plan) => Object.keys(plan.settings ?? {}),
  layout: (plan) => plan.subtasks.some(({ position }) => position),
} satisfies Record<string, (plan: Plan) => unknown>;

interface Supported {
  subtasks: readonly (keyof typeof OF_SUBTASKS)[];
  plan: readonly (keyof typeof OF_THE_PLAN)[];
}

/** Lists what the plan has and the format does not support, as phrases for `Written.lost`. */
export function unsupportedContent(plan: Plan, supported: Supported): string[] {
  const writable = new Set<string>([...supported.subtasks, ...supported.plan]);
  const ofSubtasks = Object.entries(OF_SUBTASKS).flatMap(([aspect, values]) => {
    const having = writable.has(aspect) ? 0 : plan.subtasks.filter((subtask) => values(subtask).some(some)).length;
    return having > 0 ? `the ${aspect} of ${count(having, "subtask")}` : [];
  });
  const ofThePlan = Object.entries(OF_THE_PLAN).flatMap(([aspect, value]) =>
    !writable.has(aspect) && some(value(plan)) ? aspect : [],
  );
  return ofThePlan.length > 0 ? [...ofSubtasks, `the plan's ${listOf(ofThePlan, 9)}`] : ofSubtasks;
}

export function describeLosses(lost: readonly string[]): string {
  return `That format cannot hold ${lost.join("; ")}.`;
}
