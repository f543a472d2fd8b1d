import { download } from "../../../browser/download";
import { drawFigureInWorker } from "../../../browser/figures";
import type { PlanState } from "../../../engine/journal/state";
import { TimeSlice } from "../../kit/time-slice";

/** Downloads the answer as a web page. */
export async function savePage(title: string, state: PlanState): Promise<void> {
  const { answerPage } = await import("../../../sharing/answer-page");
  const slice = new TimeSlice();
  const pause = () => (slice.isOver ? slice.next() : undefined);
  download(title, "html", "text/html", await answerPage(state, { title, draw: drawFigureInWorker, pause }));
}
