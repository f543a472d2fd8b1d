import { joinTranslated, t } from "../../base/i18n";
import { memo } from "../../base/memo";
import { fieldsOf } from "../../plan/code-change";
import { isCodingPlan } from "../../plan/coding";
import { graphOf } from "../../plan/graph";
import type { Plan, Subtask } from "../../plan/schema";
import { isManual, worksInRepository } from "../../plan/subtask-kind";
import { answerFingerprint, isDropped, isFingerprintCurrent, wroteAnswer } from "../journal/fingerprint";
import type { PlanState } from "../journal/state";
import { endsInMerge, needsMerge, writesAnswer } from "./answer";
import { withItemResults } from "./item-progress";
import { reusableAnswer, reusableOutcome } from "./reuse";
import { inRunScope, type UpTo } from "./scope";
import { hasFixedOutcome } from "./subtask-status";

/** The ids of the subtasks that a run would work on, assuming that all are approved and nothing fails. */
interface RunPreview {
  /** These run even if no upstream outcome changes. */
  certain: string[];
  /** These run only if an upstream outcome changes. */
  possible: string[];
  /** These reuse an earlier outcome, with no call. */
  reused: string[];
  /** One more call may merge several last outcomes into the answer. */
  merges: boolean;
}

export function previewRun(state: PlanState, upTo?: UpTo): RunPreview {
  return lookAhead(state, upTo).preview;
}

function lookAhead(state: PlanState, upTo?: UpTo): { preview: RunPreview; restored: ReadonlyMap<string, Subtask> } {
  const { plan } = state;
  const graph = graphOf(plan);
  const inScope = inRunScope(plan, upTo);
  const preview: RunPreview = { certain: [], possible: [], reused: [], merges: false };
  const restored = new Map<string, Subtask>();
  const substitute = (subtask: Subtask) => restored.get(subtask.id) ?? subtask;
  /** The subtasks whose outcome is not known yet, and those anywhere downstream of one. */
  const unknown = new Set<string>();
  const afterUnknown = new Set<string>();

  for (const subtask of graph.order) {
    const { id, dependsOn, fingerprint = "" } = subtask;
    const followsUnknown = dependsOn.some((other) => unknown.has(other));
    if (followsUnknown || dependsOn.some((other) => afterUnknown.has(other))) afterUnknown.add(id);
    if (!inScope(subtask) || isDropped(subtask) || hasFixedOutcome(subtask)) continue;
    if (isManual(subtask)) {
      unknown.add(id);
      continue;
    }

    const isValid = subtask.state === "DONE" && isFingerprintCurrent(plan, subtask, fingerprint, substitute);
    const earlier = isValid ? undefined : reusableOutcome(state, subtask, substitute);
    if (earlier) {
      const { text: outcome, fingerprint, change } = earlier;
      restored.set(id, { ...subtask, state: "DONE", outcome, fingerprint, ...(change && fieldsOf(change)) });
    }
    const readsAll = wroteAnswer(earlier?.fingerprint ?? fingerprint) || (!isValid && writesAnswer(plan, subtask));
    const mayChange = readsAll || worksInRepository(subtask) ? afterUnknown.has(id) : followsUnknown;
    if (mayChange || !(isValid || earlier)) {
      unknown.add(id);
      preview[isValid || earlier ? "possible" : "certain"].push(id);
    } else if (earlier) preview.reused.push(id);
  }

  if (upTo || !endsInMerge(plan) || isCodingPlan(plan)) return { preview, restored };
  const after = { ...plan, subtasks: plan.subtasks.map(substitute) };
  const hasAnswer = () => plan.fingerprint === answerFingerprint(after) || reusableAnswer(state, after) !== undefined;
  return { preview: { ...preview, merges: unknown.size > 0 || !hasAnswer() }, restored };
}

/** The plan with every reusable outcome restored, so that what remains is what a run would pay for. */
export const afterReuse = memo((state: PlanState): Plan => {
  const { plan, outcomes, items } = state;
  if (outcomes.size + items.size === 0) return plan;
  const { restored } = lookAhead(state);
  const subtasks = plan.subtasks.map((subtask) => restored.get(subtask.id) ?? withItemResults(state, subtask));
  const after = restored.size + items.size > 0 ? { ...plan, subtasks } : plan;
  const answer = needsMerge(after) && reusableAnswer(state, after);
  return answer ? { ...after, outcome: answer.text, fingerprint: answer.fingerprint } : after;
});

export function maxSubtasksToRun({ certain, possible }: RunPreview): number {
  return certain.length + possible.length;
}

export function previewText({ certain, possible, reused, merges }: RunPreview): string {
  return joinTranslated([
    willRunText(certain.length, possible.length),
    reused.length > 0 &&
      t("{count, plural, one {# earlier outcome is} other {# earlier outcomes are}} reused.", { count: reused.length }),
    merges && t("Writing the answer may take one more call."),
  ]);
}

function willRunText(certain: number, possible: number): string {
  if (certain > 0) {
    return t(
      "{certain, plural, one {# subtask} other {# subtasks}} will run{possible, plural, =0 {} other {, and up to # more if outcomes change}}.",
      { certain, possible },
    );
  }
  return possible > 0
    ? t("Up to {possible, plural, one {# subtask} other {# subtasks}} will run, if outcomes change.", { possible })
    : t("No subtask needs to run.");
}
