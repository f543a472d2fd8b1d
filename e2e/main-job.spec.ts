import { arrows, plan } from "../src/testing/build-plan";
import { expectAccessibleInBothThemes } from "./accessibility";
import { expect, expectStates, test } from "./fixtures";

const CONTROLS = "a[href], button, input, select, textarea, summary, [role=button], [role=switch], [role=slider]";

/** The names of the controls that are drawn outside the cards, and of those in the primary colour. */
function controlsOf({ page }) {
  return page.locator(CONTROLS).evaluateAll((all) => {
    const shown = all.filter(
      (one) => one.checkVisibility() && one.offsetWidth > 1 && !one.closest(".react-flow__node"),
    );
    const namesOf = (controls) => controls.map((one) => one.ariaLabel ?? one.textContent);
    return { all: namesOf(shown), primary: namesOf(shown.filter((one) => one.matches(".bg-accent"))) };
  });
}

test.use({ viewport: { width: 1440, height: 900 } });

test("a goal becomes a graph, is edited, approved, run in parallel, read and exported", async ({
  editor,
  model,
  context,
}) => {
  const { page } = editor;
  const questions = [
    { question: "For how many?", options: ["Two", "Five", "Ten"], assumed: "Two" },
    { question: "Where?", options: ["Park", "Beach"], assumed: "Park" },
  ];
  // Subtasks with no expected outcome are a problem.
  const drawn = { questions, assumptions: ["It stays dry"], ...plan("a>c b>c") };
  const finishPlanning = model.hold("plan", JSON.stringify({ ...drawn, name: "Picnic" }));
  await editor.generate("Plan a picnic");
  await expect(editor.cards).toHaveCount(3);
  await expect(editor.button("Approve and run")).toBeHidden();
  finishPlanning();

  await editor.button("Approve and run").waitFor();

  await test.step("the new plan has one bar, one primary button and at most 20 controls", async () => {
    await expect(editor.inspector).toContainText("For how many?");
    await expect(editor.inspector).toContainText("It stays dry");
    await expect(editor.inspector.getByRole("list", { name: "Problems" })).toBeVisible();
    const { all, primary } = await controlsOf(editor);
    expect(all.length, all.join(", ")).toBeLessThanOrEqual(20);
    expect(primary).toEqual([expect.stringContaining("Approve and run")]);
    const bar = await page.getByRole("banner").boundingBox();
    expect(bar.height).toBeLessThan(60);
    expect((await page.locator(".react-flow").boundingBox()).y).toBe(bar.height);
  });

  await editor.button("Ten").press("Enter");
  await expect(editor.button("Revise the plan to match")).toBeVisible();
  await expectAccessibleInBothThemes(editor);
  await editor.select("b");
  await editor.field("Description").fill("Bring lemonade");
  expect(model.order).toEqual(["plan"]);

  const finishA = model.hold("a", "Sandwiches");
  const finishB = model.hold("b", "Two bottles");
  model.on("c", "## The picnic\n\nAll **set**.");
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "IN_PROGRESS", b: "IN_PROGRESS", c: "TODO" });
  await expect(editor.card("a")).toContainText("Sandwiches");
  await expect(editor.inspector).toContainText("Two bottles");
  await editor.inspector.getByText("Prompt", { exact: true }).click();
  await expect(editor.inspector.locator("pre")).toHaveCount(2);
  const shown = await editor.inspector.locator("pre").allTextContents();
  expect(shown.join("\n\n")).toBe(model.requestsFor("b")[0].prompt);
  expect(shown[1]).toContain("Bring lemonade");

  finishA();
  finishB();
  await expect(editor.answer.getByRole("heading", { name: "The picnic" })).toBeVisible();
  await expectStates(editor, { a: "DONE", b: "DONE", c: "DONE" });
  const exported = await editor.export();
  expect(exported).toMatchObject({ format: "planvas", name: "Picnic", description: "Plan a picnic", state: "DONE" });
  expect([arrows(exported), exported.outcome]).toEqual(["a>c b>c", "## The picnic\n\nAll **set**."]);

  await test.step("Select all takes the answer's text, and a widened answer keeps the focus from going behind it", async () => {
    await editor.answer.getByText("All set.").click();
    await page.keyboard.press("ControlOrMeta+a");
    expect(await page.evaluate("getSelection().toString().trim()")).toMatch(/^The picnic\s+All set\.$/);

    await editor.button("Widen to a page").click();
    const isCovered = () =>
      page.locator(":focus").evaluate((focused) => {
        const { x, y, width, height } = focused.getBoundingClientRect();
        return !focused.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      });
    // The canvas comes between the bar and the answer in the order of Tab.
    for (let presses = 0; !(await editor.button("Export").evaluate((it) => it.matches(":focus"))); presses++) {
      expect(presses).toBeLessThan(8);
      await page.keyboard.press("Shift+Tab");
      expect(await isCovered()).toBe(false);
    }
    await editor.answer.getByText("All set.").click();
    await page.keyboard.press("Escape");
    await expect(editor.answer).toBeHidden();
    await expect(page.locator(".react-flow:focus-within")).toBeVisible();
  });

  await test.step("an answer renders no HTML and loads no image, and copies, downloads and prints", async () => {
    await editor.goToLibrary();
    const answer = `**推荐：**使用 <script>alert(1)</script><img src=x> ![pixel](${model.url}/pixel.png) [bad](javascript:alert(1))`;
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await editor.import({ ...plan("a", { a: { state: "DONE", outcome: answer } }), name: "</title><b>Name" });
    await expect(editor.answer.locator("strong")).toHaveText("推荐：");
    await expect(editor.answer.locator("img, script, a[href^=javascript]")).toHaveCount(0);

    await editor.button("Copy").click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(answer);
    await editor.button("Download").click();
    expect(await editor.download("Markdown")).toBe(`${answer}\n`);
    await editor.button("Download").click();
    const html = await editor.download("Web page");
    expect(html).toContain("<strong>推荐：</strong>");
    expect(html).not.toMatch(/<(script|img|b)\b/);
    await editor.button("Download").click();
    expect(await editor.download("Word")).toContain("word/document.xml");

    await page.emulateMedia({ media: "print" });
    await expect(editor.card("a")).toBeHidden();
    await expect(editor.answer.locator("strong")).toBeVisible();
  });
});
