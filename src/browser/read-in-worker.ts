import { wrap } from "comlink";
import { translate } from "../base/i18n";
import { addMessages, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { ImportOptions } from "../formats/import-report";
import type { Read, ReadFile } from "./import.worker";
import { newId } from "./new-id";
import { unlessCrashed } from "./worker-crash";

/** Reads a plan in any format off the main thread. Each file gets a new worker, so its memory is freed after. */
export async function readInWorker(file: Blob, options: ImportOptions = {}): Promise<ReadFile | "backup"> {
  const worker = new Worker(new URL("./import.worker.ts", import.meta.url), { type: "module" });
  const reading: ReturnType<Read> = wrap<Read>(worker)(file, newId(), options);
  const failure = msg("Planvas could not start reading the file. Reload the page and try again.");
  const read = await unlessCrashed(worker, reading, failure).finally(() => worker.terminate());
  if (read === "backup") return read;
  addMessages(read.messages);
  if ("problem" in read) throw new Refusal(read.problem);
  const { plan, format, formatTitle, report, defaultName } = read;
  addMessages(report.messages);
  return { plan: defaultName ? { ...plan, name: translate(defaultName) } : plan, format, formatTitle, report };
}
