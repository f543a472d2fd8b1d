import type { Page } from "@playwright/test";
import { plan } from "../src/testing/build-plan";
import { stall, type Work, workOf } from "./main-thread";
import { type Figure, type Rig, ratio } from "./rig";
import { sampleReport, sampleTable } from "./sample-report";

const MAX_STALL_MS = 200;
/** About 1,000 tokens a second, four to a chunk: as fast as the fastest providers. */
const CHARACTERS_A_CHUNK = 16;
const CHUNK_MS = 4;
const END = "This is the end.";

/** Waits for the end of the answer, and for its last diagram. A locator's own searches would count as the page's work. */
async function untilDrawn(page: Page, text: string): Promise<void> {
  const diagrams = text.split("```mermaid").length - 1;
  const isDrawn = `(() => {
    const prose = document.querySelector('[aria-label="Answer"] .prose');
    return prose?.lastElementChild?.textContent.endsWith("${END}") && prose.getElementsByTagName("img").length === ${diagrams};
  })()`;
  while (!(await page.evaluate(isDrawn))) await new Promise((resolve) => setTimeout(resolve, 250));
  await page.evaluate("new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 500))");
}

/** From the first chunk, with the card's outcome open in the inspector, until the finished answer is drawn. */
async function streamed({ model, openEditor }: Rig, body: string): Promise<Work> {
  const text = `${body}\n\n${END}`;
  const editor = await openEditor();
  const pieces = Math.ceil(text.length / CHARACTERS_A_CHUNK);
  const ms = pieces * CHUNK_MS;
  let finish = () => {};
  model.on("a", { text, pieces, ms, until: new Promise<void>((resolve) => (finish = resolve)) });
  await editor.import(plan("a"));
  await editor.select("a");
  const work = await workOf(editor.page, async () => {
    await editor.button("Approve and run").click();
    await new Promise((resolve) => setTimeout(resolve, ms));
    await editor.inspector.locator(".prose > :last-child", { hasText: END }).waitFor({ timeout: 120_000 });
    finish();
    await untilDrawn(editor.page, text);
  });
  await editor.page.close();
  return work;
}

/** From choosing a plan file that holds the answer, in a new page. */
async function opened({ openEditor }: Rig, body: string): Promise<Work> {
  const text = `${body}\n\n${END}`;
  const editor = await openEditor();
  const work = await workOf(editor.page, async () => {
    await editor.chooseFile(plan("a", { a: { state: "DONE", outcome: text } }));
    await untilDrawn(editor.page, text);
  });
  await editor.page.close();
  return work;
}

export async function streamingAnswer(rig: Rig): Promise<Figure[]> {
  const short = await streamed(rig, sampleReport(20_000));
  const long = await streamed(rig, sampleReport(200_000));
  const times = `${(long.totalMs / 1000).toFixed(1)} and ${(short.totalMs / 1000).toFixed(1)} s`;
  return [
    ratio(`Streaming a 200 kB answer ÷ a 20 kB one (${times})`, long.totalMs / short.totalMs, 10),
    stall("a 200 kB answer streams", long, MAX_STALL_MS),
  ];
}

const LONG_ANSWERS = {
  "a 200 kB answer": sampleReport(200_000),
  "a table of 10,000 rows": sampleTable(10_000),
  "200 kB of code": `\`\`\`js\n${"const total = prices.reduce((sum, price) => sum + price);\n".repeat(3500)}\`\`\``,
};

export const openingAnswers = Object.entries(LONG_ANSWERS).map(
  ([name, text]) =>
    async (rig: Rig) =>
      stall(`${name} opens`, await opened(rig, text), MAX_STALL_MS),
);
