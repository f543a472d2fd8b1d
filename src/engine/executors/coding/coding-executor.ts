import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { runsAgent } from "../../../plan/coding";
import { omitUndefined } from "../../../plan/records";
import type { Plan } from "../../../plan/schema";
import { isUpForReview } from "../../../plan/strategy";
import { NO_WORK } from "../../journal/coding/work";
import { MERGE, subtaskOf, type Target } from "../../journal/events";
import { isGranted } from "../../status/coding-status";
import type { AutomaticExecutor, RunContext } from "../executor";
import { describeDelivery } from "./describe-delivery";
import type { JobHooks } from "./job";
import { jobOf } from "./job-of";
import type { PermissionAnswer } from "./workspace";

/** Does an agent's subtask, a command's, and the delivery of their work, through the run's `CodingRunner`. */
export const codingExecutor: AutomaticExecutor = {
  pool: "coding",
  async run(state, target, context) {
    const { coding } = context;
    if (!coding) throw new Refusal(msg("Only the planvas command can work in a repository."));
    const job = jobOf(state, target);
    // The agent that resolves conflicts is in no fingerprint, so the scheduler knows only the plan's present one.
    const unsubscribe = context.subscribe(() => {
      if (!isGranted(context.currentState().grant, job)) void context.note({ type: "released", target });
    });
    const result = await coding.run(job, hooksFor(target, context)).finally(() => {
      unsubscribe();
      context.onProgress("");
    });
    // No policy sees this failure, as one could decide on a retry.
    if ("interrupted" in result) return { type: "failed", target, reason: result.failure };
    if ("failure" in result) return { type: "faltered", target, failure: { reason: result.failure, onMerits: true } };
    context.onStored(() => whenAccepted(target, context, () => coding.forget(job)));
    const { summary, change } = result;
    const caveats = [...result.caveats, ...(context.models ? [] : missedReview(state.plan, target))];
    const outcome = target === MERGE ? describeDelivery(state.plan, change) : summary;
    return {
      type: "drafted",
      target,
      draft: { outcome, cutOff: false, change, ...(caveats.length > 0 && { caveats }) },
    };
  },
};

/** Agents need no model, so the default mode alone is no request for a review. */
function missedReview(plan: Plan, target: Target): string[] {
  const subtask = subtaskOf(plan, target);
  const wasAskedFor =
    plan.settings?.review !== undefined && subtask && runsAgent(subtask) && isUpForReview(plan, subtask);
  return wasAskedFor ? [msg("No model is set, so the reviewer did not see it.")] : [];
}

/** Calls `listener` if the draft that has just been stored becomes the outcome in this run. */
function whenAccepted(target: Target, { currentState, subscribe }: RunContext, listener: () => void): void {
  const check = () => {
    const { draft, endedAt, accepted } = currentState().executions.get(target) ?? {};
    if (draft && !endedAt) return;
    unsubscribe();
    if (accepted) listener();
  };
  const unsubscribe = subscribe(check);
  check();
}

function hooksFor(target: Target, context: RunContext): JobHooks {
  const { signal, note, subscribe } = context;
  const work = () => context.currentState().executions.get(target)?.work ?? NO_WORK;
  let asked = work().requests.length;
  return {
    signal,
    subscribe,
    onStatus: context.onProgress,
    onWorker: context.onWorker,
    onLocated: (place) => note({ type: "work-located", target, ...omitUndefined(place) }),
    onCommitted: (change) => note({ type: "work-committed", target, change }),
    onChecked: (result) => note({ type: "work-checked", target, result }),
    // Agents report no dependable count of tokens, so only a budget in dollars limits them.
    onCost: (model, cost) =>
      context.spend({ role: "executor", purpose: "agent", model, usage: { input: 0, output: 0, cost } }),
    admit: context.admit,
    messages: () => ({ all: work().messages, heard: work().heard }),
    onHeard: async (count) => void (await context.commit({ type: "agent-heard", target, count })),
    async permit(request, turn) {
      const isAllowed = () => context.currentState().grant?.kinds.includes(request.kind) === true;
      if (isAllowed() || !context.attended) return { allowed: isAllowed() };
      const id = `${context.now}-${++asked}`;
      await context.commit({ type: "permission-asked", target, request: { ...omitUndefined(request), id } });
      const answerOfUser = () => work().requests.find((one) => one.id === id)?.answer;
      const answer = await new Promise<PermissionAnswer>((resolve) => {
        const settle = () => {
          const ended = turn.aborted || signal.aborted;
          if (!answerOfUser() && !isAllowed() && !ended) return;
          unsubscribe();
          for (const one of [turn, signal]) one.removeEventListener("abort", settle);
          resolve(answerOfUser() ?? { allowed: !ended });
        };
        const unsubscribe = subscribe(settle);
        for (const one of [turn, signal]) one.addEventListener("abort", settle);
        settle();
      });
      if (!answerOfUser()) note({ type: "permission-answered", target, id, allowed: answer.allowed, withdrawn: true });
      return answer;
    },
  };
}
