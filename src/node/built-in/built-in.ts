import { existsSync } from "node:fs";
import { mkdir, readdir, rm, statfs } from "node:fs/promises";
import { join, resolve } from "node:path";
import { formatBytes } from "../../base/format";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { sum } from "../../base/statistics";
import { BUILT_IN, DEFAULT_MODEL } from "../../llm/built-in";
import type { Fetch } from "../../llm/provider";
import { type BuiltInStatus, type Download, missingBytes } from "../../protocol/built-in";
import { describeFileError, diskUsage } from "../files";
import { npmInstall } from "../npm-install";
import { Engine } from "./engine";
import { engineFetch } from "./engine-fetch";
import { type Binary, binariesFor, ENGINE_VERSION, engineBytes, engineProject, thisComputer } from "./engine-packages";
import { download, findOnHub, partialPathOf } from "./hub";
import { checkMemory, checkModelFile } from "./model-file";

/** Disk space for each downloaded byte: the unpacked engine plus npm's cached copy. */
const ENGINE_DISK_FACTOR = 3;
const DISK_FULL_ADVICE = msg("Free some space and try again, or set PLANVAS_HOME to a folder on another disk.");

export interface DownloadOptions {
  signal: AbortSignal;
  /** Called with what is missing, before any network request. */
  onMissing?(missing: BuiltInStatus["missing"]): void;
  onDownload?(download: Download): void;
}

/** The built-in model's part of PLANVAS_HOME: the engine and the default model, and the way to call them. */
export class BuiltIn {
  readonly fetch: Fetch;
  readonly folder: string;
  private readonly engineFolder: string;
  private readonly defaultPath: string;
  private readonly engine: Engine;
  private engineSize?: Promise<number>;
  private binaries?: Promise<Binary[]>;

  constructor(
    homePath: string,
    private readonly stallMs: number,
  ) {
    this.folder = resolve(homePath, "built-in");
    this.engineFolder = join(this.folder, `engine-${ENGINE_VERSION}`);
    this.defaultPath = join(this.folder, DEFAULT_MODEL.file);
    this.engine = new Engine(this.engineFolder);
    this.fetch = engineFetch(this.engine, async (model) => {
      if (missingBytes({ missing: await this.missing(model) }) === 0) return this.pathOf(model);
      throw new Refusal(msg("The built-in model is no longer downloaded. Try again to get it back."));
    });
  }

  /** Refuses a file that is not a model. */
  async status(model: string): Promise<BuiltInStatus> {
    const sizes = await Promise.all((await this.downloadedPaths()).map((path) => this.bytesOf(path)));
    return { model, missing: await this.missing(model), storedBytes: sum(sizes), folder: this.folder };
  }

  async missing(model: string): Promise<BuiltInStatus["missing"]> {
    if (model !== BUILT_IN) await checkModelFile(model);
    const engine = existsSync(this.engineFolder) ? 0 : engineBytes(await this.localBinaries());
    if (existsSync(this.pathOf(model))) return { engine, model: 0 };
    const arrived = Math.max(0, ...(await Promise.all((await this.partialDownloads()).map(diskUsage))));
    // At least 1, because a complete partial file must still be verified.
    return { engine, model: Math.max(1, DEFAULT_MODEL.bytes - arrived) };
  }

  /** Downloads whatever a model still needs. A cancelled download resumes the next time. */
  async prepare(model: string, options: DownloadOptions): Promise<void> {
    const missing = await this.missing(model);
    if (missingBytes({ missing }) === 0) return;
    options.onMissing?.(missing);
    await this.fetchMissing(missing, options).catch((cause: NodeJS.ErrnoException) => {
      options.signal.throwIfAborted();
      if (cause.code === "ENOSPC" || cause.code === "EDQUOT") {
        throw new Error(
          msg("The disk that holds {folder} is full. What arrived is kept. {advice}", {
            folder: this.folder,
            advice: DISK_FULL_ADVICE,
          }),
          {
            cause,
          },
        );
      }
      throw cause.syscall
        ? new Error(
            msg("Cannot write to {folder}. {cause}.", { folder: this.folder, cause: describeFileError(cause) }),
            { cause },
          )
        : cause;
    });
  }

  /** Deletes what Planvas downloaded, and never a file that the user put beside it. */
  async remove(): Promise<void> {
    this.engine.stop();
    for (const path of await this.downloadedPaths()) await rm(path, { recursive: true, force: true, maxRetries: 5 });
    this.engineSize = undefined;
  }

  private async fetchMissing(missing: BuiltInStatus["missing"], { signal, onDownload }: DownloadOptions) {
    const transfer = { signal, stallMs: this.stallMs };
    // Do the quick checks first, so that nothing is downloaded in vain.
    if (missing.model > 0) checkMemory(DEFAULT_MODEL.bytes);
    const file =
      missing.model > 0 ? await findOnHub(DEFAULT_MODEL.repository, DEFAULT_MODEL.file, transfer) : undefined;
    const part = file && partialPathOf(this.defaultPath, file);
    if (file)
      for (const outdated of await this.partialDownloads()) if (outdated !== part) await rm(outdated, { force: true });
    await this.checkDiskSpace(
      missing.engine * ENGINE_DISK_FACTOR + (file && part ? file.bytes - (await diskUsage(part)) : 0),
    );

    if (missing.engine > 0) {
      const totalBytes = missing.engine;
      const report = (bytes: number) =>
        onDownload?.({ what: "engine", bytes: Math.min(bytes, totalBytes), totalBytes });
      report(0);
      await npmInstall(this.engineFolder, await engineProject(await this.localBinaries()), signal, report);
      report(totalBytes);
    }
    if (!file) return;
    await download(file, this.defaultPath, transfer, (bytes) =>
      onDownload?.({ what: "model", bytes, totalBytes: file.bytes }),
    );
  }

  private async checkDiskSpace(needed: number): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const { bavail, bsize } = await statfs(this.folder);
    if (bavail * bsize >= needed) return;
    throw new Error(
      msg("The built-in model needs {needed} in {folder}, and that disk has {free} free. {advice}", {
        needed: formatBytes(needed),
        folder: this.folder,
        free: formatBytes(bavail * bsize),
        advice: DISK_FULL_ADVICE,
      }),
    );
  }

  /** The engine's size is cached: it has thousands of files, and never changes once installed. */
  private async bytesOf(path: string): Promise<number> {
    if (path !== this.engineFolder) return path.includes(".part-") ? 0 : diskUsage(path);
    this.engineSize ??= diskUsage(path);
    return this.engineSize;
  }

  private pathOf(model: string): string {
    return model === BUILT_IN ? this.defaultPath : model;
  }

  private localBinaries(): Promise<Binary[]> {
    this.binaries ??= thisComputer().then(binariesFor);
    return this.binaries;
  }

  private async downloadedPaths(): Promise<string[]> {
    const names = await readdir(this.folder).catch(() => []);
    const ours = names.filter((name) => /^engine-\d/.test(name) || name.startsWith(DEFAULT_MODEL.file));
    return ours.map((name) => join(this.folder, name));
  }

  private async partialDownloads(): Promise<string[]> {
    return (await this.downloadedPaths()).filter((path) => path.endsWith(".part"));
  }
}

const homes = new Map<string, BuiltIn>();

/** One for each home in a process, so that a program that plans and then runs loads the model once. */
export function builtInAt(homePath: string, stallSeconds = 60): BuiltIn {
  const builtIn = homes.get(homePath) ?? new BuiltIn(homePath, stallSeconds * 1000);
  homes.set(homePath, builtIn);
  return builtIn;
}
