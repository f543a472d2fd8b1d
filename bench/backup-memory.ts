import type { ChildProcess } from "node:child_process";
import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import { findChromium } from "../scripts/chromium";
import { type Entry, EVENT_VERSION } from "../src/engine/journal/events";
import { writeBackup } from "../src/library/write-backup";
import { reviseSubtask } from "../src/plan/edits";
import { sourceOf } from "../src/testing/backups";
import { layered } from "../src/testing/build-plan";
import type { Workspace } from "../src/testing/command";
import { StaticHost } from "../src/testing/static-host";
import { memoryOf } from "./process-usage";
import { type Figure, type Rig, ratio } from "./rig";

/** Each edit is about 10 kB, so the library is about 200 MB. */
const EDITS = 20_000;
const SAMPLE_MS = 25;
const SETTLE_MS = 3000;
const MAX_MS = 900_000;

/** Starts what serves the page. `pid` is that of the command, if it does. */
type Serve = () => Promise<{ url: string; pid?: number; stop(): Promise<unknown> }>;

export const backupMemory = [100, 1].flatMap((plans) => [
  ({ workspace }: Rig) => measure("on disk", plans, workspace, () => serveFromCommand(workspace)),
  async ({ workspace }: Rig) => {
    const host = await StaticHost.start();
    const url = host.publish("/");
    return measure("in IndexedDB", plans, workspace, async () => ({ url, stop: async () => {} })).finally(() =>
      host.close(),
    );
  },
]);

async function serveFromCommand(workspace: Workspace): ReturnType<Serve> {
  const { url, child, ended } = await workspace.serve();
  const { pid } = child as ChildProcess;
  const stop = () => {
    child.kill("SIGINT");
    return ended;
  };
  return { url, pid, stop };
}

async function measure(where: string, plans: number, { dir }: Workspace, serve: Serve): Promise<Figure[]> {
  const [given, saved] = [join(dir, "given.json"), join(dir, "saved.json")];
  await writeLibrary(given, plans);
  const restoring = await growthDuring(dir, serve, async (page) => {
    await page.locator("input[type=file]").setInputFiles(given);
    await page.getByText(`Restored ${plans} plan`).waitFor();
  });
  const backingUp = await growthDuring(dir, serve, async (page) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Back up all").click()]);
    await download.saveAs(saved);
  });
  const { size } = statSync(saved);
  if (size !== statSync(given).size) throw new Error("The backup is not of the library that was restored.");
  const library = `${plans === 1 ? "one plan" : `${plans} plans`} ${where}, ${(size / 1e6).toFixed(0)} MB`;
  return [
    ratio(`Peak memory of a backup ÷ its size: ${library} in ${backingUp.seconds} s`, backingUp.bytes / size, 2),
    { measure: `The same for restoring it, in ${restoring.seconds} s`, value: (restoring.bytes / size).toFixed(3) },
  ];
}

async function writeLibrary(path: string, plans: number): Promise<void> {
  const head = { version: EVENT_VERSION, at: new Date().toISOString() };
  const library = Array.from({ length: plans }, (_, number) => {
    const plan = { ...layered(4, 5), id: `plan-${number}`, name: `Plan ${number}` };
    const edits = Array.from({ length: EDITS / plans }, (_, edit): Entry => {
      const description = `Wording ${edit} of plan ${number} — ${"and some more words. ".repeat(470)}`;
      return { type: "changed", change: reviseSubtask(plan.subtasks[0]?.id ?? "", { description })(plan), ...head };
    });
    return sourceOf({ name: plan.name, inBin: false, history: [{ type: "created", plan, ...head }, ...edits] });
  });
  const { files } = await writeBackup(library, head.at);
  await writeFile(path, Buffer.from(await new Blob(files).arrayBuffer()));
}

/**
 * How far the memory of all the browser's processes and the command's rises while `work` runs. All are started anew,
 * so that none has spare memory from earlier work. The profile is on disk, as a private one keeps IndexedDB in memory.
 */
async function growthDuring(dir: string, serve: Serve, work: (page: Page) => Promise<void>) {
  const server = await serve();
  const context = await chromium.launchPersistentContext(join(dir, "profile"), { executablePath: findChromium() });
  try {
    context.setDefaultTimeout(MAX_MS);
    const page = await context.newPage();
    await page.goto(server.url);
    await page.getByText("Restore a backup").hover();
    await sleep(SETTLE_MS);
    const session = await context.browser()?.newBrowserCDPSession();
    const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
    const pids = [...processInfo.map(({ id }) => id), ...(server.pid ? [server.pid] : [])];
    const total = () => pids.reduce((sum, pid) => sum + memoryOf(pid), 0);
    const [before, start] = [total(), performance.now()];
    let peak = before;
    const sampling = setInterval(() => (peak = Math.max(peak, total())), SAMPLE_MS);
    await work(page).finally(() => clearInterval(sampling));
    return { bytes: peak - before, seconds: ((performance.now() - start) / 1000).toFixed(1) };
  } finally {
    await context.close();
    await server.stop();
  }
}
