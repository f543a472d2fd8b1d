import { t, tc } from "../base/i18n";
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
const SUBTASK_LOSSES: Record<keyof typeof OF_SUBTASKS, (count: number) => string> = {
  dependencies: (count) => t("the dependencies of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  states: (count) => t("the states of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  groups: (count) => t("the groups of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  descriptions: (count) => t("the descriptions of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  "expected outcomes": (count) =>
    t("the expected outcomes of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  "required phrases": (count) =>
    t("the required phrases of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  "section headings": (count) =>
    t("the section headings of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  outcomes: (count) => t("the outcomes of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  "reasons and notes": (count) =>
    t("the reasons and notes of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  sources: (count) => t("the sources of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  complexity: (count) => t("the complexity of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  assignees: (count) => t("the assignees of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  "commands and checks": (count) =>
    t("the commands and checks of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  commits: (count) => t("the commits of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  "tools and personas": (count) =>
    t("the tools and personas of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  "how documents are read": (count) =>
    t("the document settings of {count, plural, one {# subtask} other {# subtasks}}", { count }),
  "scope, inputs and products": (count) =>
    t("the scope, inputs and products of {count, plural, one {# subtask} other {# subtasks}}", { count }),
};

const PLAN_LOSSES: Record<keyof typeof OF_THE_PLAN, string> = {
  name: tc("part of a plan", "name"),
  goal: tc("part of a plan", "goal"),
  "expected outcome": tc("part of a plan", "expected outcome"),
  answer: tc("part of a plan", "answer"),
  assumptions: tc("part of a plan", "assumptions"),
  inputs: tc("part of a plan", "inputs"),
  documents: tc("part of a plan", "documents"),
  settings: tc("part of a plan", "settings"),
  layout: tc("part of a plan", "layout"),
};

const keysOf = <Key extends string>(record: Record<Key, unknown>) => Object.keys(record) as Key[];

/** Lists what the plan has and the format does not support, as phrases for `Written.lost`. */
export function unsupportedContent(plan: Plan, supported: Supported): string[] {
  const ofSubtasks = keysOf(OF_SUBTASKS)
    .filter((aspect) => !supported.subtasks.includes(aspect))
    .flatMap((aspect) => {
      const having = plan.subtasks.filter((subtask) => OF_SUBTASKS[aspect](subtask).some(some)).length;
      return having > 0 ? SUBTASK_LOSSES[aspect](having) : [];
    });
  const parts = keysOf(OF_THE_PLAN)
    .filter((aspect) => !supported.plan.includes(aspect) && some(OF_THE_PLAN[aspect](plan)))
    .map((aspect) => PLAN_LOSSES[aspect]);
  return parts.length > 0 ? [...ofSubtasks, t("the plan's {parts}", { parts })] : ofSubtasks;
}

export function describeLosses(lost: readonly string[]): string {
  const losses = lost.reduce((earlier, next) => t("{earlier}; {next}", { earlier, next }));
  return t("That format cannot hold {losses}.", { losses });
}
