import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import type { RepositoryView } from "../../protocol/coding-setup";
import { Git } from "../git/git";
import { openRepository } from "../git/open-repository";
import type { Home } from "../home";
import { suggestCommands } from "./suggest-commands";
import { taskFileContext } from "./task-file";

const FILES_SHOWN = 5;

/** The repository of the first folder that is in one. If that cannot be used, the user is told why. */
export async function offeredRepository(folders: readonly string[], home: Home, taskFile?: string) {
  const folder = folders.find(isInRepository);
  return folder ? describeRepository(folder, home, taskFile) : null;
}

/** Git is not asked: on a Mac without the developer tools, starting it opens an installer. */
function isInRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}

export async function typedRepository(typed: string, home: Home, taskFile?: string): Promise<RepositoryView> {
  const folder = typed.replace(/^~(?=$|[\\/])/, homedir);
  // The user cannot see which folder a relative path would start from.
  if (!isAbsolute(folder))
    throw new Refusal(msg("{path} is not a full path. Enter one such as ~/code/shop.", { path: quote(typed) }));
  return describeRepository(folder, home, taskFile);
}

export async function describeRepository(folder: string, home: Home, taskFile?: string): Promise<RepositoryView> {
  const repository = await openRepository(folder, home);
  const { root } = repository;
  const { branch, head, uncommitted } = await repository.status();
  const names = await new Git(root).list(["ls-tree", "-z", "--name-only", head]);
  const [suggested, task] = await Promise.all([
    suggestCommands({ names, read: (name) => repository.readFile(head, name) }),
    taskFile === undefined ? undefined : taskFileContext(taskFile, root),
  ]);
  const files = uncommitted.slice(0, FILES_SHOWN);
  return { root, branch, uncommitted: { count: uncommitted.length, files }, suggested, task };
}
