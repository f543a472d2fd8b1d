import { useId } from "react";
import { joinTranslated, t, tc } from "../../../base/i18n";
import type { Strategy } from "../../../plan/strategy";
import { callsToExplore, type Exploration } from "../../../plan/thoughts";
import type { Mode } from "./mode";

const TITLES: Record<Mode, string> = {
  quick: tc("thoroughness", "Quick"),
  careful: tc("thoroughness", "Careful"),
  research: tc("thoroughness", "Research"),
  explore: tc("thoroughness", "Explore"),
};

const CHECKS: Record<Strategy["review"], string> = {
  never: t("Does each subtask once, and checks none."),
  hard: t("Checks each hard subtask, and any that fails."),
  drift: t("Checks each subtask that fails or goes off topic."),
  always: t("Checks every subtask."),
};

function effectOf({ review, split, coverage }: Strategy, exploration?: Exploration): string {
  return joinTranslated([
    exploration &&
      t("Compares several approaches first, in up to {calls, number} model calls.", {
        calls: callsToExplore(exploration),
      }),
    CHECKS[review],
    split && t("Splits a subtask that proves too hard."),
    coverage && t("Then looks for gaps in the answer."),
  ]);
}

interface ThoroughnessFieldProps<Offered extends Mode> {
  modes: readonly Offered[];
  /** Undefined if the settings match none of the modes. */
  mode: Offered | undefined;
  strategy: Strategy;
  exploration?: Exploration;
  /** Puts the effect beside the choice, where there is room. */
  inline?: boolean;
  onChange(mode: Offered): void;
}

/** How thorough a run is, with what that means. */
export function ThoroughnessField<Offered extends Mode>(props: ThoroughnessFieldProps<Offered>) {
  const { modes, mode, strategy, exploration, inline, onChange } = props;
  const id = useId();
  return (
    <div className={`flex flex-col gap-x-3 gap-y-1.5 ${inline ? "sm:flex-row sm:items-center" : ""}`}>
      <div className="flex shrink-0 items-center justify-between gap-2">
        <label htmlFor={id} className="caption">
          {t("Thoroughness")}
        </label>
        <select
          id={id}
          aria-describedby={`${id}-effect`}
          className="field min-h-7 w-auto py-0"
          value={mode ?? ""}
          onChange={({ target }) => onChange(target.value as Offered)}
        >
          {modes.map((each) => (
            <option key={each} value={each}>
              {TITLES[each]}
            </option>
          ))}
          {!mode && <option value="">{tc("thoroughness", "Custom")}</option>}
        </select>
      </div>
      <p id={`${id}-effect`} className="text-xs text-muted">
        {effectOf(strategy, exploration)}
      </p>
    </div>
  );
}
