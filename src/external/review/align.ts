import { groupBy } from "../../base/group-by";
import { memo } from "../../base/memo";
import { graphOf } from "../../plan/graph";
import { claimId } from "../../plan/ids";
import type { Plan, Subtask } from "../../plan/schema";
import { wordsIn } from "../../plan/words";
import { withRenamedIds } from "../following/renaming";
import { normaliseMarkdown } from "./normalise";
import type { Revision, Submission } from "./versions";

/** The share of words that two steps must have in common to count as the same step, reworded. */
const MIN_SIMILARITY = 0.5;
/** Above this many pairs, fuzzy matching is skipped and the unmatched steps count as new. */
const MAX_PAIRS = 40_000;

const wordSet = memo(({ name, description = "" }: Subtask) => new Set(wordsIn(`${name} ${description.slice(0, 500)}`)));
const nameSet = memo(({ name }: Subtask) => new Set(wordsIn(name)));

/** Gives a submission's steps the ids of their matches in `present`. Markdown has no ids, or numbers that shift. */
export function alignIds(submission: Submission, present: Plan): Submission {
  const pairs = pairUp(submission, present);
  const taken = new Set(present.subtasks.map(({ id }) => id));
  const { subtasks } = submission.plan;
  const ids = new Map(subtasks.map((subtask) => [subtask.id, pairs.get(subtask)?.id ?? claimId(subtask.id, taken)]));
  const lines = submission.lines.map(([id, ...range]): Submission["lines"][number] => [ids.get(id) ?? id, ...range]);
  return { ...submission, plan: withRenamedIds(submission.plan, [...ids]), lines };
}

/** Whether a submission could be a version of `present`, as opposed to an unrelated plan. */
export function isRelated(submission: Submission, present: Plan): boolean {
  const fewer = Math.min(submission.plan.subtasks.length, present.subtasks.length);
  return pairUp(submission, present).size >= fewer / 2;
}

/** The ids of the steps that the user deleted, and that the agent's new version still has. */
export function keptAfterDeletion({ before, submittedBefore, after }: Revision): Set<string> {
  if (!submittedBefore) return new Set();
  const lacked = (plan: Plan) => ({ ...plan, subtasks: plan.subtasks.filter(({ id }) => !graphOf(before).get(id)) });
  const pairs = pairUp({ plan: lacked(after), text: "" }, lacked(submittedBefore));
  return new Set(Array.from(pairs.keys(), ({ id }) => id));
}

function pairUp({ plan, text }: Pick<Submission, "plan" | "text">, present: Plan): Map<Subtask, Subtask> {
  const pairs = new Map<Subtask, Subtask>();
  const free = new Set(present.subtasks);
  const pair = (subtask: Subtask, other: Subtask | undefined) =>
    other && !pairs.has(subtask) && free.delete(other) && pairs.set(subtask, other);
  const unpaired = () => plan.subtasks.filter((subtask) => !pairs.has(subtask));
  const pairBy = (keyOf: (subtask: Subtask) => string) => {
    const byKey = groupBy(free, keyOf);
    for (const subtask of unpaired()) pair(subtask, byKey.get(keyOf(subtask))?.shift());
  };

  if (text === undefined) for (const subtask of plan.subtasks) pair(subtask, graphOf(present).get(subtask.id));
  pairBy(({ name, group }) => JSON.stringify([name, group]));
  pairBy(memo(({ name }: Subtask) => normaliseMarkdown(name)));
  const left = unpaired();
  if (left.length * free.size > MAX_PAIRS) return pairs;
  const scored = left.flatMap((one) => [...free].map((other) => ({ one, other, score: similarity(one, other) })));
  for (const { one, other, score } of scored.sort((a, b) => b.score - a.score))
    if (score >= MIN_SIMILARITY) pair(one, other);
  return pairs;
}

function similarity(one: Subtask, other: Subtask): number {
  const shared = (a: Set<string>, b: Set<string>) =>
    (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size || 1);
  return Math.max(shared(nameSet(one), nameSet(other)), shared(wordSet(one), wordSet(other)));
}
