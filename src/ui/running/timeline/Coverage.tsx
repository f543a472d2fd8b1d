import { formatPercent } from "../../../base/format";
import { t } from "../../../base/i18n";
import { coverageText } from "../../../insights/describe-decisions";
import type { CoverageRound } from "../../../plan/provenance";
import type { Plan } from "../../../plan/schema";
import { strategyOf } from "../../../plan/strategy";

export function roundsText(rounds: readonly CoverageRound[]): string {
  return rounds.map(coverageText).join(" → ");
}

/** Each round's coverage against the target, with the gaps that the round found. */
export function Coverage({ plan }: { plan: Plan }) {
  const { coverageRounds: rounds = [] } = plan;
  if (rounds.length === 0) return null;
  const { coverageTarget: target } = strategyOf(plan);
  return (
    <div>
      <div className="flex items-baseline justify-between gap-3">
        <h3 className="caption">
          {t("Goal covered")} <span className="ml-1 text-sm font-semibold text-ink">{roundsText(rounds)}</span>
        </h3>
        <p className="shrink-0 text-xs text-muted">{t("Aim {share}", { share: formatPercent(target) })}</p>
      </div>
      <ol className="mt-2 flex flex-col gap-2 text-xs">
        {[...rounds.entries()].map(([index, round]) => (
          <li key={index}>
            <div className="flex items-center gap-2">
              <span className="w-14 shrink-0 text-muted">{t("Round {round}", { round: index + 1 })}</span>
              <span aria-hidden className="relative h-1.5 flex-1 rounded-full bg-line-strong/70">
                <span
                  className={`block h-full max-w-full rounded-full ${(round.coverage ?? 0) >= target ? "bg-done" : "bg-todo"}`}
                  style={{ width: `${100 * (round.coverage ?? 0)}%` }}
                />
                <span className="absolute -inset-y-1 w-px bg-ink" style={{ left: `${100 * target}%` }} />
              </span>
              <span className="min-w-8 text-right tabular-nums">{coverageText(round)}</span>
            </div>
            <Gaps {...round} />
          </li>
        ))}
      </ol>
    </div>
  );
}

function Gaps({ criticalGaps, optionalGaps, lowConfidence }: CoverageRound) {
  const notes = [
    ...(lowConfidence
      ? [{ label: t("Low confidence:"), text: t("a high score for so short an answer"), serious: true }]
      : []),
    ...criticalGaps.map((text) => ({ label: t("Critical gap:"), text, serious: true })),
    ...optionalGaps.map((text) => ({ label: t("Gap:"), text, serious: false })),
  ];
  if (notes.length === 0) return null;
  return (
    <ul className="mt-1 ml-16 flex flex-col gap-0.5 wrap-anywhere">
      {[...notes.entries()].map(([index, { label, text, serious }]) => (
        <li key={index}>
          <span className={serious ? "font-medium text-notice" : "text-muted"}>{label}</span> <bdi>{text}</bdi>
        </li>
      ))}
    </ul>
  );
}
