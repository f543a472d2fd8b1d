import { formatList, t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { assumptionFor, openQuestions } from "../../../plan/questions";
import type { Plan } from "../../../plan/schema";
import { Button } from "../../kit/Button";
import { Section } from "../../views/inspector/fields";

/** What the plan rests on, as text: its goal, its assumptions and the material that it was given. */
export function PlanBrief({ plan, onEdit }: { plan: Plan; onEdit(): void }) {
  const { description, attachedDocuments = [] } = plan;
  // A question that is still to be answered shows its own assumption.
  const asked = openQuestions(plan).flatMap((question) => (question.answer ? [] : assumptionFor(question)));
  const assumptions = [...new Set(plan.assumptions)].filter((line) => !asked.includes(line));
  return (
    <Section>
      <div>
        <div className="mb-1 flex items-center justify-between">
          <h3 className="caption">{t("Goal")}</h3>
          <Button
            small
            tone="quiet"
            aria-label={t("Edit the goal and details")}
            className="-my-1.5 -mr-2"
            onClick={onEdit}
          >
            {t("Edit")}
          </Button>
        </div>
        <p dir="auto" className={description ? "line-clamp-6 whitespace-pre-line wrap-anywhere" : "text-muted"}>
          {description || t("No goal yet.")}
        </p>
      </div>
      {assumptions.length > 0 && (
        <div>
          <h3 className="caption mb-1">{t("Assumptions")}</h3>
          <ul className="flex list-disc flex-col gap-1 ps-4 wrap-anywhere marker:text-arrow">
            {assumptions.map((line) => (
              <li key={line} dir="auto">
                {line}
              </li>
            ))}
          </ul>
        </div>
      )}
      {attachedDocuments.length > 0 && (
        <div>
          <h3 className="caption mb-1">{t("Documents")}</h3>
          <p className="wrap-anywhere">{formatList(atMost(attachedDocuments.map(({ name }) => name)))}</p>
        </div>
      )}
    </Section>
  );
}
