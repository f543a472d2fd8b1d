import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { rowsPlan, sizeReply } from "../src/testing/rows";
import { type Cost, costsOf, growth } from "./command-cost";
import { type Figure, type Rig, ratio } from "./rig";
import { timeToExit } from "./time-to-exit";

const BARE_LOOP = fileURLToPath(new URL("bare-loop.js", import.meta.url));
const SLOTS = 32;
const RUN = ["run", "--concurrency", `${SLOTS}`];

export async function rowsBesideALoop(rig: Rig): Promise<Figure[]> {
  const { model, workspace } = rig;
  const plan = rowsPlan(1000);
  model.on("item", (request) => ({ text: sizeReply(request), ms: 200 }));
  const inCommand = (...args: string[]) =>
    timeToExit(workspace.start([...RUN, "-", ...args], model.env, JSON.stringify(plan)).child);
  const times = {
    command: await inCommand(),
    "command with -o": await inCommand("-o", "out.json"),
    page: (await inPage(rig, 1000)).seconds * 1000,
  };
  if (model.requests.length !== 3000 || model.mostAtOnce !== SLOTS) {
    throw new Error(`${model.requests.length} calls, ${model.mostAtOnce} at once.`);
  }
  const requests = model.requests.slice(0, 1000).map(({ body }) => body);
  const loop = spawn(process.execPath, [BARE_LOOP], { env: {} });
  loop.stdin.end(JSON.stringify({ url: model.url, slots: SLOTS, requests }));
  const bare = await timeToExit(loop);
  return Object.entries(times).map(([where, ms]) => ratio(`1,000 rows ÷ a bare loop, ${where}`, ms / bare, 1.1));
}

/** The model replies instantly, so the time is the engine's. */
export async function rowsGrowthInCommand(rig: Rig): Promise<Figure[]> {
  rig.model.on("item", sizeReply);
  const commands = [
    [...RUN, "plan.json"],
    [...RUN, "plan.json", "-o", "done.json"],
  ];
  const small = await costsOf(rig, rowsPlan(1000), commands);
  const large = await costsOf(rig, rowsPlan(10_000), commands);
  return ["command", "command with -o"].map((where, index) =>
    growth(`10,000 rows ÷ 1,000, ${where}`, small[index] as Cost, large[index] as Cost),
  );
}

export async function rowsGrowthInPage(rig: Rig): Promise<Figure> {
  rig.model.on("item", sizeReply);
  return growth("10,000 rows ÷ 1,000, page", await inPage(rig, 1000), await inPage(rig, 10_000));
}

/** From the click on Approve and run until the answer is in the page, with the grid open, and the heap then. */
async function inPage(rig: Rig, rows: number): Promise<Cost> {
  const editor = await rig.openEditor(SLOTS);
  const { page } = editor;
  await editor.import(rowsPlan(rows));
  await editor.select("each");
  // Wait as a user would, so that the first render is not counted in the run.
  await page.waitForTimeout(1000);
  const ms = await editor.timeClick("Approve and run", "aside[aria-label=Answer]");
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  await page.close();
  return { seconds: ms / 1000, megabytes: usedSize / 2 ** 20 };
}
