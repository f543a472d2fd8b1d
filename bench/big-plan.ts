import { layered } from "../src/testing/build-plan";
import type { EditorPage } from "../src/testing/editor-page";
import { type Activity, spyOnRenders } from "../src/testing/render-spy";
import { percentile } from "./percentile";
import type { Figure, Rig } from "./rig";

const CARD = "l9n7";
const STREAMING = ["l0n0", "l0n1", "l0n2", "l0n3"];

export async function bigPlan({ model, openEditor }: Rig): Promise<Figure[]> {
  const editor = await openEditor(STREAMING.length);
  const { page } = editor;
  const activity = await spyOnRenders(page);
  await page.reload();
  await editor.import(layered(20, 15));
  await editor.select(CARD);
  // Enter zooms in on the card, which then shows the typed text.
  await editor.field("Name").press("Enter");
  await editor.field("Name").click();
  await page.waitForTimeout(1000);

  await activity();
  const keystroke = await responseTimes(editor, "keydown", () =>
    page.keyboard.type("twenty letters typed", { delay: 120 }),
  );
  await page.keyboard.press("Enter");
  await page.waitForTimeout(500);
  const typing = await activity();

  const { x, y } = await editor.centreOf(CARD);
  await page.mouse.move(x, y);
  await page.mouse.down();
  const drag = await responseTimes(editor, "pointermove", () => page.mouse.move(x + 120, y + 40, { steps: 40 }));
  await page.mouse.up();

  model.on("*", { text: "word ".repeat(1500), ms: 30_000, pieces: 1500 });
  await editor.button("Approve and run").click();
  await editor.choose("Fit to view");
  await editor.closeInOn("l0n1");
  await editor.cards
    .filter({ hasText: "word" })
    .nth(STREAMING.length - 1)
    .waitFor();
  await page.waitForTimeout(1000);
  await activity();
  await page.waitForTimeout(3000);

  return [
    extraRenders("300 cards, 20 keystrokes", typing, [CARD]),
    extraRenders("300 cards, 4 streams for 3 s", await activity(), STREAMING),
    latency("300 cards, keystroke to frame", keystroke),
    latency("300 cards, drag to frame", drag),
  ];
}

/** For each event, the milliseconds until the frame that follows it has been produced. */
async function responseTimes({ page }: EditorPage, event: string, act: () => Promise<void>): Promise<number[]> {
  await page.evaluate(`{
    const times = (window.responseTimes = []);
    addEventListener("${event}", ({ timeStamp }) => {
      requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp)));
    }, true);
  }`);
  await act();
  return page.evaluate("responseTimes");
}

function latency(measure: string, times: number[]): Figure {
  const slow = percentile(times, 0.95);
  return { measure: `${measure}, 95th percentile`, value: `${slow.toFixed(0)} ms`, goal: "≤ 100 ms", met: slow <= 100 };
}

function extraRenders(measure: string, { rendered, layouts }: Activity, own: string[]): Figure {
  const others = rendered.filter((id) => !own.includes(id)).length;
  return {
    measure: `${measure}: other cards rendered, layouts`,
    value: `${others}, ${layouts}`,
    goal: "0, 0",
    // Also require that the expected cards rendered, or a broken spy would pass.
    met: rendered.length === own.length && others === 0 && layouts === 0,
  };
}
