import { joinTranslated, t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { limitsOf, MEASURES, spentOf } from "../../../engine/status/budget";
import {
  estimateCaveats,
  evidenceTexts,
  formatEstimateRanges,
  knowsTime,
  timeText,
  whyNoPrice,
} from "../../../insights/estimate/describe-estimate";
import type { Estimate } from "../../../insights/estimate/estimate";
import type { Plan } from "../../../plan/schema";
import { useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { Switch } from "../../kit/Switch";
import { openSettingsAt } from "../../settings/models/model-settings";
import { hasWorkers } from "../../settings/models/use-workers";
import { Section } from "../../views/inspector/fields";
import { CriticalPath } from "./CriticalPath";
import { estimateViewStoreOf, useEstimateView } from "./use-estimate";

function mayExceedBudget(state: PlanState, { tokens, dollars }: Estimate): boolean {
  const [limits, spent] = [limitsOf(state), spentOf(state)];
  const upperBound = { tokens: tokens.high, unpricedTokens: dollars ? 0 : tokens.high, dollars: dollars?.high ?? 0 };
  return MEASURES.some((measure) => spent[measure] + upperBound[measure] > limits[measure]);
}

export function EstimateDetails({ plan, estimate }: { plan: Plan; estimate: Estimate }) {
  const editor = useEditor();
  const viewStore = estimateViewStoreOf(editor);
  const marked = useEstimateView(({ path }) => path);
  const overBudget = useView(({ state }) => mayExceedBudget(state, estimate));
  const { time, cost, calls, tokens } = formatEstimateRanges(estimate);
  const { subtasks, ms, unpriced, criticalPath } = estimate;
  const noPrice = whyNoPrice(estimate);
  const left = subtasks.byModel + subtasks.byPeople;
  const withTimes = knowsTime(estimate);
  const figures = [
    [t("Cost"), cost],
    [t("Time"), withTimes ? time : t("Not known yet")],
    [t("Model calls"), calls],
    [t("Tokens"), tokens],
  ];
  const show = (id: string) => {
    viewStore.setState({ details: false });
    editor.show(id);
  };
  return (
    <>
      <Section>
        <dl className="grid grid-cols-2 gap-3">
          {figures.map(([caption, figure]) => (
            <div key={caption}>
              <dt className="caption">{caption}</dt>
              <dd className="text-base font-semibold tracking-tight tabular-nums first-letter:uppercase">{figure}</dd>
            </div>
          ))}
        </dl>
        <p className="text-xs text-muted">
          {joinTranslated([
            left > 0
              ? t("For the {left, plural, one {# subtask} other {# subtasks}} left to run.", { left })
              : t("For putting the answer together."),
            withTimes
              ? t("Typically {time}.", { time: timeText(ms.typical) })
              : t("A time is shown once earlier runs make it sure enough."),
          ])}
        </p>
        {noPrice && (
          <div className="flex items-center justify-between gap-2 text-xs">
            <p className="min-w-0 wrap-anywhere">{noPrice}</p>
            {unpriced.length > 0 && !hasWorkers() && (
              <Button small onClick={() => openSettingsAt("prices")}>
                {t("Enter prices")}
              </Button>
            )}
          </div>
        )}
        {overBudget && <Notice tone="warning">{t("It may reach its budget and pause.")}</Notice>}
      </Section>
      <Section title={t("How it was worked out")}>
        <ul className="-mt-1 flex flex-col gap-1.5 text-xs wrap-anywhere">
          {evidenceTexts(estimate).map((sentence) => (
            <li key={sentence}>{sentence}</li>
          ))}
          <li className="text-muted">
            {joinTranslated([
              t("At least nine runs in ten should fall within each range."),
              ...estimateCaveats(plan, estimate),
            ])}
          </li>
        </ul>
      </Section>
      <CriticalPath plan={plan} path={criticalPath} withTimes={withTimes} onShow={show}>
        <Switch
          label={t("Keep it marked on the cards")}
          value={marked}
          onChange={(path) => viewStore.setState({ path })}
        />
      </CriticalPath>
    </>
  );
}
