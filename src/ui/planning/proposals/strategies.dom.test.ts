import { describe } from "vitest";
import { plan } from "../../../testing/build-plan";
import { expect, expectArrows, expectStates, test } from "../../../testing/dom/fixtures";
import { evaluation, parts, step, verdict } from "../../../testing/replies";

const proposal = ({ page }) => page.getByRole("complementary", { name: "Proposed change" });

test("the Hangzhou trip: a storm, one replan, and day 1 not redone", async ({ editor, model }) => {
  const subtasks = [
    { id: "weather", name: "查询三天的天气", dependsOn: [] },
    { id: "day1", name: "第一天：西湖", dependsOn: ["weather"] },
    { id: "day2", name: "第二天：龙井徒步", dependsOn: ["day1", "weather"], complexity: "high" },
    { id: "day3", name: "第三天：运河", dependsOn: ["day2"] },
  ];
  const indoors = { id: "museum", name: "第二天：茶叶博物馆", description: "下午留在室内。", dependsOn: ["day1"] };
  model
    .on("plan", JSON.stringify({ name: "杭州三日游", subtasks }))
    .on("查询三天的天气", "第二天下午有暴雨。")
    .on("第二天：龙井徒步", "下午从龙井村徒步到九溪。")
    .on("verdict", verdict("replan", { reason: "第二天有暴雨，不宜徒步。", upsert: [indoors], remove: ["day2"] }));
  await editor.generate("规划杭州三日游");
  await editor.button("Approve and run").click();

  await expect(proposal(editor)).toContainText("第二天有暴雨，不宜徒步。");
  expect(model.requestsFor("verdict 第二天：龙井徒步")[0].prompt).toContain("第二天下午有暴雨。");
  await expect(editor.card("day2")).toHaveAttribute("data-diff", "removed");
  await expect(editor.card("museum")).toHaveAttribute("data-diff", "added");
  expect((await editor.export()).subtasks.map(({ id }) => id)).toEqual(["weather", "day1", "day2", "day3"]);

  await editor.button("Accept").click();
  await expect(editor.answer).toContainText("Outcome of 第三天：运河");
  await expectArrows(editor, "day1>museum museum>day3 weather>day1");
  expect(model.requestsFor("第一天：西湖")).toHaveLength(1);
  await editor.select("museum");
  await expect(editor.inspector).toContainText("第二天有暴雨，不宜徒步。");

  await editor.page.getByRole("button", { name: /^Timeline/ }).click();
  await editor.page.getByRole("slider").press("Home");
  await expect(editor.card("day2")).toHaveAttribute("data-state", "TODO");
  await expect(editor.card("museum")).toHaveCount(0);
});

test("a research run whose coverage goes 60%, 82%, 91% and stops", async ({ editor, model }) => {
  model.on("plan", parts(step("a"), step("b", "a"))).on("merge", "A long answer. ".repeat(40));
  model.on(
    "coverage",
    evaluation(0.6, { criticalGaps: ["Prices"], subtasks: [step("prices")] }),
    evaluation(0.82, { optionalGaps: ["Support"], subtasks: [step("support")] }),
    evaluation(0.91),
  );
  await editor.page.getByLabel("Thoroughness").selectOption("Research");
  await editor.generate("Compare three databases");
  await editor.button("Approve and run").click();
  await expect(proposal(editor)).toContainText("The answer covers 60% of the goal, with 1 critical gap");
  await expect(proposal(editor)).toContainText("Prices");
  await editor.button("Accept, and stop asking in this plan").click();

  await expect(editor.answer).toContainText(/60%.*82%.*91%/);
  await expect(editor.card("prices")).toContainText("Round 2");
  await expect(editor.card("support")).toContainText("Round 3");
  expect(model.requestsFor("coverage")).toHaveLength(3);
});

test("a subtask that is too hard is split in place", async ({ editor, model }) => {
  model.on("hard", "Cannot complete: it is too much at once.").on("split hard", parts(step("p"), step("q", "p")));
  await editor.import({ ...plan("a>hard>z"), settings: { split: true } });
  await editor.button("Approve and run").click();
  await expect(proposal(editor)).toContainText("it is too much at once");
  await expect(proposal(editor)).toContainText("Affects 4 subtasks");
  const added = ["p", "q"].map((id) => proposal(editor).getByRole("checkbox", { name: `Add: Step ${id}` }));
  for (const part of added) await part.uncheck();
  await expect(proposal(editor)).toContainText("Nothing would take the place of “Step hard”");
  for (const part of added) await part.check();
  await editor.button("Accept").click();

  await expectStates(editor, { a: "DONE", p: "DONE", q: "DONE", z: "DONE" });
  await expectArrows(editor, "a>p p>q q>z");
  await expect(editor.page.getByRole("button", { name: /Fold.*Step hard/ })).toBeVisible();
});

describe("a proposal", () => {
  test.beforeEach(async ({ editor, model }) => {
    const upsert = [{ id: "b", description: "Visit the <b>tea</b> museum after lunch" }, step("x", "b")];
    model.on("verdict a", verdict("replan", { upsert }));
    await editor.import(plan("a>b", { a: { complexity: "high" }, b: { description: "Visit the hills after lunch" } }));
    await editor.button("Approve and run").click();
    await proposal(editor).waitFor();
  });

  test("shows its changed words as text, is taken in part, and is one step to undo", async ({ editor, model }) => {
    await expect(proposal(editor).locator("del")).toHaveText("hills");
    await expect(proposal(editor).locator("ins")).toHaveText("<b>tea</b> museum");
    await proposal(editor).getByRole("checkbox", { name: "Add: Step x" }).uncheck();
    await expect(editor.card("x")).toHaveAttribute("data-left-out", /.*/);
    await editor.button("Accept 1 of 2").click();
    await expectStates(editor, { a: "DONE", b: "DONE" });
    expect(model.requestsFor("b")[0].prompt).toContain("museum");

    await editor.button("Undo").click();
    await expect.poll(async () => (await editor.export()).subtasks[1].description).toBe("Visit the hills after lunch");
  });

  test("stays in sight while a card is inspected, and another tab can reject it", async ({ editor, model }) => {
    await editor.select("a");
    await expect(editor.button("Show the change")).toBeVisible();
    await (await editor.secondTab()).button("Reject").click();
    await expectStates(editor, { a: "DONE", b: "DONE" });
    expect(model.requestsFor("b")[0].prompt).toContain("hills");
  });

  test("outlives a reload", async ({ editor, model }) => {
    await editor.page.reload();
    await editor.button("Accept").click();
    await editor.button("Resume").click();
    await expectStates(editor, { a: "DONE", b: "DONE", x: "DONE" });
    expect(model.requestsFor("a")).toHaveLength(1);
  });
});
