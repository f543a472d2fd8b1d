import { proxy, wrap } from "comlink";
import { currentLanguage, t } from "../base/i18n";
import type { AnswerToSave } from "../sharing/answer-to-save";
import type { DrawDiagram } from "../sharing/word/word-file";
import { diagramSvgInWorker } from "./figures";
import { rasterise } from "./rasterise";
import type { WordWriter } from "./word.worker";
import { unlessCrashed } from "./worker-crash";

/** A worker cannot draw an SVG on a canvas, so it asks the page for each picture. */
const drawDiagram: DrawDiagram = async (source) => {
  const drawing = await diagramSvgInWorker(source, "light");
  if (!drawing) return undefined;
  // Word's dark mode would hide dark arrows on a clear background.
  const { png } = await rasterise(drawing, "white");
  return { png: new Uint8Array(await png.arrayBuffer()), width: drawing.width, height: drawing.height };
};

/** Writes the .docx file off the main thread, since a long table takes seconds. */
export function wordFileInWorker({ check, ...answer }: AnswerToSave): Promise<Uint8Array<ArrayBuffer>> {
  const worker = new Worker(new URL("./word.worker.ts", import.meta.url), { type: "module" });
  const writer = wrap<WordWriter>(worker);
  // The check needs the plan's state, which stays on this thread.
  const writing = writer
    .setLanguage(currentLanguage())
    .then(() => writer.addressesIn(answer.text))
    .then((addresses) => writer.write(answer, new Set(addresses.filter(check)), proxy(drawDiagram)));
  const failure = t("The Word file could not be written. Reload the page and try again.");
  return unlessCrashed(worker, writing, failure).finally(() => worker.terminate());
}
