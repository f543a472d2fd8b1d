import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { shownAnswerOf } from "../../../engine/status/shown-answer";
import { isCodingPlan } from "../../../plan/coding";
import { type Command, isAvailable } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { ANSWER_COMMANDS } from "../../running/answer/answer-commands";
import { DIFF_COMMANDS } from "../../running/coding/review/review-commands";
import { rowsSoFarCommands } from "../../running/rows/rows-so-far";
import { EXPORT_COMMANDS } from "./export-commands";

/** Whether the answer is a table with a few words around it, and not a text with a table in it. */
function isMostlyTable(text: string): boolean {
  const inRows = text.split("\n").reduce((sum, line) => sum + (line.startsWith("|") ? line.length : 0), 0);
  return inRows > text.length / 2;
}

/** The formats that suit the result. The answer's own Download menu and the palette have them all. */
function resultCommands(state: PlanState): Command[] {
  const { plan } = state;
  const { copyAnswer, saveWord, saveMarkdown, savePage, saveExcel, saveCsv } = ANSWER_COMMANDS;
  const text = shownAnswerOf(plan)?.text;
  if (!text) return rowsSoFarCommands(state);
  if (isCodingPlan(plan))
    return [
      DIFF_COMMANDS.showPlanDiff,
      { ...copyAnswer, label: t("Copy the change's description") },
      { ...saveMarkdown, label: t("Description as Markdown") },
    ];
  return isMostlyTable(text) ? [saveExcel, saveCsv] : [saveWord, saveMarkdown, savePage];
}

/** The Export menu's groups and its submenu's, without empty ones. `table` is the editor's table of commands. */
export function exportEntries(editor: Editor, table: readonly Command[]): { top: Command[][]; other: Command[][] } {
  const { exportJson, shareLink, exportReport, exportPng, exportSvg, ...forOtherTools } = EXPORT_COMMANDS;
  const placed: readonly Command[] = [...Object.values(EXPORT_COMMANDS), ...Object.values(ANSWER_COMMANDS)];
  // These write no file, but make a copy in the library.
  const copies = table.filter((command) => command.section === "Export" && !placed.includes(command));
  const available = (groups: Command[][]) =>
    groups.map((group) => group.filter((command) => isAvailable(editor, command))).filter(({ length }) => length > 0);
  return {
    top: available([
      resultCommands(editor.view.getState().state),
      [exportJson, ...copies],
      [shareLink, exportReport, exportPng],
    ]),
    other: available([Object.values(forOtherTools), [exportSvg]]),
  };
}
