import { type ReactNode, useState } from "react";
import { joinTranslated, t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import type { PlanState } from "../../../engine/journal/state";
import { bareReason } from "../../../engine/status/caveats";
import type { RunSummary } from "../../../insights/run-summary";
import { shownTitleOf } from "../../../plan/schema";
import { Button } from "../../kit/Button";
import { Coverage } from "./Coverage";
import { Reason, ReasonText } from "./Reason";

const COLLAPSED_COUNT = 5;

/** A run's coverage, plan changes, tool use and warnings. Shown in both the inspector and the answer. */
export function RunSummaryDetails({ state, summary }: { state: PlanState; summary: RunSummary }) {
  const { modelChanges, bestEfforts, limits, warnings, toolUses } = summary;
  const changes = [...modelChanges.entries()].map(([index, { cause, title, reason, effect, resolution }]) => (
    <Reason key={index} kind={cause} title={title}>
      <ReasonText>{reason}</ReasonText>
      <ReasonText aside>{joinTranslated([effect, resolution])}</ReasonText>
    </Reason>
  ));
  const uses = toolUses.map(({ subtask, callCounts, problems }) => (
    <Reason key={subtask.id} kind={problems.length > 0 ? "warning" : "tool"} title={quote(shownTitleOf(subtask))}>
      <ReasonText>{callCounts && t("Called {tools}.", { tools: callCounts })}</ReasonText>
      {[...problems.entries()].map(([index, { title, args }]) => (
        <ReasonText key={index} aside>
          {args ? `${title} (${args})` : title}
        </ReasonText>
      ))}
    </Reason>
  ));
  const cautions = [
    ...limits.map((limit) => (
      <Reason key={limit} kind="warning" title={t("Limit reached")}>
        <ReasonText>{limit}</ReasonText>
      </Reason>
    )),
    ...warnings.map(({ about, warning }) => (
      <Reason key={warning} kind="warning" title={t("Not reviewed: {about}", { about })}>
        <ReasonText>{warning}</ReasonText>
      </Reason>
    )),
    ...bestEfforts.map((subtask) => (
      <Reason
        key={subtask.id}
        kind="best-effort"
        title={t("Best effort: {name}", { name: quote(shownTitleOf(subtask)) })}
      >
        <ReasonText>{bareReason(subtask)}</ReasonText>
      </Reason>
    )),
  ];
  return (
    <>
      <Coverage plan={state.plan} />
      <CollapsibleList title={t("Changes to the plan")} items={changes} />
      <CollapsibleList title={t("Tools used")} items={uses} />
      <CollapsibleList title={t("Limits and warnings")} items={cautions} />
    </>
  );
}

function CollapsibleList({ title, items }: { title: string; items: ReactNode[] }) {
  const [all, setAll] = useState(false);
  if (items.length === 0) return null;
  return (
    <div className="flex flex-col gap-2">
      <h3 className="caption">{title}</h3>
      <ol className="flex flex-col gap-2.5">{all ? items : items.slice(0, COLLAPSED_COUNT)}</ol>
      {items.length > COLLAPSED_COUNT && (
        <Button small className="self-start" onClick={() => setAll(!all)}>
          {all ? t("Show fewer") : t("Show all {count, number}", { count: items.length })}
        </Button>
      )}
    </div>
  );
}
