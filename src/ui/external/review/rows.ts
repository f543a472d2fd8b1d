import { diffArrays } from "diff";
import { type Passage, passagesOf, subtaskByLine } from "../../../external/review/passages";
import type { Version } from "../../../external/review/versions";
import { wordsIn } from "../../../plan/words";

export interface Row {
  key: string;
  passage: Passage;
  subtask?: string;
  /** It is the first passage of its subtask. */
  opensSubtask?: boolean;
  change?: "added" | "changed" | "removed";
  /** What a changed passage said before. */
  was?: Passage;
}

/** Past this edit distance, give up diffing and show the whole old text as removed. */
const MAX_EDIT_DISTANCE = 1000;

/** A row for each passage of a version, interleaved with the passages removed since `textBefore`. */
export function rowsOf({ text = "", lines }: Version, textBefore?: string): Row[] {
  const subtaskAt = subtaskByLine(lines);
  const passages = passagesOf(text);
  const firsts = new Map(passages.toReversed().map((passage) => [subtaskAt(passage.line), passage]));
  const present = (passage: Passage): Row => {
    const subtask = subtaskAt(passage.line);
    return { key: `${passage.start}`, passage, subtask, opensSubtask: firsts.get(subtask) === passage };
  };
  if (textBefore === undefined) return passages.map(present);

  const before = passagesOf(textBefore);
  const diffKeyOf = ({ quote, item, depth }: Passage) => `${depth} ${item?.checked === true} ${quote}`;
  const runs = diffArrays(before.map(diffKeyOf), passages.map(diffKeyOf), { maxEditLength: MAX_EDIT_DISTANCE }) ?? [];
  const rows: Row[] = [];
  let [removedRun, addedRun]: [Passage[], Passage[]] = [[], []];
  const flush = () => {
    const removed = (passage: Passage): Row => ({ key: `was ${passage.start}`, passage, change: "removed" });
    for (const passage of addedRun) {
      const at = removedRun.slice(0, MAX_LOOKAHEAD).findIndex((old) => isRewording(old, passage));
      const skipped = removedRun.splice(0, at + 1);
      const was = skipped.pop();
      rows.push(...skipped.map(removed), { ...present(passage), was, change: was === undefined ? "added" : "changed" });
    }
    rows.push(...removedRun.map(removed));
    [removedRun, addedRun] = [[], []];
  };
  for (const { added, removed, count } of runs) {
    if (removed) removedRun.push(...before.splice(0, count));
    else if (added) addedRun.push(...passages.splice(0, count));
    else {
      flush();
      before.splice(0, count);
      rows.push(...passages.splice(0, count).map(present));
    }
  }
  [removedRun, addedRun] = [removedRun.concat(before), addedRun.concat(passages)];
  flush();
  return rows;
}

const MAX_LOOKAHEAD = 5;

function isRewording(old: Passage, passage: Passage): boolean {
  const [words, oldWords] = [wordsIn(passage.quote), new Set(wordsIn(old.quote))];
  const shared = words.filter((word) => oldWords.has(word)).length;
  return old.node.type === passage.node.type && shared > 0 && shared >= Math.min(words.length, oldWords.size) / 2;
}
