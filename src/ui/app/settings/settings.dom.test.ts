import { plan } from "../../../testing/build-plan";
import { expect, expectStates, test } from "../../../testing/dom/fixtures";

test("a typed key is not dropped unasked, and a known model needs no typed price", async ({ hosted, model }) => {
  const { page } = hosted;
  await hosted.button("Settings").click();
  await hosted.field("Planner model").fill("gpt-4o-mini");
  await page.getByText("Prices", { exact: true }).click();
  await expect(hosted.field("Output price of gpt-4o-mini")).toHaveAttribute("placeholder", "0.6");

  await page.getByRole("radio", { name: "Other URL" }).check();
  await page.getByLabel("Base URL").fill(model.url);
  await hosted.field("API key").fill("a-new-key");
  await page.getByRole("combobox", { name: "Language" }).selectOption("zh-CN");
  await expect(page.getByText("once you save or close Settings")).toBeVisible();
  await page.getByRole("combobox", { name: "Language" }).selectOption("");
  await page.getByRole("radio", { name: "Gemini" }).check();
  await page.getByRole("radio", { name: "Other URL" }).check();
  await page.keyboard.press("Escape");
  await expect(hosted.button("Keep editing")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(hosted.field("API key")).toHaveValue("a-new-key");
  await hosted.button("Close").click();
  await hosted.button("Discard it and close").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(page.profile.localStorage.has("planvas.settings")).toBe(false);
});

test("a model that is saved in mid-run, in this tab or another, takes the next call", async ({ editor, model }) => {
  model.models.push("newer", "newest");
  const [finishA, finishB] = [model.hold("a"), model.hold("b")];
  await editor.import(plan("a>b>c>d"));
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "IN_PROGRESS", b: "TODO", c: "TODO", d: "TODO" });

  const choose = async (tab, name) => {
    await tab.openSettings();
    await tab.page.getByRole("combobox", { name: "Executor model" }).selectOption(name);
    await tab.button("Save").click();
    await expect(tab.page.getByRole("dialog")).toHaveCount(0);
  };
  await choose(editor, "newer");
  await editor.openSettings();
  await editor.page.getByRole("combobox", { name: "Language" }).selectOption("zh-CN");
  await expect(editor.page.getByText("Let the work that is running finish first")).toBeVisible();
  await editor.page.getByRole("combobox", { name: "Language" }).selectOption("");
  await editor.button("Close").click();
  finishA();
  await expect.poll(() => model.order).toEqual(["a", "b"]);
  await choose(await editor.secondTab(), "newest");
  finishB();
  await expect(editor.answer).toContainText("Outcome of d");
  expect(model.requests.map((request) => request.model)).toEqual(["small", "newer", "newest", "big"]);
});
