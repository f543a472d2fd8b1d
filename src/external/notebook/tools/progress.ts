import { timestamp } from "../../../base/clock";
import { english } from "../../../base/format-message";
import { atMost, msg } from "../../../base/messages";
import { quote } from "../../../base/text";
import type { PlanState } from "../../../engine/journal/state";
import { awaitsDecision } from "../../../engine/status/proposals";
import { statusOf } from "../../../engine/status/subtask-status";
import { setSubtaskOp } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import type { SubtaskPatch } from "../../../plan/ops";
import { type Subtask, titleOf } from "../../../plan/schema";
import { isManual } from "../../../plan/subtask-kind";
import { phaseOf } from "../../supervision/phase";
import { CallRefused } from "../call-refused";
import { supervisionOf } from "../open-plan";
import { nameOf, subtaskCount, subtaskLabel } from "../plan-text";
import { fields, flag, INDEX_ALIASES, nonEmptyText, oneOf, subtaskIndex } from "./arguments";
import { type CallContext, intendedPlan, subtaskAt, tool } from "./tool";

const CLEARED = { abandonedBy: null, reason: null, finishedAt: null, fingerprint: null } as const;

const LABELS = {
  Reopen: (name: string) => msg("Reopen {name}", { name }),
  Start: (name: string) => msg("Start {name}", { name }),
  Abandon: (name: string) => msg("Abandon {name}", { name }),
  Finish: (name: string) => msg("Finish {name}", { name }),
};

const TRANSITIONS = {
  todo: { state: "TODO", verb: "Reopen" },
  in_progress: { state: "IN_PROGRESS", verb: "Start" },
  abandoned: { state: "ABANDONED", verb: "Abandon" },
} as const;

export const updateSubtaskState = tool({
  name: "update_subtask_state",
  description:
    'Start a subtask ("in_progress"), give it up ("abandoned") or reopen it ("todo"). It can start once the plan is approved and its dependencies are finished. To mark it done, call finish_subtask.',
  input: fields(
    {
      subtask_idx: subtaskIndex,
      state: oneOf(["todo", "in_progress", "abandoned"], { pending: "todo", wip: "in_progress" }, (word) =>
        /^(done|completed?|finished)$/.test(word)
          ? 'cannot be "done". To finish a subtask, call finish_subtask with its outcome instead'
          : undefined,
      ),
    },
    { ...INDEX_ALIASES, status: "state" },
  ),
  run: ({ subtask_idx, state: word }, call) =>
    advance(call, subtask_idx, TRANSITIONS[word].verb, (state, subtask) => {
      if (word === "in_progress") assertCanStart(state, subtask);
      return { ...CLEARED, state: TRANSITIONS[word].state };
    }),
});

export const finishSubtask = tool({
  name: "finish_subtask",
  description: "Mark a subtask as done, with its outcome. The next one does not start by itself.",
  input: fields(
    {
      subtask_idx: subtaskIndex,
      subtask_outcome: nonEmptyText.describe("What it came to: the result itself, not just that it is done."),
    },
    { ...INDEX_ALIASES, outcome: "subtask_outcome", result: "subtask_outcome" },
  ),
  run: ({ subtask_idx, subtask_outcome: outcome }, call) =>
    advance(call, subtask_idx, "Finish", (state, subtask) => {
      // Work that is in progress may be finished during a pause.
      if (subtask.state === "IN_PROGRESS") assertDependenciesDone(state, subtask);
      else if (subtask.state !== "DONE") assertCanStart(state, subtask);
      return { ...CLEARED, state: "DONE", outcome, finishedAt: timestamp(call.options.clock) };
    }),
});

function advance(
  call: CallContext,
  at: number,
  verb: keyof typeof LABELS,
  patchFor: (state: PlanState, subtask: Subtask) => SubtaskPatch & Pick<Subtask, "state">,
): Promise<string> {
  return intendedPlan(call).live.transact(({ state, record }) => {
    const subtask = subtaskAt(call, state.plan, at);
    const subject = subtaskLabel(state.plan, subtask);
    if (isManual(subtask)) throw new CallRefused(`The user does ${subject} themselves. Leave it to them.`);
    if (subtask.state === "ABANDONED" && subtask.abandonedBy === "user" && verb !== "Abandon") {
      throw new CallRefused(`The user abandoned ${subject}. Do not do it, and go on with the rest.`);
    }
    if (subtask.state === "DONE" && subtask.pinned) {
      throw new CallRefused(`The user has settled the outcome of ${subject}. Go on with the rest.`);
    }
    const patch = patchFor(state, subtask);
    if (patch.state !== subtask.state || (patch.outcome ?? subtask.outcome) !== subtask.outcome) {
      const reason = LABELS[verb](quote(titleOf(subtask)));
      record({ type: "changed", change: { author: "agent", reason, ops: [setSubtaskOp(subtask.id, patch)] } });
    }
    return `Marked ${subject} as ${patch.state.toLowerCase()}.`;
  });
}

const BLOCKED_MESSAGES = {
  "awaiting-review": "The user has not approved the plan yet. Call wait_for_approval first.",
  "changes-requested":
    "The user asked for changes, so the plan is not approved. Revise it, then call wait_for_approval.",
  paused: "The user has paused the plan. Call wait_for_approval until they resume it.",
  finished: "The plan is finished. Call create_plan for more work.",
};

function assertCanStart(state: PlanState, subtask: Subtask): void {
  const phase = phaseOf(supervisionOf(state));
  if (phase !== "approved") throw new CallRefused(BLOCKED_MESSAGES[phase]);
  if (subtask.state !== "IN_PROGRESS" && awaitsDecision(state, subtask.id)) {
    throw new CallRefused(
      `A change to ${subtaskLabel(state.plan, subtask)} waits for the user. Call wait_for_approval first.`,
    );
  }
  assertDependenciesDone(state, subtask);
}

function assertDependenciesDone({ plan }: PlanState, subtask: Subtask): void {
  const open = graphOf(plan)
    .dependenciesOf(subtask.id)
    .filter((dependency) => !statusOf(plan, dependency).settled);
  if (open.length === 0) return;
  const names = english("{names}", { names: atMost(open.map((dependency) => subtaskLabel(plan, dependency))) });
  throw new CallRefused(
    `Too soon: ${subtaskLabel(plan, subtask)} depends on ${names}. Finish ${open.length > 1 ? "those" : "that"} first, with finish_subtask.`,
  );
}

export const finishPlan = tool({
  name: "finish_plan",
  description: "End the current plan with its outcome, or abandon it with the reason. It goes to the history.",
  input: fields(
    {
      outcome: nonEmptyText.describe("What the plan came to, or why it is abandoned."),
      state: oneOf(["done", "abandoned"], { completed: "done", finished: "done" })
        .optional()
        .describe('By default "done".'),
      abandoned: flag.optional().describe('The same as state "abandoned".'),
    },
    { status: "state", result: "outcome", reason: "outcome" },
  ),
  async run({ outcome, state, abandoned }, call) {
    const open = intendedPlan(call);
    if (state === "done" && abandoned)
      throw new CallRefused('state is "done" and abandoned is true. Give only one of them.');
    const how = state ?? (abandoned ? "abandoned" : "done");
    await call.store.finish(open, how, outcome);
    const { plan } = open.head.state;
    const left = plan.subtasks.filter((subtask) => !statusOf(plan, subtask).settled).length;
    const rest = left > 0 ? `, with ${subtaskCount(left)} unfinished` : "";
    return `Finished the plan ${nameOf(plan)} as ${how}${rest}. It is in the history as plan_id ${open.id}.`;
  },
});
