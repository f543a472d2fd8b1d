import { whyToolsFailed } from "../journal/tool-calls/failures";
import type { Policy } from "./policy";

/** Fails an attempt whose tool calls all failed, because its reply can only be a guess. */
export const toolCheck: Policy = {
  name: "tool-check",
  onAttempt({ target, execution }) {
    const reason = execution.draft && !execution.failure ? whyToolsFailed(execution) : undefined;
    return reason ? async () => ({ type: "faltered", target, failure: { reason, onMerits: false } }) : undefined;
  },
};
