import { plan } from "../src/testing/build-plan";
import { expect, test } from "./fixtures";

const control = ({ page }, role, name) => page.getByRole(role, { name, exact: true });

/** Clicks, and answers whether the control is on before the page has had time for anything else. */
const click = (locator) =>
  locator.evaluate(async (element) => {
    element.click();
    await null;
    return element.checked;
  });

/** Keeps the plan's storage busy, so that no edit is saved until the function that it gives is called. */
async function holdStorage({ page }) {
  await page.evaluate(async () => {
    const opening = indexedDB.open("planvas");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const plans = opening.result.transaction("plans", "readwrite").objectStore("plans");
    const spin = () => {
      if (!window.release) plans.count().onsuccess = spin;
      else if (window.release === "deleted") plans.clear();
    };
    window.release = undefined;
    spin();
  });
  return (how = "unchanged") => page.evaluate((how) => Object.assign(window, { release: how }).release, how);
}

test("the plan's controls show each choice before it is saved, and the last of quick ones is kept", async ({
  hosted: editor,
}) => {
  const { page } = editor;

  await test.step("a choice that is saved quickly never shows the old value in between", async () => {
    await editor.openSettings();
    await editor.button("Tools…").click();
    const seen = await control(editor, "radio", "Tavily").evaluate(async (radio) => {
      // With timers stopped, as on a busy machine, whatever waits for one comes too late.
      const { setTimeout } = window;
      window.setTimeout = () => 0;
      radio.click();
      const states = [];
      for (let frame = 0; frame < 5; frame++) {
        states.push(radio.checked);
        await new Promise(requestAnimationFrame);
      }
      window.setTimeout = setTimeout;
      return states;
    });
    expect(seen).not.toContain(false);
    for (const name of ["Tools", "Settings"]) {
      await page.getByRole("dialog", { name }).press("Escape");
      await page.getByRole("dialog", { name }).waitFor({ state: "hidden" });
    }
  });

  await editor.import({ ...plan("a b"), inputs: { draft: "Text" } });
  const release = await holdStorage(editor);

  const thoroughness = control(editor, "combobox", "Thoroughness");
  for (const value of ["quick", "research"]) {
    await thoroughness.selectOption(value);
    expect(await thoroughness.inputValue()).toBe(value);
  }
  await page.getByText("Details and settings").click();
  expect(await click(control(editor, "switch", "Accept the model's changes automatically"))).toBe(true);
  expect(await click(control(editor, "switch", "Split what proves too hard"))).toBe(true);
  await page.getByLabel("A model checks").selectOption("always");
  expect(await page.getByLabel("A model checks").inputValue()).toBe("always");
  await page.getByText("Given to").click();
  for (const on of [true, false, true]) expect(await click(control(editor, "checkbox", "Step a"))).toBe(on);

  await editor.select("b");
  expect(await click(control(editor, "radio", "Person"))).toBe(true);
  await page.getByText("More fields", { exact: true }).click();
  for (const name of ["High", "Medium", "Low"]) expect(await click(control(editor, "radio", name))).toBe(true);
  await editor.button("Show as outline").click();
  await editor.choose("Compact rows");
  await editor.button("View").click();
  await expect(control(editor, "menuitemcheckbox", "Compact rows")).toBeChecked();
  await page.keyboard.press("Escape");

  await release();
  const { settings, subtasks } = await editor.export();
  expect(settings).toEqual({ coverage: true, split: true, review: "always" });
  expect(subtasks).toMatchObject([{ consumes: ["draft"] }, { assignee: "human", complexity: "low" }]);

  await test.step("a tick whose save fails goes back, with the reason", async () => {
    await editor.button("Actions for 2").click();
    await page.getByRole("menuitem", { name: "Choose dependencies" }).click();
    const box = page.getByRole("checkbox", { name: "Step a" });
    await box.waitFor();
    const release = await holdStorage(editor);
    for (const on of [true, false, true]) expect(await click(box)).toBe(on);

    await release("deleted");
    await expect(box).not.toBeChecked();
    await expect(page.getByText("This plan has been deleted.").first()).toBeVisible();
  });
});

test("web settings show each choice at once, are saved in order, and go back if refused", async ({ editor }) => {
  const { page } = editor;
  const held = [];
  await page.route("**/api/web/settings", (route) =>
    route.request().method() === "PUT" ? held.push(route) : route.continue(),
  );
  const nextSave = async () => {
    await expect.poll(() => held.length).toBe(1);
    return held.pop();
  };
  await editor.openSettings();
  await editor.button("Tools…").click();
  const [wikipedia, tavily] = ["Wikipedia", "Tavily"].map((name) => control(editor, "radio", name));
  const readPages = control(editor, "switch", "Read web pages");

  expect(await click(wikipedia)).toBe(true);
  expect(await click(readPages)).toBe(true);
  expect(await click(tavily)).toBe(true);
  await (await nextSave()).continue();
  await (await nextSave()).continue();
  const last = await nextSave();
  expect([await tavily.isChecked(), await readPages.isChecked()]).toEqual([true, true]);

  await last.abort();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await expect(wikipedia).toBeChecked();
  await expect(readPages).toBeChecked();
});
