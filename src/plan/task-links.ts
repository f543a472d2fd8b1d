import { setSubtaskOp } from "./edits";
import { graphOf } from "./graph";
import { applyOps, type Op } from "./ops";
import type { Plan, Subtask } from "./schema";

type Filter = (subtask: Subtask) => boolean;

/** The dependencies that a task file lacks when each of its tasks has a worktree, for the subtasks that `mayWait`. */
export function taskFileLinks(plan: Plan, mayWait: Filter): Op[] {
  const checkpoints = checkpointLinks(plan, mayWait);
  return [...checkpoints, ...sameFileLinks(applyOps(plan, checkpoints).plan, mayWait)];
}

/** Kiro leaves checkpoints out of its waves. Such a one would start first, and find nothing to check. */
function checkpointLinks(plan: Plan, mayWait: Filter): Op[] {
  const graph = graphOf(plan);
  return plan.subtasks.flatMap((subtask, at) => {
    const isLoose = subtask.dependsOn.length + graph.dependentsOf(subtask.id).length === 0;
    if (at === 0 || !isLoose || !mayWait(subtask) || !/^(final )?checkpoint\b/i.test(subtask.name)) return [];
    const earlier = plan.subtasks.slice(0, at);
    const followed = new Set(earlier.flatMap(({ dependsOn }) => dependsOn));
    return setSubtaskOp(subtask.id, { dependsOn: earlier.map(({ id }) => id).filter((id) => !followed.has(id)) });
  });
}

/** A path with a folder, or a bare file name after a word that makes it the one to change. */
const FILE =
  /(?<![\w@./:-])(?:[\w@.-]+\/)+[\w.-]*\.[a-z]\w*(?![\w/])|(?<=\b(?:in|to|[Uu]pdate|[Cc]reate) `?)[\w.-]+\.[a-z]\w*(?![\w/])/g;

/** Two agents that write one file at once would conflict, or each create it. */
function sameFileLinks(plan: Plan, mayWait: Filter): Op[] {
  const graph = graphOf(plan);
  const documents = new Set(plan.attachedDocuments?.map(({ name }) => name));
  const lastToName = new Map<string, string>();
  // One bit for the subtask and each that is upstream, since sets would be slow for a plan of thousands.
  const bits = new Map<string, bigint>();
  const bitsOf = (id: string) => bits.get(id) ?? 0n;
  // Each link goes forward in one topological order, so together they make no loop.
  return graph.order.flatMap((subtask, at) => {
    const { id, name, description = "", dependsOn, state } = subtask;
    let has = dependsOn.reduce((all, other) => all | bitsOf(other), 1n << BigInt(at));
    // A long task runs on into its description.
    const text = state === "DONE" || state === "ABANDONED" ? "" : `${name} ${description.split("\n")[0]}`;
    const added: string[] = [];
    for (const file of new Set(text.slice(0, 1000).match(FILE))) {
      const last = lastToName.get(file);
      if (!documents.has(file)) lastToName.set(file, id);
      if (last === undefined || !(bitsOf(last) & ~has) || !mayWait(subtask)) continue;
      added.push(last);
      has |= bitsOf(last);
    }
    bits.set(id, has);
    return added.length > 0 ? setSubtaskOp(id, { dependsOn: [...dependsOn, ...added] }) : [];
  });
}
