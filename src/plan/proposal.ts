import { msg } from "../base/messages";
import { applyChange, type Change } from "./change";
import { setSubtaskOp } from "./edits";
import { graphOf, reachableFrom } from "./graph";
import { applyOps, fieldsEqual, type Op } from "./ops";
import type { Rewrite } from "./passage";
import type { Cause } from "./provenance";
import { without } from "./records";
import type { Correction, Redo, Reordering, RevisionRequest } from "./revision";
import type { Plan, Subtask } from "./schema";

/** A change by a model or an agent that has not been applied. The plan may be edited while it is pending. */
export interface Proposal {
  cause: Cause;
  change: Change;
  /** The subtasks that the proposal changes or removes, as its author saw them. */
  seen: Subtask[];
  /** The id of the subtask that triggered the proposal. */
  about?: string;
  /** The user asked for this proposal, so it is never accepted automatically and may change finished work. */
  requested?: boolean;
  /** The user's request, if the proposal is a revision. Only journals from earlier releases have an "assumption". */
  request?: RevisionRequest | ({ kind: "assumption" } & Correction);
  /** These four become ops on acceptance, so that they apply to the texts as they are by then. */
  corrections?: readonly Correction[];
  rewrites?: readonly Rewrite[];
  reordering?: Reordering;
  /** Each also has an op, if only an empty one, which makes it a part. */
  redos?: readonly Redo[];
  /** The plan's answer, if the change leaves nothing to run. */
  answer?: string;
  /** Plan fields, such as the name, that the user edited after the proposal was made. Accepting keeps those edits. */
  editedPlanFields?: readonly string[];
}

/** What a proposal does to one subtask. Each part can be accepted or rejected separately. */
export interface ProposalPart {
  id: string;
  kind: "added" | "changed" | "removed";
  /** The subtask as it is now, and as it would be. */
  before?: Subtask;
  after?: Subtask;
  /** Why this part can no longer be accepted. */
  obstacle?: string;
  /** This part would overwrite or remove something that was edited after the proposal was made. */
  contested?: boolean;
  /** This part would rewrite or remove a subtask outside the scope of the user's request. */
  outOfScope?: boolean;
  /** Set if the subtask would be run again. It may be empty. */
  feedback?: string;
}

/** Whether a subtask is finished work, which only the user may ask to alter. */
type IsFinished = (subtask: Subtask) => boolean;

export function proposalFor(plan: Plan, made: Omit<Proposal, "seen">): Proposal {
  const ids = new Set(made.change.ops.flatMap((op) => subtaskIdOf(op) ?? []));
  return { ...made, seen: plan.subtasks.filter(({ id }) => ids.has(id)) };
}

export function correctionsOf({ request, corrections = [] }: Proposal): readonly Correction[] {
  return request?.kind === "assumption" ? [request] : corrections;
}

/** Whether a proposal changes assumptions, passages or the order of sections, which belong to none of its parts. */
export function editsTexts(proposal: Proposal): boolean {
  return correctionsOf(proposal).length > 0 || Boolean(proposal.rewrites?.length || proposal.reordering);
}

function subtaskIdOf(op: Op): string | undefined {
  return op.type === "set-plan" ? undefined : op.type === "add-subtask" ? op.subtask.id : op.id;
}

const TEXT = { name: null, description: null, expectedOutcome: null };

export function partsOf(plan: Plan, proposal: Proposal, isFinished: IsFinished): ProposalPart[] {
  const graph = graphOf(plan);
  const seen = graphOf({ subtasks: proposal.seen });
  const isProtected = (subtask: Subtask) => !proposal.requested && isFinished(subtask);
  const scope = proposal.request?.kind === "instruction" ? proposal.request.scope : undefined;
  const byId = new Map<string, Op[]>();
  for (const op of rebased(plan, proposal)) {
    const id = subtaskIdOf(op);
    if (id !== undefined) byId.set(id, [...(byId.get(id) ?? []), op]);
  }
  return [...byId].map(([id, ops]): ProposalPart => {
    const [now, was] = [graph.get(id), seen.get(id)];
    const after = applyOps({ ...plan, subtasks: was ? [now ?? was] : [] }, ops).plan.subtasks[0];
    if (!was) return { id, kind: "added", after, obstacle: now && msg("Another subtask has taken its id.") };
    const kind = after ? "changed" : "removed";
    if (!now) return { id, kind, before: was, after, obstacle: msg("It is no longer in the plan.") };
    const needed = !after && graph.dependentsOf(id).some(isProtected) ? msg("Finished work depends on it.") : undefined;
    const redo = proposal.redos?.find((other) => other.id === id);
    const unfinished =
      redo && now.state !== "DONE" ? msg("It is no longer done, so there is nothing to redo.") : undefined;
    // These cannot conflict: dependencies are rebased, and states change during a run anyway.
    const fields = ops.map((op) =>
      op.type === "set-subtask" ? without(op.fields, ["dependsOn", "state", "abandonedBy", "reason"]) : TEXT,
    );
    return {
      id,
      kind,
      before: now,
      after,
      obstacle: isProtected(now) ? msg("It is done, and finished work stays as it is.") : (needed ?? unfinished),
      contested: fields.some((named) => !fieldsEqual(named, was, now)),
      ...(scope && !scope.includes(id) && (redo || !ops.every(changesOnlyDependencies)) && { outOfScope: true }),
      ...(redo && { feedback: redo.feedback }),
    };
  });
}

/** Changing only dependencies is in scope, since a subtask may need to wait for one that is added or replaced. */
function changesOnlyDependencies(op: Op): boolean {
  return (
    op.type === "set-subtask" &&
    [...Object.keys(TEXT), "complexity", "section", "forEach"].every((field) => !(field in op.fields))
  );
}

/** The proposal's ops, without the plan fields that the user has edited since. */
export function remainingOps({ change, editedPlanFields }: Proposal): Op[] {
  return change.ops.flatMap((op) => {
    if (op.type !== "set-plan" || !editedPlanFields) return op;
    const fields = without(op.fields, editedPlanFields);
    return Object.keys(fields).length > 0 ? { ...op, fields } : [];
  });
}

/** Treats each new `dependsOn` as additions and removals, so that dependencies edited in the meantime are kept. */
function rebased(plan: Plan, proposal: Proposal): Op[] {
  const { seen } = proposal;
  return remainingOps(proposal).map((op) => {
    if (op.type !== "set-subtask" || !op.fields.dependsOn) return op;
    const wanted = op.fields.dependsOn;
    const was = graphOf({ subtasks: seen }).get(op.id)?.dependsOn ?? [];
    const now = graphOf(plan).get(op.id)?.dependsOn ?? was;
    const dependsOn = [
      ...wanted.filter((id) => now.includes(id) || !was.includes(id)),
      ...now.filter((id) => !was.includes(id) && !wanted.includes(id)),
    ];
    return setSubtaskOp(op.id, { ...op.fields, dependsOn });
  });
}

/**
 * The proposal's change without the `rejected` parts, and the resulting plan. A dependency on a missing subtask is
 * replaced by that subtask's own dependencies. Throws a `Refusal` if the result has a loop.
 */
export function withoutParts(
  plan: Plan,
  proposal: Proposal,
  rejected: ReadonlySet<string>,
): { change: Change; after: Plan } {
  const all = rebased(plan, proposal);
  const accepted = all.filter((op) => op.type === "set-plan" || !rejected.has(subtaskIdOf(op) ?? ""));
  const notRemoved = all.flatMap((op) => (op.type === "remove-subtask" && rejected.has(op.id) ? op.id : []));
  const ops = proposal.request ? accepted.map((op) => keepDependenciesOn(notRemoved, op, plan)) : accepted;
  const after = graphOf(applyOps(plan, ops).plan);
  const added = all.flatMap((op) => (op.type === "add-subtask" ? [op.subtask] : []));
  const absent = (id: string) =>
    after.get(id) ? [] : ((added.find((other) => other.id === id) ?? graphOf(plan).get(id))?.dependsOn ?? []);
  for (const { id, dependsOn } of after.items) {
    if (dependsOn.every((other) => after.get(other))) continue;
    ops.push(
      setSubtaskOp(id, { dependsOn: [...reachableFrom(dependsOn, absent)].filter((other) => after.get(other)) }),
    );
  }
  const change = { ...proposal.change, ops };
  return { change, after: applyChange(plan, change).plan };
}

/** A revision that removes a subtask also removes the arrows from it. If the user keeps the subtask, they stay too. */
function keepDependenciesOn(notRemoved: readonly string[], op: Op, plan: Plan): Op {
  if (op.type !== "set-subtask" || !op.fields.dependsOn) return op;
  const wanted = op.fields.dependsOn;
  const current = graphOf(plan).get(op.id)?.dependsOn ?? [];
  const remaining = current.filter((id) => notRemoved.includes(id) || wanted.includes(id));
  return setSubtaskOp(op.id, { ...op.fields, dependsOn: [...new Set([...remaining, ...wanted])] });
}
