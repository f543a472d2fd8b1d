import { Plus, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { t } from "../../../base/i18n";
import { addInput, removeInput, reviseInput, setInputConsumer } from "../../../plan/input-edits";
import { type Plan, shownTitleOf } from "../../../plan/schema";
import { isTemplate } from "../../../plan/template";
import { useEditor } from "../../editor/editor";
import { Button, IconButton } from "../../kit/Button";
import { Checkbox } from "../../kit/Checkbox";
import { Disclosure } from "../../kit/Disclosure";
import { isPlainEnter, isPlainEscape } from "../../kit/keys";
import { Section, TextField } from "../../views/inspector/fields";

/** Edits the plan's named inputs, and which subtasks consume each one. */
export function Inputs({ plan }: { plan: Plan }) {
  const editor = useEditor();
  const [naming, setNaming] = useState(false);
  const addButton = useRef<HTMLButtonElement>(null);
  const inputs = Object.entries(plan.inputs ?? {});
  const done = () => {
    setNaming(false);
    addButton.current?.focus();
  };
  const remove = (name: string) => {
    addButton.current?.focus();
    editor.perform(() => editor.edit(removeInput(name)));
  };

  return (
    <Section>
      <div className="-my-1 flex items-center justify-between">
        <h3 className="caption">{t("Inputs")}</h3>
        <Button ref={addButton} tone="quiet" small icon={Plus} onClick={() => setNaming(true)} className="-mr-2">
          {t("New input")}
        </Button>
      </div>
      {inputs.map(([name, text]) => (
        <div key={name} className="relative wrap-anywhere [&_label]:block [&_label]:pr-7">
          <TextField
            label={t("Input: {name}", { name })}
            placeholder={isTemplate(plan) ? t("Asked for at each use") : t("Text to work on, such as code or a draft")}
            value={text}
            edit={(value) => reviseInput(name, value ?? "")}
          />
          <InputConsumers plan={plan} name={name} />
          <IconButton
            icon={Trash2}
            label={t("Remove the input {name}", { name })}
            onClick={() => remove(name)}
            className="absolute -top-1 -right-1.5 size-6! [&>svg]:size-3.5"
          />
        </div>
      ))}
      {naming && (
        <input
          aria-label={t("What to call the input")}
          placeholder={t("A name, such as code, then Enter")}
          className="field"
          // biome-ignore lint/a11y/noAutofocus: it appears because the user asked for a new input.
          autoFocus
          onBlur={({ target }) => target.value.trim() === "" && setNaming(false)}
          onKeyDown={async (event) => {
            const name = event.currentTarget.value.trim();
            if (isPlainEscape(event)) {
              event.stopPropagation();
              done();
            } else if (isPlainEnter(event) && name && (await editor.edit(addInput(name)))) done();
          }}
        />
      )}
    </Section>
  );
}

function InputConsumers({ plan, name }: { plan: Plan; name: string }) {
  const editor = useEditor();
  const consumers = plan.subtasks.filter(({ consumes }) => consumes?.includes(name));
  return (
    <Disclosure
      title={t("Given to")}
      hint={
        consumers.length > 0
          ? t("{count, plural, one {# subtask} other {# subtasks}}", { count: consumers.length })
          : t("no subtask yet")
      }
    >
      <fieldset aria-label={t("Who is given {name}", { name })} className="max-h-48 min-w-0 overflow-y-auto">
        {plan.subtasks.map((subtask) => (
          <Checkbox
            key={subtask.id}
            className="flex! min-h-7 items-center gap-2 pl-0.5 text-xs"
            checked={consumers.includes(subtask)}
            onChange={(given) => editor.edit(setInputConsumer(name, subtask.id, given))}
          >
            {shownTitleOf(subtask)}
          </Checkbox>
        ))}
      </fieldset>
    </Disclosure>
  );
}
