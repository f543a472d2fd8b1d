import { useQuery } from "@tanstack/react-query";
import { Gauge, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { budgetLimitMessage, refusedCall } from "../../../engine/status/budget";
import { costText } from "../../../insights/spending";
import { modelFactsOf } from "../../../llm/model-facts";
import { tokensIn } from "../../../llm/prompt";
import { strategyOf } from "../../../plan/strategy";
import { useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { settingsWithCatalogueQuery } from "../../settings/models/model-settings";
import { pricedModels } from "../../settings/models/prices";
import { useWorkers } from "../../settings/models/use-workers";
import { tokensText } from "../../views/canvas/card-facts";
import { CornerPopover } from "../../views/inspector/CornerPopover";
import { BudgetForm } from "./BudgetForm";
import { budgetViewOf, useBudgetView } from "./budget-view";
import { Spending } from "./Spending";

/** The spending table and the budget form, with a button for them once a run has spent something. */
export function BudgetButton() {
  const budgetView = budgetViewOf(useEditor());
  const open = useBudgetView((view) => view.open);
  const state = useView((view) => view.state);
  const unpriced = useUnpricedModels();
  // The editor outlives its screen, and the form must not be open when the user comes back.
  useEffect(() => () => budgetView.setState({ open: false }), [budgetView]);

  const { run, usage } = state;
  const warning = warningOf(state, unpriced);
  const hasSpent = run !== undefined && (tokensIn(usage) > 0 || Boolean(usage.cost));
  const text = [tokensText(usage), costText(usage), warning].filter(Boolean).join(" · ");
  const button = (hasSpent || budgetLimitMessage(state)) && (
    <Button
      data-control="budget"
      tone="quiet"
      icon={warning ? TriangleAlert : Gauge}
      aria-label={t("Budget: {spent}", { spent: text })}
      className={`ml-auto tabular-nums @max-lg:w-8 @max-lg:px-0 @max-lg:[&>span]:hidden ${warning ? "text-notice!" : ""}`}
    >
      {text}
    </Button>
  );
  const setOpen = (next: boolean) => budgetView.setState({ open: next });
  return (
    <CornerPopover title={t("Budget")} open={open} onOpenChange={setOpen} trigger={button}>
      <div className="flex flex-col gap-4 p-4">
        <Spending state={state} />
        <BudgetForm state={state} unpriced={unpriced} onDone={() => setOpen(false)} />
      </div>
    </CornerPopover>
  );
}

function warningOf(state: PlanState, unpriced: readonly string[]): string | undefined {
  if (budgetLimitMessage(state)) return refusedCall(state) ? t("budget too low") : t("budget spent");
  return state.budget?.dollars !== undefined && unpriced.length > 0 ? t("price unknown") : undefined;
}

/** The models that the open plan may call and that have no price, so a dollar budget cannot count them. */
function useUnpricedModels(): string[] {
  const settings = useQuery(settingsWithCatalogueQuery).data;
  const drifts = useView(({ state }) => strategyOf(state.plan).review === "drift");
  const workers = useWorkers();
  if (workers) {
    const all = workers.list.flatMap(({ models }) =>
      models ? [models.planner, models.executor, models.reviewer] : [],
    );
    return [...new Set(all.filter(({ price }) => !price).map(({ name }) => name))];
  }
  if (!settings) return [];
  return pricedModels(settings)
    .filter(({ name, embeds }) => (drifts || !embeds) && !modelFactsOf(settings, name).price)
    .map(({ name }) => name);
}
