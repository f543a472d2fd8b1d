import { memo } from "../base/memo";
import { excerpt } from "../base/text";
import { foldForSearch, rangeOf } from "./fold";
import { taskIdOf } from "./ids";
import type { Subtask } from "./schema";

export { foldForSearch, rangeOf };

const FIELDS = ["name", "description", "expectedOutcome", "outcome"] as const;
const LEAD_IN = 24;

export interface SubtaskMatch {
  subtask: Subtask;
  /** An excerpt around a query word that is not in the name. */
  passage?: { field: Exclude<(typeof FIELDS)[number], "name">; text: string };
}

export function queryWordsOf(query: string): string[] {
  return foldForSearch(query).split(/\s+/).filter(Boolean);
}

/** Whether every word of the query is in the text. Part of a word will do, for half-typed words and for Chinese. */
export function matches(query: string, text: string): boolean {
  const folded = foldForSearch(text);
  return queryWordsOf(query).every((word) => folded.includes(word));
}

/** An imported task's own id counts as part of its name. */
const textsOf = memo((subtask: Subtask) =>
  FIELDS.map((field) =>
    foldForSearch(field === "name" ? `${taskIdOf(subtask) ?? ""} ${subtask.name}` : (subtask[field] ?? "")),
  ),
);

/** The subtasks that contain every word of the query: one whose id it is, then those that match by name, then the rest. */
export function findSubtasks(subtasks: readonly Subtask[], query: string): SubtaskMatch[] {
  const words = queryWordsOf(query);
  const found = subtasks.flatMap((subtask): SubtaskMatch[] => {
    const texts = textsOf(subtask);
    if (!words.every((word) => texts.some((text) => text.includes(word)))) return [];
    const word = words.find((word) => !texts[0]?.includes(word)) ?? "";
    const field = FIELDS[texts.findIndex((text) => text.includes(word))] ?? "name";
    if (field === "name") return [{ subtask }];
    let text: string | undefined;
    const passage = {
      field,
      // Placing a word is slow in a long outcome, and a list shows only a few of its matches.
      get text() {
        text ??= excerptAround(subtask[field] ?? "", word, 120);
        return text;
      },
    };
    return [{ subtask, passage }];
  });
  const rank = ({ subtask, passage }: SubtaskMatch) =>
    passage ? 2 : taskIdOf(subtask)?.toLowerCase() === words.join(" ") ? 0 : 1;
  return found.sort((a, b) => rank(a) - rank(b));
}

/** One line of at most `length` characters, from a little before a folded word. */
export function excerptAround(text: string, word: string, length: number): string {
  const index = rangeOf(text, word)?.start ?? 0;
  const start = Math.max(0, index - LEAD_IN);
  const lead = start > 0 ? `…${text.slice(start, index).replace(/^\S*\s+/, "")}` : text.slice(0, index);
  return excerpt(lead + text.slice(index, index + 2 * length), length).toWellFormed();
}
