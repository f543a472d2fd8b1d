import { MERGE } from "../../../engine/journal/events";
import type { PlanState } from "../../../engine/journal/state";
import { isMeantForAgent } from "../../../engine/status/coding-setup";
import { isWatched } from "../../../engine/status/watched";
import { isCodingPlan } from "../../../plan/coding";
import { revisePlan } from "../../../plan/edits";
import { describeShape } from "../../../plan/shape";
import { WatchedPlanFields } from "../../external/agent/WatchedPlanFields";
import { Disclosure } from "../../kit/Disclosure";
import { shortcutText } from "../../kit/keys";
import { Inputs } from "../../library/templates/Inputs";
import { PlanBackground } from "../../planning/background/PlanBackground";
import { PlanThoughts } from "../../planning/exploring/Explored";
import { PlanFindings } from "../../planning/findings/Findings";
import { PlanQuestions } from "../../planning/questions/PlanQuestions";
import { Assumptions } from "../../planning/revise/Assumptions";
import { AnswerSoFar } from "../../planning/sections/AnswerSoFar";
import { SectionList } from "../../planning/sections/SectionFields";
import { GrantSummary } from "../../running/coding/setup/GrantSummary";
import { PlanStrategy } from "../../running/strategy/PlanStrategy";
import { RunReport } from "../../running/timeline/RunReport";
import { CallDetails } from "../../views/inspector/CallDetails";
import { Section, TextField } from "../../views/inspector/fields";
import { CodingSlot } from "./CodingSlot";

const TIPS = [
  ["Edit a subtask", "Click its card"],
  ["Add a dependency", "Drag from a card's dot"],
  ["Add a dependent", "Drag the dot to empty space"],
  ["Insert or unlink", "Click an arrow"],
  ["Select several", "Shift-click or Shift-drag"],
  ["Zoom", shortcutText("Pinch, or Mod+scroll")],
];

export function PlanFields({ state }: { state: PlanState }) {
  const { plan } = state;
  const watched = isWatched(state);
  return (
    <>
      {!watched && <PlanQuestions plan={plan} />}
      <RunReport state={state} />
      <CodingSlot state={state} />
      {!watched && !isCodingPlan(plan) && <AnswerSoFar state={state} />}
      <Section>
        <TextField
          label="Goal"
          placeholder={watched ? "What the plan is for" : "What the plan is for. Every subtask is told."}
          value={plan.description}
          edit={(description) => revisePlan({ description })}
        />
        <TextField
          commitsOnBlur
          label="Expected outcome"
          placeholder={watched || isCodingPlan(plan) ? "How to tell that it is done" : "What the answer should be like"}
          value={plan.expectedOutcome}
          edit={(expectedOutcome) => revisePlan({ expectedOutcome })}
        />
      </Section>
      {watched ? <WatchedPlanFields /> : <RunFields state={state} />}
      <Section tight>
        <Disclosure title="How to edit">
          <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1.5 text-xs">
            {TIPS.map(([what, how]) => [
              <dt key={what}>{what}</dt>,
              <dd key={how} className="text-right text-muted">
                {how}
              </dd>,
            ])}
          </dl>
        </Disclosure>
      </Section>
    </>
  );
}

/** The fields that only a plan that Planvas runs itself has. */
function RunFields({ state }: { state: PlanState }) {
  const { plan, executions } = state;
  const merge = executions.get(MERGE);
  return (
    <>
      {isCodingPlan(plan) && <GrantSummary state={state} />}
      <Inputs plan={plan} />
      <PlanFindings state={state} />
      {!isCodingPlan(plan) && <SectionList plan={plan} />}
      <Section>
        <TextField
          label="Approach"
          placeholder="The plan in a sentence"
          value={plan.summary}
          edit={(summary) => revisePlan({ summary })}
        />
        <Assumptions plan={plan} />
        <div>
          <h3 className="caption">Shape</h3>
          <p className="py-1.5">{describeShape(plan)}</p>
        </div>
      </Section>
      <PlanThoughts state={state} />
      {!isMeantForAgent(state) && <PlanStrategy state={state} />}
      <PlanBackground state={state} />
      {merge && <CallDetails execution={merge} title="Prompt of the merge" />}
    </>
  );
}
