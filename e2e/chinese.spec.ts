import { readFileSync } from "node:fs";
import { plan } from "../src/testing/build-plan";
import { expect, expectAccessible, expectStates, test } from "./fixtures";

const CHINESE = JSON.parse(readFileSync("src/locales/zh-CN.json", "utf8"));
/** Products, formats and keys, which Chinese writes as English does, and the scripted models. */
const NAMES =
  /\b(Planvas|PDF|Markdown|JSON|Word|Excel|CSV|SVG|Mermaid|Task Master|AgentScope|HTTP|token|Ctrl|Enter|Delete|Esc(ape)?|big|small)\b/g;
const LABELS = [
  "aria-label",
  "aria-description",
  "aria-roledescription",
  "aria-valuetext",
  "title",
  "placeholder",
  "alt",
];

/** Hidden text counts too, since a screen reader speaks it. */
async function expectNoEnglish({ page }) {
  const texts = await page.evaluate((labels) => {
    const elements = [...document.body.querySelectorAll(":not(script, style, noscript)")];
    const own = (element) => [...element.childNodes].flatMap((node) => (node instanceof Text ? node.data : []));
    return [
      document.title,
      ...elements.flatMap((one) => [...own(one), ...labels.map((name) => one.getAttribute(name) ?? "")]),
    ];
  }, LABELS);
  expect(texts.filter((text) => /[a-z]{2}/i.test(text.replace(NAMES, "")))).toEqual([]);
}

test.use({ locale: "zh-CN" });

test("in Chinese, a goal becomes an answer with no English on the way, and a stored failure changes language", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  const button = (english) => editor.button(CHINESE[english]);
  const catalogues = () =>
    page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => name.includes("zh-CN")).length);
  await page.getByRole("combobox", { name: CHINESE.Thoroughness }).waitFor();
  await page.getByRole("heading", { name: CHINESE["Example plans"] }).waitFor();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  expect(await catalogues()).toBe(1);
  await expectNoEnglish(editor);

  const text = (name) => ({ name, description: `为周末野餐${name}`, expectedOutcome: `${name}的清单` });
  const questions = [{ question: "几个人去？", options: ["两人", "十人"], assumed: "两人" }];
  const { subtasks } = plan("a>b", { a: text("挑选地点"), b: text("安排行程") });
  model.on("plan", JSON.stringify({ name: "周末野餐", questions, assumptions: ["当天不下雨"], subtasks }));
  model.on("挑选地点", "湖边的草地。");
  model.on("安排行程", { status: 400, error: { message: "请求有误" } }, "十点出发，四点回家。");
  model.on("verdict", JSON.stringify({ action: "continue", reason: "重试也无济于事。" }));
  await editor.field(CHINESE.Goal).fill("筹备一次周末野餐");
  await button("Generate plan").click();
  await button("Approve and run").waitFor();
  await page.getByText("几个人去？").first().waitFor();
  await expectNoEnglish(editor);

  await button("Approve and run").click();
  await expectStates(editor, { a: "DONE", b: "ABANDONED" });
  await editor.select("b");
  const inspector = page.getByRole("complementary", { name: CHINESE.Inspector });
  await expect(inspector).toContainText(/服务商拒绝.*400.*请求有误/);
  await expectNoEnglish(editor);

  await inspector.getByRole("button", { name: CHINESE.Retry, exact: true }).click();
  await expect(page.getByRole("complementary", { name: CHINESE.Answer })).toContainText("十点出发");
  await button("Export").click();
  await page.getByRole("menuitem", { name: CHINESE["Other formats"] }).click();
  await expect(page.getByRole("menu")).toHaveCount(2);
  await expectNoEnglish(editor);
  expect(await editor.download(CHINESE["Markdown checklist"])).toContain("安排行程");

  const size = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 844 });
  await expectAccessible(editor);
  await page.setViewportSize(size);

  await button("More").click();
  await page.getByRole("menuitem", { name: CHINESE.Settings }).click();
  await page.getByRole("combobox", { name: CHINESE.Language }).waitFor();
  await page.getByRole("combobox", { name: CHINESE.Language }).selectOption("en");
  await expect(page.locator("html")).toHaveAttribute("lang", "en");
  await page.getByRole("button", { name: /^Timeline/ }).click();
  await editor.button("Failed").focus();
  await expect(editor.button("Failed")).toHaveAccessibleDescription(
    /The provider rejected the request \(.*400.*请求有误/,
  );
  expect(await catalogues()).toBe(0);
});
