import { t } from "../../../base/i18n";
import { codingSettingsOf, programsOf } from "../../../plan/coding";
import { addSubtask, type Edit } from "../../../plan/edits";
import type { CheckResult } from "../../journal/coding/events";
import { lastSubtasks } from "../../status/answer";
import { fenced } from "./agent-prompts";

/** Adds an agent's subtask after the last ones, so that it starts from the merged work that failed `check`. */
export function addFixingSubtask(id: string, { command, output }: CheckResult): Edit {
  return (plan) => {
    const agent = codingSettingsOf(plan).agent ? undefined : programsOf(plan).agent;
    const description = [
      `${t("The other tasks' work fails this check once it is put together:")}\n${fenced(command)}`,
      output && `${t("Its output ended with:")}\n${fenced(output)}`,
      t("Fix the cause, and keep what each task set out to do."),
    ];
    return addSubtask({
      id,
      name: t("Make the merged work pass the check"),
      description: description.filter(Boolean).join("\n\n"),
      dependsOn: lastSubtasks(plan).map((last) => last.id),
      state: "TODO",
      assignee: "agent",
      ...(agent && { agent }),
    })(plan);
  };
}
