import { layered, plan } from "../src/testing/build-plan";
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

test("a plan of 300 is read from afar, and edited, searched and crossed close up, and only a small run moves", async ({
  editor,
  model,
}) => {
  const { keyboard } = editor.page;
  const large = layered(20, 15);
  const found = large.subtasks.find(({ id }) => id === "l12n7");
  Object.assign(found, { state: "DONE", outcome: "The <b>lake</b> hotel" });
  await editor.import(large);
  await expectNothingOverCards(editor);
  await expectAccessibleInBothThemes(editor);

  await test.step("an arrow is selected and removed", async () => {
    await editor.closeInOn("l0n7");
    await expect(editor.card("l1n7")).toBeInViewport({ ratio: 0.99 });
    await editor.page.locator('.react-flow__edge[data-id="l0n7/l1n7"]').dispatchEvent("click");
    await editor.button("Remove this dependency").click();
    await expect(editor.card("l1n7").locator("..")).toHaveAttribute("aria-label", /Depends on Step l0n8(\.|$)/);
  });

  await test.step("a press on the minimap takes the view there", async () => {
    await expect(editor.card("l0n7")).toBeInViewport();
    // It keeps off the cards until the user pans or zooms.
    await editor.page.mouse.wheel(0, 10);
    await editor.page.getByRole("img", { name: "Minimap" }).click();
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
    await expect(editor.page.locator("input[role=combobox]")).toBeFocused();
    await keyboard.type("LAKE");
    await expect(editor.page.locator("[role=option]")).toHaveText([/Step l12n7Outcome: The <b>lake<\/b> hotel/]);
    await keyboard.press("Enter");
    await expect(focused(editor)).toHaveAttribute("data-id", "l12n7");
    for (let presses = 0; presses < 6; presses++) await keyboard.press("ArrowRight");
    await expect(focused(editor)).toHaveAttribute("data-id", /^l18/);
    await expect(focused(editor)).toBeInViewport({ ratio: 0.99 });
  });

  await editor.page.emulateMedia({ reducedMotion: "no-preference" });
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
      await expect(editor.page.getByRole("log")).toContainText("Step s2 is in progress.");
      if (!moves) for (let step = 0; step < 4; step++) await editor.page.keyboard.press("+");
      await expect(editor.page.locator(".canvas-far")).toHaveCount(0);
      const moving = editor.page.locator(".react-flow");
      await expect.poll(() => moving.evaluate((all) => all.getAnimations({ subtree: true }).length > 0)).toBe(moves);
      await editor.button("Stop").click();
    });
  }
});
