import { lastSubtasks } from "../../engine/status/answer";
import { graphOf } from "../../plan/graph";
import { applyOps, type Op } from "../../plan/ops";
import type { Plan, Subtask } from "../../plan/schema";
import { sectionOf } from "../../plan/sections";

// The last subtask's outcome is normally the answer. A subtask that a model appends does only part of the work, so it
// is marked `partOfAnswer`, and the answer is then merged from all the outcomes.

function markWhere(ops: readonly Op[], isPart: (subtask: Subtask) => boolean): Op[] {
  return ops.map((op) =>
    op.type === "add-subtask" && isPart(op.subtask) ? { ...op, subtask: { ...op.subtask, partOfAnswer: true } } : op,
  );
}

/** Marks the subtasks that a patch adds after a last subtask. One that replaces the answer's writer is not marked. */
export function markAdditions(plan: Plan, ops: readonly Op[]): Op[] {
  const after = graphOf(applyOps(plan, ops).plan);
  const last = lastSubtasks(plan);
  const following = new Set(last.flatMap(({ id }) => Array.from(after.downstreamOf(id), (other) => other.id)));
  const replacesPart = last.some(({ id, partOfAnswer }) => partOfAnswer && !after.get(id));
  return markWhere(ops, ({ id }) => replacesPart || following.has(id));
}

/** Marks the parts of a last subtask that is split. Those of a section are in the answer anyway. */
export function markParts(plan: Plan, whole: Subtask, ops: readonly Op[]): Op[] {
  const isLast = lastSubtasks(plan).some(({ id }) => id === whole.id);
  return markWhere(ops, () => (isLast && !sectionOf(whole)) || whole.partOfAnswer === true);
}
