import { useState } from "react";
import { joinTranslated, t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { budgetLimitMessage } from "../../../engine/status/budget";
import { useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { useIsRehearsing } from "../rehearsal/use-player-state";
import { unitsToRaise, waitsForBudget } from "./budget-draft";
import { useBudgetForm } from "./use-budget-form";

export function BudgetNotice() {
  const paused = useView(({ state }) => (waitsForBudget(state) ? state : undefined));
  const rehearsing = useIsRehearsing();
  const [dismissed, setDismissed] = useState<PlanState["run"]>();
  if (!paused || rehearsing || dismissed === paused.run) return null;
  return (
    <Notice banner tone="warning" onDismiss={() => setDismissed(paused.run)}>
      <RaiseBudgetForm state={paused} />
    </Notice>
  );
}

function RaiseBudgetForm({ state }: { state: PlanState }) {
  const { field, problem, onSubmit } = useBudgetForm();
  const units = unitsToRaise(state);
  if (units.length === 0)
    return t("The run paused when its budget was spent. Everything is kept, and it can go on now.");
  return (
    <form onSubmit={onSubmit} className="flex flex-wrap items-center gap-x-4 gap-y-2.5 max-sm:pb-1">
      <p className="grow">
        {joinTranslated([t("The run is paused."), budgetLimitMessage(state), t("Everything is kept.")])}
      </p>
      <div className="-my-1 flex flex-wrap items-center gap-2 text-xs">
        {units.map((unit) => (
          <label key={unit} className="flex items-center gap-1.5 whitespace-nowrap">
            {unit === "tokens" ? t("New budget in tokens") : t("New budget in dollars")}
            <input {...field(unit)} className="field min-h-7 w-24 py-0 tabular-nums" />
          </label>
        ))}
        <Button small type="submit">
          {t("Raise and go on")}
        </Button>
      </div>
      {problem && (
        <p role="alert" className="w-full text-xs text-failed">
          {problem}
        </p>
      )}
    </form>
  );
}
