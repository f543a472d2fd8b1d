import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt } from "../base/text";
import { diskUsage } from "./files";

const PROGRESS_MS = 700;
const NPM_FLAGS = [
  "--ignore-scripts",
  "--no-bin-links",
  "--no-audit",
  "--no-fund",
  "--no-update-notifier",
  // Override the settings that `npm start` and `npm exec` pass down.
  "--global=false",
  "--location=project",
  "--dry-run=false",
  "--loglevel=error",
  // Offline, the default would keep the user waiting for over a minute.
  "--fetch-retry-mintimeout=1000",
  "--fetch-retry-maxtimeout=3000",
];

export interface NpmProject {
  /** What messages call it. */
  title: string;
  /** `package.json`, and perhaps `package-lock.json`. */
  files: Record<string, object>;
  /** What to say if it has no build for this system. */
  unsupported: string;
  /** Whether progress is the bytes that have been downloaded or unpacked. */
  progress: "downloaded" | "unpacked";
}

/** Installs with the user's npm, and so through their registry and proxy. `folder` appears only when complete. */
export async function npmInstall(
  folder: string,
  project: NpmProject,
  signal: AbortSignal,
  onBytes: (bytes: number) => void,
): Promise<void> {
  // The cache survives a failure, so that a retry reuses the packages that did arrive.
  const cache = `${folder}.cache`;
  const staging = await mkdtemp(`${folder}.part-`);
  // npm reports no progress, so the size of what it writes is used instead.
  const growing = project.progress === "downloaded" ? cache : staging;
  let watching = true;
  const watch = setInterval(() => diskUsage(growing).then((bytes) => watching && onBytes(bytes)), PROGRESS_MS);
  try {
    for (const [name, json] of Object.entries(project.files)) {
      await writeFile(join(staging, name), JSON.stringify(json));
    }
    await runNpm(project, staging, cache, signal);
    await rename(staging, folder).catch((error: unknown) => {
      // Another Planvas may have finished first.
      if (!existsSync(folder)) throw error;
    });
    watching = false;
    await rm(cache, { recursive: true, force: true });
  } finally {
    watching = false;
    clearInterval(watch);
    await rm(staging, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function runNpm(project: NpmProject, cwd: string, cache: string, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  // On Windows npm is a batch file, and ending its shell alone would leave it running.
  const shell = process.platform === "win32";
  // npm rejects an inherited `allow-scripts` setting in a project.
  const env = { ...process.env, npm_config_cache: cache, npm_config_allow_scripts: undefined };
  const args = ["package-lock.json" in project.files ? "ci" : "install", ...NPM_FLAGS];
  const running = promisify(execFile)("npm", args, { cwd, env, shell, windowsHide: true });
  const { child } = running;
  const kill = () => (shell ? execFile("taskkill", ["/T", "/F", "/PID", `${child.pid}`]) : child.kill("SIGKILL"));
  signal.addEventListener("abort", kill);
  try {
    await running;
  } catch (error) {
    signal.throwIfAborted();
    throw explainFailure(project, error as NpmFailure);
  } finally {
    signal.removeEventListener("abort", kill);
  }
}

type NpmFailure = NodeJS.ErrnoException & { stderr?: string };

function explainFailure({ title, unsupported }: NpmProject, cause: NpmFailure): Error {
  if (cause.code === "ENOENT") {
    return new Refusal(
      msg("npm is needed to install {title}, but is not on the PATH. Install npm and try again.", { title }),
    );
  }
  const lines = (cause.stderr ?? "").split("\n").map((line) => line.replace(/^npm (error|ERR!) ?/, "").trim());
  if (lines.includes("code EBADPLATFORM")) return new Refusal(unsupported);
  if (lines.includes("code ENOSPC"))
    return Object.assign(new Error(msg("The disk is full."), { cause }), { code: "ENOSPC" });
  const reason = lines.find((line) => line !== "" && !/^(code|syscall|errno|path) /.test(line)) ?? cause.message;
  return new Error(
    msg("npm could not install {title} ({reason}). Check that you are online, and try again.", {
      title,
      reason: excerpt(reason, 200),
    }),
    { cause },
  );
}
