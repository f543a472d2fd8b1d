import { Gauge } from "lucide-react";
import type { Ref } from "react";
import { flushSync } from "react-dom";
import { t } from "../../../base/i18n";
import { MERGE } from "../../../engine/journal/events";
import type { PlanState } from "../../../engine/journal/state";
import { isMeantForAgent } from "../../../engine/status/coding-setup";
import { isWatched } from "../../../engine/status/watched";
import { isCodingPlan } from "../../../plan/coding";
import { revisePlan } from "../../../plan/edits";
import { describeShape } from "../../../plan/shape";
import { isTemplate } from "../../../plan/template";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Disclosure } from "../../kit/Disclosure";
import { Inputs } from "../../library/templates/Inputs";
import { PlanBackground } from "../../planning/background/PlanBackground";
import { AskCritic } from "../../planning/findings/Findings";
import { Assumptions } from "../../planning/revise/Assumptions";
import { SectionList } from "../../planning/sections/SectionFields";
import { openBudget } from "../../running/budget/budget-view";
import { EstimateButton } from "../../running/estimate/EstimateButton";
import { PlanStrategy } from "../../running/strategy/PlanStrategy";
import { CallDetails } from "../../views/inspector/CallDetails";
import { Section, TextField } from "../../views/inspector/fields";
import { EditingTips } from "./EditingTips";

/** Opens the details that are rendered in `section`, with the focus in the goal. */
export function focusFirstField(section: HTMLElement | null): void {
  if (!section?.querySelector("details")?.open) flushSync(() => section?.querySelector("summary")?.click());
  section?.scrollIntoView({ block: "start" });
  section?.querySelector("textarea")?.focus();
}

/** Every field of the plan, behind one disclosure. */
export function PlanDetails({ state, ref }: { state: PlanState; ref: Ref<HTMLDivElement> }) {
  const { plan } = state;
  const watched = isWatched(state);
  return (
    <div ref={ref} data-control="plan-details" className="px-4 py-1.5">
      <Disclosure title={watched ? t("Details") : t("Details and settings")}>
        <div className="-mx-4 -mt-2">
          <Section>
            <TextField
              label={t("Goal")}
              placeholder={watched ? t("What the plan is for") : t("What the plan is for. Every subtask is told.")}
              value={plan.description}
              edit={(description) => revisePlan({ description })}
            />
            {!watched && <Assumptions plan={plan} />}
            <TextField
              commitsOnBlur
              label={t("Expected outcome")}
              placeholder={
                watched || isCodingPlan(plan) ? t("How to tell that it is done") : t("What the answer should be like")
              }
              value={plan.expectedOutcome}
              edit={(expectedOutcome) => revisePlan({ expectedOutcome })}
            />
          </Section>
          {!watched && <RunFields state={state} />}
          <EditingTips />
        </div>
      </Disclosure>
    </div>
  );
}

/** The fields that only a plan that Planvas runs itself has. */
function RunFields({ state }: { state: PlanState }) {
  const editor = useEditor();
  const { plan, executions } = state;
  const merge = executions.get(MERGE);
  return (
    <>
      <PlanBackground state={state} />
      {!isTemplate(plan) && <Inputs plan={plan} />}
      {!isCodingPlan(plan) && <SectionList plan={plan} />}
      {!isMeantForAgent(state) && <PlanStrategy plan={plan} />}
      <Section>
        <div className="flex flex-wrap gap-1.5">
          <EstimateButton />
          <Button small icon={Gauge} aria-haspopup="dialog" onClick={() => openBudget(editor)}>
            {t("Set a budget")}
          </Button>
        </div>
        <AskCritic state={state} />
      </Section>
      <Section>
        <div>
          <TextField
            label={t("Approach")}
            placeholder={t("The plan in a sentence")}
            value={plan.summary}
            edit={(summary) => revisePlan({ summary })}
          />
          <p className="text-xs text-muted">{describeShape(plan)}</p>
        </div>
      </Section>
      {merge && <CallDetails execution={merge} title={t("Prompt for the answer")} />}
    </>
  );
}
