import { t } from "../../base/i18n";
import { msg } from "../../base/messages";
import { answerFingerprint, isDropped, isFingerprintCurrent } from "../../engine/journal/fingerprint";
import { withAnswerOf, withProgressOf } from "../../plan/compare-fields";
import { byUser, type Edit } from "../../plan/edits";
import { graphOf } from "../../plan/graph";
import { opsBetween } from "../../plan/ops-between";
import type { Plan, Subtask } from "../../plan/schema";

/** Every outcome and answer that a plan has had, newest first, each with its fingerprint. */
export interface Results {
  outcomes: ReadonlyMap<string, readonly Subtask[]>;
  answers: readonly Plan[];
}

/** An earlier version, and the outcomes that it may reuse. */
export interface VersionSource {
  number: number;
  plan: Plan;
  results: Results;
}

/** Makes the plan read as it did in an earlier version, in one change. */
export function restoreVersion(source: VersionSource): Edit {
  return (present) => {
    // If no outcome matches, the current one stays and becomes stale, as after any edit.
    const restored = withMatchingResults(source, present, (own, now) =>
      now && now.state !== "ABANDONED" && (now.outcome !== undefined || own.outcome === undefined) ? now : own,
    );
    return byUser(msg("Restore version {number}", { number: source.number }), opsBetween(present, restored));
  };
}

/** A new plan from a version, with every outcome that matches it. Approvals are not part of a plan, so it has none. */
export function forkOf(source: VersionSource, present: Plan, id: string): Plan {
  const plan = withMatchingResults(source, present, (own) => own);
  return { ...plan, id, name: t("{name} (from version {number})", { name: plan.name, number: source.number }) };
}

function withMatchingResults(
  { plan: version, results }: VersionSource,
  present: Plan,
  otherwise: (own: Subtask, now: Subtask | undefined) => Subtask,
): Plan {
  let plan = version;
  // Which outcome matches a subtask depends on the outcomes chosen for its dependencies.
  for (const layer of layersOf(version)) {
    const chosen = new Map<string, Subtask>();
    for (const own of layer) {
      if (isDropped(own) || (own.state === "DONE" && (own.pinned || own.fingerprint === undefined))) continue;
      const now = graphOf(present).get(own.id);
      const matching = [own, ...(now ? [now] : []), ...(results.outcomes.get(own.id) ?? [])].find(
        ({ state, fingerprint }) =>
          state === "DONE" && fingerprint !== undefined && isFingerprintCurrent(plan, own, fingerprint),
      );
      const subtask = withProgressOf(own, matching ?? otherwise(own, now));
      if (subtask !== own) chosen.set(own.id, subtask);
    }
    if (chosen.size > 0) plan = { ...plan, subtasks: plan.subtasks.map((own) => chosen.get(own.id) ?? own) };
  }
  const wanted = answerFingerprint(plan);
  return withAnswerOf(
    plan,
    [version, present, ...results.answers].find(({ fingerprint }) => fingerprint === wanted) ?? version,
  );
}

function layersOf(plan: Plan): Subtask[][] {
  const layers: Subtask[][] = [];
  for (const subtask of plan.subtasks) {
    const depth = graphOf(plan).depthOf(subtask.id);
    layers[depth] ??= [];
    layers[depth].push(subtask);
  }
  return layers;
}
