import { type NextStep, nextStep } from "../next-step";
import { formatDetails, formatPlan, subtaskCount } from "../plan-text";
import { fields, indexList, wholeNumber } from "./arguments";
import { currentPlan, intendedPlan, subtaskAt, tool } from "./tool";

export const viewSubtasks = tool({
  name: "view_subtasks",
  description: "Read subtasks of the current plan in full, with their outcomes.",
  readOnly: true,
  input: fields(
    { subtask_idx: indexList.optional().describe("Indexes from 0. Leave it out for the whole plan.") },
    { subtask_index: "subtask_idx", subtask_indexes: "subtask_idx", indexes: "subtask_idx", index: "subtask_idx" },
  ),
  run({ subtask_idx: indexes = [] }, call) {
    if (indexes.length === 0) return formatPlan(currentPlan(call).head.state.plan).join("\n");
    const { plan } = intendedPlan(call).head.state;
    return [...new Set(indexes)].flatMap((index) => formatDetails(plan, subtaskAt(call, plan, index))).join("\n");
  },
});

export const getSubtaskCount = tool({
  name: "get_subtask_count",
  description: "Count the current plan's subtasks, by state.",
  readOnly: true,
  input: fields({}),
  run(_, call) {
    const { subtasks } = currentPlan(call).head.state.plan;
    const counts = ["done", "in_progress", "todo", "abandoned"].map(
      (word) => `${subtasks.filter(({ state }) => state.toLowerCase() === word).length} ${word}`,
    );
    return `The plan has ${subtaskCount(subtasks.length)}: ${counts.join(", ")}.`;
  },
});

/** Leaves time to reply within 45 s. Clients time out after a minute. */
const MAX_WAIT_S = 44;

const PENDING: Partial<Record<NextStep["is"], string>> = {
  "awaiting-review": "the user has not reviewed the plan yet",
  "change-waits": "the user has not decided on the change yet",
  paused: "the user has paused the plan",
  person: "the user has not done their subtask yet",
};

export const waitForApproval = tool({
  name: "wait_for_approval",
  description:
    "Wait for the user to decide on the plan, on a change to it, or to resume it. Returns within 45 seconds: approved (with the plan as they edited it, and their notes), changes requested, or still pending. While it is pending, call it again.",
  readOnly: true,
  input: fields(
    { timeout_seconds: wholeNumber.optional().describe("Return sooner than that.") },
    { timeout: "timeout_seconds" },
  ),
  waitMs: ({ timeout_seconds: seconds = MAX_WAIT_S }) => Math.max(0, Math.min(seconds, MAX_WAIT_S)) * 1000,
  run(_, call) {
    const plan = currentPlan(call);
    const { state } = plan.head;
    const { is } = nextStep(state);
    if (PENDING[is]) return `Still pending: ${PENDING[is]}. Call wait_for_approval again.`;
    const goOn = plan.wasRejected() ? "Change rejected. Go on without it." : "Approved.";
    const verdict = is === "changes-requested" ? "Changes requested. Do not start." : goOn;
    return [`${verdict} The plan now reads:`, ...formatPlan(state.plan)].join("\n");
  },
});
