import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface RunningProcess {
  pid: number;
  parent: number;
  /** The leader of its session, or where `ps` does not tell that, of its process group. */
  leader: number;
  /** Its variables as one text. Empty for another user's process. */
  environment: string;
}

/** The processes of Linux, macOS or a BSD, except those that have ended and only wait for their parent. */
export function listProcesses(): RunningProcess[] {
  return process.platform === "linux" ? fromProc() : fromPs();
}

/** A container often has no `ps`. */
function fromProc(): RunningProcess[] {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => {
    const stat = readIfAllowed(`/proc/${pid}/stat`);
    const [state, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!state || state === "Z") return [];
    const environment = readIfAllowed(`/proc/${pid}/environ`);
    return { pid: Number(pid), parent: Number(parent), leader: Number(session), environment };
  });
}

function readIfAllowed(path: string): string {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

function fromPs(): RunningProcess[] {
  const args = ["axeww", "-o", "pid=,ppid=,pgid=,state=,command="];
  const table = execFileSync("ps", args, { encoding: "latin1", maxBuffer: Number.POSITIVE_INFINITY });
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ](.*)$/gm)].map(
    ([, pid, parent, group, environment = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      leader: Number(group),
      environment,
    }),
  );
}
