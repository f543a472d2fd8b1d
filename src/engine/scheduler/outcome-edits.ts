import { msg } from "../../base/messages";
import { changeFields } from "../../plan/code-change";
import { byUser, type Edit, setSubtaskOp } from "../../plan/edits";
import { graphOf } from "../../plan/graph";
import type { Subtask } from "../../plan/schema";
import { isManual } from "../../plan/subtask-kind";
import { fingerprintOf, isFingerprintCurrent } from "../journal/fingerprint";
import type { OutcomeRecord } from "../journal/outcome-history";
import { missingPhrases, missingPhrasesText } from "./outcome-check";

/** A person's subtask is never run, so a pin would add nothing to it. */
export function mayPin(subtask: Subtask): boolean {
  return subtask.state === "DONE" && !isManual(subtask);
}

export function pinOutcomes(ids: readonly string[], pinned: boolean): Edit {
  return (plan) => {
    const subtasks = ids.flatMap((id) => graphOf(plan).get(id) ?? []).filter(mayPin);
    const ops = subtasks.map((subtask) =>
      // Without a fingerprint, nothing could say when a pinned outcome has gone out of date.
      pinned
        ? setSubtaskOp(subtask.id, { pinned, fingerprint: subtask.fingerprint ?? fingerprintOf(plan, subtask, false) })
        : setSubtaskOp(subtask.id, { pinned: null }),
    );
    const count = ops.length;
    return byUser(
      pinned
        ? msg("Pin {count, plural, one {# outcome} other {# outcomes}}", { count })
        : msg("Unpin {count, plural, one {# outcome} other {# outcomes}}", { count }),
      ops,
    );
  };
}

/** Restores an earlier outcome. One that is stale is pinned, or the next run would replace it again. */
export function restoreOutcome(id: string, earlier: OutcomeRecord): Edit {
  const { text, source, fingerprint, at, caveat, caveats, sources, change } = earlier;
  return (plan) => {
    const subtask = graphOf(plan).get(id);
    const isValid = subtask && fingerprint !== undefined && isFingerprintCurrent(plan, subtask, fingerprint);
    return byUser(msg("Restore an outcome"), [
      setSubtaskOp(id, {
        state: "DONE",
        outcome: text,
        fingerprint: fingerprint ?? (subtask && fingerprintOf(plan, subtask, false)),
        pinned: isValid ? null : true,
        sampleOutcome: source === "sample" || null,
        finishedAt: at ?? null,
        reason: caveat ?? null,
        recordedCaveats: caveats?.length ? caveats : null,
        sources: sources ?? null,
        ...changeFields(subtask, change),
        abandonedBy: null,
      }),
    ]);
  };
}

/** Makes a rejected reply the outcome. Any required phrases that it lacks become a caveat. */
export function keepReply(id: string, reply: OutcomeRecord): Edit {
  return (plan) => {
    const missing = missingPhrases(graphOf(plan).get(id) ?? {}, reply.text);
    const caveats = [...(reply.caveats ?? []), ...(missing.length > 0 ? [missingPhrasesText(missing)] : [])];
    return byUser(msg("Keep a rejected reply"), restoreOutcome(id, { ...reply, caveats })(plan).ops);
  };
}

/** Makes a rejected reply of the merge the answer. */
export function keepMergedReply({ text: outcome, fingerprint, at, caveats }: OutcomeRecord): Edit {
  const fields = { outcome, fingerprint, finishedAt: at ?? null, recordedCaveats: caveats ?? null };
  return () => byUser(msg("Keep a rejected reply"), [{ type: "set-plan", fields }]);
}
