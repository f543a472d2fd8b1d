import { useEffect, useRef } from "react";
import type { PlanState } from "../../../engine/journal/state";
import { isMeantForAgent } from "../../../engine/status/coding-setup";
import { isWatched } from "../../../engine/status/watched";
import { isCodingPlan } from "../../../plan/coding";
import { openQuestions } from "../../../plan/questions";
import { isTemplate } from "../../../plan/template";
import { WatchedPlanFields } from "../../external/agent/WatchedPlanFields";
import { Inputs } from "../../library/templates/Inputs";
import { indexInBackground } from "../../planning/background/index-in-background";
import { PlanThoughts } from "../../planning/exploring/Explored";
import { PlanFindings } from "../../planning/findings/Findings";
import { PlanQuestions } from "../../planning/questions/PlanQuestions";
import { AnswerSoFar } from "../../planning/sections/AnswerSoFar";
import { GrantSummary } from "../../running/coding/setup/GrantSummary";
import { EstimateLine } from "../../running/estimate/EstimateLine";
import { TrialOffer } from "../../running/rows/TrialOffer";
import { PlanThoroughness } from "../../running/strategy/PlanStrategy";
import { RunReport } from "../../running/timeline/RunReport";
import { Section } from "../../views/inspector/fields";
import { CodingSlot } from "./CodingSlot";
import { PlanBrief } from "./PlanBrief";
import { focusFirstField, PlanDetails } from "./PlanDetails";

/** What the user must check, then how thorough the run is. Every other field is among the details. */
export function PlanFields({ state }: { state: PlanState }) {
  const { plan, run } = state;
  const details = useRef<HTMLDivElement>(null);
  const watched = isWatched(state);
  const isCoding = isCodingPlan(plan);
  // One thing at a time: while a new plan asks a question, its problems are only there to be read.
  const isAsking = !watched && !run && openQuestions(plan).some(({ answer }) => answer === undefined);
  useEffect(() => void indexInBackground(plan.attachedDocuments ?? []), [plan.attachedDocuments]);
  return (
    <>
      {!watched && <PlanQuestions plan={plan} hasRun={run !== undefined} />}
      {!isAsking && !isTemplate(plan) && <TrialOffer state={state} />}
      <RunReport state={state} />
      <CodingSlot state={state} />
      {!watched && !isCoding && <AnswerSoFar state={state} />}
      <PlanBrief plan={plan} onEdit={() => focusFirstField(details.current)} />
      {watched ? (
        <WatchedPlanFields />
      ) : (
        <>
          {isTemplate(plan) && <Inputs plan={plan} />}
          <PlanFindings state={state} textOnly={isAsking} />
          {isCoding && <GrantSummary state={state} />}
          {!isCoding && !isMeantForAgent(state) && (
            <Section>
              <div className="flex flex-col gap-1">
                <PlanThoroughness plan={plan} />
                <EstimateLine />
              </div>
            </Section>
          )}
          <PlanThoughts state={state} />
        </>
      )}
      <PlanDetails ref={details} state={state} />
    </>
  );
}
