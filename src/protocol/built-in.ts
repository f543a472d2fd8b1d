import { formatBytes } from "../base/format";
import { formatList, t } from "../base/i18n";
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
  const values = { size: formatBytes(model), name: DEFAULT_MODEL.title };
  const forModel =
    model < DEFAULT_MODEL.bytes ? t("{size} for the rest of {name}", values) : t("{size} for {name}", values);
  return formatList([
    ...(model > 0 ? [forModel] : []),
    ...(engine > 0 ? [t("{size} for the engine", { size: formatBytes(engine) })] : []),
  ]);
}

export function percentOf({ bytes, totalBytes }: Download): number {
  return Math.floor((100 * bytes) / totalBytes);
}

export function describeDownload({ what, bytes, totalBytes }: Download): string {
  if (bytes >= totalBytes) return what === "engine" ? t("Installing the engine") : t("Checking the model");
  const values = { done: formatBytes(bytes), total: formatBytes(totalBytes) };
  return what === "engine"
    ? t("Downloading the engine, {done} of {total}", values)
    : t("Downloading the model, {done} of {total}", values);
}
