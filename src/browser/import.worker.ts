import { type Endpoint, expose } from "comlink";
import { isBackup } from "../formats/backup-mark";
import { importPlan } from "../formats/import-plan";
import { type Imported, type ImportOptions, type ImportReport, reportOf } from "../formats/import-report";
import { checkByteLimit, LIMITS } from "../plan/limits";

export interface ReadFile extends Pick<Imported, "plan" | "format" | "formatTitle"> {
  report: ImportReport;
}

export type Read = typeof read;

const MARKER_BYTES = 4096;

expose(read, self as Endpoint);

/** `id` is for a plan that has none of its own. */
async function read(file: Blob, id: string, options: ImportOptions): Promise<ReadFile | "backup"> {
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
