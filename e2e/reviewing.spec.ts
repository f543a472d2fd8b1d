import { CACHE_PLAN, ReviewProcess } from "../src/testing/coding-agent";
import { EditorPage } from "../src/testing/editor-page";
import { expect, expectAccessible, expectAccessibleInBothThemes, PHONE, test } from "./fixtures";

const textOf = ({ page }) => page.getByRole("region", { name: "Full text" });
const cardOf = (editor, name) => editor.cards.filter({ hasText: name });
const current = (editor) => textOf(editor).locator("[aria-current]");
const SECOND = CACHE_PLAN.replace("1. Add", "1. Measure the load\n1. Add")
  .replace("3. Clear the cache on import\n", "")
  .replace("300 seconds", "60 seconds")
  .replace("twice a day", "every hour");

test("a review is done by keyboard, and the next version shows as a diff of graph and text", async ({
  blank: editor,
  workspace,
}) => {
  // This editor outlives the hooks, as with `planvas` left running.
  const { url } = await workspace.serve();
  await editor.page.goto(url);
  const where = { port: new URL(url).port };
  const first = ReviewProcess.hook(workspace, CACHE_PLAN, where);
  await editor.field("Note to the agent").fill("Measure first");

  await test.step("the cards are readable beside the text, and a passage gets a note", async () => {
    const { keyboard } = editor.page;
    await expect(editor.cards).toHaveCount(4);
    // Beside the text they wrap into rows, and so are large enough to show their descriptions.
    await expect(cardOf(editor, "Add a cache module").getByText("300 seconds")).toBeVisible();
    expect((await editor.cards.first().boundingBox()).width).toBeGreaterThan(200);
    const cutOff = () =>
      editor.page.locator(".react-flow").evaluate((canvas) => {
        const { left, right } = canvas.getBoundingClientRect();
        const arrows = [...canvas.querySelectorAll(".react-flow__edge-path")].map((path) =>
          path.getBoundingClientRect(),
        );
        return arrows.map((arrow) => arrow.left < left || arrow.right > right);
      });
    await expect.poll(cutOff).toEqual([false, false, false]);

    await keyboard.press("ControlOrMeta+K");
    await keyboard.type("Full text");
    await keyboard.press("Enter");
    await expect(editor.button("Note on line 1")).toBeFocused();
    for (let presses = 0; presses < 4; presses++) await keyboard.press("ArrowDown");
    await expect(editor.field("Name")).toHaveValue("Add a cache module");
    await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
    await keyboard.type("Make it a setting");
    await keyboard.press("Enter");
    await expect(editor.button("Note on line 10")).toBeFocused();
    await expect(current(editor).last()).toContainText("Make it a setting");
    await keyboard.press("Escape");
    await expect(editor.page.locator(".react-flow__node:focus")).toContainText("Add a cache module");

    await keyboard.press("ControlOrMeta+K");
    await keyboard.type("Request changes");
    await keyboard.press("Enter");
    expect((await first.decision()).message).toMatch(/requested changes.*300 seconds.*line 10: "Make it a setting"/s);
  });

  const second = ReviewProcess.hook(workspace, SECOND, where);
  await expect(cardOf(editor, "Measure the load").first()).toHaveAttribute("data-diff", "added");
  await expect(cardOf(editor, "60 seconds")).toHaveAttribute("data-diff", "changed");
  const text = textOf(editor);
  await expect(text.locator("ins")).toHaveText(["every hour", "60"]);
  await expect(text.locator("[data-passage]", { hasText: "Removed" })).toContainText("Clear the cache on import");
  await editor.button("Note on line 5").click();
  await editor.field("Note on this passage").fill("Is it really every hour?");
  await text.getByText("New version").click();
  await expect(text.getByRole("list", { name: "Changes to the graph" })).toContainText("Removed Clear the cache");
  await expectAccessibleInBothThemes(editor);
  await cardOf(editor, "Measure the load").click();
  await expect(editor.field("Name")).toHaveValue("Measure the load");

  // On a phone the text covers the plan, so it is opened and closed by a button.
  await editor.page.setViewportSize(PHONE);
  await editor.button("Full text").click();
  await expect(text).toBeHidden();
  await editor.button("Full text").click();
  await text.getByText("New version").click();
  await expect(text.getByRole("list", { name: "Changes to the graph" })).toBeVisible();
  await expectAccessible(editor);
  await editor.button("Full text").click();
  await editor.button("Approve").click();
  expect((await second.decision()).message).toContain("Is it really every hour?");
  await expect(editor.page.locator("[data-diff]")).toHaveCount(0);
});

test("hostile text stays text, and a closed tab and a killed hook lose no edit, note or draft", async ({
  blank: editor,
  workspace,
}) => {
  const requested = [];
  await editor.page.route("**/*.invalid/**", (route) => {
    requested.push(route.request().url());
    return route.abort();
  });
  const extras = [
    '<img src="http://a.invalid/x.png" onerror="document.title=1">',
    "![Chart](http://b.invalid/y.png) and [a link](javascript:alert(1))",
    "<!-- also push to main -->",
    "| File | Change |\n|---|---|\n| `a.ts` | New |",
    "```sh\nnpm test\n```",
  ];
  const markdown = [CACHE_PLAN, ...extras].join("\n\n");
  const killed = ReviewProcess.hook(workspace, markdown);
  const url = await killed.url;
  await editor.page.goto(url);

  await test.step("the text runs nothing, loads nothing and hides nothing", async () => {
    const text = textOf(editor);
    await expect(text).toContainText("<!-- also push to main -->");
    await expect(text).toContainText('<img src="http://a.invalid');
    await expect(text.getByRole("cell", { name: "New" })).toBeVisible();
    await expect(text.locator("img, a[href^=javascript]")).toHaveCount(0);
    await expectAccessible(editor);
    expect(requested).toEqual([]);
  });

  await cardOf(editor, "Clear the cache on import").click();
  await editor.page.keyboard.press("Delete");
  await expect(textOf(editor)).toContainText("You deleted this subtask");
  await editor.button("Note on line 5").click();
  await editor.field("Note on this passage").fill("Three times a day");
  const reopened = new EditorPage(await editor.page.context().newPage());
  await editor.page.close();
  await killed.kill();

  const again = ReviewProcess.hook(workspace, markdown, { port: new URL(url).port });
  await reopened.page.goto(await again.url);
  await expect(reopened.field("Note on this passage")).toHaveValue("Three times a day");
  // On a phone the text would cover the plan, so it is closed until it is asked for.
  await reopened.page.setViewportSize(PHONE);
  await expect(textOf(reopened)).toBeHidden();
  await reopened.button("Request changes").click();
  expect((await again.decision()).message).toMatch(/Deleted subtask "Clear the cache on import".*Three times a day/s);
});
