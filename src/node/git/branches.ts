import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import type { DeliveredBranch, Repository } from "../../engine/executors/coding/workspace";
import { hashOf } from "../../engine/journal/fingerprint";
import { checkedId, type Git } from "./git";

const HEADS = "refs/heads/";
const RECORDS = "refs/planvas/branches/";

/** Where Planvas last put a branch. A plan's word is not enough, since a plan file can claim any branch. */
const recordOf = (name: string) => RECORDS + hashOf(name);

export async function checkBranch(git: Git, name: string, previous?: DeliveredBranch): Promise<void> {
  await checkName(git, name);
  const obstacle = (await Branches.read(git)).obstacleTo(name, previous);
  if (obstacle) throw refusalFor(obstacle);
}

export async function deliver(
  git: Git,
  commit: string,
  { name: wanted, exact, previous }: Parameters<Repository["deliver"]>[1],
): Promise<string> {
  await checkName(git, wanted);
  const branches = await Branches.read(git);
  // No number would help, as git cannot have both "planvas" and "planvas/anything".
  const stem = !exact && branches.above(wanted) ? wanted.replaceAll("/", "-") : wanted;
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    // It was delivered by a run that was killed before it could say so.
    if (branches.isAsDelivered({ branch: name, commit })) return name;
    const obstacle = branches.obstacleTo(name, previous);
    if (obstacle && exact) throw refusalFor(obstacle);
    if (obstacle) continue;
    // One transaction, which fails if the branch has changed since it was read.
    const old = branches.tipOf(name) ?? "0".repeat(commit.length);
    const input = `update ${HEADS}${name} ${checkedId(commit)} ${old}\nupdate ${recordOf(name)} ${commit}\n`;
    await git.run(["update-ref", "-m", "planvas: deliver", "--no-deref", "--stdin"], { input });
    return name;
  }
}

const refusalFor = (obstacle: string) =>
  new Refusal(msg("{obstacle} Choose another name for the plan's branch.", { obstacle }));

async function checkName(git: Git, name: string): Promise<void> {
  const isOdd = /^(-|refs\/|HEAD$|@$)|\0/.test(name) || name.split("/").some((part) => Buffer.byteLength(part) > 240);
  if (isOdd || (await git.attempt(["check-ref-format", HEADS + name])).code !== 0)
    throw refusalFor(msg("{name} is not a valid name for a branch.", { name: quote(name) }));
}

class Branches {
  private readonly names: string[];

  private constructor(private readonly refs: Map<string, { commit?: string; checkout?: string }>) {
    this.names = [...refs.keys()].flatMap((ref) => (ref.startsWith(HEADS) ? ref.slice(HEADS.length) : []));
  }

  static async read(git: Git): Promise<Branches> {
    const format = "--format=%(refname)%00%(objectname)%00%(worktreepath)";
    const rows = (await git.line(["for-each-ref", format, HEADS, RECORDS])).split("\n").map((row) => row.split("\0"));
    return new Branches(new Map(rows.map(([ref = "", commit, checkout]) => [ref, { commit, checkout }])));
  }

  tipOf(name: string): string | undefined {
    return this.refs.get(HEADS + name)?.commit;
  }

  isAsDelivered({ branch, commit }: DeliveredBranch): boolean {
    return this.tipOf(branch) === commit && this.refs.get(recordOf(branch))?.commit === commit;
  }

  above(name: string): string | undefined {
    return this.names.find((other) => name.startsWith(`${other}/`));
  }

  /** Why a delivery cannot go to `name`, in a sentence. */
  obstacleTo(name: string, previous?: DeliveredBranch): string | undefined {
    if (previous?.branch === name && this.isAsDelivered(previous)) {
      const { checkout } = this.refs.get(HEADS + name) ?? {};
      return checkout
        ? msg("The branch {name} is checked out in {checkout}, so Planvas will not move it.", { name, checkout })
        : undefined;
    }
    // Where the file system ignores case, two such names are one branch.
    const same = this.names.find((other) => other.toLowerCase() === name.toLowerCase());
    if (same) return msg("The branch {name} exists already.", { name: same });
    const other = this.above(name) ?? this.names.find((one) => one.startsWith(`${name}/`));
    return other && msg("The branch {other} exists already, and git cannot have {name} beside it.", { other, name });
  }
}
