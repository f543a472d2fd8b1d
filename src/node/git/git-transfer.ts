import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { CommitTransfer } from "../../workers/coding-exchange";
import { Commits } from "./commits";
import { checkedId, Git } from "./git";

/** Prints what commits add, whatever the user's configuration says. */
const SHOW_CHANGES = [
  "log",
  "--stdin",
  "--format=",
  "--patch",
  "--text",
  "--unified=0",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--no-show-signature",
];

/**
 * Throws a `Refusal` for a shallow clone, whose first commit is not that of the others. It packs no commit that adds one
 * of `secrets`, which cannot be taken out of a commit as they can out of text.
 */
export async function gitTransfer(root: string, secrets: readonly string[] = []): Promise<CommitTransfer> {
  const git = new Git(root);
  const commits = new Commits(git);
  if ((await git.line(["rev-parse", "--is-shallow-repository"])) === "true")
    throw new Refusal(
      msg("{folder} is a shallow clone. To use it with workers, run git fetch --unshallow.", { folder: root }),
    );

  async function refuseSecrets(revisions: string): Promise<void> {
    const added = (await git.run(SHOW_CHANGES, { input: revisions })).match(/(?<=^|\n)\+[^\n]*/g) ?? [];
    const text = added.map((line) => line.slice(1)).join("\n");
    if (secrets.some((secret) => text.includes(secret)))
      throw new Refusal(
        msg("The change holds one of this worker's keys, so it was not sent. Keep keys out of the files, then resume."),
      );
  }

  return {
    identity: await git.line(["rev-list", "--first-parent", "--max-parents=0", "HEAD"]),
    recentCommits: async () => (await git.line(["rev-list", "--max-count=300", "--all"])).split("\n"),

    async pack(wanted, except) {
      const unknown = await commits.missing(except);
      const known = except.filter((commit) => !unknown.includes(commit));
      const input = [...wanted.map(checkedId), ...known.map((commit) => `^${commit}`), ""].join("\n");
      if (secrets.length > 0) await refuseSecrets(input);
      const bytes = await git.run(["pack-objects", "--revs", "--stdout", "--quiet"], { input, encoding: "latin1" });
      return Buffer.from(bytes, "latin1").toString("base64");
    },

    async unpack(pack, wanted) {
      await git.run(["unpack-objects", "-q"], {
        input: Buffer.from(pack, "base64").toString("latin1"),
        encoding: "latin1",
      });
      // This fails if any file or ancestor is missing, so no ref is made to a commit that cannot be checked out.
      await git.run(["rev-list", "--objects", "--quiet", ...wanted.map(checkedId), "--not", "--all"]);
      for (const commit of wanted) await commits.keep(commit, "commits");
    },
  };
}
