import { useId } from "react";
import { t } from "../../../base/i18n";
import { REVIEW_MODES } from "../../../plan/review-modes";
import type { Strategy } from "../../../plan/strategy";
import type { Exploration } from "../../../plan/thoughts";
import { Switch } from "../../kit/Switch";
import { FRACTION, integerRange, NumberField, PERCENTAGE } from "./NumberField";

const REVIEW_LABELS: Record<Strategy["review"], string> = {
  never: t("No step"),
  hard: t("Hard or failed steps"),
  drift: t("Off-topic or failed steps"),
  always: t("Every step"),
};

/** Returns a function that gives the `value` and `onChange` props for one setting. */
function controlsFor<Settings>(settings: Settings, onChange: (fields: Partial<Settings>) => void) {
  return <Key extends keyof Settings>(key: Key) => ({
    value: settings[key],
    onChange: (value: Settings[Key]) => onChange({ [key]: value } as Pick<Settings, Key> & Partial<Settings>),
  });
}

interface StrategyFieldsProps {
  strategy: Strategy;
  /** For a coding plan, which has no answer to find gaps in. */
  reviewOnly?: boolean;
  onChange(fields: Partial<Strategy>): void;
}

/** Every setting of a run. One that would have no effect is not shown. */
export function StrategyFields({ strategy, reviewOnly, onChange }: StrategyFieldsProps) {
  const id = useId();
  const { review, coverage, split } = strategy;
  const control = controlsFor(strategy, onChange);
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex items-center justify-between gap-3 text-xs">
        <label htmlFor={id}>{t("A model checks")}</label>
        <select
          id={id}
          className="field min-h-7 w-auto py-0"
          value={review}
          onChange={({ target }) => onChange({ review: REVIEW_MODES[target.selectedIndex] })}
        >
          {REVIEW_MODES.map((mode) => (
            <option key={mode} value={mode}>
              {REVIEW_LABELS[mode]}
            </option>
          ))}
        </select>
      </div>
      {review === "drift" && (
        <NumberField label={t("Off topic if similarity is under")} range={FRACTION} {...control("driftBelow")} />
      )}
      {review !== "never" && (
        <NumberField label={t("Changes of plan at most")} range={integerRange(0)} {...control("maxReplans")} />
      )}
      {!reviewOnly && (
        <>
          <Switch label={t("Find and fill gaps in the answer")} {...control("coverage")} />
          {coverage && (
            <NumberField label={t("How much of the goal to cover")} range={PERCENTAGE} {...control("coverageTarget")} />
          )}
          {coverage && (
            <NumberField label={t("Rounds at most")} range={integerRange(1, 10)} {...control("coverageRounds")} />
          )}
          <Switch label={t("Split what proves too hard")} {...control("split")} />
          {split && (
            <NumberField
              label={t("Levels of splitting at most")}
              range={integerRange(1, 5)}
              {...control("splitLevels")}
            />
          )}
        </>
      )}
    </div>
  );
}

interface ExplorationFieldsProps {
  exploration: Exploration;
  onChange(fields: Partial<Exploration>): void;
}

export function ExplorationFields({ exploration, onChange }: ExplorationFieldsProps) {
  const control = controlsFor(exploration, onChange);
  return (
    <div className="flex flex-col gap-1.5">
      <NumberField label={t("Ideas to try at each step")} range={integerRange(2, 5)} {...control("branches")} />
      <NumberField label={t("Ideas to keep at each step")} range={integerRange(1, 3)} {...control("keep")} />
      <NumberField label={t("Steps to think ahead")} range={integerRange(1, 5)} {...control("depth")} />
      <NumberField label={t("Drop ideas that score under")} range={FRACTION} {...control("pruneBelow")} />
      <Switch label={t("Let the subtasks' model sift ideas first")} {...control("screen")} />
    </div>
  );
}
