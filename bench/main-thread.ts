import type { Page } from "@playwright/test";
import type { Figure } from "./rig";

/** Times are in microseconds: `ts` is wall time, and `tdur` is the thread's CPU time. */
export type TraceEvent = { name: string; ph: string; pid: number; tid: number; ts: number; tdur?: number };

/** Traces `action`, which must call `console.time(mark)` in the page. Gives those calls, and the tasks of their thread. */
export async function traceMainThread(page: Page, mark: string, action: () => Promise<unknown>) {
  const browser = page.context().browser();
  if (!browser) throw new Error("The browser has gone.");
  await browser.startTracing(page, { categories: ["blink.console", "toplevel"] });
  await action();
  const events: TraceEvent[] = JSON.parse(`${await browser.stopTracing()}`).traceEvents;
  const marks = events.filter(({ name, ph }) => name === mark && ph === "b").sort((a, b) => a.ts - b.ts);
  const tasks = events.filter(
    ({ name, pid, tid }) => name === "ThreadControllerImpl::RunTask" && pid === marks[0]?.pid && tid === marks[0].tid,
  );
  return { marks, tasks };
}

export interface Work {
  totalMs: number;
  longestMs: number;
}

/** The main thread's CPU time during `action`, in all and in its longest task. */
export async function workOf(page: Page, action: () => Promise<unknown>): Promise<Work> {
  const { tasks } = await traceMainThread(page, "work", async () => {
    await page.evaluate(`console.time("work"); console.timeEnd("work")`);
    await action();
  });
  if (tasks.length === 0) throw new Error("No task was traced.");
  const times = tasks.map(({ tdur = 0 }) => tdur / 1000);
  return { totalMs: times.reduce((sum, ms) => sum + ms), longestMs: times.reduce((most, ms) => Math.max(most, ms)) };
}

export function stall(during: string, { longestMs }: Work, maxMs: number): Figure {
  return {
    measure: `Longest stall while ${during}`,
    value: `${Math.round(longestMs)} ms`,
    goal: `≤ ${maxMs} ms`,
    met: longestMs <= maxMs,
  };
}
