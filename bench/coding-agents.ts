import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plan } from "../src/plan/schema";
import { layered, plan } from "../src/testing/build-plan";
import { gitIn, TestRepository, writeFiles } from "../src/testing/git-repository";
import { SCRIPTED_AGENT, ScriptedAgent } from "../src/testing/scripted-agents";
import { median } from "./percentile";
import { type Figure, type Rig, ratio } from "./rig";

type Bench = Pick<Rig, "workspace">;

const SLOTS = 4;

interface Time {
  seconds: number;
  cpu: number;
}

/** Of all the processes that this one has waited for, and theirs, as Linux counts it. Elsewhere it is NaN. */
function cpuOfChildren(): number {
  const fields = existsSync("/proc/self/stat")
    ? readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ")
    : [];
  return (Number(fields?.[13]) + Number(fields?.[14])) / 100;
}

async function timeOf(work: () => unknown): Promise<Time> {
  const [started, cpu] = [performance.now(), cpuOfChildren()];
  await work();
  return { seconds: (performance.now() - started) / 1000, cpu: cpuOfChildren() - cpu };
}

let runs = 0;

/** Times the whole command. The goal differs each time, so that nothing is reused. */
async function run({ workspace }: Bench, { root }: TestRepository, cards: Plan, flags: string[] = [], exitCode = 0) {
  const name = `Run ${++runs}`;
  writeFileSync(join(workspace.dir, "plan.json"), JSON.stringify({ ...cards, id: name, name, description: name }));
  const args = ["run", "plan.json", "--repo", root, "--agent", "scripted", "--concurrency", `${SLOTS}`, ...flags];
  return timeOf(async () => {
    const { code, stderr } = await workspace.run(args);
    if (code !== exitCode) throw new Error(stderr);
  });
}

/** A repository with `size` files of 1 kB, 100 to a folder. */
function repositoryOf({ workspace }: Bench, size: number): TestRepository {
  const file = (n: number) => [`src/${Math.floor(n / 100)}/${n}.js`, `export const value = ${n};\n`.repeat(40)];
  const files = Object.fromEntries(Array.from({ length: size }, (_, n) => file(n)));
  const repository = new TestRepository(files, join(workspace.dir, `project-${++runs}`));
  repository.git("gc", "--quiet");
  return repository;
}

const chainOf = (length: number) => plan(Array.from({ length }, (_, n) => n).join(">"));

export async function cardOverhead(bench: Bench, { files = 10_000, cards = 8, rounds = 5 } = {}): Promise<Figure[]> {
  const agent = new ScriptedAgent(bench.workspace.home);
  const repository = repositoryOf(bench, files);
  const bare = () =>
    timeOf(() => {
      for (let card = 0; card < cards; card++) {
        const folder = join(bench.workspace.dir, "bare");
        repository.git("worktree", "add", "--quiet", "--detach", folder);
        writeFiles(folder, { "card.txt": `${card}\n` });
        gitIn(folder, "add", "--all");
        gitIn(folder, "commit", "--quiet", "--message", "Card");
        repository.git("worktree", "remove", folder);
      }
    });
  // The difference leaves out the command's start-up, the delivery, and the time that the agent takes to start.
  const planvas = async (flags: string[]): Promise<Time> => {
    const one = await run(bench, repository, chainOf(1), flags);
    const more = await run(bench, repository, chainOf(cards + 1), flags);
    const agents = await timeOf(() => {
      for (let card = 0; card < cards; card++) execFileSync(process.execPath, [SCRIPTED_AGENT, agent.folder]);
    });
    return { seconds: more.seconds - one.seconds - agents.seconds, cpu: more.cpu - one.cpu - agents.cpu };
  };
  const samples: Record<"bare" | "plain" | "checked", Time>[] = [];
  for (let round = 0; round < rounds; round++)
    samples.push({ bare: await bare(), plain: await planvas([]), checked: await planvas(["--check", "true"]) });

  const figure = (kind: "plain" | "checked", unit: keyof Time): Figure => {
    const [ours = 0, theirs = 0] = [kind, "bare" as const].map(
      (name) => median(samples.map((sample) => sample[name][unit])) / cards,
    );
    const measure = `A card${kind === "checked" ? " with a check" : ""} ÷ bare git, ${unit === "cpu" ? "CPU time" : "time"}`;
    const value = `${(ours / theirs).toFixed(2)} (${ours.toFixed(2)} and ${theirs.toFixed(2)} s)`;
    // On a busy machine the difference can be negative, which is no result.
    return unit === "cpu"
      ? { measure, value }
      : { measure, value, goal: "≤ 1.5", met: ours > 0 && ours / theirs <= 1.5 };
  };
  return [figure("plain", "seconds"), figure("plain", "cpu"), figure("checked", "seconds"), figure("checked", "cpu")];
}

export async function agentSchedule(bench: Bench, cardSeconds = 10): Promise<Figure> {
  new ScriptedAgent(bench.workspace.home, { cards: { "*": [[{ wait: cardSeconds * 1000 }, { work: true }]] } });
  const stage = [1, 2, 3, 4];
  const cards = plan(stage.flatMap((from) => stage.map((to) => `a${from}>b${to} b${from}>c${to}`)).join(" "));
  const { seconds } = await run(bench, repositoryOf(bench, 100), cards);
  return ratio(`12 cards of ${cardSeconds} s on ${SLOTS} slots ÷ the best schedule`, seconds / (3 * cardSeconds), 1.15);
}

export async function agentGrowth(bench: Bench, size = 200): Promise<Figure[]> {
  const idle = [[{ say: "I would rather not." }]];
  new ScriptedAgent(bench.workspace.home, { cards: { "Step x": idle, "Step y": idle } });
  const measure = async (cards: Plan, exitCode = 0) => {
    const repository = repositoryOf(bench, 100);
    // Git lists a worktree from before its first file until after its last.
    const list = join(repository.root, ".git", "worktrees");
    let most = 0;
    const sampler = setInterval(() => {
      try {
        most = Math.max(most, readdirSync(list).length);
      } catch {
        // Git deletes the list with the last worktree.
      }
    }, 5);
    const { seconds } = await run(bench, repository, cards, [], exitCode).finally(() => clearInterval(sampler));
    return { seconds, most, left: repository.worktrees().length };
  };
  const few = layered(size / 100, 10);
  const small = await measure(few);
  const large = await measure(layered(size / 10, 10));
  const failing = await measure({ ...few, subtasks: [...plan("x y").subtasks, ...few.subtasks] }, 1);
  const onDisk = (what: string, { most, left }: typeof large, failures: number): Figure => ({
    measure: `Worktrees at once, and at the end, ${what}`,
    value: `${most} and ${left}`,
    goal: `≤ ${SLOTS + failures} and ${failures}`,
    met: most <= SLOTS + failures && left <= failures,
  });
  const growth = large.seconds / small.seconds;
  return [
    {
      ...ratio(`${size} cards ÷ ${size / 10}, time`, growth, 12),
      value: `${growth.toFixed(1)} (${large.seconds.toFixed(1)} s)`,
    },
    onDisk(`${size} cards on ${SLOTS} slots`, large, 0),
    onDisk("with 2 cards that fail", failing, 2),
  ];
}
