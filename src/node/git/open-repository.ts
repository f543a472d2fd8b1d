import { realpath, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { Home } from "../home";
import { headOf } from "./checkout";
import { Git, type GitResult } from "./git";
import { GitRepository } from "./git-repository";

export type { CheckoutStatus } from "./checkout";
export type { GitRepository };

/** Opens the repository that holds `folder`, and changes nothing. Throws a `Refusal` if no work can be done there. */
export async function openRepository(folder: string, home: Pick<Home, "path">): Promise<GitRepository> {
  const git = new Git(resolve(folder));
  if (!(await stat(git.folder).catch(() => undefined))?.isDirectory())
    throw new Refusal(
      msg("There is no folder {folder}. Choose the folder of a git repository.", { folder: git.folder }),
    );
  const args = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"];
  const [version, places] = await Promise.all([git.line(["version"]), git.attempt(args)]);
  checkVersion(version);
  if (places.code !== 0) throw whyNotOpened(git.folder, places) ?? git.failure(args, places);
  const [root = "", gitFolder = ""] = await Promise.all(places.stdout.split("\n", 2).map((path) => realpath(path)));
  await headOf(new Git(root));
  return new GitRepository(root, gitFolder, resolve(home.path));
}

/** 2.38 is the first that can merge with no checkout. */
function checkVersion(text: string): void {
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(text) ?? [];
  if (Number(major) * 1000 + Number(minor) < 2038)
    throw new Refusal(
      msg("Coding subtasks need git 2.38 or later, and this is {version}. Update it from git-scm.com.", {
        version: `${version}`,
      }),
    );
}

function whyNotOpened(folder: string, { stderr }: GitResult): Refusal | undefined {
  if (stderr.includes("not a git repository"))
    return new Refusal(
      msg("{folder} is not in a git repository. Choose one, or run git init there and make a first commit.", {
        folder,
      }),
    );
  if (/must be run in a work tree|cannot use bare repository/.test(stderr))
    return new Refusal(
      msg("{folder} is a bare repository or git's own folder. Choose a checkout, or make one with git clone.", {
        folder,
      }),
    );
  const trust = /git config --global --add safe\.directory .*/.exec(stderr)?.[0];
  return trust
    ? new Refusal(
        msg("{folder} belongs to another user, so git does not trust it. If you do, run: {command}", {
          folder,
          command: trust,
        }),
      )
    : undefined;
}
