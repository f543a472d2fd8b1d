import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { checkDocumentSize, readDocuments, readingStatus } from "../formats/read-document";
import { readBytes } from "../node/files";
import { loadPdfJs } from "../node/pdfjs";
import type { AttachedDocument } from "../plan/background";
import { displayName } from "./plan-files";
import { showProgress } from "./progress";
import { colourise, printStatus, stripControls } from "./terminal";

/** How often to log progress when standard error is not a terminal. */
const LOG_EVERY_MS = 2000;

/** Reads a file's documents, and shows page progress for a PDF. */
export async function readDocumentFile(file: string): Promise<AttachedDocument[]> {
  checkDocumentSize((await stat(file).catch(() => undefined))?.size ?? 0);
  const [name, bytes] = [basename(displayName(file)), await readBytes(file)];
  let status = `Reading ${name}`;
  const progress = showProgress((spinner) => [`${colourise("blue", spinner)} ${stripControls(status)}`]);
  const logger = process.stderr.isTTY ? undefined : setInterval(() => printStatus(status), LOG_EVERY_MS);
  const onPage = (page: number, pages: number) => {
    status = readingStatus(name, page, pages);
    // PDF.js runs on this thread, so yield or no timer would fire until it has finished.
    return setImmediate();
  };
  const warnings: string[] = [];
  try {
    return await readDocuments(name, bytes, loadPdfJs, onPage, (warning) => warnings.push(warning));
  } finally {
    clearInterval(logger);
    progress.end();
    for (const warning of warnings) printStatus(warning);
  }
}
