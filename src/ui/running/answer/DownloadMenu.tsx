import { Download, FileCode, FileSpreadsheet, FileText, FileType, Table } from "lucide-react";
import { useMemo } from "react";
import { download } from "../../../browser/download";
import { drawFigureInWorker } from "../../../browser/figures";
import { wordFileInWorker } from "../../../browser/word-in-worker";
import type { PlanState } from "../../../engine/journal/state";
import { countTables, markdownTables } from "../../../formats/rows/markdown-tables";
import { MEDIA_TYPES } from "../../../sharing/answer-formats";
import { shownAnswerToSave } from "../../../sharing/answer-to-save";
import { citedAnswer } from "../../../sharing/cited-answer";
import { useEditor } from "../../editor/editor";
import { IconButton } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { saveTables } from "../../kit/SaveTable";
import { TimeSlice } from "../../kit/time-slice";
import { dismissToast, showError, showToast } from "../../kit/toast";

/** Saves the answer in any format. Excel and CSV are offered only if it has a table. */
export function DownloadMenu({ answer }: { answer: string }) {
  const { view } = useEditor();
  const tables = useMemo(() => countTables(answer), [answer]);
  const saving = (save: (state: PlanState) => Promise<void>) => () => void save(view.getState().state).catch(showError);
  const tableItems = [
    { label: "Excel", icon: FileSpreadsheet, onSelect: saving((state) => saveItsTables(state, "xlsx")) },
    {
      label: tables > 1 ? "CSV of the first table" : "CSV",
      icon: Table,
      onSelect: saving((state) => saveItsTables(state, "csv")),
    },
  ];
  return (
    <Menu
      items={[
        { label: "Word", icon: FileText, onSelect: saving(saveWord) },
        ...(tables > 0 ? tableItems : []),
        { label: "Markdown", icon: FileType, onSelect: saving(saveMarkdown) },
        { label: "Web page", icon: FileCode, onSelect: saving(savePage) },
      ]}
    >
      <IconButton icon={Download} label="Download" />
    </Menu>
  );
}

async function saveMarkdown(state: PlanState): Promise<void> {
  download(shownAnswerToSave(state).title, "md", "text/markdown", `${citedAnswer(state)}\n`);
}

async function savePage(state: PlanState): Promise<void> {
  const answer = shownAnswerToSave(state);
  const { answerPage } = await import("../../../sharing/answer-page");
  const slice = new TimeSlice();
  const pause = () => (slice.isOver ? slice.next() : undefined);
  download(answer.title, "html", "text/html", await answerPage(answer, { draw: drawFigureInWorker, pause }));
}

function saveItsTables(state: PlanState, to: "xlsx" | "csv"): Promise<void> {
  const { title, text, caveats } = shownAnswerToSave(state);
  return saveTables(title, to, markdownTables(text), caveats);
}

async function saveWord(state: PlanState): Promise<void> {
  const answer = shownAnswerToSave(state);
  const progress = { text: "Writing the Word file…", persistent: true };
  showToast(progress);
  const file = await wordFileInWorker(answer).finally(() => dismissToast(progress));
  download(answer.title, "docx", MEDIA_TYPES.docx, file);
}
