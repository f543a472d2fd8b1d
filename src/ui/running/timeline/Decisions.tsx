import { t, translate } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { decisionTitle, resolutionText } from "../../../insights/describe-decisions";
import { REWRITING_CAUSES } from "../../../insights/run-summary";
import { markKindOf } from "../../../insights/timeline/lane";
import type { Change } from "../../../plan/change";
import type { Subtask } from "../../../plan/schema";
import { Section } from "../../views/inspector/fields";
import { Reason, ReasonText } from "./Reason";

/** Why a subtask was added to the plan, and the decision on each of its attempts. */
export function SubtaskDecisions({ state, subtask }: { state: PlanState; subtask: Subtask }) {
  const { id } = subtask;
  const decisions = state.decisions.filter(({ target }) => target === id);
  const rewrites = state.proposals.filter(({ about, fate, change }) => {
    const accepted = fate?.accepted && !fate.left.includes(id);
    const rewritten = change.ops.some((op) => op.type === "set-subtask" && op.id === id && !op.fields.state);
    return accepted && rewritten && about !== id;
  });
  const isMarked = ({ ops }: Change) =>
    ops.some((op) => op.type === "set-subtask" && op.id === id && op.fields.addedBecause);
  const listedAsRewrite = rewrites.some(
    ({ change }) => change.reason === subtask.addedBecause?.reason && isMarked(change),
  );
  const addedBecause = listedAsRewrite ? undefined : subtask.addedBecause;
  if (!addedBecause && decisions.length + rewrites.length === 0) return null;

  const items = [
    ...rewrites.map(({ id: key, at, cause, change }) => ({
      at,
      element: (
        <Reason
          key={`proposal ${key}`}
          kind={cause}
          title={t(
            "Changed by {cause, select, replan {a replan} final {an early finish} coverage {a check for gaps} split {a split} explore {an exploration} fix {a fix} other {a revision}}",
            { cause },
          )}
        >
          <ReasonText>{change.reason}</ReasonText>
        </Reason>
      ),
    })),
    ...[...decisions.entries()].map(([index, decision]) => {
      const { at, reason, warning, overruled, proposal } = decision;
      const proposed = state.proposals.find((other) => other.id === proposal);
      const element = (
        <Reason key={index} kind={markKindOf(decision)} title={decisionTitle(decision)}>
          <ReasonText>{warning ?? reason}</ReasonText>
          {overruled && (
            <p className="text-xs">
              <span className="font-medium text-notice">{proposed ? t("Partly overruled.") : t("Overruled.")}</span>{" "}
              {translate(overruled)}
            </p>
          )}
          <ReasonText aside>{proposed && resolutionText(proposed.fate)}</ReasonText>
        </Reason>
      );
      return { at, element };
    }),
  ];
  return (
    <Section>
      <h3 className="caption -mb-1">{t("Decisions")}</h3>
      <ol className="flex flex-col gap-2.5">
        {addedBecause && (
          <Reason kind={addedBecause.cause} title={addedTitle(addedBecause)}>
            <ReasonText>{addedBecause.reason}</ReasonText>
          </Reason>
        )}
        {items.sort((a, b) => a.at.localeCompare(b.at)).map(({ element }) => element)}
      </ol>
    </Section>
  );
}

function addedTitle({ cause, round, level = 1 }: NonNullable<Subtask["addedBecause"]>): string {
  if (cause === "coverage" && round) return t("Added in round {round}, to fill a gap in the answer", { round });
  if (REWRITING_CAUSES.includes(cause))
    return t("Written by {cause, select, replan {a replan} other {a fix}}", { cause });
  if (cause === "split" && level > 1) return t("Added by a split, at level {level}", { level });
  return t(
    "Added by {cause, select, replan {a replan} final {an early finish} coverage {a check for gaps} split {a split} explore {an exploration} fix {a fix} other {a revision}}",
    { cause },
  );
}
