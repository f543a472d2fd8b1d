import { Copy, FileClock, FileCode, FileSpreadsheet, FileText, FileType, Printer, Table } from "lucide-react";
import { t } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import { type ShownAnswer, shownAnswerOf } from "../../../engine/status/shown-answer";
import { countTables } from "../../../formats/rows/markdown-tables";
import type { Command } from "../../editor/command";
import { focusPanel } from "../../editor/controls";
import type { Editor } from "../../editor/editor";
import { copyAnswer, saveItsTables, saveMarkdown, savePage, saveWord } from "./save-answer";

const stateOf = ({ view }: Editor) => view.getState().state;
const shownIn = (editor: Editor) => shownAnswerOf(stateOf(editor).plan);
const tablesIn = memo(({ text }: ShownAnswer) => countTables(text));

export function tableCountOf(editor: Editor): number {
  const shown = shownIn(editor);
  return shown ? tablesIn(shown) : 0;
}

const ON_ANSWER = {
  section: "Export",
  whenWatched: false,
  applies: (editor: Editor) => Boolean(shownIn(editor)?.text),
} as const;
const ON_TABLES = { ...ON_ANSWER, applies: (editor: Editor) => tableCountOf(editor) > 0 };

async function showAnswer(editor: Editor): Promise<void> {
  editor.showPanel(shownIn(editor)?.outOfDate ? "earlier-answer" : "answer");
  await focusPanel();
}

export const ANSWER_COMMANDS = {
  copyAnswer: {
    ...ON_ANSWER,
    label: t("Copy the answer"),
    icon: Copy,
    aliases: t("result clipboard markdown"),
    run: (editor) => copyAnswer(stateOf(editor)),
  },
  saveWord: {
    ...ON_ANSWER,
    label: t("Answer as Word"),
    icon: FileText,
    aliases: t("download save result docx document"),
    run: (editor) => saveWord(stateOf(editor)),
  },
  saveExcel: {
    ...ON_TABLES,
    label: t("Table as Excel"),
    icon: FileSpreadsheet,
    aliases: t("download save result answer xlsx spreadsheet"),
    run: (editor) => saveItsTables(stateOf(editor), "xlsx"),
  },
  saveCsv: {
    ...ON_TABLES,
    label: t("Table as CSV"),
    icon: Table,
    aliases: t("download save result answer spreadsheet"),
    run: (editor) => saveItsTables(stateOf(editor), "csv"),
  },
  saveMarkdown: {
    ...ON_ANSWER,
    label: t("Answer as Markdown"),
    icon: FileType,
    aliases: t("download save result text"),
    run: (editor) => saveMarkdown(stateOf(editor)),
  },
  savePage: {
    ...ON_ANSWER,
    label: t("Answer as a web page"),
    icon: FileCode,
    aliases: t("download save result html"),
    run: (editor) => savePage(stateOf(editor)),
  },
  printAnswer: {
    ...ON_ANSWER,
    label: t("Print the answer"),
    icon: Printer,
    aliases: t("result pdf paper"),
    async run(editor) {
      // The browser prints what the panel shows.
      if (!document.querySelector("[data-answer]")) await showAnswer(editor);
      print();
    },
  },
  goToEarlierAnswer: {
    label: t("Earlier answer"),
    icon: FileClock,
    section: "Go to",
    aliases: t("show result out of date"),
    whenWatched: false,
    applies: (editor) => shownIn(editor)?.outOfDate === true,
    run: showAnswer,
  },
} satisfies Record<string, Command>;
