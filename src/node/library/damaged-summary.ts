import { withMessages } from "../../base/messages";
import { messageOf } from "../../base/text";
import { type PlanSummary, summaryOf } from "../../library/plan-summary";
import { readGoodPart } from "../journal/good-part";
import { describeLostBeginning } from "../journal/repair";

/**
 * How to list a journal that does not replay: as it will be once opening has repaired it, or else with the reason why
 * it cannot be opened. `failure` is absent if the journal merely has no entries, and then it may be no plan at all.
 */
export function damagedSummary(key: string, path: string, at: string, failure?: unknown): PlanSummary | undefined {
  const withProblem = (problem: string): PlanSummary => {
    return {
      key,
      name: key,
      goal: "",
      state: "TODO",
      done: 0,
      total: 0,
      length: 0,
      updatedAt: at,
      ...withMessages({ problem }),
    };
  };
  try {
    const { entries, state, isDamaged } = readGoodPart(path);
    if (!state) return isDamaged ? withProblem(describeLostBeginning(path)) : undefined;
    // An agent's journal is never repaired.
    if (isDamaged && state.supervision && failure) return withProblem(messageOf(failure));
    const summary = summaryOf(key, state, entries.length, entries.at(-1));
    return isDamaged ? { ...summary, running: false } : summary;
  } catch (error) {
    return withProblem(messageOf(error));
  }
}
