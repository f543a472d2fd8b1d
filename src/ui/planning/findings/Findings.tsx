import { ScanSearch } from "lucide-react";
import { useRef } from "react";
import { count } from "../../../base/text";
import type { PlanState } from "../../../engine/journal/state";
import { isCodingPlan } from "../../../plan/coding";
import type { Subtask } from "../../../plan/schema";
import { hasWorkLeft } from "../../../planning/checks/checks";
import { isUpToDate } from "../../../planning/checks/critique";
import { useEditor } from "../../editor/editor";
import { RequestButton } from "../../running/requests/RequestButton";
import { useFindings } from "../../running/tool-calls/use-findings";
import { Section } from "../../views/inspector/fields";
import { FindingList } from "./FindingList";
import { askCritic, CRITIC_REQUEST } from "./finding-commands";

export function PlanFindings({ state }: { state: PlanState }) {
  const heading = useRef<HTMLHeadingElement>(null);
  const { plan, critique } = state;
  const findings = useFindings(state);
  if (!plan.subtasks.some(hasWorkLeft)) return null;
  return (
    <Section>
      <div className="-mb-2 flex items-center justify-between">
        <h3 ref={heading} tabIndex={-1} className="caption outline-none">
          Checks: {findings.length > 0 ? count(findings.length, "finding") : "no findings"}
        </h3>
        <RequestButton
          requestKey={CRITIC_REQUEST}
          icon={ScanSearch}
          label={critique ? "Ask the critic again" : "Ask the critic"}
          busyLabel="Reading…"
          command={askCritic}
        />
      </div>
      <p aria-live="polite" className="text-xs text-muted">
        {critiqueStatusText(state)}
      </p>
      <FindingList plan={plan} findings={findings} onResolve={() => heading.current?.focus()} />
    </Section>
  );
}

function critiqueStatusText({ plan, critique }: PlanState): string {
  const how = isCodingPlan(plan) ? "" : ", in one call to the reviewer's model";
  if (!critique) return `The critic looks for gaps, overlaps and vague subtasks${how}.`;
  if (!isUpToDate(critique, plan)) return "The plan has changed since the critic read it.";
  const { length } = critique.findings;
  return length > 0 ? `The critic had ${count(length, "finding")}.` : "The critic found nothing.";
}

export function SubtaskFindings({ state, subtask: { id } }: { state: PlanState; subtask: Subtask }) {
  const editor = useEditor();
  const findings = useFindings(state).filter(({ ids }) => ids.includes(id));
  return (
    <FindingList plan={state.plan} findings={findings} subtaskId={id} onResolve={() => editor.camera?.focus(id)} />
  );
}
