import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { whyRunIsStuck } from "../../../engine/status/progress";
import { summariseRun } from "../../../insights/run-summary";
import { Disclosure } from "../../kit/Disclosure";
import { Section } from "../../views/inspector/fields";
import { ReasonText } from "./Reason";
import { RunSummaryDetails } from "./RunSummaryDetails";

/** Why the run ended and why the plan changed. */
export function RunReport({ state }: { state: PlanState }) {
  const summary = summariseRun(state);
  const ending = state.run?.phase === "ended" ? state.run.ending : undefined;
  // The bar already says that the run is stopped, and there is no more to tell.
  const ended = ending?.why !== "stopped" && summary.ended;
  if (!ended && !summary.eventful) return null;
  const detail = ending?.why === "fault" ? ending.message : ending?.why === "unfinished" && whyRunIsStuck(state);
  return (
    <Section>
      {ended && (
        <div className="wrap-anywhere">
          <h3 className="caption mb-1">{t("Why the run ended")}</h3>
          <ReasonText>{ended}</ReasonText>
          {/* The notice over the canvas says the same, until it is dismissed. */}
          {detail && (
            <Disclosure title={t("Details")}>
              <ReasonText>{detail}</ReasonText>
            </Disclosure>
          )}
        </div>
      )}
      <RunSummaryDetails state={state} summary={summary} />
    </Section>
  );
}
