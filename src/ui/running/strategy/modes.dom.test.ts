import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";

const thoroughness = ({ page }) => page.getByRole("combobox", { name: "Thoroughness" });
const openDetails = ({ inspector }) => inspector.getByText("Details and settings").click();
const toggle = ({ page }, name) => page.getByRole("switch", { name });
const settingsOf = async (editor) => (await editor.export()).settings;

async function enter(editor, name, text) {
  await editor.field(name).fill(text);
  await editor.field(name).press("Enter");
}

for (const [mode, settings, calls] of [
  ["quick", { review: "never" }, ["a", "b"]],
  ["careful", undefined, ["a", "verdict a", "b"]],
  ["research", { coverage: true }, ["a", "verdict a", "b", "coverage"]],
]) {
  test(`${mode} is remembered, and makes the calls that it says`, async ({ editor, model }) => {
    model.on("plan", JSON.stringify(plan("a>b", { a: { complexity: "high" } })));
    model.on("coverage", JSON.stringify({ coverage: 0.9, criticalGaps: [], optionalGaps: [], subtasks: [] }));
    await expect(thoroughness(editor)).toHaveValue("careful");
    await thoroughness(editor).selectOption(mode);
    await editor.page.reload();
    await expect(thoroughness(editor)).toHaveValue(mode);
    await editor.generate("Plan a picnic");
    await expect(editor.inspector.getByLabel("Thoroughness")).toHaveValue(mode);
    await editor.button("Approve and run").click();
    await expect(editor.answer).toBeVisible();
    expect(model.order).toEqual(["plan", ...calls]);
    expect(await settingsOf(editor)).toEqual(settings);
  });
}

test("Explore says its calls before it starts, as it is adjusted", async ({ editor }) => {
  const { page } = editor;
  const explore = thoroughness(editor);
  await explore.selectOption("explore");
  expect(page.profile.localStorage.get("planvas.mode")).toBe("explore");
  await page.getByText("Adjust", { exact: true }).click();
  await enter(editor, "Steps to think ahead", "9");
  await expect(page.getByRole("alert")).toHaveText("Enter a whole number from 1 to 5. It is still 3.");
  await enter(editor, "Steps to think ahead", "2");
  await page.reload();
  await expect(explore).toHaveAccessibleDescription(/up to 12 model calls/);
  await page.getByText("Adjust", { exact: true }).click();
  await editor.button("Reset to the defaults").click();
  await expect(explore).toHaveAccessibleDescription(/up to 20 model calls/);
});

test("only what differs from the defaults goes into the plan, whatever storage held", async ({ editor, model }) => {
  const { page } = editor;
  model.on("plan", JSON.stringify(plan("a>b")));
  page.profile.localStorage.set("planvas.mode", "bold").set("planvas.mode-adjustments", "{");
  await page.reload();
  await page.getByText("Adjust", { exact: true }).click();
  await toggle(editor, "Split").check();
  await editor.field("Changes of plan at most").fill("1");
  await editor.generate("Plan a picnic");
  expect(await settingsOf(editor)).toEqual({ maxReplans: 1, split: true });
});

test("an open plan's strategy is edited and undone, and keeps the settings that Planvas does not know", async ({
  editor,
}) => {
  const { page } = editor;
  await editor.import({ ...plan("a>b"), settings: { review: "always", mine: [1] } });
  await expect(thoroughness(editor)).toHaveValue("");
  await expect(thoroughness(editor)).toHaveAccessibleDescription("Checks every subtask.");
  await thoroughness(editor).selectOption("research");
  await editor.command("About this plan");
  await enter(editor, "How much of the goal to cover", "90");
  expect(await settingsOf(editor)).toEqual({ mine: [1], coverage: true, coverageTarget: 0.9 });
  await page.getByLabel("A model checks").selectOption("drift");
  await expect(editor.inspector).toContainText("needs an embedding model");

  for (let step = 0; step < 3; step++) await editor.button("Undo").click();
  expect(await settingsOf(editor)).toEqual({ review: "always", mine: [1] });
});

test("with the switch on, a replan needs no decision, and no file records that", async ({ editor, model }) => {
  const upsert = [{ id: "b", name: "Step indoors" }];
  model.on("verdict a", JSON.stringify({ action: "replan", reason: "A storm is coming.", upsert, remove: [] }));
  await editor.import(plan("a>b", { a: { complexity: "high" } }));
  await openDetails(editor);
  await toggle(editor, "Accept the model's changes automatically").check();
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("Outcome of indoors");
  expect(JSON.stringify(await editor.export())).not.toMatch(/accept/i);
});
