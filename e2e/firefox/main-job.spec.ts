import { strFromU8, unzipSync } from "fflate";
import UPNG from "upng-js";
import { pdf } from "../../src/testing/build-pdf";
import { arrows, plan } from "../../src/testing/build-plan";
import { expect, expectArrows, expectStates, storeModel } from "../fixtures";
import { test } from "./fixtures";
import { RICH_ANSWER } from "./rich-answer";

const HOSTS = {
  "served by the command": async ({ model, workspace }) => (await workspace.serve(model.env)).url,
  "on a static host": async ({ tab, model, host }) => {
    await storeModel({ page: { addInitScript: tab.evaluateOnNewDocument.bind(tab) } }, model);
    return host.publish("/a/folder/");
  },
};

const expectCards = (editor, count) => expect.poll(() => editor.cards.count()).toBe(count);

async function exported(editor, item) {
  await editor.button("Export").click();
  return editor.downloadBytes(item);
}

async function expectRichAnswer({ answer }) {
  await answer.locator("table").getByText("Lemonade").waitFor();
  await answer.locator("math mfrac").waitFor();
  await answer.locator("pre").getByText("def", { exact: true }).waitFor();
  const diagram = await answer.locator("img").waitFor();
  await expect.poll(() => diagram.evaluate(({ naturalWidth }) => naturalWidth)).toBeGreaterThan(100);
}

for (const [where, addressOf] of Object.entries(HOSTS)) {
  test(`the main job, ${where}`, async ({ blank: editor, model, workspace, host }) => {
    const { page, tab } = editor;
    await tab.goto(await addressOf({ tab, model, workspace, host }));

    await test.step("a goal and a PDF become a plan, which shows as it streams", async () => {
      await editor.attach("weather.pdf", pdf(["Forecast", "第二天有暴雨。"]));
      await page.getByRole("list", { name: "Documents" }).getByText("2 pages").waitFor();
      const finishPlanning = model.hold("plan", JSON.stringify({ ...plan("a>c b"), name: "Picnic" }));
      await editor.generate("Plan a picnic");
      await expectCards(editor, 3);
      expect(await editor.button("Approve and run").count()).toBe(0);
      finishPlanning();
      await editor.button("Approve and run").waitFor();
      expect(model.requests[0].prompt).toContain("第二天有暴雨。");
    });

    await test.step("a field grows with its text, a card is dragged and an arrow drawn", async () => {
      await editor.select("b");
      const field = editor.field("Description");
      const empty = await field.box();
      await field.fill("Bring lemonade. ".repeat(20).trim());
      expect((await field.box()).height).toBeGreaterThan(empty.height + 40);

      const from = await editor.card("b").centre();
      await editor.drag(from, { x: from.x, y: from.y + 80 });
      expect((await editor.card("b").centre()).y).toBeGreaterThan(from.y + 40);

      await editor.drag(await editor.card("b").locator(".source").centre(), await editor.card("c").centre());
      await expectArrows(editor, "a>c b>c");
    });

    await test.step("a card is copied and pasted, and that is undone", async () => {
      await editor.select("a");
      await editor.shortcut("c");
      await page.getByText("Copied ").waitFor();
      await editor.shortcut("v");
      await expectCards(editor, 4);
      await editor.shortcut("z");
      await expectCards(editor, 3);
    });

    await test.step("a run is stopped, and resumed after a reload", async () => {
      model.hold("b", "Two bottles");
      await editor.button("Approve and run").click();
      await expectStates(editor, { a: "DONE", b: "IN_PROGRESS", c: "TODO" });
      await editor.card("b").getByText("Two bottles").waitFor();
      await editor.button("Stop").click();
      await editor.button("Resume").waitFor();
      await expect.poll(() => model.requestsFor("b")[0].aborted).toBe(true);

      await tab.reload();
      model.on("b", "Two bottles").on("c", RICH_ANSWER);
      await editor.button("Resume").click();
      await expectStates(editor, { a: "DONE", b: "DONE", c: "DONE" });
      expect(model.order.toSorted()).toEqual(["a", "b", "b", "c", "plan"]);
      expect(model.requestsFor("b")[1].prompt).toContain("Bring lemonade.");
    });

    await test.step("the answer has its table, maths, code and diagram", async () => {
      await expectRichAnswer(editor);
      await editor.expectAccessible();
    });

    await test.step("it leaves as Word, as a picture and as JSON, which opens again", async () => {
      const word = unzipSync(await exported(editor, "Answer as Word"));
      expect(strFromU8(word["word/document.xml"])).toMatch(/<w:tbl>.*Lemonade.*<w:drawing>/s);
      const [pixels] = UPNG.toRGBA8(UPNG.decode(new Uint8Array(await exported(editor, "Picture of the plan")).buffer));
      const asDarkAsText = new Uint8Array(pixels).filter((green, at) => at % 4 === 1 && green < 80);
      expect(asDarkAsText.length).toBeGreaterThan(1000);
      expect(asDarkAsText.length).toBeLessThan(pixels.byteLength / 40);

      const json = await editor.export();
      expect([arrows(json), json.outcome.trim()]).toEqual(["a>c b>c", RICH_ANSWER.trim()]);
      await editor.goToLibrary();
      await editor.import(json);
      await expectRichAnswer(editor);
    });

    await test.step("a copied link opens when it is pasted on another host", async () => {
      await editor.button("Export").click();
      await page.locator("[role=menu]").getByText("Share as a link").click();
      await editor.button("Copy link").click();
      await page.locator("[role=dialog]").getByText("Copied.").waitFor();
      await tab.goto(host.publish("/theirs/"));
      await editor.field("Goal").click();
      await editor.shortcut("v");
      await page.getByText("your own copy of a shared plan").waitFor();
      await expectArrows(editor, "a>c b>c");
    });
  });
}

test.describe("in a dark, Chinese Firefox", () => {
  test.use({ locale: "zh-CN", colorScheme: "dark" });

  test("a goal is planned, run and answered in Chinese", async ({ blank: editor, model, workspace }) => {
    await editor.tab.goto((await workspace.serve(model.env)).url);
    model.on("plan", JSON.stringify(plan("a>b", { b: { name: "写出清单" } })));
    model.on("写出清单", "**推荐：**带上雨伞。");
    await editor.field("目标").fill("安排一次野餐");
    await editor.button("生成计划").click();
    await editor.button("批准并运行").click();
    await editor.page.getByRole("complementary", { name: "答案" }).locator("strong").getByText("推荐：").waitFor();
    expect(model.requests[0].prompt).toContain("安排一次野餐");
    expect(await editor.tab.evaluate(() => document.documentElement.lang)).toBe("zh-CN");
    await editor.expectAccessible();
  });
});
