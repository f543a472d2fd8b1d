import { memo } from "../base/memo";
import { excerpt } from "../base/text";
import { visibleDetails } from "../plan/group-details";
import { type Plan, titleOf } from "../plan/schema";
import type { PlanSummary } from "./plan-summary";

/** Pairs of a plan's key and the text in it that matched. */
export type Excerpts = [key: string, where: string][];

/** A piece of a plan's text. */
export interface Passage {
  text: string;
  /** The title of the subtask that it is from, or "the answer". */
  subtask?: string;
}

const LEAD_IN = 24;

/** Letter case, accents and full-width forms make no difference. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

export function wordsOf(query: string): string[] {
  return fold(query).split(/\s+/).filter(Boolean);
}

export function passagesOf(
  plan: Pick<Plan, "name" | "description" | "outcome" | "subtasks" | "groupDetails">,
): Passage[] {
  const passages = (texts: (string | undefined)[], subtask?: string) =>
    texts.flatMap((text) => (text ? { text, subtask } : []));
  return [
    ...passages([plan.name, plan.description]),
    ...plan.subtasks.flatMap((subtask) =>
      passages([subtask.name, subtask.description, subtask.expectedOutcome, subtask.outcome], titleOf(subtask)),
    ),
    ...visibleDetails(plan).flatMap((group) => passages([group.description, group.expectedOutcome], group.path.at(-1))),
    ...passages([plan.outcome], "the answer"),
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
  return [...new Set(passages.flatMap(({ text }) => wordsOf(text)))].join(" ");
}

/**
 * A plan matches if it contains every word as a substring, which supports half-typed words and scripts without spaces.
 * `where` quotes a subtask, if the title and the goal do not explain the match.
 */
export function matchPassages(passages: readonly Passage[], words: readonly string[]): { where?: string } | undefined {
  const folded = memo(({ text }: Passage) => fold(text));
  const found = words.map((word) => ({ word, passage: passages.find((each) => folded(each).includes(word)) }));
  if (found.some(({ passage }) => !passage)) return undefined;
  const { word = "", passage } = found.find((each) => each.passage?.subtask !== undefined) ?? {};
  if (!passage) return {};
  return {
    where: passage.text === passage.subtask ? passage.text : `${passage.subtask}: ${excerptAround(passage, word)}`,
  };
}

function excerptAround({ text }: Passage, word: string): string {
  // Folding changes lengths, so map the offset back to the original text: by blocks first, as an outcome may be long.
  let left = fold(text).indexOf(word);
  let place = 0;
  for (const step of [1024, 1]) {
    while (place < text.length) {
      const end = wholeCharacterAt(text, place + step);
      const { length } = fold(text.slice(place, end));
      if (length > left) break;
      [left, place] = [left - length, end];
    }
  }
  const start = wholeCharacterAt(text, Math.max(0, place - LEAD_IN));
  return `${start > 0 ? "…" : ""}${excerpt(text.slice(start, wholeCharacterAt(text, start + 400)), 160)}`;
}

/** Moves an offset that would split a surrogate pair to just after it. */
function wholeCharacterAt(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset + 1 : offset;
}
