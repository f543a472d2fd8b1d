import { memo } from "../base/memo";
import { msg } from "../base/messages";
import { excerptAround, foldForSearch, queryWordsOf } from "../plan/find";
import { visibleDetails } from "../plan/group-details";
import { taskIdOf } from "../plan/ids";
import { type Plan, titleOf } from "../plan/schema";
import type { PlanSummary } from "./plan-summary";

export { queryWordsOf as wordsOf };

/** Increase this when the text that is searched, or its fold, changes. Stored indexes are then made anew. */
export const SEARCH_VERSION = 2;

/** Pairs of a plan's key and the text in it that matched, which is shown with `translate`. */
export type Excerpts = [key: string, where: string][];

/** A piece of a plan's text. */
export interface Passage {
  text: string;
  /** The title of the subtask or group that it is from. */
  subtask?: string;
  isAnswer?: true;
}

export function passagesOf(
  plan: Pick<Plan, "name" | "description" | "outcome" | "subtasks" | "groupDetails">,
): Passage[] {
  const passages = (texts: (string | undefined)[], subtask?: string) =>
    texts.flatMap((text) => (text ? { text, subtask } : []));
  return [
    ...passages([plan.name, plan.description]),
    ...plan.subtasks.flatMap((subtask) =>
      passages(
        [subtask.name, taskIdOf(subtask), subtask.description, subtask.expectedOutcome, subtask.outcome],
        titleOf(subtask),
      ),
    ),
    ...visibleDetails(plan).flatMap((group) => passages([group.description, group.expectedOutcome], group.path.at(-1))),
    ...(plan.outcome ? [{ text: plan.outcome, isAnswer: true } as const] : []),
  ];
}

/** All that can be searched of a plan that has not been read, or cannot be. */
export function passagesOfSummary({ name, goal }: PlanSummary): Passage[] {
  return passagesOf({ name, description: goal, subtasks: [] });
}

/**
 * Each distinct word once, folded. A query's words have no spaces, so they are in this if and only if they are in the
 * passages, of which it is a fraction of the size.
 */
export function vocabularyOf(passages: readonly Passage[]): string {
  return [...new Set(passages.flatMap(({ text }) => queryWordsOf(text)))].join(" ");
}

/**
 * A plan matches if it contains every word as a substring, which supports half-typed words and scripts without spaces.
 * `where` quotes a subtask, if the title and the goal do not explain the match.
 */
export function matchPassages(passages: readonly Passage[], words: readonly string[]): { where?: string } | undefined {
  const folded = memo(({ text }: Passage) => foldForSearch(text));
  const found = words.map((word) => ({ word, passage: passages.find((each) => folded(each).includes(word)) }));
  if (found.some(({ passage }) => !passage)) return undefined;
  const { word = "", passage } =
    found.find((each) => each.passage?.subtask !== undefined || each.passage?.isAnswer) ?? {};
  if (!passage) return {};
  if (passage.text === passage.subtask) return { where: passage.text };
  const text = excerptAround(passage.text, word, 160);
  return { where: passage.isAnswer ? msg("the answer: {text}", { text }) : `${passage.subtask}: ${text}` };
}
