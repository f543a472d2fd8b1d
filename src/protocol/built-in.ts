import { formatBytes } from "../base/format";
import { listOf } from "../base/text";
import { DEFAULT_MODEL } from "../llm/built-in";

/** The progress of the current download. */
export interface Download {
  what: "engine" | "model";
  bytes: number;
  totalBytes: number;
}

/** The download status of the built-in engine and one model: `builtin`, or a file. */
export interface BuiltInStatus {
  /** A file's path is made absolute. */
  model: string;
  /** The bytes still to download. The model can be used when both are 0. */
  missing: { engine: number; model: number };
  /** The bytes that removing the downloads would free. */
  storedBytes: number;
  folder: string;
  /** The download in progress, which may be for another model. */
  download?: Download & { model: string };
  /** Why the last download failed. */
  problem?: string;
}

export function missingBytes({ missing }: Pick<BuiltInStatus, "missing">): number {
  return missing.engine + missing.model;
}

/** Such as "1.28 GB for Qwen3.5 2B and 49 MB for the engine". */
export function describeMissing({ engine, model }: BuiltInStatus["missing"]): string {
  const rest = model < DEFAULT_MODEL.bytes ? "the rest of " : "";
  return listOf([
    ...(model > 0 ? [`${formatBytes(model)} for ${rest}${DEFAULT_MODEL.title}`] : []),
    ...(engine > 0 ? [`${formatBytes(engine)} for the engine`] : []),
  ]);
}

export function percentOf({ bytes, totalBytes }: Download): number {
  return Math.floor((100 * bytes) / totalBytes);
}

export function describeDownload({ what, bytes, totalBytes }: Download): string {
  if (bytes < totalBytes) return `Downloading the ${what}, ${formatBytes(bytes)} of ${formatBytes(totalBytes)}`;
  return what === "engine" ? "Installing the engine" : "Checking the model";
}
