import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { isInside, realPathOf } from "./real-paths";

/**
 * The folders of the PATH that a repository cannot put a program in. `npx` and `npm run` add the project's
 * `node_modules/.bin`, and tools such as direnv add its other folders.
 */
export function trustedFolders(repository?: string): string[] {
  const root = repository && realPathOf(repository);
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !/node_modules[/\\]\.bin[/\\]?$/.test(folder))
    .filter((folder) => !root || !isInside(root, realPathOf(folder) ?? folder));
}

/** `name` is a full path, or a name to look for in `folders`. */
export function findProgram(name: string, folders: readonly string[]): string | undefined {
  const endings = process.platform === "win32" ? [".exe", ".cmd", ".bat", ""] : [""];
  const places = isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name));
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
