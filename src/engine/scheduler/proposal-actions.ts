import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { LivePlan } from "../journal/live-plan";
import type { PartChoice } from "../journal/part-ticks";
import { openProposals } from "../status/open-proposals";
import { acceptanceEvents } from "../status/proposals";

// Apart from the other actions, which the start page loads: accepting a rewritten passage needs the Markdown parser.

/** Ticks or unticks one part of a proposal that is still open. */
export function choosePart(live: LivePlan, id: string, choice: PartChoice): Promise<void> {
  return live.transact(({ state, record }) => {
    if (openProposals(state).some((other) => other.id === id)) record({ type: "part-chosen", id, choice });
  });
}

/** Accepts a proposal's ticked parts. Throws a `Refusal` if it is already decided, or no longer applies. */
export function acceptProposal(live: LivePlan, id: string): Promise<void> {
  return live.transact(({ state, record }) => {
    const proposed = openProposals(state).find((other) => other.id === id);
    if (!proposed) throw new Refusal(msg("That proposal has already been decided."));
    for (const event of acceptanceEvents(state, proposed, "user")) record(event);
  });
}

export function rejectProposal(live: LivePlan, id: string): Promise<void> {
  return live.transact(({ state, record }) => {
    if (!openProposals(state).some((other) => other.id === id)) return;
    record({ type: "proposal-closed", id, fate: { accepted: false, by: "user" } });
  });
}
