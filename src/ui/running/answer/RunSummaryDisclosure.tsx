import { ChevronRight } from "lucide-react";
import { t, translate } from "../../../base/i18n";
import type { CallStatus } from "../../../engine/journal/tool-calls/calls";
import { isCoverageCurrent } from "../../../engine/status/caveats";
import { summariseRun } from "../../../insights/run-summary";
import type { Cause } from "../../../plan/provenance";
import { useView } from "../../editor/editor";
import { roundsText } from "../timeline/Coverage";
import { RunSummaryDetails } from "../timeline/RunSummaryDetails";

/** What happened in the run that a reader should know before trusting the answer. Hidden for an uneventful run. */
export function RunSummaryDisclosure() {
  const state = useView((view) => view.state);
  const summary = summariseRun(state);
  const { ended, eventful, modelChanges, bestEfforts, limits, warnings, toolUses } = summary;
  if (!eventful) return null;

  const { coverageRounds: rounds = [] } = state.plan;
  const countApplied = (cause: Cause) =>
    modelChanges.filter((change) => change.cause === cause && change.applied).length;
  const ifAny = (count: number, describe: (count: number) => string) => count > 0 && describe(count);
  const problems = (status: CallStatus) =>
    toolUses.flatMap((use) => use.problems).filter((problem) => problem.status === status).length;
  const facts = [
    toolUses.some(({ callCounts }) => callCounts) && t("Used tools"),
    rounds.length > 0 && t("Goal covered: {share}", { share: roundsText(rounds) }),
    countApplied("final") > 0 && t("Finished early"),
    ifAny(countApplied("replan"), (count) =>
      t("{count, plural, one {Plan changed once} other {Plan changed # times}}", { count }),
    ),
    ifAny(countApplied("split"), (count) =>
      t("{count, plural, one {# subtask split} other {# subtasks split}}", { count }),
    ),
    ifAny(modelChanges.filter((change) => !change.applied).length, (count) =>
      t("{count, plural, one {# change not made} other {# changes not made}}", { count }),
    ),
  ];
  const cautions = [
    rounds.at(-1)?.lowConfidence && isCoverageCurrent(state.plan) && t("Low confidence"),
    ifAny(bestEfforts.length, (count) => t("{count, plural, one {# best effort} other {# best efforts}}", { count })),
    limits.length > 0 && t("Limit reached"),
    ifAny(warnings.length, (count) => t("{count, plural, one {# warning} other {# warnings}}", { count })),
    ifAny(problems("denied"), (count) => t("{count, plural, one {# call denied} other {# calls denied}}", { count })),
    ifAny(problems("failed"), (count) => t("{count, plural, one {# call failed} other {# calls failed}}", { count })),
    ifAny(problems("unknown"), (count) =>
      t("{count, plural, one {# call of unknown effect} other {# calls of unknown effect}}", { count }),
    ),
  ];
  const chips = (texts: (string | false | undefined)[], tint: string) =>
    texts.map(
      (text) =>
        text && (
          <span key={text} className={`rounded px-1.5 py-px font-medium ${tint}`}>
            {text}
          </span>
        ),
    );

  return (
    <details className="group border-b bg-canvas print:hidden">
      <summary className="mx-auto flex max-w-3xl list-none flex-wrap items-center gap-1.5 px-6 py-2.5 text-xs -outline-offset-2">
        <ChevronRight className="-mr-0.5 -ml-4.5 size-3.5 text-muted transition-transform group-open:rotate-90" />
        <span className="caption mr-1">{t("How it came about")}</span>
        {chips(facts, "bg-wash")}
        {chips(cautions, "bg-notice-wash text-notice")}
        {ended && <span className="w-full text-muted wrap-anywhere">{translate(ended)}</span>}
      </summary>
      <div className="mx-auto flex max-w-3xl flex-col gap-3 px-6 pt-1 pb-4">
        <RunSummaryDetails state={state} summary={summary} />
      </div>
    </details>
  );
}
