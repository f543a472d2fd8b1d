import { useCallback, useSyncExternalStore } from "react";
import type { PlanState } from "../../../engine/journal/state";
import { allow } from "../../../engine/scheduler/actions";
import { isCodingPlan } from "../../../plan/coding";
import { type Strategy, strategyOf } from "../../../plan/strategy";
import { useEditor } from "../../editor/editor";
import { Disclosure } from "../../kit/Disclosure";
import { Switch } from "../../kit/Switch";
import { useOptimisticValue } from "../../kit/use-optimistic-value";
import { Choice, Section } from "../../views/inspector/fields";
import { runningCost } from "./cost";
import { DriftNotice } from "./DriftNotice";
import { LENGTH_LABELS } from "./LengthMenu";
import { RUN_MODES, type RunMode, reviseStrategy, runModeOf } from "./run-modes";
import { StrategyFields } from "./StrategyFields";

const TITLES: Record<RunMode, string> = { quick: "Quick", careful: "Careful", research: "Research" };

export function PlanStrategy({ state }: { state: PlanState }) {
  const editor = useEditor();
  const [strategy, show] = useOptimisticValue(strategyOf(state.plan));
  const revise = (fields: Partial<Strategy>) => show({ ...strategy, ...fields }, editor.edit(reviseStrategy(fields)));
  if (isCodingPlan(state.plan)) {
    return (
      <Section tight>
        <Disclosure title="Review by a model">
          <p className="text-xs text-muted">If Settings has a model, it can judge each diff after the check.</p>
          <StrategyFields reviewOnly strategy={strategy} onChange={revise} />
          <AutoAccept />
        </Disclosure>
      </Section>
    );
  }
  return (
    <Section>
      <Choice
        label="Length"
        options={LENGTH_LABELS}
        value={strategy.length}
        onChange={(length) => revise({ length })}
      />
      <div className="flex flex-col gap-1.5">
        <Choice<string>
          label="Strategy"
          options={TITLES}
          value={runModeOf(strategy) ?? "none of these"}
          onChange={(mode) => revise(RUN_MODES[mode as RunMode])}
        />
        <p className="text-xs text-muted">{runningCost(strategy)}</p>
        <AutoAccept />
        <Disclosure title="Adjust">
          <StrategyFields strategy={strategy} onChange={revise} />
        </Disclosure>
        {strategy.review === "drift" && <DriftNotice />}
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
      label="Accept the model's changes automatically"
      hint={
        on ? "Replans, splits and new rounds go ahead without you." : "Replans, splits and new rounds wait for you."
      }
      value={on}
      onChange={(autoAccept) => show(autoAccept, allow(live, { autoAccept }))}
    />
  );
}
