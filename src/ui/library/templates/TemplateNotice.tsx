import { t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import {
  fillIn,
  isTemplate,
  keepBraces,
  placeholdersOf,
  titleOfPlaceholder,
  variablesOf,
} from "../../../plan/template";
import { useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { templateFormStoreOf, useTemplateForm } from "../../running/run/template-form";
import { SaveTemplate } from "./SaveTemplate";
import { TEMPLATE_COMMANDS } from "./template-commands";
import { UseTemplate } from "./UseTemplate";
import { ValuesForm } from "./ValuesForm";

/** Lists a template's placeholders or a plan's unfilled variables, and renders the template dialogs. */
export function TemplateNotice() {
  const editor = useEditor();
  const aboutTemplate = useView(({ state: { plan } }) =>
    isTemplate(plan) ? describeTemplate(placeholdersOf(plan).map(titleOfPlaceholder)) : undefined,
  );
  const aboutVariables = useView(({ state: { plan } }) => describeVariables(variablesOf(plan)));
  const openForm = () => editor.perform(TEMPLATE_COMMANDS.fillIn.run);
  return (
    <>
      {aboutTemplate ? (
        <Notice banner tone="info">
          {aboutTemplate}
        </Notice>
      ) : (
        aboutVariables && (
          <Notice banner tone="warning" actions={[{ label: t("Fill in"), onClick: openForm }]}>
            {aboutVariables}
          </Notice>
        )
      )}
      <Forms />
    </>
  );
}

function describeTemplate(placeholders: readonly string[]): string {
  return placeholders.length > 0
    ? t("This is a template. Each use makes a new plan, and asks for {names}.", { names: atMost(placeholders) })
    : t(
        "This is a template. Write {variable} in its goal or a subtask, or add an input, and each use will ask for it.",
        { variable: "{{topic}}" },
      );
}

function describeVariables(variables: readonly string[]): string | undefined {
  if (variables.length === 0) return undefined;
  return t("The plan needs a value for {names}.", { names: atMost(variables.map((name) => `{{${name}}}`)) });
}

function Forms() {
  const editor = useEditor();
  const form = useTemplateForm((state) => state.form);
  const { plan, history } = editor;
  const onClose = () => templateFormStoreOf(editor).setState({ form: undefined });
  if (form === "save") return <SaveTemplate plan={plan} onClose={onClose} />;
  if (form === "use") return <UseTemplate template={plan} onClose={onClose} />;
  if (!form) return null;
  const keep = () => editor.edit(keepBraces).then(onClose);
  return (
    <ValuesForm
      plan={plan}
      title={t("Fill in the variables")}
      description={t(
        "The values are written into this plan. To use it again with others, save it as a template first.",
      )}
      submit={t("Fill in")}
      secondaryAction={<Button onClick={keep}>{t("They are just text")}</Button>}
      onSubmit={(values) => history.apply(fillIn(values))}
      onClose={onClose}
    />
  );
}
