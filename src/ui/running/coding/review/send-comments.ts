import { english } from "../../../../base/format-message";
import { groupBy } from "../../../../base/group-by";
import { fenced } from "../../../../engine/executors/coding/agent-prompts";
import { MERGE } from "../../../../engine/journal/events";
import { isRunning } from "../../../../engine/journal/state";
import { approve } from "../../../../engine/scheduler/actions";
import { tellAgent } from "../../../../engine/scheduler/coding-actions";
import { statusOf } from "../../../../engine/status/subtask-status";
import { graphOf } from "../../../../plan/graph";
import type { Editor } from "../../../editor/editor";
import { run } from "../../run/run-commands";
import { type ReviewComment, removeComments } from "./comments";
import { placeOfLine } from "./diff-lines";

function commentText({ path, line, text }: ReviewComment): string {
  const place = path === undefined ? english("the whole change") : JSON.stringify(path);
  const quoted = line
    ? english(", {kind, select, added {added } removed {removed } other {}}line {number}:\n{code}", {
        ...placeOfLine(line),
        code: fenced(line.code),
      })
    : ":";
  return english("On {place}{quoted}\n{text}", { place, quoted, text: text.trim() });
}

/** One agent's comments, under the commit that each was written on, since its line numbers hold only there. */
function messageOf(comments: readonly ReviewComment[]): string {
  const sections = Array.from(
    groupBy(comments, ({ commit }) => commit),
    ([commit, same]) => {
      const lead = english(
        "I reviewed {merged, select, true {the merged work of all tasks} other {your change}}, at commit {commit}. Where a line has moved, find it by its text.",
        { merged: same[0]?.target === MERGE, commit: commit.slice(0, 12) },
      );
      return [lead, ...same.map(commentText)];
    },
  );
  return sections.flat().join("\n\n");
}

/** Gives each agent its comments as one message. Returns the ids of their subtasks. */
export async function sendComments(editor: Editor, comments: readonly ReviewComment[]): Promise<string[]> {
  const byAgent = groupBy(comments, ({ to = "" }) => to);
  for (const [id, own] of byAgent) {
    await tellAgent(editor.live, id, messageOf(own));
    removeComments(editor, own);
  }
  return [...byAgent.keys()];
}

/** Runs these subtasks and what depends on them. If no other work is left, the run goes on to update the branch. */
export async function runWithDependents(editor: Editor, ids: readonly string[]): Promise<void> {
  const { live, plan } = editor;
  const graph = graphOf(plan);
  const told = ids.flatMap((id) => graph.get(id) ?? []);
  const affected = new Set(told.flatMap((subtask) => [subtask, ...graph.downstreamOf(subtask.id)]));
  const isAllThatIsLeft = plan.subtasks.every((subtask) => affected.has(subtask) || statusOf(plan, subtask).settled);
  const upTo = isAllThatIsLeft && !isRunning(live.state) ? undefined : Array.from(affected, ({ id }) => id);
  await run(editor, { upTo, prepare: () => approve(live, plan, told) });
}
