import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";

const radio = ({ page }, name) => page.getByRole("radio", { name, exact: true });
const toggle = ({ page }, name) => page.getByRole("switch", { name });
const settingsOf = async (editor) => (await editor.export()).settings;

async function enter(editor, name, text) {
  await editor.field(name).fill(text);
  await editor.field(name).press("Enter");
}

for (const [mode, settings, calls] of [
  ["Quick", { review: "never" }, ["a", "b"]],
  ["Careful", undefined, ["a", "verdict a", "b"]],
  ["Research", { coverage: true }, ["a", "verdict a", "b", "coverage"]],
]) {
  test(`${mode} is remembered, and makes the calls that it says`, async ({ editor, model }) => {
    model.on("plan", JSON.stringify(plan("a>b", { a: { complexity: "high" } })));
    model.on("coverage", JSON.stringify({ coverage: 0.9, criticalGaps: [], optionalGaps: [], subtasks: [] }));
    await expect(radio(editor, "Careful")).toBeChecked();
    await radio(editor, mode).check();
    await editor.page.reload();
    await expect(radio(editor, mode)).toBeChecked();
    await editor.generate("Plan a picnic");
    await expect(editor.inspector.getByRole("radio", { name: mode })).toBeChecked();
    await editor.button("Approve and run").click();
    await expect(editor.answer).toBeVisible();
    expect(model.order).toEqual(["plan", ...calls]);
    expect(await settingsOf(editor)).toEqual(settings);
  });
}

test("Explore says its calls before it starts, as it is adjusted", async ({ editor }) => {
  const { page } = editor;
  const explore = radio(editor, "Explore");
  await expect(explore).toHaveAccessibleDescription(/up to 20 calls/);
  await explore.check();
  expect(page.profile.localStorage.get("planvas.mode")).toBe("explore");
  await page.getByText("Adjust Explore").click();
  await enter(editor, "Levels of thought", "9");
  await expect(page.getByRole("alert")).toHaveText("Enter a whole number from 1 to 5. It is still 3.");
  await enter(editor, "Levels of thought", "2");
  await page.reload();
  await expect(explore).toHaveAccessibleDescription(/Adjusted. Up to 12 calls to plan/);
  await page.getByText("Adjust Explore").click();
  await editor.button("Reset Explore").click();
  await expect(explore).toHaveAccessibleDescription(/up to 20 calls/);
});

test("only what differs from the defaults goes into the plan, whatever storage held", async ({ editor, model }) => {
  const { page } = editor;
  model.on("plan", JSON.stringify(plan("a>b")));
  page.profile.localStorage.set("planvas.mode", "bold").set("planvas.mode-adjustments", "{");
  await page.reload();
  await page.getByText("Adjust Careful").click();
  await toggle(editor, "Split").check();
  await editor.field("Replans at most").fill("1");
  await editor.generate("Plan a picnic");
  expect(await settingsOf(editor)).toEqual({ maxReplans: 1, split: true });
});

test("an open plan's strategy is edited and undone, and keeps the settings that Planvas does not know", async ({
  editor,
}) => {
  const { page } = editor;
  await editor.import({ ...plan("a>b"), settings: { review: "always", mine: [1] } });
  await expect(
    editor.inspector.getByRole("radiogroup", { name: "Strategy" }).getByRole("radio", { checked: true }),
  ).toHaveCount(0);
  await radio(editor, "Research").check();
  await editor.inspector.getByText("Adjust", { exact: true }).click();
  await enter(editor, "Coverage to aim for", "90");
  expect(await settingsOf(editor)).toEqual({ mine: [1], coverage: true, coverageTarget: 0.9 });
  await page.getByLabel("Review a subtask").selectOption("drift");
  await expect(editor.inspector).toContainText("Drift needs an embedding model");

  for (let step = 0; step < 3; step++) await editor.button("Undo").click();
  expect(await settingsOf(editor)).toEqual({ review: "always", mine: [1] });
});

test("with the switch on, a replan needs no decision, and no file records that", async ({ editor, model }) => {
  const upsert = [{ id: "b", name: "Step indoors" }];
  model.on("verdict a", JSON.stringify({ action: "replan", reason: "A storm is coming.", upsert, remove: [] }));
  await editor.import(plan("a>b", { a: { complexity: "high" } }));
  await toggle(editor, "Accept the model's changes automatically").check();
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("Outcome of indoors");
  expect(JSON.stringify(await editor.export())).not.toMatch(/accept/i);
});
