import { useCallback, useSyncExternalStore } from "react";
import { t } from "../../../base/i18n";
import { allow } from "../../../engine/scheduler/actions";
import { isCodingPlan } from "../../../plan/coding";
import type { Plan } from "../../../plan/schema";
import { type Strategy, strategyOf } from "../../../plan/strategy";
import { useEditor } from "../../editor/editor";
import { Switch } from "../../kit/Switch";
import { useOptimisticValue } from "../../kit/use-optimistic-value";
import { Choice, Section } from "../../views/inspector/fields";
import { DriftNotice } from "./DriftNotice";
import { LENGTH_LABELS } from "./LengthMenu";
import { RUN_MODES, type RunMode, reviseStrategy, runModeOf } from "./run-modes";
import { StrategyFields } from "./StrategyFields";
import { ThoroughnessField } from "./ThoroughnessField";

function useStrategy(plan: Plan) {
  const editor = useEditor();
  const [strategy, show] = useOptimisticValue(strategyOf(plan));
  const revise = (fields: Partial<Strategy>) => show({ ...strategy, ...fields }, editor.edit(reviseStrategy(fields)));
  return [strategy, revise] as const;
}

export function PlanThoroughness({ plan }: { plan: Plan }) {
  const [strategy, revise] = useStrategy(plan);
  return (
    <>
      <ThoroughnessField
        modes={Object.keys(RUN_MODES) as RunMode[]}
        mode={runModeOf(strategy)}
        strategy={strategy}
        onChange={(mode) => revise(RUN_MODES[mode])}
      />
      {strategy.review === "drift" && <DriftNotice />}
    </>
  );
}

/** Each setting of the plan's runs, including those that the thoroughness sets. */
export function PlanStrategy({ plan }: { plan: Plan }) {
  const [strategy, revise] = useStrategy(plan);
  const isCoding = isCodingPlan(plan);
  return (
    <Section>
      {isCoding ? (
        <p className="text-xs text-muted">{t("If Settings has a model, it can review each diff after the check.")}</p>
      ) : (
        <Choice
          label={t("Length")}
          options={LENGTH_LABELS}
          value={strategy.length}
          onChange={(length) => revise({ length })}
        />
      )}
      <div className="flex flex-col gap-1.5">
        <StrategyFields reviewOnly={isCoding} strategy={strategy} onChange={revise} />
        <AutoAccept />
      </div>
    </Section>
  );
}

function AutoAccept() {
  const { live } = useEditor();
  // Read the journal directly. The view lags it slightly, so the switch would flick back.
  const subscribe = useCallback((notify: () => void) => live.subscribe(notify), [live]);
  const [on, show] = useOptimisticValue(useSyncExternalStore(subscribe, () => live.state.autoAccept ?? false));
  return (
    <Switch
      label={t("Accept the model's changes automatically")}
      hint={
        on
          ? t("During a run, changes to the plan go ahead without you.")
          : t("During a run, changes to the plan wait for you.")
      }
      value={on}
      onChange={(autoAccept) => show(autoAccept, allow(live, { autoAccept }))}
    />
  );
}
