import { t } from "../../../base/i18n";
import { copyText } from "../../../browser/clipboard";
import { download } from "../../../browser/download";
import { drawFigureInWorker } from "../../../browser/figures";
import { wordFileInWorker } from "../../../browser/word-in-worker";
import type { PlanState } from "../../../engine/journal/state";
import { markdownTables } from "../../../formats/rows/markdown-tables";
import { MEDIA_TYPES } from "../../../sharing/answer-formats";
import { shownAnswerToSave } from "../../../sharing/answer-to-save";
import { citedAnswer } from "../../../sharing/cited-answer";
import { saveTables } from "../../kit/SaveTable";
import { TimeSlice } from "../../kit/time-slice";
import { dismissToast, showToast } from "../../kit/toast";

export async function copyAnswer(state: PlanState): Promise<void> {
  await copyText(citedAnswer(state));
  showToast({ text: t("Copied as Markdown.") });
}

export function saveMarkdown(state: PlanState): void {
  download(shownAnswerToSave(state).title, "md", "text/markdown", `${citedAnswer(state)}\n`);
}

export async function savePage(state: PlanState): Promise<void> {
  const answer = shownAnswerToSave(state);
  const { answerPage } = await import("../../../sharing/answer-page");
  const slice = new TimeSlice();
  const pause = () => (slice.isOver ? slice.next() : undefined);
  download(answer.title, "html", "text/html", await answerPage(answer, { draw: drawFigureInWorker, pause }));
}

export function saveItsTables(state: PlanState, to: "xlsx" | "csv"): Promise<void> {
  const { title, text, caveats } = shownAnswerToSave(state);
  return saveTables(title, to, markdownTables(text), caveats);
}

export async function saveWord(state: PlanState): Promise<void> {
  const answer = shownAnswerToSave(state);
  const progress = { text: t("Writing the Word file…"), persistent: true };
  showToast(progress);
  const file = await wordFileInWorker(answer).finally(() => dismissToast(progress));
  download(answer.title, "docx", MEDIA_TYPES.docx, file);
}
