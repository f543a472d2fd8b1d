import { ScanSearch } from "lucide-react";
import { useRef, useState } from "react";
import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import type { Subtask } from "../../../plan/schema";
import { hasWorkLeft } from "../../../planning/checks/checks";
import { isUpToDate } from "../../../planning/checks/critique";
import { useEditor } from "../../editor/editor";
import { RequestButton } from "../../running/requests/RequestButton";
import { usePendingRequest } from "../../running/requests/requests";
import { SearchOffer } from "../../running/tool-calls/SearchOffer";
import { useFindings } from "../../running/tool-calls/use-findings";
import { WebUseNote } from "../../running/tool-calls/WebUseNote";
import { Section } from "../../views/inspector/fields";
import { FindingList } from "./FindingList";
import { askCritic, CRITIC_REQUEST } from "./finding-commands";

/** The plan's problems, or nothing if it has none. With `textOnly` their fixes are offered only on their cards. */
export function PlanFindings({ state, textOnly }: { state: PlanState; textOnly: boolean }) {
  const heading = useRef<HTMLHeadingElement>(null);
  // The heading stays after the last problem is resolved, since it has the focus.
  const [hasResolved, setHasResolved] = useState(false);
  const { plan, critique } = state;
  const findings = useFindings(state);
  const isChecking = usePendingRequest(CRITIC_REQUEST) !== undefined;
  if (!plan.subtasks.some(hasWorkLeft)) return null;
  const onResolve = () => {
    setHasResolved(true);
    heading.current?.focus();
  };
  return (
    <Section>
      {(findings.length > 0 || hasResolved || isChecking || critique) && (
        <h3 ref={heading} tabIndex={-1} aria-live="polite" className="caption not-last:-mb-1.5 outline-none">
          {isChecking
            ? t("Looking for problems…")
            : findings.length > 0
              ? t("{count, plural, one {# problem} other {# problems}}", { count: findings.length })
              : t("No problems found")}
        </h3>
      )}
      <FindingList
        plan={plan}
        findings={findings}
        // Someone who asked the critic wants to see what it found.
        firstOnly={!critique}
        textOnly={textOnly && !critique}
        onResolve={onResolve}
      />
      <SearchOffer textOnly={textOnly} />
      <WebUseNote />
    </Section>
  );
}

export function AskCritic({ state }: { state: PlanState }) {
  if (!state.plan.subtasks.some(hasWorkLeft)) return null;
  return (
    <div className="flex flex-col items-start gap-1.5">
      <RequestButton
        requestKey={CRITIC_REQUEST}
        icon={ScanSearch}
        label={state.critique ? t("Ask the critic again") : t("Ask the critic")}
        busyLabel={t("Reading…")}
        command={askCritic}
      />
      <p className="text-xs text-muted">{critiqueStatusText(state)}</p>
    </div>
  );
}

function critiqueStatusText({ plan, critique }: PlanState): string {
  if (!critique) return t("A model reads the plan, and looks for gaps, overlaps and vague subtasks.");
  if (!isUpToDate(critique, plan)) return t("The plan has changed since it was checked.");
  const count = critique.findings.length;
  return count > 0
    ? t("The critic found {count, plural, one {# problem} other {# problems}}.", { count })
    : t("The critic found nothing.");
}

export function SubtaskFindings({ state, subtask: { id } }: { state: PlanState; subtask: Subtask }) {
  const editor = useEditor();
  const findings = useFindings(state).filter(({ ids }) => ids.includes(id));
  return (
    <FindingList plan={state.plan} findings={findings} subtaskId={id} onResolve={() => editor.camera?.focus(id)} />
  );
}
