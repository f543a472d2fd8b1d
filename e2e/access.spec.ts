import { plan } from "../src/testing/build-plan";
import { DESKTOP, expect, expectAccessible, expectAccessibleInBothThemes, PHONE, test } from "./fixtures";

test.describe(() => {
  // The width at which the page loads decides its first layout.
  test.use({ viewport: PHONE });

  test("a failure is accessible, and the job can be done by keyboard alone and is put into words", async ({
    editor,
    model,
  }) => {
    const { page } = editor;
    const group = (name) => page.getByRole("group", { name });
    const tabTo = async (target) => {
      await target.waitFor();
      const handle = await target.elementHandle();
      const focused = () => handle.evaluate((element) => element === document.activeElement);
      for (let presses = 0; presses < 60 && !(await focused()); presses++) await page.keyboard.press("Tab");
      await expect(target).toBeFocused();
      await expect(target).not.toHaveCSS("outline-style", "none");
      await page.keyboard.press("Enter");
    };

    await test.step("a failure is accessible in a phone's outline and on the canvas", async () => {
      await editor.import(plan("x>z y>z"));
      model.on("y", { status: 400 });
      await editor.button("Approve and run").click();
      await editor.button("Show").click();
      await editor.button("Retry").waitFor();
      await expectAccessibleInBothThemes(editor);
      await page.setViewportSize(DESKTOP);
      await editor.button("Show as canvas").click();
      await page.locator(".react-flow__node").first().waitFor();
      await expectAccessibleInBothThemes(editor);
      await editor.goToLibrary();
    });

    await editor.import(plan("a>b"));

    await tabTo(editor.button("Add subtask"));
    await expect(editor.field("Name")).toBeFocused();
    await page.keyboard.type("Step c");
    await tabTo(editor.button("Add dependency"));
    await expect(page.getByRole("combobox", { name: "Find a subtask" })).toBeFocused();
    await expect(page.getByRole("option", { selected: true, name: "Step a" })).toBeVisible();
    await page.keyboard.press("ArrowDown");
    await expect(page.getByRole("option", { selected: true, name: "Step b" })).toBeVisible();
    await page.keyboard.press("Enter");
    await expect(group("Step c. To do. Depends on Step b")).toBeVisible();

    for (const key of ["Escape", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
    await page.keyboard.press("Delete");
    await expect(group(/^Step b. To do$/)).toBeFocused();

    const finishC = model.hold("c");
    await tabTo(editor.button("Approve and run"));
    await expect(page.getByRole("log")).toContainText("Step b is done. Step c is in progress.");
    await expect(editor.button("Stop")).toBeFocused();
    finishC();
    await expect(page.getByRole("log")).toContainText("the answer is ready");
  });
});

test("text that has passed for contrast fails once anything about its paint is worse", async ({ page }) => {
  const show = (css) =>
    page.setContent(`<html lang="en"><title>Test</title><style>body { background: white } ${css}</style>
      <main><div></div><h1 style="position: relative">Title</h1></main></html>`);
  await show("");
  await expectAccessible({ page });
  for (const css of [
    "h1 { color: #eee }",
    "main { background: #111 }",
    "main { opacity: 0.1 }",
    "div { position: absolute; inset: 0; background: #111 }",
  ]) {
    await show(css);
    await expect(expectAccessible({ page }), css).rejects.toThrow("color-contrast");
  }
});
