import { Download, FileSpreadsheet, Table } from "lucide-react";
import { t } from "../../base/i18n";
import { download } from "../../browser/download";
import type { TextTable } from "../../formats/rows/markdown-tables";
import { MEDIA_TYPES } from "../../sharing/answer-formats";
import { IconButton } from "./Button";
import { Menu } from "./Menu";
import { showError, showToast } from "./toast";

/** Downloads the tables as a workbook, or the first as CSV. */
export async function saveTables(
  title: string,
  to: "xlsx" | "csv",
  tables: readonly TextTable[],
  caveats: readonly string[] = [],
): Promise<void> {
  const [first] = tables;
  if (!first) return;
  const { csvFile, excelFile } = await import("../../sharing/table-files");
  download(title, to, MEDIA_TYPES[to], to === "xlsx" ? excelFile(tables, caveats) : csvFile(first));
  if (to === "csv" && caveats.length > 0)
    showToast({ text: t("A CSV file cannot hold the caveats. An Excel file does.") });
}

interface SaveTableProps {
  /** Names the file and its sheet. */
  title: string;
  /** Plain text, with the header first. Called only when a format is chosen. */
  rows(): TextTable["rows"];
  caveats?: readonly string[];
}

export function SaveTable({ title, rows, caveats }: SaveTableProps) {
  const save = (to: "xlsx" | "csv") => () =>
    void saveTables(title, to, [{ name: title, rows: rows() }], caveats).catch(showError);
  return (
    <Menu
      items={[
        { label: t("Excel"), icon: FileSpreadsheet, onSelect: save("xlsx") },
        { label: "CSV", icon: Table, onSelect: save("csv") },
      ]}
    >
      <IconButton icon={Download} label={t("Save table")} className="size-7! *:size-3.5!" />
    </Menu>
  );
}
