import { memo } from "../../base/memo";
import type { PlanState, ProposalRecord } from "../journal/state";

// Apart from proposals.ts, which needs the Markdown parser, because the start page counts open proposals.

const openAmong = memo((proposals: readonly ProposalRecord[]) => proposals.filter(({ fate }) => !fate));

/** The proposals that await a decision, oldest first. */
export function openProposals({ proposals }: PlanState): ProposalRecord[] {
  return openAmong(proposals);
}
