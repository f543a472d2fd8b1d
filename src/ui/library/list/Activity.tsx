import { useQuery } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import { useEffect, useState } from "react";
import { t } from "../../../base/i18n";
import { runHost } from "../../../browser/run-host";
import { needsUser, type PlanSummary } from "../../../library/plan-summary";
import { Button } from "../../kit/Button";
import { useEndedReviews } from "./ended-reviews";
import { PlanRow } from "./PlanRow";
import { isActive, mostUrgentFirst } from "./plan-status";
import { libraryQuery } from "./queries";

/** With more, the goal box would leave a laptop's screen. */
const INITIAL_ROWS = 5;

/** The plans that run, need the user, or have finished since they last looked. */
export function Activity() {
  const { data: plans = [] } = useQuery(libraryQuery);
  const [showAll, setShowAll] = useState(false);
  const hasEnded = useEndedReviews(plans.flatMap(({ agent }) => agent?.request ?? []));
  // Nothing waits for a review whose command has ended, so it comes last and is not counted.
  const isAbandoned = ({ key, agent }: PlanSummary) => agent?.request !== undefined && hasEnded(key);
  const active = plans
    .filter(isActive)
    .sort((a, b) => Number(isAbandoned(a)) - Number(isAbandoned(b)) || mostUrgentFirst(a, b));
  const listed = showAll ? active : active.slice(0, INITIAL_ROWS);
  const waiting = active.filter((plan) => needsUser(plan) && !isAbandoned(plan)).length;
  return (
    <>
      <p aria-live="polite" className="sr-only">
        {waiting > 0 && t("{count, plural, one {# plan needs} other {# plans need}} you.", { count: waiting })}
      </p>
      {active.map((plan) => plan.running && <RunWatcher key={`${plan.key} ${plan.startedAt}`} plan={plan} />)}
      {active.length > 0 && (
        <section aria-labelledby="activity" className="-mt-[4vh] mb-8 flex flex-col items-start gap-2">
          <h2 id="activity" className="caption pl-1">
            {t("Activity")}
          </h2>
          <ul className="w-full divide-y rounded-xl border bg-surface shadow-card">
            {listed.map((plan) => (
              <PlanRow key={plan.key} plan={plan} />
            ))}
          </ul>
          {listed.length < active.length && (
            <Button tone="quiet" small icon={ChevronDown} onClick={() => setShowAll(true)}>
              {t("Show {count, number} more", { count: active.length - listed.length })}
            </Button>
          )}
        </section>
      )}
    </>
  );
}

/** Without this, the run of a tab that has gone would be listed as running until someone opened it. */
function RunWatcher({ plan: { key } }: { plan: PlanSummary }) {
  useEffect(() => runHost.watchListed(key), [key]);
  return null;
}
