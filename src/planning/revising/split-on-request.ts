import { joinMessages, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import type { LivePlan } from "../../engine/journal/live-plan";
import { propose, whyNotApplicable } from "../../engine/status/proposals";
import { placementOps } from "../../layout/place-new-cards";
import { byModel, byUser, type Edit } from "../../plan/edits";
import { graphOf } from "../../plan/graph";
import { applyOps } from "../../plan/ops";
import { proposalFor } from "../../plan/proposal";
import { omitUndefined } from "../../plan/records";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { askForParts, replaceWithParts, type SplitOptions } from "../planner/parts";
import { withFreeIds } from "../replies/free-ids";

// Splitting a subtask because the user asks, and not because it proved too hard.

function subtaskIn(plan: Plan, id: string): Subtask {
  const subtask = graphOf(plan).get(id);
  if (!subtask) throw new Refusal(msg("That subtask is no longer in the plan."));
  return subtask;
}

/** Asks the planner to split a subtask, proposes the parts, and returns the proposal's id. */
export async function proposeSplit(live: LivePlan, id: string, options: SplitOptions): Promise<string> {
  const asked = subtaskIn(live.state.plan, id);
  const { value } = await askForParts(live.state.plan, asked, options);
  options.signal.throwIfAborted();
  return live.transact((transaction) => {
    const { plan, proposals } = transaction.state;
    const whole = subtaskIn(plan, id);
    const reason = msg("You asked to split {name}.", { name: quote(titleOf(asked)) });
    const level = (whole.addedBecause?.level ?? 0) + 1;
    const ops = replaceWithParts(plan, whole, withFreeIds(value, plan, proposals), { cause: "split", reason, level });
    const warning = whole.outcome && msg("Its outcome is removed with it.");
    const change = byModel(joinMessages([reason, warning]), ops);
    const proposal = proposalFor(plan, { cause: "split", about: id, requested: true, change });
    const obstacle = whyNotApplicable(plan, proposal);
    if (obstacle) throw new Refusal(obstacle);
    // Records the subtask as the planner saw it, so that an edit made meanwhile is not silently dropped.
    return propose(transaction, { ...proposal, seen: proposal.seen.map((seen) => (seen === whole ? asked : seen)) });
  });
}

/** Splits a subtask into two sequential parts. The first gets the description, and the second the expected outcome. */
export function splitInTwo(id: string, [firstId, secondId]: readonly [string, string]): Edit {
  return (plan) => {
    const whole = subtaskIn(plan, id);
    const { description, inScope, position, expectedOutcome, outcome, sampleOutcome, complexity } = whole;
    const part = (number: number, fields: Pick<Subtask, "id" | "dependsOn"> & Partial<Subtask>) =>
      omitUndefined<Subtask>({ name: `${titleOf(whole)} (${number})`, state: "TODO", complexity, ...fields });
    const parts = [
      part(1, { id: firstId, dependsOn: [], description, inScope, position }),
      part(2, { id: secondId, dependsOn: [firstId], expectedOutcome, outcome, sampleOutcome }),
    ];
    const ops = replaceWithParts(plan, whole, parts, undefined);
    const after = applyOps(plan, ops).plan;
    return byUser(msg("Split a subtask"), [...ops, ...placementOps(plan, after)]);
  };
}
