import { Download } from "lucide-react";
import { t } from "../../../base/i18n";
import type { Command } from "../../editor/command";
import { useEditor, useView } from "../../editor/editor";
import { IconButton } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { ANSWER_COMMANDS, tableCountOf } from "./answer-commands";

/** Saves the answer in any format. Excel and CSV are offered only if it has a table. */
export function DownloadMenu() {
  const editor = useEditor();
  const tables = useView(() => tableCountOf(editor));
  const { saveWord, saveExcel, saveCsv, saveMarkdown, savePage } = ANSWER_COMMANDS;
  const item = (label: string, { icon, run }: Command) => ({ label, icon, onSelect: () => editor.perform(run) });
  const tableItems = [item("Excel", saveExcel), item(tables > 1 ? t("CSV of the first table") : "CSV", saveCsv)];
  return (
    <Menu
      items={[
        item("Word", saveWord),
        ...(tables > 0 ? tableItems : []),
        item("Markdown", saveMarkdown),
        item(t("Web page"), savePage),
      ]}
    >
      <IconButton icon={Download} label={t("Download")} />
    </Menu>
  );
}
