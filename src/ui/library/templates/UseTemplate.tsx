import { t } from "../../../base/i18n";
import { storePlan } from "../../../browser/library";
import { newId } from "../../../browser/new-id";
import { type Plan, shownTitleOf } from "../../../plan/schema";
import { fillTemplate, placeholdersOf, type TemplateValues } from "../../../plan/template";
import { navigate, planLink } from "../../editor/route";
import { ValuesForm } from "./ValuesForm";

export function UseTemplate({ template, onClose }: { template: Plan; onClose(): void }) {
  const create = async (values: TemplateValues) => {
    const key = await storePlan(
      { ...fillTemplate(template, values), id: newId(), createdAt: new Date().toISOString() },
      "template",
    );
    navigate(planLink(key));
  };
  const asks = placeholdersOf(template).length > 0;
  return (
    <ValuesForm
      plan={template}
      title={shownTitleOf(template)}
      description={
        asks
          ? t("Fill this in to make a new plan. Nothing runs until you approve it.")
          : t("It asks for nothing, and makes a new plan. Nothing runs until you approve it.")
      }
      submit={t("Create plan")}
      onSubmit={create}
      onClose={onClose}
    />
  );
}
