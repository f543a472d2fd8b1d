import { plan } from "../src/testing/build-plan";
import {
  DESKTOP,
  expect,
  expectAccessible,
  expectAccessibleInBothThemes,
  expectAccessibleInEveryLook,
  expectArrows,
  PHONE,
  secondTab,
  test,
} from "./fixtures";

const node = ({ page }, id) => page.locator(`.react-flow__node[data-id="${id}"]`);
const item = ({ page }, name) => page.getByRole("menuitem", { name });
const names = async (editor) => (await editor.export()).subtasks.map(({ name }) => name);

async function press({ page }, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function open(editor, given) {
  await editor.import(given);
  await expect(editor.page.getByRole("application", { name: "Canvas" })).toBeFocused();
}

async function search(editor, key, text) {
  await press(editor, key);
  await expect(editor.page.locator("input[role=combobox]")).toBeFocused();
  await editor.page.keyboard.type(text);
}

async function command(editor, text) {
  await search(editor, "ControlOrMeta+k", "");
  // In one piece, since the list is drawn again for each key.
  await editor.page.keyboard.insertText(text);
  await press(editor, "Enter");
}

test.describe(() => {
  test.use({ hasTouch: true });

  test("the canvas is worked by keyboard and by its context menus", async ({ hosted: editor, context }) => {
    const { page } = editor;
    const at = (x, y, fields) => ({ position: { x, y }, ...fields });
    await open(
      editor,
      plan("a>b>d a>c>d", { a: at(0, 0), b: at(330, 0), c: at(330, 200, { group: ["G"] }), d: at(660, 0) }),
    );

    await test.step("single keys do nothing in a field, and Escape leads back to it from a field or a button", async () => {
      await press(editor, "Tab", "Enter", "Enter");
      await expect(editor.field("Name")).toBeFocused();
      await press(editor, "Tab");
      await editor.page.keyboard.type("n/?l");
      await press(editor, "Escape");
      await expect(node(editor, "a")).toBeFocused();
      await expect(editor.field("Description")).toHaveValue("n/?l");

      await editor.button("Abandon").focus();
      await press(editor, "Escape");
      await expect(node(editor, "a")).toBeFocused();

      // WCAG 2.1.4 asks for a way to confine single keys.
      await press(editor, "?");
      await page.getByRole("dialog").getByRole("switch").click();
      await press(editor, "Escape");
      await editor.button("Abandon").focus();
      await press(editor, "n", "Delete");
      await editor.button("Abandon").blur();
      await press(editor, "n", "Delete", "Escape", "Escape");
      await expect(editor.field("Name")).toBeHidden();
      await expect(node(editor, "a")).toBeFocused();
      expect(await names(editor)).toEqual(["Step a", "Step b", "Step d", "Step c"]);
    });

    await test.step("arrow keys follow the edges, Shift moves a card, and the cards are one stop for Tab", async () => {
      await editor.page.getByRole("application", { name: "Canvas" }).focus();
      for (const [key, id] of ["Right a", "Right b", "Down c", "Right d", "Right d", "Left c"].map((s) =>
        s.split(" "),
      )) {
        await press(editor, `Arrow${key}`);
        await expect(node(editor, id)).toBeFocused();
        await expect(editor.field("Name")).toHaveValue(`Step ${id}`);
      }
      await press(editor, "Tab");
      await expect(editor.button("Add subtask")).toBeFocused();
      await press(editor, "Shift+Tab");
      await expect(node(editor, "c")).toBeFocused();
      await expect(
        editor.page.locator(".react-flow__viewport :is([tabindex='0'], button:not([tabindex]))"),
      ).toHaveCount(1);

      await press(editor, "ControlOrMeta+ArrowRight", "Space", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown");
      await expect(editor.inspector).toContainText("2 subtasks");
      const heights = async () => (await editor.export()).subtasks.map(({ position }) => position.y);
      await expect.poll(heights).toEqual([0, 0, 60, 260]);
      await editor.button("Undo").click();
      await expect.poll(heights).toEqual([0, 0, 0, 200]);
    });

    await test.step("a context menu opens by right click, by key and by long press", async () => {
      await editor.goToLibrary();
      await open(editor, plan("a>b"));
      await editor.card("b").click({ button: "right" });
      await item(editor, "Rename").click();
      await expect(editor.field("Name")).toBeFocused();
      await expect(editor.field("Name")).toHaveValue("Step b");

      await press(editor, "Escape", "ArrowLeft", "ContextMenu");
      await expect(page.getByRole("menu", { name: "Step a" })).toBeVisible();
      await press(editor, "Escape");
      await expect(node(editor, "a")).toBeFocused();

      const touch = await context.newCDPSession(page);
      await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [await editor.centreOf("b")] });
      await expect(page.getByRole("menu", { name: "Step b" })).toBeVisible();
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await item(editor, /^Delete/).tap();
      await expect(editor.cards).toHaveText([/Step a/]);

      const pane = await page.locator(".react-flow__pane").boundingBox();
      await page.mouse.click(pane.x + 200, pane.y + 100, { button: "right" });
      await item(editor, "Add subtask").click();
      await expect(editor.field("Name")).toBeFocused();
      const [first, added] = (await editor.export()).subtasks;
      expect(added.position.y).toBeLessThan(first.position.y - 100);
    });
  });
});

test("the palette offers what applies, and a command keeps the focus where it puts it", async ({ editor }) => {
  const { page } = editor;
  await open(editor, plan("a>b"));
  await search(editor, "ControlOrMeta+k", "duplicate");
  await expect(page.getByRole("dialog")).toContainText("Nothing matches");
  await press(editor, "Escape", "ArrowRight");

  await search(editor, "ControlOrMeta+k", "rename");
  const first = page.getByRole("option", { name: "Rename F2", selected: true });
  await expect(page.getByRole("combobox", { name: "Commands" })).toHaveAttribute(
    "aria-activedescendant",
    await first.getAttribute("id"),
  );
  await press(editor, "Enter");
  await expect(editor.field("Name")).toBeFocused();
  await page.keyboard.type("Pack");
  await command(editor, "settings");
  await expect(page.getByRole("dialog", { name: "Settings" })).toBeFocused();
  await editor.button("Test connection").waitFor();
  await expectAccessibleInEveryLook(editor);
  await press(editor, "Escape");
  await expect(editor.field("Name")).toBeFocused();
  await expect(editor.card("a")).toContainText("Pack");

  await command(editor, "budget");
  await expect(page.getByRole("dialog", { name: "Budget" })).toBeFocused();
  await press(editor, "Escape");
  await command(editor, "rename the plan");
  await expect(editor.field("Plan title")).toBeFocused();
  await page.keyboard.type("Trip");
  await command(editor, "select all");
  await command(editor, "group");
  await expect(editor.field("Title of the group")).toBeFocused();
  await press(editor, "Escape");

  await editor.button("Approve and run").click();
  await expect(editor.answer).toBeVisible();
  await command(editor, "timeline");
  await expect(page.getByRole("button", { name: /^Timeline/, expanded: true })).toBeFocused();
  await command(editor, "about this");
  await expect(editor.inspector.locator(":focus")).toBeVisible();
  await command(editor, "answer");
  await expect(editor.answer.locator(":focus")).toBeVisible();
  await command(editor, "library");
  await expect(page.getByRole("link", { name: "Trip" })).toBeVisible();

  await test.step("the palette, find, the menus, the help sheet and the focus are accessible", async () => {
    const check = async (shown, expectAccessible = expectAccessibleInEveryLook) => {
      await expect(shown).toBeVisible();
      await expectAccessible(editor);
      await press(editor, "Escape");
      await expect(shown).toBeHidden();
    };
    await open(editor, plan("a>b>d a>c>d", { c: { description: "Compare the hotels by the lake" } }));

    // A menu picks its side when it opens, so it is opened again at each width.
    for (const [size, expectation] of [
      [PHONE, expectAccessible],
      [DESKTOP, expectAccessibleInBothThemes],
    ]) {
      await page.setViewportSize(size);
      await page.getByRole("application", { name: "Canvas" }).focus();
      await press(editor, "Shift+F10");
      await check(page.getByRole("menu", { name: "Plan" }), expectation);
      await press(editor, "ArrowRight", "Shift+F10");
      await check(page.getByRole("menu", { name: "Step a" }), expectation);
      await press(editor, "Escape");
    }
    await press(editor, "ArrowRight", "ControlOrMeta+k");
    await check(page.getByRole("dialog", { name: "Commands" }));
    await search(editor, "/", "step lake");
    await check(page.getByRole("option", { name: /hotels/ }));
    await search(editor, "/", "nowhere");
    await check(page.getByText("No subtask has those words."));
    await press(editor, "?");
    await check(page.getByRole("dialog", { name: "Keyboard shortcuts" }));
    await press(editor, "l");
    await editor.button("Show all").waitFor();
    await expectAccessibleInEveryLook(editor);
  });

  await test.step("Select all keeps to a focus, which outlasts the inspector and the view", async () => {
    await editor.inspector.getByRole("button", { name: "Close" }).click();
    await expect(editor.field("Name")).toBeHidden();
    await editor.button("Show as outline").click();
    await expect(editor.cards).toHaveCount(3);
    await press(editor, "ControlOrMeta+a");
    await expect(editor.inspector.getByRole("listitem")).toHaveText(["Step a", "Step b", "Step d"]);
    await editor.button("Show as canvas").click();
    await expect(editor.cards).toHaveCount(4);
    await page.getByRole("application", { name: "Canvas" }).press("Escape");
    await expect(editor.inspector.getByRole("heading", { name: "3 subtasks" })).toBeHidden();
    await expect(editor.button("Show all")).toBeVisible();
    await press(editor, "Escape");
    await expect(editor.button("Show all")).toBeHidden();
  });
});

test("cards are copied to another plan in another tab, cut, and duplicated, each as one step", async ({
  hosted: editor,
  context,
}) => {
  // A browser allows this on a key press, but the headless shell does not.
  await context.grantPermissions(["clipboard-write"]);
  const other = await secondTab(editor);
  await open(other, plan("b"));
  await editor.page.bringToFront();
  await open(editor, plan("a>b>c"));
  await editor.select("b", "c");
  await editor.button("Approve").dblclick();
  await expect(editor.button("Withdraw approval")).toBeFocused();
  await press(editor, "ControlOrMeta+c");
  await expect(editor.page.getByText("Copied 2 subtasks.")).toBeVisible();

  await other.page.bringToFront();
  await other.inspector.getByRole("heading", { name: "Plan", exact: true }).click();
  await press(other, "ControlOrMeta+v");
  await expect(other.cards).toHaveText([/Step b/, /Step b/, /Step c/]);
  await expect(other.page.getByRole("group", { name: /^Step c.*Depends on Step b$/ })).toBeVisible();
  await press(other, "ControlOrMeta+z");
  await expect(other.cards).toHaveCount(1);
  // The card that had the focus is gone, and the keys go on working.
  await expect(other.page.getByRole("application", { name: "Canvas" })).toBeFocused();

  await editor.page.bringToFront();
  // By now a second click would have withdrawn the approval.
  await expect(editor.button("Withdraw approval")).toBeFocused();
  await press(editor, "ControlOrMeta+x");
  await expect(editor.cards).toHaveCount(1);
  await press(editor, "ControlOrMeta+v");
  await expect(editor.cards).toHaveCount(3);
  await expect(editor.button("Approve")).toBeVisible();
  await press(editor, "ControlOrMeta+d");
  await expect(editor.cards).toHaveCount(5);
  await press(editor, ...Array(3).fill("ControlOrMeta+z"));
  await expectArrows(editor, "a>b b>c");

  await test.step("pasted lines become subtasks, and a damaged plan changes nothing", async () => {
    const { page } = editor;
    await context.grantPermissions(["clipboard-read"]);
    const copy = (text) => page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await copy('{"subtasks": [{"name": "Cut o');
    await press(editor, "ControlOrMeta+v");
    await expect(page.getByRole("alert")).toContainText("The clipboard cannot be pasted. It is not valid JSON");

    await copy("1. Pack\r\n\r\n- [ ] <img src=x> Drive\r\n");
    await page.locator(".react-flow__pane").click({ button: "right", position: { x: 150, y: 100 } });
    await item(editor, "Paste").click();
    await editor.button("Chain them in order").waitFor();
    await press(editor, "F8");
    await expect(editor.button("Chain them in order")).toBeFocused();
    await press(editor, "Enter");
    await expect(page.getByRole("group", { name: /^<img src=x> Drive.*Depends on Pack/ })).toBeVisible();
    await editor.button("Undo").click();
    expect(await names(editor)).toEqual(["Step a", "Step b", "Step c"]);
  });

  await test.step("the keys work after a click on the inspector's header or on a button", async () => {
    const { page } = editor;
    await editor.select("a", "b");
    const header = editor.inspector.getByRole("heading", { name: "2 subtasks" });
    await header.click();
    await press(editor, "ControlOrMeta+c");
    await expect(page.getByText("Copied 2 subtasks.")).toBeVisible();
    for (const clicked of [header, editor.button("Show as outline")]) {
      await clicked.click();
      await search(editor, "/", "");
      await press(editor, "Escape");
    }
    await editor.button("Show as canvas").click();
    await press(editor, "ControlOrMeta+v");
    await expect(editor.cards).toHaveCount(5);
  });
});
