import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { CDPSession } from "@playwright/test";
import type { Plan } from "../src/plan/schema";
import { layered } from "../src/testing/build-plan";
import { EditorPage } from "../src/testing/editor-page";
import { sizesIn } from "./heap-snapshot";
import { type Figure, type Rig, ratio } from "./rig";

const SLOTS = 8;
const SAMPLE_MS = 25;
const MAX_RUN_MS = 240_000;
const PLANS = 50;

/** How the cost to open, run and export grows with ten times the subtasks. The model replies instantly. */
export async function growthInPage(rig: Rig): Promise<Figure[]> {
  const small = await costOf(rig, layered(10, 20));
  const large = await costOf(rig, layered(100, 20));
  const both = (field: keyof typeof small) => `${large[field].toFixed(1)} and ${small[field].toFixed(1)}`;
  const measure = "2,000 subtasks ÷ 200, to open, run and export in the page";
  return [
    ratio(`${measure}: time (${both("seconds")} s)`, large.seconds / small.seconds, 12),
    ratio(`${measure}: peak heap (${both("megabytes")} MB)`, large.megabytes / small.megabytes, 12),
  ];
}

async function costOf({ openEditor }: Rig, plan: Plan): Promise<{ seconds: number; megabytes: number }> {
  const editor = await openEditor(SLOTS);
  const session = await editor.page.context().newCDPSession(editor.page);
  let [megabytes, working] = [0, true];
  const sample = async () => {
    for (; working; await sleep(SAMPLE_MS)) megabytes = Math.max(megabytes, await heapOf(session));
  };
  const work = async () => {
    const start = performance.now();
    await openAndRun(editor, plan);
    const { subtasks } = await editor.export();
    if (subtasks.filter(({ state }) => state === "DONE").length !== plan.subtasks.length)
      throw new Error("The export is not of the finished plan.");
    return (performance.now() - start) / 1000;
  };
  const [seconds] = await Promise.all([work().finally(() => (working = false)), sample()]);
  await editor.page.close();
  return { seconds, megabytes };
}

/** Measures what the page and the command retain after opening, running and closing many plans in one tab. */
export async function heapAfterPlans({ workspace, model, newPage }: Rig): Promise<Figure[]> {
  const command = await workspace.serve({ ...model.env, NODE_OPTIONS: "--heapsnapshot-signal=SIGUSR2" });
  const editor = new EditorPage(await newPage());
  await editor.page.goto(command.url, { waitUntil: "networkidle" });
  await editor.setSlots(SLOTS);
  const session = await editor.page.context().newCDPSession(editor.page);
  const [inPage, inCommand]: [Sizes[], Sizes[]] = [[], []];
  for (let index = 1; index <= PLANS; index++) {
    // Vary the goal, or the outcomes would be reused.
    await openAndRun(editor, {
      ...layered(4, 5),
      id: `plan-${index}`,
      name: `Plan ${index}`,
      description: `Goal ${index}`,
    });
    await editor.goToLibrary();
    await editor.field("Goal").waitFor();
    if (index > 1 && index < PLANS) continue;
    // The command closes a plan a second after its last use.
    await sleep(2000);
    inPage.push(sizesIn(await snapshotOfPage(session)));
    inCommand.push(await snapshotOfCommand(command.child, workspace.dir));
  }
  return [...growthOf("Page", inPage), ...growthOf("Command", inCommand)];
}

type Sizes = ReturnType<typeof sizesIn>;

function growthOf(where: string, [first, last]: Sizes[]): Figure[] {
  if (!first || !last) return [];
  const both = (part: keyof Sizes) => `${last[part].toFixed(1)} and ${first[part].toFixed(1)} MB`;
  const measure = `${where}: heap after ${PLANS} plans ÷ after the first, without compiled code (${both("data")})`;
  return [ratio(measure, last.data / first.data, 1.2), { measure: `${where}: that code`, value: both("code") }];
}

async function snapshotOfPage(session: CDPSession): Promise<string> {
  // Collect several times, since freeing DOM nodes lets the next pass free more JavaScript objects.
  for (let pass = 0; pass < 3; pass++) await session.send("HeapProfiler.collectGarbage");
  const chunks: string[] = [];
  const keep = ({ chunk }: { chunk: string }) => void chunks.push(chunk);
  session.on("HeapProfiler.addHeapSnapshotChunk", keep);
  await session.send("HeapProfiler.takeHeapSnapshot");
  session.off("HeapProfiler.addHeapSnapshotChunk", keep);
  return chunks.join("");
}

/** Node writes the snapshot to its working directory, and does not say when it is whole. */
async function snapshotOfCommand(child: { kill(signal: NodeJS.Signals): unknown }, dir: string): Promise<Sizes> {
  child.kill("SIGUSR2");
  for (const end = Date.now() + MAX_RUN_MS; Date.now() < end; await sleep(500)) {
    const name = readdirSync(dir).find((each) => each.endsWith(".heapsnapshot"));
    const text = name && readFileSync(join(dir, name), "utf8");
    if (!name || !text?.trimEnd().endsWith('"]}')) continue;
    rmSync(join(dir, name));
    return sizesIn(text);
  }
  throw new Error("The command wrote no heap snapshot.");
}

async function openAndRun(editor: EditorPage, plan: Plan): Promise<void> {
  // Avoid `editor.import`: Playwright would retain the file input, and with it the whole start screen.
  await editor.page.locator("input[type=file]").waitFor({ state: "attached" });
  await editor.page.evaluate((text) => {
    const chosen = new DataTransfer();
    chosen.items.add(new File([text], "plan.json"));
    const input = document.querySelector("input[type=file]") as HTMLInputElement;
    input.files = chosen.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }, JSON.stringify(plan));
  await editor.cards.first().waitFor();
  await editor.button("Approve and run").click();
  // Avoid a role query: polling one on a large page would dominate the timing.
  const answered = () => document.querySelector("aside[aria-label=Answer]") !== null;
  await editor.page.waitForFunction(answered, null, { polling: SAMPLE_MS, timeout: MAX_RUN_MS });
}

/** In megabytes: the script's objects, its buffers and the DOM. */
async function heapOf(session: CDPSession): Promise<number> {
  const { usedSize, embedderHeapUsedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
  return (usedSize + embedderHeapUsedSize + backingStorageSize) / 2 ** 20;
}
