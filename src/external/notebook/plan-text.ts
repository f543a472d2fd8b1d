import { english } from "../../base/format-message";
import { memo } from "../../base/memo";
import { excerpt } from "../../base/text";
import { graphOf } from "../../plan/graph";
import { groupTextsOf } from "../../plan/group-details";
import { type Plan, type State, type Subtask, titleOf } from "../../plan/schema";
import { DEFAULT_KIND, kindOf } from "../../plan/subtask-kind";
import { literal } from "../supervision/feedback";

// Formats a plan for the agent. A name ends its line and has no line break, and every other text is a JSON string.

const MARKS: Record<State, string> = {
  TODO: "- [ ]",
  IN_PROGRESS: "- [ ] [WIP]",
  DONE: "- [x]",
  ABANDONED: "- [ ] [Abandoned]",
};
const MAX_NAME_LENGTH = 200;
const MAX_LISTED_OUTCOME = 1000;

const indexes = memo((plan: Plan) => plan.subtasks.map((_, index) => index));

export function subtaskCount(amount: number): string {
  return english("{amount, plural, one {# subtask} other {# subtasks}}", { amount });
}

export function indexIn(plan: Plan, { id }: Subtask): number {
  return graphOf(plan).at(indexes(plan), id) ?? -1;
}

/** Such as `subtask 2 "Pack"`. */
export function subtaskLabel(plan: Plan, subtask: Subtask): string {
  return `subtask ${indexIn(plan, subtask)} ${nameOf(subtask)}`;
}

export function nameOf(named: { name: string }): string {
  return literal(excerpt(titleOf(named), MAX_NAME_LENGTH));
}

function headline(plan: Plan, subtask: Subtask): string {
  const name = excerpt(titleOf(subtask).replace(/\p{Cc}/gu, " "), MAX_NAME_LENGTH);
  return `${indexIn(plan, subtask)}. ${MARKS[subtask.state]} ${name}`;
}

function dependencyIndexes(plan: Plan, { id }: Subtask): number[] {
  return graphOf(plan)
    .dependenciesOf(id)
    .map((dependency) => indexIn(plan, dependency));
}

/** A line for each subtask, and another for its dependencies unless the whole plan runs in order. */
export function formatList(plan: Plan, subtasks: readonly Subtask[] = plan.subtasks): string[] {
  const inOrder = plan.subtasks.every(({ dependsOn }, at) => dependsOn.join() === (plan.subtasks[at - 1]?.id ?? ""));
  return subtasks.flatMap((subtask) => [
    headline(plan, subtask),
    ...(inOrder || subtask.dependsOn.length === 0
      ? []
      : [`   depends_on: [${dependencyIndexes(plan, subtask).join(", ")}]`]),
  ]);
}

function fields(values: Record<string, string | readonly string[] | undefined>, indent = ""): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value?.length ? `${indent}${name}: ${literal(value)}` : [],
  );
}

export function formatDetails(plan: Plan, subtask: Subtask): string[] {
  const { name, description, expectedOutcome, inScope, outOfScope, mustInclude, tools, persona, state } = subtask;
  const written = {
    name: excerpt(name, MAX_NAME_LENGTH) === name ? undefined : name,
    description,
    expected_outcome: expectedOutcome,
    about_its_groups: groupTextsOf(plan, subtask),
    ...{ in_scope: inScope, out_of_scope: outOfScope, must_include: mustInclude, tools, persona },
    ...{ consumes: subtask.consumes, produces: subtask.produces },
    assignee: kindOf(subtask) === DEFAULT_KIND ? undefined : kindOf(subtask).name,
    note_from_user: subtask.revisionNote,
    state: state.toLowerCase(),
    outcome: state === "DONE" ? subtask.outcome : undefined,
  };
  return [
    headline(plan, subtask),
    ...fields(written, "   "),
    `   depends_on: [${dependencyIndexes(plan, subtask).join(", ")}]`,
  ];
}

function planInfo({ name, description, expectedOutcome, assumptions }: Plan): string[] {
  return fields({ name, description, expected_outcome: expectedOutcome, assumptions });
}

/** Long outcomes are cut, or each wait would put all the work so far into the agent's context again. */
export function formatPlan(plan: Plan): string[] {
  const listed = plan.subtasks.flatMap((subtask) => {
    const { state, outcome = "" } = subtask;
    if (state !== "DONE" || outcome.length <= MAX_LISTED_OUTCOME) return formatDetails(plan, subtask);
    return [
      ...formatDetails(plan, { ...subtask, outcome: excerpt(outcome, MAX_LISTED_OUTCOME) }),
      `   For the whole outcome, call view_subtasks with subtask_idx ${indexIn(plan, subtask)}.`,
    ];
  });
  return [...planInfo(plan), ...listed];
}
