import { msg } from "../../base/messages";
import { omitUndefined } from "../../plan/records";
import { storedDecisionText } from "./decisions";
import type { Entry, Target } from "./events";
import { addOutcomes, type OutcomeRecord } from "./outcome-history";
import { type PlanState, withOwnMessage } from "./state";

export const CUT_OFF_REPLY = msg("The reply was cut off before its end.");

/** Stores the draft that an entry will discard. It was paid for and a check can be wrong, so the user may keep it. */
export function storeRejectedReply(state: PlanState, entry: Entry): PlanState {
  const rejection = rejectionIn(entry, state);
  if (!rejection) return state;
  const { target, reason: rejected } = rejection;
  const { draft, failure, fingerprint } = state.executions.get(target) ?? {};
  // An agent's work goes on from its commit, and its summary alone could not be kept as the outcome.
  if (!draft?.outcome || failure || draft.change) return state;
  const { outcome: text, cutOff, sources } = draft;
  const caveats = cutOff ? [CUT_OFF_REPLY, ...(draft.caveats ?? [])] : draft.caveats;
  const reply = omitUndefined<OutcomeRecord>({
    text,
    source: "run",
    fingerprint,
    at: entry.at,
    rejected,
    sources,
    caveats,
  });
  const stored = { ...state, outcomes: addOutcomes(state.outcomes, [[target, reply]]) };
  return entry.type === "released" ? withOwnMessage(stored, rejected) : stored;
}

function rejectionIn(entry: Entry, { executions }: PlanState): { target: Target; reason: string } | undefined {
  if (entry.type === "sent-back") return entry;
  if (entry.type === "faltered") return { target: entry.target, reason: entry.failure.reason };
  if (entry.type !== "released") return undefined;
  // A replan that rewrites the reviewed subtask cancels its execution, with no `sent-back` entry.
  const replan = executions
    .get(entry.target)
    ?.decisions.find(({ action, proposal }) => action === "replan" && proposal);
  return replan && { target: entry.target, reason: storedDecisionText(replan) };
}
