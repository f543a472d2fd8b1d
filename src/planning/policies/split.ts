import { joinMessages, msg } from "../../base/messages";
import { bestEffort, type Decision } from "../../engine/journal/decisions";
import { subtaskOf } from "../../engine/journal/events";
import type { AttemptResult, Conclusion, Policy } from "../../engine/scheduler/policy";
import { propose, wasRejected, whyNotApplicable } from "../../engine/status/proposals";
import { byModel } from "../../plan/edits";
import { forEachOf, itemReadersOf } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import { proposalFor } from "../../plan/proposal";
import { strategyOf } from "../../plan/strategy";
import { askForParts, replaceWithParts } from "../planner/parts";
import { catchFault } from "../prompts/catch-fault";
import { withFreeIds } from "../replies/free-ids";

/** Has the planner split a subtask that proved too hard to do whole. */
export const split: Policy = {
  name: "split",
  onAttempt(attempt) {
    const { state, target } = attempt;
    const { plan } = state;
    const { split: on, splitLevels } = strategyOf(plan);
    const whole = on ? subtaskOf(plan, target) : undefined;
    const trouble = whole && splitReason(attempt);
    if (!whole || forEachOf(whole) || trouble === undefined) return undefined;
    // A subtask that runs for each item needs its list from one outcome.
    if (itemReadersOf(plan, whole).length > 0) return undefined;
    const level = (whole.addedBecause?.level ?? 0) + 1;
    if (level > splitLevels) return async () => acceptBestEffort(attempt, trouble, splitLevels);

    return async ({ models, signal, now, tools }) => {
      const judged = await catchFault(askForParts(plan, whole, { model: models.planner, signal, now, tools, trouble }));
      return (transaction) => {
        const decide = (fields: Pick<Decision, "action"> & Partial<Decision>) =>
          transaction.record({ type: "decided", decision: { by: "split", target, reason: trouble, ...fields } });
        if ("problem" in judged)
          return decide({
            action: "continue",
            warning: msg("It could not be split. {problem}", { problem: judged.problem }),
          });
        // Another branch may have been split meanwhile, with the same ids or the same dependents.
        const { plan: latest } = transaction.state;
        const parts = withFreeIds(judged.value, latest, transaction.state.proposals);
        const reason = joinMessages([msg("It was too hard to do whole."), trouble]);
        const because = { cause: "split", reason, level } as const;
        const ops = replaceWithParts(latest, graphOf(latest).get(whole.id) ?? whole, parts, because);
        const proposal = proposalFor(latest, { cause: "split", about: whole.id, change: byModel(reason, ops) });
        const overruled = whyNotApplicable(latest, proposal);
        const proposed = overruled ? { overruled } : { proposal: propose(transaction, proposal) };
        decide({ action: "split", reason, ...proposed });
      };
    };
  },
};

/** Why an attempt calls for a split, if it does. */
function splitReason({ state, execution: { failure, decisions } }: AttemptResult): string | undefined {
  const dealtWith = ({ by, proposal }: Decision) => by === "split" || (proposal && !wasRejected(state, proposal));
  if (decisions.some(dealtWith)) return undefined;
  return failure?.onMerits ? failure.reason : decisions.find(({ inadequate }) => inadequate)?.reason;
}

function acceptBestEffort(
  { target, execution: { draft } }: AttemptResult,
  trouble: string,
  levels: number,
): Conclusion {
  const isUsable = draft !== undefined && draft.outcome !== "" && !draft.cutOff;
  const overruled = isUsable
    ? msg(
        "The limit of {levels, plural, one {# level} other {# levels}} of splitting is reached, so its best effort stands.",
        { levels },
      )
    : msg("The limit of {levels, plural, one {# level} other {# levels}} of splitting is reached.", { levels });
  const action = isUsable ? "best-effort" : "continue";
  return ({ record }) => {
    record({ type: "decided", decision: { by: "split", target, action, reason: trouble, overruled, atLimit: true } });
    if (isUsable) record({ type: "accepted", target, caveat: bestEffort(trouble) });
  };
}
