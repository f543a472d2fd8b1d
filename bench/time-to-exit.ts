import type { ChildProcess } from "node:child_process";
import { once } from "node:events";

/** Timed from the first line on standard error, so that start-up is excluded, as it is for the page. */
export async function timeToExit(child: ChildProcess): Promise<number> {
  let begun: number | undefined;
  let said = "";
  child.stderr?.on("data", (lines) => {
    begun ??= performance.now();
    said += lines;
  });
  const [code] = await once(child, "close");
  if (code !== 0 || begun === undefined) throw new Error(said);
  return performance.now() - begun;
}
