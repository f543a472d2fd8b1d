import { useState } from "react";
import { t } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { describeError } from "../../../base/text";
import { storePlan } from "../../../browser/library";
import { newId } from "../../../browser/new-id";
import { asTemplate } from "../../../plan/as-template";
import type { Plan } from "../../../plan/schema";
import { variablesOf } from "../../../plan/template";
import { exportedPlan } from "../../../sharing/exported-plan";
import { navigate, planLink } from "../../editor/route";
import { Button } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { Form } from "../../kit/Form";
import { Modal } from "../../kit/Modal";
import { Notice } from "../../kit/Notice";
import { LabelledInput } from "../../settings/models/LabelledField";

export function SaveTemplate({ plan, onClose }: { plan: Plan; onClose(): void }) {
  const inputs = Object.keys(plan.inputs ?? {});
  const [name, setName] = useState(plan.name);
  const [asked, setAsked] = useState(inputs);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const template = asTemplate({ ...exportedPlan(plan), name: name.trim() || plan.name }, asked);
  const variables = variablesOf(template).map((variable) => `{{${variable}}}`);

  const save = async () => {
    if (busy) return;
    setBusy(true);
    try {
      navigate(planLink(await storePlan({ ...template, id: newId() }, "copy")));
      onClose();
    } catch (error) {
      setFailure(describeError(error));
      setBusy(false);
    }
  };

  return (
    <Modal
      title={t("Save as template")}
      description={t("A copy with no outcomes, to use again without planning it anew. This plan stays as it is.")}
      onClose={onClose}
    >
      <Form onSubmit={save} className="flex flex-col gap-4">
        <LabelledInput
          label={t("Template title")}
          hint={
            variables.length > 0
              ? t("Each use asks for {names}.", { names: atMost(variables, 8) })
              : t(
                  "Write {variable} in its title, goal or subtasks, and each use asks for a topic. You can do that next.",
                  { variable: "{{topic}}" },
                )
          }
          autoFocus
          value={name}
          onChange={setName}
        />
        {inputs.length > 0 && (
          <fieldset className="min-w-0">
            <legend className="caption mb-1">{t("Inputs to ask for each time")}</legend>
            {inputs.map((input) => (
              <Checkbox
                key={input}
                className="flex min-h-7 items-center gap-2 wrap-anywhere"
                checked={asked.includes(input)}
                onChange={(on) => setAsked(on ? [...asked, input] : asked.filter((other) => other !== input))}
              >
                {input}
              </Checkbox>
            ))}
            <p className="mt-1 text-xs text-muted">{t("One that is not ticked keeps its text, as a default.")}</p>
          </fieldset>
        )}
        {failure && <Notice tone="error">{failure}</Notice>}
        <Button type="submit" tone="primary" className="self-end">
          {t("Save template")}
        </Button>
      </Form>
    </Modal>
  );
}
