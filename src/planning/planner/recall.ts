import { english } from "../../base/format-message";
import { groupBy } from "../../base/group-by";
import { atMost } from "../../base/messages";
import { excerpt, quote } from "../../base/text";
import type { Decision } from "../../engine/journal/decisions";
import { titleOfPassage } from "../../engine/reading/passages";
import { passagesFor } from "../../engine/reading/search-documents";
import { isBestEffort } from "../../engine/status/caveats";
import { hasFailed } from "../../engine/status/subtask-status";
import type { AttachedDocument, RecalledPassage } from "../../plan/background";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { termsIn } from "../../plan/terms";

// What the planner is shown beside the goal: passages of the documents, and earlier plans.

const MAX_PASSAGES = 8;
export const MAX_RECALLED_PLANS = 3;
const MAX_PROBLEMS = 8;
const MAX_SUBTASKS = 12;

/** On a scale where identical terms score 1. Two goals of three terms each reach it by sharing one. */
const MIN_SIMILARITY = 0.3;
/** The library's listing stores only this much of a goal. */
const GOAL_LENGTH = 200;

/** Stop words: they appear in goals on any subject. */
const STOP_WORDS = new Set(
  termsIn(`plan planning write make create prepare help find get give choose decide compare recommend organise organize
  design build draft need want please new best good short small one two three four five day week month step
  计划 规划 制定 安排 写 撰写 做 帮 帮我 比较 选择 推荐 准备 设计 方案 一下`),
);

export function recallPassages(goal: string, documents: readonly AttachedDocument[]): RecalledPassage[] {
  return passagesFor(documents, [goal], MAX_PASSAGES).map((passage) => ({
    from: "document",
    title: titleOfPassage(passage),
    text: passage.text,
  }));
}

/** The earlier plans on a similar subject, most similar first. Ties keep their order. */
export function similarPlans<Earlier extends { name: string; goal: string }>(
  goal: string,
  earlier: readonly Earlier[],
): Earlier[] {
  const wanted = subjectOf(goal);
  const similarityTo = (text: string) => {
    const subject = subjectOf(text);
    const shared = [...subject].filter((term) => wanted.has(term)).length;
    return shared / Math.sqrt(subject.size * wanted.size || 1);
  };
  return earlier
    .map((plan) => ({ plan, similarity: Math.max(similarityTo(plan.goal), similarityTo(plan.name)) }))
    .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
    .sort((a, b) => b.similarity - a.similarity)
    .map(({ plan }) => plan);
}

function subjectOf(goal: string): Set<string> {
  return new Set(termsIn(excerpt(goal, GOAL_LENGTH)).filter((term) => !STOP_WORDS.has(term) && !/^\d+$/.test(term)));
}

/** Summarises a plan's structure and what went wrong in it. Its outcomes, inputs and documents are left out. */
export function recallPlan(plan: Plan, decisions: readonly Decision[] = []): RecalledPassage {
  const { subtasks, description } = plan;
  const done = subtasks.filter(({ state }) => state === "DONE").length;
  const problems = problemsIn(plan, decisions).slice(0, MAX_PROBLEMS);
  const names = subtasks.slice(0, MAX_SUBTASKS).map((subtask) => excerpt(titleOf(subtask), 80));
  const size = english("{count, plural, one {# subtask} other {# subtasks}}", { count: subtasks.length });
  const lines = [
    description && `Its goal: ${excerpt(description, 300)}`,
    `It had ${size}, ${done} done: ${names.join("; ")}${subtasks.length > names.length ? "; …" : ""}`,
    problems.length > 0 && "What went wrong:",
    ...problems.map((problem) => `- ${excerpt(problem, 300)}`),
  ];
  return { from: "plan", title: titleOf(plan), text: lines.filter(Boolean).join("\n") };
}

/** Most serious first. `decisions` adds problems that left no trace in the plan, such as a retry. */
function problemsIn({ subtasks, coverageRounds = [] }: Plan, decisions: readonly Decision[]): string[] {
  const named = (subtask: Subtask) => quote(titleOf(subtask));
  const flawed = subtasks.flatMap((subtask) => {
    const { reason = "" } = subtask;
    if (hasFailed(subtask)) return `${named(subtask)} failed. ${reason}`;
    return isBestEffort(subtask) ? `${named(subtask)} fell short. ${reason}` : [];
  });

  const added = [...groupBy(subtasks, whyAdded)].flatMap(([why, them]) =>
    why ? english("{why} (Added: {names}.)", { why: excerpt(why, 200), names: atMost(them.map(named)) }) : [],
  );

  const told = new Set(subtasks.map(({ addedBecause }) => addedBecause?.reason));
  const gaps = coverageRounds
    .flatMap(({ criticalGaps, optionalGaps, atLimit }) => [...criticalGaps, ...(atLimit ? optionalGaps : [])])
    .flatMap((gap) => (told.has(gap) ? [] : `A gap was found: ${gap}`));
  const reviews = decisions.flatMap(({ by, action, target, reason }) => {
    if (by !== "review" || told.has(reason)) return [];
    const subtask = subtasks.find(({ id }) => id === target);
    const what = subtask ? named(subtask) : "a subtask";
    if (action === "retry") return `The reviewer asked for ${what} to be redone. ${reason}`;
    return action === "replan" ? `The reviewer asked to change the plan after ${what}. ${reason}` : [];
  });
  return [...new Set([...flawed, ...added, ...gaps, ...reviews])];
}

/** The problem that a subtask was added to solve, if any. */
function whyAdded({ addedBecause, group }: Subtask): string | undefined {
  const { cause, reason = "" } = addedBecause ?? {};
  const whole = group?.at(-1);
  if (cause === "split") return `${whole ? quote(whole) : "A subtask"} was split. ${reason}`;
  if (cause === "replan") return `It was replanned. ${reason}`;
  if (cause === "coverage") return `A gap was found: ${reason}`;
  return cause === "fix" ? `A check found a flaw. ${reason}` : undefined;
}
