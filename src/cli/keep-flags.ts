import { english } from "../base/format-message";
import { atMost } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import { rejectedAnswerOf, rejectedReplyOf } from "../engine/journal/outcome-history";
import { initialState, type PlanState } from "../engine/journal/state";
import { keepMergedReply, keepReply } from "../engine/scheduler/outcome-edits";
import { applyChange } from "../plan/change";
import { graphOf } from "../plan/graph";
import type { Plan } from "../plan/schema";
import { stripControls } from "./terminal";

export interface KeepFlags {
  keep?: string[];
  keepAnswer?: boolean;
}

/**
 * Applies `--keep` and `--keep-answer`, which turn rejected replies into outcomes. Refuses a missing reply. The replies
 * are in `state` if the plan has a journal, and otherwise in the plan.
 */
export function applyKeepFlags(plan: Plan, { keep = [], keepAnswer }: KeepFlags, state?: PlanState): Plan {
  if (keep.length === 0 && !keepAnswer) return plan;
  const { outcomes } = state ?? initialState(plan);
  const edits = keep.map((id) => {
    const subtask = graphOf(plan).get(id);
    const reply = subtask && rejectedReplyOf(outcomes, subtask);
    if (reply) return keepReply(id, reply);
    const others = plan.subtasks.filter((other) => rejectedReplyOf(outcomes, other)).map((other) => quote(other.id));
    const choice = others.length > 0 ? english(" There is one for {ids}.", { ids: atMost(others, 10) }) : "";
    throw new Refusal(stripControls(`--keep: the plan has no rejected reply for ${quote(id)}.${choice}`));
  });
  if (keepAnswer) {
    const reply = rejectedAnswerOf(outcomes, plan);
    if (!reply) throw new Refusal("--keep-answer: the plan has no rejected answer that fits its outcomes.");
    edits.push(keepMergedReply(reply));
  }
  return edits.reduce((current, edit) => applyChange(current, edit(current)).plan, plan);
}
