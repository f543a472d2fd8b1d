import { layered, plan } from "../src/testing/build-plan";
import { spyOnRenders } from "../src/testing/render-spy";
import { expect, expectAccessibleInBothThemes, expectNothingOverCards, test } from "./fixtures";

const ids = Array.from({ length: 2000 }, (_, index) => `s${index}`);
const SHAPES = {
  chain: plan(ids.join(">")),
  fan: plan(
    ids
      .slice(1)
      .map((id) => `s0>${id}`)
      .join(" "),
  ),
};

const focused = ({ page }) => page.locator(".react-flow__node:focus");

async function rehearseToTheEnd({ page }) {
  // A query by role would go over every card at each try.
  await page.locator("header button", { hasText: "Rehearse" }).click();
  const rehearsal = page.locator('aside[aria-label="Rehearsal"]');
  await expect(rehearsal).toContainText("And 1,950 more steps", { timeout: 45_000 });
  await expect(page.locator("[data-state=DONE][data-subtask-id]")).toHaveCount(2000);
  await page.keyboard.press("Escape");
  await expect(rehearsal).toBeHidden();
}

test("a plan of 2,000 is laid out whole, and can be walked by its arrows", async ({ hosted }) => {
  for (const [name, shape] of Object.entries(SHAPES)) {
    await test.step(name, async () => {
      if (name === "fan") await hosted.goToLibrary();
      await hosted.import(shape);
      await expect(hosted.cards).toHaveCount(2000);
      await expect(hosted.page.locator("header button", { hasText: "Approve and run" })).toContainText("2,000");
      await hosted.inspector.getByText("Details and settings").click();
      await expect(hosted.inspector).toContainText(/2,000 subtasks in (sequence|2 stages, up to 1,999 at once)/);
      const spots = await hosted.cards.evaluateAll((cards) => cards.map((card) => card.parentElement.style.transform));
      expect(new Set(spots).size).toBe(2000);

      if (name === "chain") await rehearseToTheEnd(hosted);

      await hosted.closeInOn("s0");
      await hosted.page.keyboard.press("ArrowRight");
      await expect(focused(hosted)).toHaveAttribute("aria-label", /Depends on Step s0$|Depends on Step s0\./);
      await expect(focused(hosted)).toBeInViewport();
      await expect(focused(hosted)).toContainText("To do");
      expect(await hosted.cards.filter({ hasText: "To do" }).count()).toBeLessThan(300);
    });
  }
});

test("a plan of 300 is edited, searched, crossed and run, and renders only what changes", async ({
  blank: editor,
  model,
  workspace,
}) => {
  const { page } = editor;
  const { keyboard } = page;
  const activity = await spyOnRenders(page);
  await page.goto((await workspace.serve(model.env)).url);
  const large = layered(20, 15);
  const found = large.subtasks.find(({ id }) => id === "l12n7");
  Object.assign(found, { state: "DONE", outcome: "The <b>lake</b> hotel" });
  await editor.import(large);
  await expectNothingOverCards(editor);
  await expectAccessibleInBothThemes(editor);

  await test.step("typing and dragging render only their own card and start no layout", async () => {
    await editor.select("l9n7");
    const opening = await activity();
    expect([opening.rendered.length, opening.layouts]).toEqual([300, 1]);

    await editor.field("Name").pressSequentially("abc");
    await expect(editor.button("Undo")).toBeEnabled();
    const typing = await activity();
    expect(typing).toEqual({ rendered: ["l9n7"], layouts: 0 });

    const { x, y } = await editor.centreOf("l9n7");
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 4, y + 6, { steps: 5 });
    await page.mouse.up();
    expect((await activity()).rendered.filter((id) => id !== "l9n7")).toEqual([]);
  });

  await test.step("an arrow is selected and removed", async () => {
    await editor.closeInOn("l0n7");
    await expect(editor.card("l1n7")).toBeInViewport({ ratio: 0.99 });
    await page.locator('.react-flow__edge[data-id="l0n7/l1n7"]').dispatchEvent("click");
    await editor.button("Remove this dependency").click();
    await expect(editor.card("l1n7").locator("..")).toHaveAttribute("aria-label", /Depends on Step l0n8(\.|$)/);
  });

  await test.step("a press on the minimap takes the view there", async () => {
    await expect(editor.card("l0n7")).toBeInViewport();
    // It keeps off the cards until the user pans or zooms.
    await page.mouse.wheel(0, 10);
    await page.getByRole("img", { name: "Minimap" }).click();
    await expect(editor.card("l0n7")).not.toBeInViewport();
    const spots = (await editor.export()).subtasks.map(({ id, position }) => ({ id, ...position }));
    const middle = (axis) => (Math.min(...spots.map((at) => at[axis])) + Math.max(...spots.map((at) => at[axis]))) / 2;
    const away = ({ x, y }) => Math.hypot(x - middle("x"), y - middle("y"));
    const nearest = editor.card(spots.reduce((one, other) => (away(other) < away(one) ? other : one)).id);
    await expect(nearest).toBeInViewport();
    await expect(nearest).toContainText("To do");
  });

  await test.step("a card is found by its outcome, and kept in view as the keys walk on", async () => {
    await editor.card("l0n7").locator("..").press("/");
    await expect(page.locator("input[role=combobox]")).toBeFocused();
    await keyboard.type("LAKE");
    await expect(page.locator("[role=option]")).toHaveText([/Step l12n7Outcome: The <b>lake<\/b> hotel/]);
    await keyboard.press("Enter");
    await expect(focused(editor)).toHaveAttribute("data-id", "l12n7");
    for (let presses = 0; presses < 6; presses++) await keyboard.press("ArrowRight");
    await expect(focused(editor)).toHaveAttribute("data-id", /^l18/);
    await expect(focused(editor)).toBeInViewport({ ratio: 0.99 });
  });

  await keyboard.press("f");
  model.on("*", { text: Array.from({ length: 600 }, (_, index) => `word${index} `).join(""), ms: 60_000, pieces: 600 });
  await editor.button("Approve and run").click();

  await test.step("a stream renders no card that is too far off to show it", async () => {
    await expect(page.locator("[data-subtask-id][data-state=IN_PROGRESS]")).toHaveCount(4);
    await editor.select("l0n1");
    await expect(editor.inspector).toContainText("word0");
    await activity();
    const sofar = (await editor.inspector.textContent()).match(/word\d+/g).length;
    await expect(editor.inspector).toContainText(`word${sofar + 3} `);
    expect((await activity()).rendered).toEqual([]);
  });

  await test.step("close up, it renders only the cards that stream", async () => {
    await editor.closeInOn("l0n1");
    const streaming = editor.cards.filter({ hasText: "word" });
    await expect(streaming).toHaveCount(4);
    await activity();
    const texts = () => streaming.allTextContents();
    const before = await texts();
    await expect.poll(async () => (await texts()).every((text, index) => text !== before[index])).toBe(true);
    expect(await activity()).toEqual({ rendered: ["l0n0", "l0n1", "l0n2", "l0n3"], layouts: 0 });
    await editor.button("Stop").click();
  });

  model.on("s0", "Outcome of s0");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  for (const [size, moves] of [
    [4, true],
    [60, false],
  ]) {
    await test.step(`a run of ${size} cards ${moves ? "moves" : "is still"}, and its cards keep up`, async () => {
      await editor.goToLibrary();
      await editor.import(plan(ids.slice(0, size).join(">")));
      const first = model.hold("s1");
      model.hold("s2");
      await editor.button("Approve and run").click();
      await expect(editor.card("s1")).toHaveAttribute("data-state", "IN_PROGRESS");
      first();
      await expect(editor.card("s2")).toHaveAttribute("data-state", "IN_PROGRESS");
      await expect(page.getByRole("log")).toContainText("Step s2 is in progress.");
      if (!moves) for (let step = 0; step < 4; step++) await page.keyboard.press("+");
      await expect(page.locator(".canvas-far")).toHaveCount(0);
      const moving = page.locator(".react-flow");
      await expect.poll(() => moving.evaluate((all) => all.getAnimations({ subtree: true }).length > 0)).toBe(moves);
      await editor.button("Stop").click();
    });
  }
});
