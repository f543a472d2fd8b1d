import { FileSpreadsheet, Table } from "lucide-react";
import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { itemProgressOf } from "../../../engine/status/item-progress";
import type { Command } from "../../editor/command";
import { saveTables } from "../../kit/SaveTable";
import { gridOf, savedTableOf } from "./grid-rows";

/** Saves the last table that has a finished row. One failed row holds back the answer, but not the other rows. */
export function rowsSoFarCommands(state: PlanState): Command[] {
  const subtask = state.plan.subtasks.findLast((one) => itemProgressOf(state, one)?.done);
  const grid = subtask && gridOf(state, subtask);
  if (!subtask || !grid) return [];
  const { title, rows, caveats } = savedTableOf(state, subtask, grid);
  const save = (to: "xlsx" | "csv") => () => saveTables(title, to, [{ name: title, rows: rows() }], caveats);
  return [
    { section: "Export", label: t("Table so far as Excel"), icon: FileSpreadsheet, run: save("xlsx") },
    { section: "Export", label: t("Table so far as CSV"), icon: Table, run: save("csv") },
  ];
}
