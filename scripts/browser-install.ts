// What finding and installing Chromium and Firefox have in common.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

export const IS_ROOT = process.getuid?.() === 0;

export const onPath = (name: string) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));

export function firstInstalled(paths: readonly string[]): string | undefined {
  // A snap cannot reach the temporary folders that the tests hand it.
  return paths.find((path) => !path.startsWith("/snap/") && existsSync(path));
}

/** Debian's packages need only its mirror, which closed build networks usually allow. */
export function canInstallFromDebian(): boolean {
  return IS_ROOT && existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
}

export function installFromDebian(browser: string, debianPackage: string): void {
  install(browser, `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${debianPackage}`);
}

export function install(browser: string, command: string): void {
  console.error(`Installing ${browser} for the tests…`);
  spawnSync(command, { shell: true, stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}
