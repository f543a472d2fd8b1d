import { FileUp } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { useStore } from "zustand";
import { t, translate } from "../../../base/i18n";
import { atMost } from "../../../base/messages";
import { describeError } from "../../../base/text";
import { asInputText, blankPageWarnings } from "../../../plan/documents";
import type { Plan } from "../../../plan/schema";
import {
  type Placeholder,
  placeholdersOf,
  type TemplateValues,
  titleOfPlaceholder,
  unfilledPlaceholders,
} from "../../../plan/template";
import { Button } from "../../kit/Button";
import { Modal } from "../../kit/Modal";
import { Notice } from "../../kit/Notice";
import { DocumentQueue } from "../../planning/background/document-queue";
import { LabelledField } from "../../settings/models/LabelledField";

interface FormProps {
  plan: Plan;
  title: string;
  description: string;
  submit: string;
  /** An extra button beside the submit button. */
  secondaryAction?: ReactNode;
  onSubmit(values: TemplateValues): Promise<unknown>;
  onClose(): void;
}

/** Asks for a plan's variables and inputs. */
export function ValuesForm({ plan, title, description, submit, secondaryAction, onSubmit, onClose }: FormProps) {
  const [values, setValues] = useState<TemplateValues>(new Map());
  const [tried, setTried] = useState(false);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const missing = tried ? unfilledPlaceholders(plan, values) : [];

  const send = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (busy) return;
    setTried(true);
    const [first] = unfilledPlaceholders(plan, values);
    if (first) {
      const index = placeholdersOf(plan).findIndex(({ name }) => name === first.name);
      event.currentTarget.querySelectorAll<HTMLElement>("input, textarea")[index]?.focus();
      return;
    }
    setBusy(true);
    onSubmit(values).then(onClose, (error: unknown) => {
      setFailure(describeError(error));
      setBusy(false);
    });
  };

  return (
    <Modal title={title} description={description} onClose={onClose} ignoresOutsideClicks={values.size > 0}>
      <form noValidate onSubmit={send} className="flex flex-col gap-4">
        {placeholdersOf(plan).map((placeholder, index) => (
          <PlaceholderField
            key={placeholder.name}
            placeholder={placeholder}
            first={index === 0}
            value={values.get(placeholder.name) ?? placeholder.preset}
            missing={missing.some(({ name }) => name === placeholder.name)}
            onChange={(text) => setValues((latest) => new Map(latest).set(placeholder.name, text))}
          />
        ))}
        {missing.length > 0 && (
          <Notice tone="error">
            {t("It needs a value for {names}.", { names: atMost(missing.map(titleOfPlaceholder)) })}
          </Notice>
        )}
        {failure && <Notice tone="error">{failure}</Notice>}
        <div className="flex flex-wrap justify-end gap-2">
          {secondaryAction}
          <Button type="submit" tone="primary">
            {submit}
          </Button>
        </div>
      </form>
    </Modal>
  );
}

interface FieldProps {
  placeholder: Placeholder;
  first: boolean;
  value: string;
  missing: boolean;
  onChange(text: string): void;
}

function PlaceholderField({ placeholder: { name, input }, first, value, missing, onChange }: FieldProps) {
  const [queue] = useState(() => new DocumentQueue(async (documents) => onChange(asInputText(documents))));
  const { reading, problems, warnings } = useStore(queue.view);
  const [blankPages] = blankPageWarnings([{ name, text: value }]);
  const Field = input ? "textarea" : "input";
  return (
    <div className="relative wrap-anywhere">
      <LabelledField
        label={name}
        hint={<span role="status">{translate(reading ?? problems.at(-1) ?? warnings.at(-1) ?? blankPages ?? "")}</span>}
      >
        {(ids) => (
          <Field
            {...ids}
            dir="auto"
            required
            autoFocus={first}
            aria-invalid={missing}
            value={value}
            onChange={({ target }) => onChange(target.value)}
            className={`field aria-invalid:border-failed ${input ? "field-sizing-content max-h-64 min-h-24 resize-none" : ""}`}
          />
        )}
      </LabelledField>
      {input && (
        <Button
          tone="quiet"
          small
          icon={FileUp}
          aria-label={t("From a file: {name}", { name })}
          onClick={queue.pickAny}
          className="absolute -top-1.5 -right-1 h-6!"
        >
          {t("From a file")}
        </Button>
      )}
    </div>
  );
}
