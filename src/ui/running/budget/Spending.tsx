import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { SPENDING_HEADINGS, type SpendingRow, spendingNotes, spendingOf } from "../../../insights/spending";
import { isCodingPlan } from "../../../plan/coding";

/** A table of the plan's model calls, tokens and cost, by role. */
export function Spending({ state }: { state: PlanState }) {
  const { rows, total } = spendingOf(state);
  if (rows.length === 0) {
    const text = isCodingPlan(state.plan)
      ? t("No cost has been reported for this plan yet.")
      : t("No model has been called for this plan yet.");
    return <p className="text-muted">{text}</p>;
  }
  return (
    <div>
      <table aria-label={t("Spent by role")} className="w-full text-right text-xs tabular-nums">
        <thead>
          <tr className="caption *:pb-1 *:font-medium *:first:text-left">
            {SPENDING_HEADINGS.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Row key={row.title} {...row} />
          ))}
        </tbody>
        {total && (
          <tfoot className="border-t font-medium">
            <Row {...total} />
          </tfoot>
        )}
      </table>
      {spendingNotes(state.usage).map((note) => (
        <p key={note} className="mt-1 text-xs text-muted">
          {note}
        </p>
      ))}
    </div>
  );
}

function Row({ title, calls, input, output, cost }: SpendingRow) {
  return (
    <tr className="*:py-1">
      <th scope="row" className="text-left font-[weight:inherit]">
        {title}
      </th>
      <td>{calls}</td>
      <td>{input}</td>
      <td>{output}</td>
      <td>{cost ?? <span className="font-normal text-muted">{t("No price")}</span>}</td>
    </tr>
  );
}
