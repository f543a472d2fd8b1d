// Records the README's animation: planning and running a goal in the real editor, with a scripted model.
import { writeFile } from "node:fs/promises";
import { expect, type Locator } from "@playwright/test";
import { Workspace } from "../src/testing/command";
import { EditorPage } from "../src/testing/editor-page";
import { FakeClock } from "../src/testing/fake-clock";
import { ModelServer } from "../src/testing/model-server";
import { Animation } from "./animation";
import { launchChromium } from "./chromium";
import { SAMPLE_GOAL, SAMPLE_OUTCOMES, SAMPLE_REPLY } from "./sample-plan";

/** The model's clock moves by one tick a frame, and each tick sends one piece of every open reply. */
const TICK = 100;
const inTicks = (text: string, ticks: number) => ({ text, pieces: ticks, ms: ticks * TICK });
/** So that the cards that run side by side finish one after another. */
const SLOWER: Record<string, number> = { "Assess Qdrant": 3, "Assess pgvector": 4 };

const clock = new FakeClock();
const model = await ModelServer.start(clock);
const workspace = new Workspace();
const browser = await launchChromium();
const page = await browser.newPage({
  viewport: { width: 1200, height: 700 },
  deviceScaleFactor: 1.5,
  locale: "en-GB",
  reducedMotion: "reduce",
});
const editor = new EditorPage(page);
const animation = new Animation(page);

async function type(field: Locator, text: string, wordsPerFrame: number) {
  const words = text.split(/(?= )/);
  while (words.length > 0) {
    await field.pressSequentially(words.splice(0, wordsPerFrame).join(""));
    await animation.show(200);
  }
}

/** A screenshot has no pointer, so a ring shows what is about to be pressed. */
async function press(target: Locator) {
  await target.evaluate(({ style }) => Object.assign(style, { outline: "3px solid orange", outlineOffset: "3px" }));
  await animation.show(600);
  await target.evaluate(({ style }) => Object.assign(style, { outline: "", outlineOffset: "" }));
  await target.click();
  await page.mouse.move(0, 0);
}

/** Waits until the model has received `calls` requests in total, and then streams the replies. */
async function stream(calls: number, ticks: number) {
  await expect.poll(() => model.requests.length).toBe(calls);
  for (let tick = 0; tick < ticks; tick++) {
    await clock.advance(TICK);
    await animation.show(400);
  }
}

try {
  model.on("plan", inTicks(SAMPLE_REPLY, 4));
  for (const [name, text] of Object.entries(SAMPLE_OUTCOMES)) model.on(name, inTicks(text, SLOWER[name] ?? 2));
  await page.goto((await workspace.serve(model.env)).url);

  await editor.field("Goal").waitFor();
  await animation.show(1200);
  await type(editor.field("Goal"), SAMPLE_GOAL, 2);
  await press(editor.button("Generate plan"));
  await stream(1, 4);
  await editor.button("Approve and run").waitFor();
  await animation.show(1500);

  await press(editor.card("size"));
  await editor.field("Description").press("ControlOrMeta+End");
  await type(editor.field("Description"), " Use a table.", 1);
  await animation.show(600);

  await press(editor.button("Approve and run"));
  await stream(2, 2);
  await stream(6, 4);
  await stream(7, 2);
  await editor.answer.waitFor();
  await animation.show(3000);
  await writeFile("docs/recording.png", animation.encode());
} finally {
  await browser.close();
  await workspace.close();
  model.close();
}
