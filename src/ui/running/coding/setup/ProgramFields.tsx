import { useId, useState } from "react";
import { t } from "../../../../base/i18n";
import { revealHiddenCharacters } from "../../../../engine/journal/tool-calls/describe-call";
import { checkMayFail, codingSettingsOf, programsOf, runsCommand, waitsForReview } from "../../../../plan/coding";
import { reviseSubtask } from "../../../../plan/edits";
import type { Plan, Subtask } from "../../../../plan/schema";
import { useEditor, useView } from "../../../editor/editor";
import { useFieldDraft } from "../../../editor/use-field-draft";
import { Switch } from "../../../kit/Switch";
import { useOptimisticValue } from "../../../kit/use-optimistic-value";
import { Choice } from "../../../views/inspector/fields";
import { AgentSelect } from "./AgentField";
import { CommandField, CommandText } from "./CommandFields";
import { useRunAgents } from "./queries";

interface Props {
  plan: Plan;
  subtask: Subtask;
}

const textOf = (value: unknown) => (typeof value === "string" ? value : undefined);

/** What a subtask that works in a repository runs. */
export function ProgramFields({ plan, subtask }: Props) {
  if (!runsCommand(subtask)) return <AgentFields plan={plan} subtask={subtask} />;
  return (
    <>
      <OwnCommand
        subtask={subtask}
        field="command"
        label={t("Command")}
        hint={t("The subtask fails if this does. Files that it changes are committed.")}
      />
      <OwnCommand
        subtask={subtask}
        field="check"
        label={t("Check")}
        hint={t("Runs after the command, in place of the plan's check.")}
      />
    </>
  );
}

function AgentFields({ plan, subtask }: Props) {
  const editor = useEditor();
  const id = useId();
  const { data: agents } = useRunAgents(useView(({ state }) => state.grant?.repository));
  const { agent: usual } = codingSettingsOf(plan);
  const usualTitle = usual && (agents?.find(({ name }) => name === usual)?.title ?? revealHiddenCharacters(usual));
  const [agent, showAgent] = useOptimisticValue(textOf(subtask.agent)?.trim() ?? "");
  const [mayFail, showMayFail] = useOptimisticValue(checkMayFail(subtask));
  const [waits, showWaits] = useOptimisticValue(waitsForReview(subtask));
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <label htmlFor={id} className="caption">
          {t("Agent")}
        </label>
        <AgentSelect
          id={id}
          className="field min-h-7 w-auto min-w-0 py-0 text-xs"
          agents={agents}
          value={agent}
          none={usualTitle ? t("The plan's: {agent}", { agent: usualTitle }) : t("The plan's")}
          onChange={(name) => showAgent(name, editor.edit(reviseSubtask(subtask.id, { agent: name || null })))}
        />
      </div>
      <CheckChoice plan={plan} subtask={subtask} />
      {programsOf(plan, subtask).check && (
        <Switch
          label={t("Tests may still fail")}
          value={mayFail}
          onChange={(on) => showMayFail(on, editor.edit(reviseSubtask(subtask.id, { checkMayFail: on || null })))}
        />
      )}
      <Switch
        label={t("Wait for my review")}
        value={waits}
        onChange={(on) => showWaits(on, editor.edit(reviseSubtask(subtask.id, { waitForReview: on || null })))}
      />
    </>
  );
}

const CHECKS = { plan: t("The plan's"), own: t("Its own"), none: t("None") };

function CheckChoice({ plan, subtask }: Props) {
  const editor = useEditor();
  const own = textOf(subtask.check);
  const { check } = codingSettingsOf(plan);
  // An empty check of its own is stored as none, but its field must stay while the user types in it.
  const [isWriting, setWriting] = useState(Boolean(own?.trim()));
  const choice = own === undefined ? "plan" : own.trim() || isWriting ? "own" : "none";
  const choose = (chosen: keyof typeof CHECKS) => {
    setWriting(chosen === "own");
    return editor.edit(reviseSubtask(subtask.id, { check: { plan: null, own: check ?? "", none: "" }[chosen] }));
  };
  return (
    <>
      <Choice label={t("Check")} options={CHECKS} value={choice} onChange={choose} />
      {choice === "plan" && check && <CommandText text={check} />}
      {choice === "own" && (
        <OwnCommand
          subtask={subtask}
          field="check"
          label={t("Its check")}
          hint={t("Must pass before this subtask is done.")}
        />
      )}
    </>
  );
}

interface OwnCommandProps {
  subtask: Subtask;
  field: "command" | "check";
  label: string;
  hint: string;
}

function OwnCommand({ subtask, field, label, hint }: OwnCommandProps) {
  // Only on an agent's subtask does an empty check mean something else than an absent one.
  const edit = (text: string) => reviseSubtask(subtask.id, { [field]: text || (runsCommand(subtask) ? null : "") });
  const { draft: _, ...typing } = useFieldDraft(textOf(subtask[field]) ?? "", edit);
  return <CommandField label={label} hint={hint} {...typing} />;
}
