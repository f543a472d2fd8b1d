import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import manifest from "../../../local-model/package.json";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { NpmProject } from "../npm-install";

const ENGINE = "node-llama-cpp";
export const ENGINE_VERSION = manifest.dependencies[ENGINE];

/** The sizes of the packed downloads, in megabytes. */
const SHARED_MB = 38;
const BINARY_MB = {
  "linux-x64": 11,
  "linux-x64-vulkan": 27,
  "linux-x64-cuda": 143,
  "linux-x64-cuda-ext": 177,
  "linux-arm64": 7,
  "mac-arm64-metal": 5,
  "mac-x64": 11,
  "win-x64": 10,
  "win-x64-vulkan": 27,
  "win-x64-cuda": 139,
  "win-x64-cuda-ext": 175,
  "win-arm64": 5,
};
export type Binary = keyof typeof BINARY_MB;

interface Computer {
  platform: string;
  arch: string;
  gpu: "nvidia" | "other" | "none";
}

export async function thisComputer(): Promise<Computer> {
  const { platform, arch } = process;
  const nvidia = await promisify(execFile)("nvidia-smi", ["-L"], { timeout: 5000, windowsHide: true }).then(
    ({ stdout }) => stdout.includes("GPU"),
    () => false,
  );
  return { platform, arch, gpu: nvidia ? "nvidia" : platform !== "linux" || existsSync("/dev/dri") ? "other" : "none" };
}

/** Left to itself npm would fetch every build for the platform: 700 MB on Linux, mostly for GPUs that are not there. */
export function binariesFor({ platform, arch, gpu }: Computer): Binary[] {
  const withGpu = (cpu: "linux-x64" | "win-x64"): Binary[] => [
    cpu,
    // CUDA needs its toolkit, so an NVIDIA card gets Vulkan too, which needs only the driver.
    ...(gpu === "none" ? [] : ([`${cpu}-vulkan`] as const)),
    ...(gpu === "nvidia" ? ([`${cpu}-cuda`, `${cpu}-cuda-ext`] as const) : []),
  ];
  const known: Record<string, Binary[]> = {
    "linux x64": withGpu("linux-x64"),
    "linux arm64": ["linux-arm64"],
    "darwin arm64": ["mac-arm64-metal"],
    "darwin x64": ["mac-x64"],
    "win32 x64": withGpu("win-x64"),
    "win32 arm64": ["win-arm64"],
  };
  const binaries = known[`${platform} ${arch}`];
  if (binaries) return binaries;
  throw new Refusal(
    msg("The built-in model's engine has no build for {platform} on {arch}. Connect a provider instead.", {
      platform,
      arch,
    }),
  );
}

export function engineBytes(binaries: readonly Binary[]): number {
  return binaries.reduce((sum, binary) => sum + BINARY_MB[binary], SHARED_MB) * 1e6;
}

/**
 * The project for npm to install: the pinned engine with only these binaries. They are made required, since npm
 * silently skips an optional package that fails to download.
 */
export async function engineProject(binaries: readonly Binary[]): Promise<NpmProject> {
  const { default: lock } = await import("../../../local-model/package-lock.json");
  const names = binaries.map((binary) => `@${ENGINE}/${binary}`);
  const dependencies = Object.fromEntries([ENGINE, ...names].map((name) => [name, ENGINE_VERSION]));
  const packages = Object.entries<object>(lock.packages).flatMap(([path, entry]) => {
    const name = path.replace("node_modules/", "");
    if (name === "") return [[path, { ...entry, dependencies }]];
    if (name === ENGINE) return [[path, { ...entry, optionalDependencies: undefined }]];
    if (names.includes(name)) return [[path, { ...entry, optional: undefined }]];
    return name.startsWith(`@${ENGINE}/`) ? [] : [[path, entry]];
  });
  return {
    title: msg("the engine"),
    files: {
      "package.json": { ...manifest, dependencies },
      "package-lock.json": { ...lock, packages: Object.fromEntries(packages) },
    },
    unsupported: msg(
      "The built-in model's engine has no build for this system. On Linux it needs glibc. Connect a provider instead.",
    ),
    progress: "downloaded",
  };
}
