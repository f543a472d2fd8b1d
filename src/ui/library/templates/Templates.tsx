import { useQuery } from "@tanstack/react-query";
import { Ellipsis, LayoutTemplate, Pencil, Trash2 } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { deletePlan, restorePlan, withPlan } from "../../../browser/library";
import type { PlanSummary } from "../../../library/plan-summary";
import { type Plan, shownTitleOf } from "../../../plan/schema";
import { navigate, planLink } from "../../editor/route";
import { IconButton } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { showError, showToast } from "../../kit/toast";
import { libraryQuery } from "../list/queries";

const UseTemplate = lazy(async () => ({ default: (await import("./UseTemplate")).UseTemplate }));

export function Templates() {
  const { data: plans = [] } = useQuery(libraryQuery);
  const [chosen, choose] = useState<Plan>();
  const templates = plans.filter(({ template, deletedAt }) => template && !deletedAt);
  if (templates.length === 0) return null;

  const use = (key: string) => withPlan(key, async ({ state }) => choose(state.plan));
  return (
    <section aria-labelledby="templates">
      <h2 id="templates" className="caption mb-2 pl-1">
        {t("Your templates")}
      </h2>
      <ul className="grid gap-2 sm:grid-cols-2">
        {templates.map((template) => (
          <Tile key={template.key} template={template} onUse={() => use(template.key).catch(showError)} />
        ))}
      </ul>
      <Suspense>{chosen && <UseTemplate template={chosen} onClose={() => choose(undefined)} />}</Suspense>
    </section>
  );
}

function Tile({ template, onUse }: { template: PlanSummary; onUse(): void }) {
  const { key, total } = template;
  const title = shownTitleOf(template);
  const remove = async () => {
    await deletePlan(key);
    showToast({
      text: t("Moved {name} to the bin.", { name: quote(title) }),
      actions: [{ label: t("Restore"), run: () => restorePlan(key).catch(showError) }],
    });
  };
  return (
    <li className="relative flex h-14 min-w-0 items-center gap-3 rounded-xl border bg-surface pr-2 pl-4 shadow-card transition-colors hover:border-accent">
      <LayoutTemplate className="text-accent-ink" />
      <div className="min-w-0 flex-1">
        <button
          type="button"
          onClick={onUse}
          className="block max-w-full truncate font-medium after:absolute after:inset-0"
        >
          {title}
        </button>
        <p className="text-xs text-muted">
          {t("{count, plural, one {# subtask} other {# subtasks}}", { count: total })}
        </p>
      </div>
      <Menu
        items={[
          { label: t("Edit"), icon: Pencil, onSelect: () => navigate(planLink(key)) },
          { label: t("Delete"), icon: Trash2, onSelect: () => remove().catch(showError) },
        ]}
      >
        <IconButton
          icon={Ellipsis}
          label={t("Actions for the template {name}", { name: title })}
          className="relative"
        />
      </Menu>
    </li>
  );
}
