import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { CommitTransfer } from "../../workers/coding-exchange";
import { Commits } from "./commits";
import { checkedId, Git } from "./git";

/** Throws a `Refusal` for a shallow clone, whose first commit is not that of the others. */
export async function gitTransfer(root: string): Promise<CommitTransfer> {
  const git = new Git(root);
  const commits = new Commits(git);
  if ((await git.line(["rev-parse", "--is-shallow-repository"])) === "true")
    throw new Refusal(
      msg("{folder} is a shallow clone. To use it with workers, run git fetch --unshallow.", { folder: root }),
    );
  return {
    identity: await git.line(["rev-list", "--first-parent", "--max-parents=0", "HEAD"]),
    recentCommits: async () => (await git.line(["rev-list", "--max-count=300", "--all"])).split("\n"),

    async pack(wanted, except) {
      const unknown = await commits.missing(except);
      const known = except.filter((commit) => !unknown.includes(commit));
      const input = [...wanted.map(checkedId), ...known.map((commit) => `^${commit}`), ""].join("\n");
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
