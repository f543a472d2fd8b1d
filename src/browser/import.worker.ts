import { type Endpoint, expose } from "comlink";
import { type Message, messageFor, withMessages } from "../base/messages";
import { messageOf } from "../base/text";
import { isBackup } from "../formats/backup-mark";
import { importPlan } from "../formats/import-plan";
import { type Imported, type ImportOptions, type ImportReport, reportOf } from "../formats/import-report";
import { checkByteLimit, LIMITS } from "../plan/limits";

export interface ReadFile extends Pick<Imported, "plan" | "format" | "formatTitle"> {
  report: ImportReport;
}

/** An error would lose its class and its messages on the way out of a worker, so it is returned. */
export type Reading = { messages?: Message[] } & ((ReadFile & { defaultName?: string }) | { problem: string });

export type Read = typeof read;

const MARKER_BYTES = 4096;

expose(read, self as Endpoint);

/** `id` is for a plan that has none of its own. */
async function read(file: Blob, id: string, options: ImportOptions): Promise<Reading | "backup"> {
  try {
    const found = await readFile(file, id, options);
    if (found === "backup") return found;
    const { name } = found.plan;
    return { ...found, ...withMessages({ defaultName: messageFor(name) && name }) };
  } catch (error) {
    return withMessages({ problem: messageOf(error) });
  }
}

async function readFile(file: Blob, id: string, options: ImportOptions): Promise<ReadFile | "backup"> {
  const firstBytes = async (length: number) => new Uint8Array(await file.slice(0, length).arrayBuffer());
  // A backup may be huge, and its marker is at the start unless an editor has reordered it.
  if (isBackup(await firstBytes(MARKER_BYTES))) return "backup";
  const bytes = await firstBytes(LIMITS.bytes);
  if (isBackup(bytes)) return "backup";
  checkByteLimit(file.size);
  const imported = importPlan(bytes, () => id, options);
  return {
    plan: imported.plan,
    format: imported.format,
    formatTitle: imported.formatTitle,
    report: reportOf(imported),
  };
}
