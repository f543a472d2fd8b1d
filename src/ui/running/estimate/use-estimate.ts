import { queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { t } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import { earlierRuns } from "../../../browser/earlier-runs";
import { isRunning } from "../../../engine/journal/state";
import { isMeantForAgent } from "../../../engine/status/coding-setup";
import { afterReuse } from "../../../engine/status/run-preview";
import { knowsTime, timeText } from "../../../insights/estimate/describe-estimate";
import { type Estimate, estimateFor } from "../../../insights/estimate/estimate";
import type { Forecast } from "../../../insights/estimate/forecast";
import { forecastOf } from "../../../insights/estimate/forecast";
import { roleModelsOf, roleModelsOn } from "../../../insights/estimate/role-models";
import type { Plan } from "../../../plan/schema";
import { useView } from "../../editor/editor";
import { editorStore } from "../../editor/editor-store";
import { queryClient } from "../../kit/query-client";
import { settingsQuery, settingsWithCatalogueQuery } from "../../settings/models/model-settings";
import type { CardOverlay } from "../../views/canvas/card-facts";

/** Nested under the settings' query key, so that saving the settings invalidates it. */
export const forecastQuery = queryOptions({
  queryKey: [...settingsQuery.queryKey, "forecast"],
  async queryFn(): Promise<Forecast> {
    // Estimating calls no model, so it should still work if the settings cannot be read.
    const settings = await queryClient.fetchQuery(settingsWithCatalogueQuery).catch(() => null);
    const workers = queryClient.getQueryData(settingsQuery.queryKey)?.workers;
    const models = workers ? roleModelsOn(workers.list, workers.slots) : roleModelsOf(settings ?? undefined);
    return forecastOf(models, await earlierRuns());
  },
});

interface EstimateView {
  details: boolean;
  /** The critical path stays marked when the details are closed. */
  path: boolean;
}

export const [estimateViewStoreOf, useEstimateView] = editorStore<EstimateView>({ details: false, path: false });

/** Lets an edit render first, and estimates a burst of edits only once. */
const DEBOUNCE_MS = 200;

const estimates = memo((forecast: Forecast) => memo((plan: Plan) => estimateFor(plan, forecast)));

/** The estimate and the plan that it was made for. Skipped during a run, which needs the main thread. */
export function useEstimate(enabled = true): { plan: Plan; estimate: Estimate } | undefined {
  const present = useView(({ state, past }) =>
    enabled && !past && !isRunning(state) && !isMeantForAgent(state) ? state : undefined,
  );
  const [debounced, setDebounced] = useState(present);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(present), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [present]);
  const plan = present && afterReuse(debounced ?? present);
  // Refetched each time the query is enabled again, such as after a run.
  const { data: forecast } = useQuery({ ...forecastQuery, enabled: present !== undefined });
  return useMemo(() => {
    const estimate = plan && forecast && estimates(forecast)(plan);
    return estimate && { plan, estimate };
  }, [plan, forecast]);
}

/** Marks the cards on the critical path, while the user looks at the estimate or has asked to keep it marked. */
export function useCriticalPath(): CardOverlay | undefined {
  const estimate = useEstimate(useEstimateView(({ details, path }) => details || path))?.estimate;
  return useMemo(() => {
    if (!estimate) return undefined;
    const steps = new Map(
      estimate.criticalPath.map(({ target, ms }, index) => [target, { ms, criticalStep: index + 1 }]),
    );
    return ({ id }) => {
      const step = steps.get(id);
      return (
        step && {
          badge: "Critical",
          ...(knowsTime(estimate) && { details: t("about {time}", { time: timeText(step.ms) }) }),
          criticalStep: step.criticalStep,
        }
      );
    };
  }, [estimate]);
}
