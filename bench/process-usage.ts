import { readFileSync } from "node:fs";

/** Linux reports CPU time in hundredths of a second. */
const MS_PER_TICK = 10;

/** Resident bytes as Linux counts them, leaving out mapped files such as the program itself. */
export function memoryOf(pid: number): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return [...status.matchAll(/^Rss(?:Anon|Shmem):\s+(\d+) kB/gm)].reduce((sum, [, kB]) => sum + 1024 * Number(kB), 0);
}

/** The CPU time of all of a running process's threads, in user and kernel mode. */
export function cpuMsOf(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  // The program's name comes first, in brackets, and may have spaces.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK;
}
