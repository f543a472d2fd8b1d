import { plan } from "../src/testing/build-plan";
import { DESKTOP, expect, expectAccessible, test } from "./fixtures";

const onTop = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
const expectOnTop = (locator) => expect.poll(() => onTop(locator)).toBe(true);

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 780 }, hasTouch: true });
  test("the answer leaves the focused row in sight, and the line to talk to the plan", async ({ editor }) => {
    const { keyboard } = editor.page;
    await editor.import(plan("a>b>c>d"));
    await editor.card("d").focus();
    await keyboard.press("ControlOrMeta+Enter");
    await editor.answer.waitFor();
    await expect(editor.card("d")).toBeFocused();
    await expectOnTop(editor.card("d"));
    await keyboard.press("e");
    await expect(editor.field("Talk to the plan")).toBeFocused();
    await expectOnTop(editor.field("Talk to the plan"));
  });
});

test.describe("from 320 px up", () => {
  test.use({ viewport: { width: 320, height: 568 } });
  test("the top bar fits, a message keeps off the focused row, and zooming hides nothing", async ({ editor }) => {
    await editor.import(plan("a>b>c>d>e"));
    await expect(editor.button("Approve and run")).toBeInViewport({ ratio: 1 });
    await expectAccessible(editor);
    await editor.card("e").focus();
    await editor.page.keyboard.press("Space");
    await editor.page.keyboard.press("Delete");
    const message = await editor.page.getByRole("region", { name: "Message" }).boundingBox();
    const row = await editor.page.locator("[data-subtask-id]:focus").boundingBox();
    expect(row.y + row.height).toBeLessThan(message.y);

    await test.step("at 400% zoom the page scrolls, so that the plan and its inspector both have room", async () => {
      await editor.page.setViewportSize({ width: 320, height: 256 });
      await editor.page.getByRole("region", { name: "Message" }).getByRole("button", { name: "Dismiss" }).click();
      await editor.select("b");
      for (const target of [editor.field("Name"), editor.card("b").getByText("Step b")]) {
        await target.scrollIntoViewIfNeeded();
        await expect(target).toBeInViewport({ ratio: 0.9 });
      }
      await expectAccessible(editor);
    });

    await test.step("at 200% a card stays in sight beside its inspector, and the answer has room to be read", async () => {
      await editor.page.setViewportSize({ width: 640, height: 400 });
      await editor.goToLibrary();
      await editor.import(plan("a>b"));
      await editor.select("b");
      await expect(editor.field("Name")).toHaveValue("Step b");
      await expectOnTop(editor.card("b"));
      await expectAccessible(editor);
      expect((await editor.field("Talk to the plan").boundingBox()).height).toBeLessThan(40);
      await editor.button("Approve and run").click();
      await expectOnTop(editor.answer.getByText("Outcome of b"));
    });

    await test.step("back at 100%, a message covers neither the tools nor a dialog that is opened after it", async () => {
      const { page } = editor;
      const message = page.locator("[aria-label=Message]");
      await page.setViewportSize(DESKTOP);
      await editor.button("Show as canvas").click();
      await editor.select("a");
      await page.keyboard.press("ControlOrMeta+d");
      await expectOnTop(message);
      const { y, height } = await message.boundingBox();
      expect(y + height).toBeLessThan((await editor.button("Add subtask").boundingBox()).y);

      await page.keyboard.press("?");
      await page.getByRole("dialog").waitFor();
      // A dialog turns the pointer off for all that is outside it, which would hide the message from `onTop`.
      await page.addStyleTag({ content: "* { pointer-events: auto !important }" });
      expect(await onTop(message)).toBe(false);
    });
  });
});
