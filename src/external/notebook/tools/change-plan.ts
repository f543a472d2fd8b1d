import { timestamp } from "../../../base/clock";
import { msg } from "../../../base/messages";
import { quote } from "../../../base/text";
import type { PlanState, ProposalRecord } from "../../../engine/journal/state";
import { currentParts, propose } from "../../../engine/status/proposals";
import { placementOps } from "../../../layout/place-new-cards";
import { applyChange, type Change } from "../../../plan/change";
import { bridgingDependencies, setSubtaskOp } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import { claimId, slug } from "../../../plan/ids";
import { applyOps, fieldsEqual, type Op } from "../../../plan/ops";
import { describeProblem, graphProblems } from "../../../plan/problems";
import { proposalFor } from "../../../plan/proposal";
import { omitUndefined } from "../../../plan/records";
import { type Plan, type Subtask, titleOf } from "../../../plan/schema";
import { literal } from "../../supervision/feedback";
import { CallRefused } from "../call-refused";
import { pendingAgentChanges } from "../next-step";
import { supervisionOf } from "../open-plan";
import { nameOf } from "../plan-text";
import { fields, INDEX_ALIASES, nonEmptyText, oneOf, subtaskFields, subtaskIndex, text } from "./arguments";
import { type CallContext, intendedPlan, limitSubtasks, seenAt, subtaskAt, tool } from "./tool";

type SubtaskInput = ReturnType<typeof subtaskFields.parse>;
type PlanEdit = Pick<Change, "reason" | "ops">;

export const updatePlanInfo = tool({
  name: "update_plan_info",
  description: "Change the current plan's name, description or expected outcome. What you leave out stays as it is.",
  input: fields({ name: nonEmptyText.optional(), description: text.optional(), expected_outcome: text.optional() }),
  run: ({ expected_outcome: expectedOutcome, ...rest }, call) =>
    changePlan(call, ({ plan }) => {
      const patch = omitUndefined({ ...rest, expectedOutcome });
      if (Object.keys(patch).length === 0)
        throw new CallRefused("Give at least one of name, description and expected_outcome.");
      refuseToOverwrite(patch, call.lists[0] ?? plan, plan, "The plan");
      const ops: Op[] = fieldsEqual(patch, plan, patch) ? [] : [{ type: "set-plan", fields: patch }];
      return { reason: msg("Update the plan's details"), ops };
    }),
});

export const reviseCurrentPlan = tool({
  name: "revise_current_plan",
  description:
    'Add, revise or delete one subtask of the current plan. "add" inserts before subtask_idx, or at the end if that is the number of subtasks. "revise" changes the fields that you give. After approval, a change may have to wait for the user.',
  input: fields(
    {
      subtask_idx: subtaskIndex,
      action: oneOf(["add", "revise", "delete"], { insert: "add", update: "revise", edit: "revise", remove: "delete" }),
      subtask: subtaskFields.optional().describe('Needed for "add" and "revise".'),
    },
    INDEX_ALIASES,
  ),
  run: ({ subtask_idx: index, action, subtask }, call) =>
    changePlan(call, (state) => {
      if (action === "delete") return deleteEdit(state.plan, subtaskAt(call, state.plan, index));
      if (action === "add") return addEdit(call, state, index, subtask ?? {});
      return reviseEdit(call, state.plan, index, subtask ?? {});
    }),
});

function changePlan(call: CallContext, make: (state: PlanState) => PlanEdit): Promise<string> {
  const { agent, confirm } = call.options;
  return intendedPlan(call).live.transact((transaction) => {
    const { state, record } = transaction;
    const change: Change = { author: "agent", ...make(state) };
    const supervision = supervisionOf(state);
    const submit = () => record({ type: "submitted", agent, confirm, text: supervision.text });
    if (change.ops.length === 0) {
      if (supervision.verdict !== "changes-requested") return "The plan already reads so, and nothing was changed.";
      // The user may have made the change themselves. Without a resubmission, each side would wait for the other.
      submit();
      return "The plan already reads so, and goes back to the user as it is.";
    }
    const what = literal(change.reason);
    const waiting = pendingAgentChanges(state);
    refuseLoop(applyOps(state.plan, [...waiting.flatMap(additions), ...change.ops]).plan);

    if (confirm && supervision.verdict === "approved") {
      const proposal = proposalFor(state.plan, { cause: "revision", change });
      if (currentParts(state.plan, proposal).some(({ obstacle }) => obstacle)) {
        throw new CallRefused("That would change finished work, which stays as it is. Add a new subtask instead.");
      }
      if (!waiting.some((other) => isSame(other.change, change))) propose(transaction, proposal);
      return `Your change ${what} waits for the user's approval. The plan is as it was until then.`;
    }

    const { plan } = applyChange(state.plan, change);
    const placed = placementOps(state.plan, plan);
    record({ type: "changed", change: { ...change, ops: [...change.ops, ...placed] } });
    if (supervision.verdict !== "approved") submit();
    return `Made the change ${what}.`;
  });
}

function additions({ change }: ProposalRecord): Extract<Op, { type: "add-subtask" }>[] {
  return change.ops.filter((op) => op.type === "add-subtask");
}

/** An agent that missed a reply may repeat its call, which must not create a second proposal. */
function isSame(one: Change, other: Change): boolean {
  const keyOf = ({ ops: [op] }: Change) =>
    JSON.stringify(
      op?.type === "add-subtask" ? [op.subtask.name, op.subtask.description, op.subtask.expectedOutcome] : op,
    );
  return keyOf(one) === keyOf(other);
}

function refuseLoop(plan: Plan): void {
  const problem = graphProblems(plan.subtasks).find(({ kind }) => kind === "loop");
  if (!problem) return;
  const loop = describeProblem(problem, (id) => nameOf(graphOf(plan).get(id) ?? { name: id }));
  throw new CallRefused(`${loop} Nothing was changed. Call again with other indexes in depends_on.`);
}

function refuseToOverwrite(patch: object, seen: object, current: object, subject: string): void {
  if (fieldsEqual(patch, seen, current) || fieldsEqual(patch, patch, current)) return;
  throw new CallRefused(
    `${subject} has changed since you last saw it, so nothing was overwritten. Read the changes below, and call again if yours is still needed.`,
  );
}

function dependenciesAt(call: CallContext, plan: Plan, indexes: readonly number[] | undefined): string[] | undefined {
  return indexes && [...new Set(indexes.map((index) => subtaskAt(call, plan, index, "depends_on").id))];
}

function reviseEdit(call: CallContext, plan: Plan, index: number, input: SubtaskInput): PlanEdit {
  const subtask = subtaskAt(call, plan, index);
  const { name, description, expected_outcome: expectedOutcome } = input;
  const patch = omitUndefined({
    name,
    description,
    expectedOutcome,
    dependsOn: dependenciesAt(call, plan, input.depends_on),
  });
  if (Object.keys(patch).length === 0) {
    throw new CallRefused('"revise" needs subtask, with any of name, description, expected_outcome and depends_on.');
  }
  refuseToOverwrite(patch, seenAt(call, index), subtask, `Subtask ${index}`);
  // A revision clears the note that the agent has read, but not a newer one.
  const answers = subtask.revisionNote !== undefined && subtask.revisionNote === seenAt(call, index).revisionNote;
  const ops = fieldsEqual(patch, subtask, patch)
    ? []
    : [setSubtaskOp(subtask.id, answers ? { ...patch, revisionNote: null } : patch)];
  return { reason: msg("Revise {name}", { name: quote(titleOf(subtask)) }), ops };
}

/** The deleted subtask's dependents inherit its dependencies, so that the order holds. */
function deleteEdit(plan: Plan, subtask: Subtask): PlanEdit {
  const bridges = bridgingDependencies(plan, [subtask.id]);
  const rewired = graphOf(plan)
    .dependentsOf(subtask.id)
    .map(({ id, dependsOn }) => {
      const inherited = bridges.flatMap(({ from, to }) => (to === id ? from : []));
      return setSubtaskOp(id, { dependsOn: [...dependsOn.filter((other) => other !== subtask.id), ...inherited] });
    });
  return {
    reason: msg("Delete {name}", { name: quote(titleOf(subtask)) }),
    ops: [{ type: "remove-subtask", id: subtask.id }, ...rewired],
  };
}

function addEdit(call: CallContext, state: PlanState, index: number, input: SubtaskInput): PlanEdit {
  const { plan } = state;
  const { name, description, expected_outcome: expectedOutcome } = input;
  if (!name) throw new CallRefused('"add" needs subtask, with name, description and expected_outcome.');
  const waiting = pendingAgentChanges(state).flatMap(additions);
  const size = plan.subtasks.length + waiting.length;
  limitSubtasks(call.options, size + 1, "Delete or revise a subtask instead.");

  // When several are appended at once, their indexes run past the end of the list that the agent has seen.
  const shown = call.lists[0]?.subtasks.length ?? 0;
  if (index < 0 || index > Math.max(shown, size)) {
    throw new CallRefused(`subtask_idx ${index} is out of range. To add a subtask, use an index from 0 to ${shown}.`);
  }
  const next = index < shown ? subtaskAt(call, plan, index) : undefined;
  const at = next ? plan.subtasks.indexOf(next) : plan.subtasks.length;
  const named = dependenciesAt(call, plan, input.depends_on);
  const placing = named ? { after: named } : inSequence(plan, at, next);
  // It is ordered after the additions that still await the user's approval.
  const queued = named || next || index === shown ? [] : waiting.slice(-1).map(({ subtask }) => subtask.id);

  // Ids are never reused, or an old index or a pending proposal could come to refer to the new subtask.
  const known = [plan, ...call.lists].flatMap(({ subtasks }) => subtasks);
  const proposed = state.proposals.flatMap(additions).map(({ subtask }) => subtask);
  const id = claimId(slug(name, "subtask"), new Set([...known, ...proposed].map((other) => other.id)));
  const dependsOn = [...placing.after, ...queued];
  const subtask: Subtask = {
    id,
    name,
    description,
    expectedOutcome,
    dependsOn,
    state: "TODO",
    createdAt: timestamp(call.options.clock),
  };
  const ops: Op[] = [{ type: "add-subtask", subtask, ...(next && { index: at }) }];
  if (placing.before) {
    const others = placing.before.dependsOn.filter((other) => !placing.after.includes(other));
    ops.push(setSubtaskOp(placing.before.id, { dependsOn: [...others, id] }));
  }
  return { reason: msg("Add {name}", { name: quote(name) }), ops };
}

/** With no `depends_on`, the dependencies follow from the subtask's position in the list. */
function inSequence(plan: Plan, at: number, next: Subtask | undefined): { after: string[]; before?: Subtask } {
  if (next) return { after: next.dependsOn, before: next.state === "TODO" ? next : undefined };
  const graph = graphOf(plan);
  return { after: plan.subtasks.slice(0, at).flatMap(({ id }) => (graph.dependentsOf(id).length === 0 ? id : [])) };
}
