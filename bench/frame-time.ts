import type { Page } from "@playwright/test";
import { layered } from "../src/testing/build-plan";
import { type TraceEvent, traceMainThread } from "./main-thread";
import { percentile } from "./percentile";
import { type Figure, type Rig, ratio } from "./rig";
import { openStockFlow } from "./stock-flow/open";

const STREAMS = 32;
const FRAMES_PER_GESTURE = 30;
/** With Ctrl held, each pixel of wheel movement zooms by 2 to the power of this. */
const ZOOM_PER_PIXEL = -0.002 * (process.platform === "darwin" ? 10 : 1);

type Point = { x: number; y: number };

export async function frameTime({ model, openEditor, newPage }: Rig): Promise<Figure[]> {
  const editor = await openEditor(STREAMS);
  const { page } = editor;
  await editor.import(layered(25, 40));
  const plan = await editor.export();
  // Fifty words a second each, for longer than the tour takes.
  model.on("*", { text: "word ".repeat(15_000), ms: 300_000, pieces: 15_000 });
  await editor.button("Approve and run").click();
  const streaming = page.locator("[data-subtask-id][data-state=IN_PROGRESS]");
  await streaming.nth(STREAMS - 1).waitFor();
  await page.waitForTimeout(1000);

  const canvas = await page.locator(".react-flow").boundingBox();
  if (!canvas) throw new Error("There is no canvas.");
  const viewport = await viewportOf(page);
  const { x, y } = await editor.centreOf(`${await streaming.nth(STREAMS / 2).getAttribute("data-subtask-id")}`);
  const gestures = tour(viewport.zoom);
  const ours = await play(page, gestures, { x, y });
  if (model.requests.length !== STREAMS || (await streaming.count()) !== STREAMS)
    throw new Error("The streams did not last.");
  await page.close();

  const stock = await newPage();
  await stock.setViewportSize({ width: Math.round(canvas.width), height: Math.round(canvas.height) });
  await openStockFlow(stock);
  await stock.evaluate(`show(${JSON.stringify(plan)}, ${JSON.stringify(viewport)})`);
  await stock.locator(".react-flow__edge").first().waitFor({ state: "attached" });
  await stock.waitForTimeout(1000);
  const theirs = await play(stock, gestures, { x: x - canvas.x, y: y - canvas.y });

  return Object.entries({ median: 0.5, "95th percentile": 0.95 }).map(([name, share]) => {
    const [own, peer] = [percentile(ours, share), percentile(theirs, share)];
    const measure = `A frame of 1,000 cards with ${STREAMS} streaming ÷ stock React Flow, ${name}`;
    return ratio(`${measure} (${own.toFixed(1)} and ${peer.toFixed(1)} ms)`, own / peer, 1.1);
  });
}

/** Zooms from the whole plan to full size and back, panning at each of three zoom levels. */
function tour(fitted: number): WheelEventInit[] {
  const zoom = (factor: number) => ({ ctrlKey: true, deltaY: Math.log2(factor) / ZOOM_PER_PIXEL / FRAMES_PER_GESTURE });
  const pan = [1, -1].map((sign) => ({ deltaX: 24 * sign, deltaY: 12 * sign }));
  return [...pan, zoom(0.4 / fitted), ...pan, zoom(1 / 0.4), ...pan, zoom(0.4), zoom(fitted / 0.4)];
}

function viewportOf(page: Page): Promise<Point & { zoom: number }> {
  return page.locator(".react-flow__viewport").evaluate(({ style }) => {
    const { a, e, f } = new DOMMatrix(style.transform);
    return { x: e, y: f, zoom: a };
  });
}

/** Sends one wheel event a frame, and returns the main thread's CPU time for each frame. */
async function play(page: Page, gestures: WheelEventInit[], { x, y }: Point): Promise<number[]> {
  const notches = gestures.flatMap((gesture) => Array<WheelEventInit>(FRAMES_PER_GESTURE).fill(gesture));
  const script = `(async () => {
    const [pane, { style }] = ["pane", "viewport"].map((part) => document.querySelector(".react-flow__" + part));
    let closest = 0;
    await new Promise(requestAnimationFrame);
    for (const notch of ${JSON.stringify(notches)}) {
      console.time("frame");
      pane.dispatchEvent(new WheelEvent("wheel", { ...notch, clientX: ${x}, clientY: ${y}, bubbles: true, cancelable: true }));
      await new Promise(requestAnimationFrame);
      console.timeEnd("frame");
      closest = Math.max(closest, new DOMMatrix(style.transform).a);
    }
    return closest;
  })()`;
  let closest = 0;
  const { marks, tasks } = await traceMainThread(page, "frame", async () => {
    closest = await page.evaluate<number>(script);
  });
  const times = timesBetweenFrames(marks, tasks);
  if (Math.abs(closest - 1) > 0.01) throw new Error(`The view came to a zoom of ${closest}, and not to full size.`);
  if (times.length !== notches.length - 1) throw new Error(`Only ${times.length} frames were traced.`);
  return times;
}

function timesBetweenFrames(starts: TraceEvent[], tasks: TraceEvent[]): number[] {
  return starts.slice(1).map((end, index) => {
    const between = tasks.filter(({ ts }) => ts > (starts[index]?.ts ?? 0) && ts <= end.ts);
    return between.reduce((sum, { tdur = 0 }) => sum + tdur, 0) / 1000;
  });
}
