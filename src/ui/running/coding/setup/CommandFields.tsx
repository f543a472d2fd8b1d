import type { ComponentProps, ReactNode } from "react";
import { t } from "../../../../base/i18n";
import { atMost } from "../../../../base/messages";
import { quote } from "../../../../base/text";
import { revealHiddenCharacters } from "../../../../engine/journal/tool-calls/describe-call";
import { commandsIn, programsOf } from "../../../../plan/coding";
import { type Plan, shownTitleOf } from "../../../../plan/schema";
import { worksInRepository } from "../../../../plan/subtask-kind";
import { LabelledField } from "../../../settings/models/LabelledField";
import { CODE_BOX_CLASSES, Verbatim } from "../../tool-calls/Verbatim";

/** This many characters fit in the field on the narrowest screen. */
const FITS = 30;

export function CommandText({ text }: { text: string }) {
  return (
    <p dir="ltr" className={CODE_BOX_CLASSES}>
      <Verbatim text={text} />
    </p>
  );
}

interface CommandFieldProps extends Pick<ComponentProps<"textarea">, "onChange" | "onBlur"> {
  label: string;
  hint: ReactNode;
  value: string;
}

export function CommandField({ label, hint, value, ...typing }: CommandFieldProps) {
  // A field shows no invisible character, and in some browsers it does not grow with its text.
  const grows = "fieldSizing" in document.body.style;
  const mayOverflow = !grows && (value.length > FITS || value.includes("\n"));
  const mayHide = mayOverflow || revealHiddenCharacters(value) !== value;
  return (
    <LabelledField label={label} hint={hint}>
      {(ids) => (
        <>
          <textarea
            {...ids}
            dir="ltr"
            rows={1}
            spellCheck={false}
            placeholder={t("None")}
            value={value}
            {...typing}
            className="field field-sizing-content resize-none font-mono text-xs leading-5 wrap-anywhere"
          />
          {mayHide && <CommandText text={value} />}
        </>
      )}
    </LabelledField>
  );
}

interface OtherCommandsProps {
  plan: Plan;
  commands: readonly string[];
  /** The commands of the earlier grant, if there is one. */
  allowed?: readonly string[];
}

/** Lists each command in full, with the subtasks that run it. */
export function OtherCommands({ plan, commands, allowed }: OtherCommandsProps) {
  if (commands.length === 0) return null;
  const users = new Map(commands.map((command): [string, string[]] => [command, []]));
  for (const subtask of plan.subtasks.filter(worksInRepository)) {
    for (const command of new Set(commandsIn(programsOf(plan, subtask))))
      users.get(command)?.push(quote(shownTitleOf(subtask)));
  }
  return (
    <section aria-label={t("Other commands in the plan")} className="flex flex-col gap-1.5">
      <h3 className="caption">{t("Other commands in the plan")}</h3>
      <ul className="flex flex-col gap-2">
        {[...users].map(([command, titles]) => (
          <li key={command}>
            <CommandText text={command} />
            <p className="mt-0.5 truncate text-xs text-muted">
              {allowed && !allowed.includes(command) && <span className="font-medium text-notice">{t("New.")} </span>}
              <Verbatim text={t("For {names}", { names: atMost(titles, 2) })} />
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
