import { msg } from "../../../base/messages";
import { changeFields, changeOf } from "../../../plan/code-change";
import { byUser, type Edit, setSubtaskOp } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import { worksInRepository } from "../../../plan/subtask-kind";
import { fingerprintOf } from "../../journal/fingerprint";
import type { ManualExecutor } from "../executor";

export const personExecutor: ManualExecutor = { complete: enterOutcome };

/** Sets an outcome that the user wrote. It is pinned, so that no run replaces it unless asked to. */
export function enterOutcome(id: string, outcome: string, finishedAt: string): Edit {
  return (plan) => {
    const subtask = graphOf(plan).get(id);
    // The text only describes a commit. New words must not freeze that code, call it current or drop its caveats.
    if (subtask && worksInRepository(subtask) && changeOf(subtask))
      return byUser(msg("Edit a summary"), [setSubtaskOp(id, { outcome })]);
    const fingerprint = subtask && fingerprintOf(plan, subtask, false);
    const sampleOutcome = subtask?.sampleOutcome && subtask.outcome === outcome ? true : null;
    return byUser(msg("Enter an outcome"), [
      setSubtaskOp(id, {
        state: "DONE",
        outcome,
        pinned: true,
        sampleOutcome,
        ...(subtask?.sources && subtask.outcome !== outcome && { sources: null }),
        ...(subtask?.recordedCaveats && subtask.outcome !== outcome && { recordedCaveats: null }),
        // An earlier run's commit is not the work that this text describes.
        ...changeFields(subtask, undefined),
        fingerprint,
        finishedAt,
        abandonedBy: null,
        reason: null,
      }),
    ]);
  };
}
