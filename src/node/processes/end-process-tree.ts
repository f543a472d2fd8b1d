import { type ChildProcess, type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { listProcesses } from "./list-processes";

// A descendant may leave its process group and lose its parent, but it keeps its environment. So each tree has a mark
// there, which starts with a hash of its folder, so that a later Planvas can find what a killed one left.

const MARK = "STARTED_BY_PLANVAS";
const GRACE_MS = 2000;
const isWindows = process.platform === "win32";

/**
 * Ends a tree if its input closes early, which happens however Planvas ends. A signal handler would miss SIGKILL, and
 * would interfere with the handlers of a program that uses the API. Windows ends a process's children itself.
 */
const WATCHDOG = `read group mark; read ended && exit
for round in 1 2; do
  if [ -d /proc/self ]; then pids=$(grep -lsF "$mark" /proc/[0-9]*/environ | cut -d/ -f3)
  else pids=$(ps axeww -o pid=,command= | grep -F "$mark" | awk '{print $1}'); fi
  kill -s KILL -- "-$group" $pids
done`;

const trees = new WeakMap<ChildProcess, { mark: string; watchdog?: ChildProcess; ended?: Promise<void> }>();

const markOf = (folder: string) => createHash("sha256").update(folder).digest("hex").slice(0, 24);

/** Marks a process as working in `folder`. Inherited marks stay, for a Planvas that another one started. */
export function markedFor(folder: string, env: NodeJS.ProcessEnv, mark = markOf(folder)): NodeJS.ProcessEnv {
  return { ...env, [MARK]: [env[MARK], mark].filter(Boolean).join(",") };
}

/** Like `spawn`, with pipes. The caller must call `endProcessTree`, even if the process has exited. */
export function startProcessTree(
  command: string,
  args: readonly string[],
  { cwd, env, shell }: { cwd: string; env: NodeJS.ProcessEnv; shell?: boolean },
): ChildProcessWithoutNullStreams {
  const mark = markOf(cwd) + randomBytes(8).toString("hex");
  const marked = { ...markedFor(cwd, env, mark), PWD: cwd };
  const child = spawn(command, args, { cwd, env: marked, shell, detached: !isWindows, windowsHide: true });
  trees.set(child, { mark, watchdog: child.pid && !isWindows ? startWatchdog(child.pid, mark) : undefined });
  return child;
}

function startWatchdog(group: number, mark: string): ChildProcess {
  const env = { PATH: process.env.PATH };
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.on("error", () => {}).unref();
  watchdog.stdin.on("error", () => {}).write(`${group} ${mark}\n`);
  return watchdog;
}

/** Ends a process from `startProcessTree` and all that it started: with SIGTERM, and with SIGKILL after `graceMs`. */
export async function endProcessTree(child: ChildProcess, graceMs = GRACE_MS): Promise<void> {
  const [tree, { pid }] = [trees.get(child), child];
  if (!tree || !pid) return;
  tree.ended ??= isWindows
    ? endOnWindows(child)
    : endMarked(tree.mark, graceMs, pid).then(() => void tree.watchdog?.stdin?.end("\n"));
  await tree.ended;
}

/** Ends what any Planvas started in `folder`. The user's own shell or editor there is left alone. */
export async function endProcessesIn(folder: string): Promise<void> {
  if (!isWindows) await endMarked(markOf(folder), 0);
}

function endOnWindows({ pid, exitCode }: ChildProcess): Promise<void> {
  return new Promise((resolve) => {
    if (exitCode === null) execFile("taskkill", ["/pid", `${pid}`, "/t", "/f"], { windowsHide: true }, () => resolve());
    else resolve();
  });
}

async function endMarked(mark: string, graceMs: number, leader?: number): Promise<void> {
  const killAt = performance.now() + graceMs;
  const signalled = new Set<number>();
  // A process that is stuck in the kernel, or that has become another user's, cannot be ended.
  for (let pause = 5; performance.now() < killAt + GRACE_MS; pause = Math.min(pause * 2, 200)) {
    const all = listProcesses().filter(({ pid }) => pid !== process.pid);
    const members = new Set(
      all.filter((one) => one.leader === leader || signalled.has(one.pid) || one.environment.includes(mark)),
    );
    for (const { pid } of members) for (const other of all) if (other.parent === pid) members.add(other);
    if (members.size === 0) return;
    for (const { pid } of members) {
      if (performance.now() >= killAt) send(pid, "SIGKILL");
      else if (!signalled.has(pid)) send(pid, "SIGTERM");
      signalled.add(pid);
    }
    await sleep(pause);
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended.
  }
}
