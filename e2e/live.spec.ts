// The main job on a real model: the one that PLANVAS_MODEL names, be it builtin, a .gguf file or at OPENAI_BASE_URL.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "./fixtures";

const GOAL = "List every fee in the attached manual, with its amount.";
const ASSUMPTION = "All amounts in the manual are in Swiss francs";
// The edit has one subtask read the manual, and no other: each reading takes minutes on a CPU.
const NAME = "List the fees in the manual";
const DESCRIPTION = "A line for each fee, with its amount.";
const FEES = {
  "a lost key": 137,
  "late rent": 264,
  "a parking space": 419,
  "keeping a dog": 583,
  "the final cleaning": 726,
  "a bounced payment": 158,
  "a cellar room": 342,
  subletting: 891,
  "a missed inspection": 205,
  "leaving early": 967,
};
// Real prose with the fees planted in it: about 5,000 tokens, so a model with a context of 4,096 reads it in parts.
const PARAGRAPHS = ["editor", "planning", "running", "files"]
  .flatMap((page) => readFileSync(`docs/${page}.md`, "utf8").split("\n\n"))
  .filter((paragraph) => /^[A-Z]/.test(paragraph));
const MANUAL = Object.entries(FEES)
  .flatMap(([what, amount], at) =>
    PARAGRAPHS.slice(at * 9, at * 9 + 9).toSpliced(at, 0, `The fee for ${what} is ${amount}.`),
  )
  .join("\n\n");
const PATIENCE = { timeout: 55 * 60_000 };
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^(OPENAI_|PLANVAS_(?!HOME))/.test(name)),
);

test.beforeAll(() => {
  if (!env.PLANVAS_MODEL && !env.PLANVAS_PLANNER_MODEL) throw new Error("Set PLANVAS_MODEL to a real model first.");
  // The command runs in a folder of its own.
  if (!env.OPENAI_BASE_URL && env.PLANVAS_MODEL?.endsWith(".gguf")) env.PLANVAS_MODEL = resolve(env.PLANVAS_MODEL);
});

function expectFinished(plan) {
  for (const { id, name, dependsOn, state } of plan.subtasks) console.log(`  ${id} (${dependsOn}) ${state}: ${name}`);
  const found = Object.values(FEES).filter((amount) => plan.outcome?.includes(amount));
  console.log(`  Answer, with ${found.length} of ${Object.keys(FEES).length} fees: ${plan.outcome?.slice(0, 2000)}`);
  expect(plan).toMatchObject({ state: "DONE", description: GOAL, assumptions: [ASSUMPTION] });
  expect(plan.subtasks.map(({ name }) => name)).toContain(NAME);
  expect(found).not.toEqual([]);
  expect(plan.subtasks.filter(({ state, outcome }) => state !== "DONE" || !outcome)).toEqual([]);
}

test("in the page", async ({ blank: editor, workspace }, info) => {
  const { page } = editor;
  const expectNoAlertUntil = async (locator) => {
    await locator.or(page.getByRole("alert")).first().waitFor(PATIENCE);
    expect(await page.getByRole("alert").allTextContents()).toEqual([]);
  };
  await page.goto((await workspace.serve(env)).url);
  const choosing = page.waitForEvent("filechooser");
  await editor.button("Attach").click();
  await (await choosing).setFiles({ name: "manual.txt", mimeType: "", buffer: Buffer.from(MANUAL) });
  await editor.generate(GOAL);
  await expectNoAlertUntil(editor.button("Approve and run"));

  await editor.inspector.getByText("Details and settings").click();
  await editor.field("Add an assumption").fill(ASSUMPTION);
  for (const card of (await editor.cards.all()).slice(1)) {
    await card.dispatchEvent("click");
    await editor.inspector.getByRole("radio", { name: "None" }).check();
  }
  await editor.cards.first().click();
  await editor.field("Name").fill(NAME);
  await editor.field("Description").fill(DESCRIPTION);
  await editor.button("Approve and run").click();
  await expectNoAlertUntil(editor.answer);
  await page.screenshot({ path: info.outputPath("finished.png"), animations: "disabled" });
  expectFinished(await editor.export());
});

test("on the command line", async ({ workspace }) => {
  writeFileSync(join(workspace.dir, "manual.txt"), MANUAL);
  const planned = await workspace.run(["plan", GOAL, "--attach", "manual.txt"], env);
  expect(planned.code, planned.stderr).toBe(0);
  const edited = { ...JSON.parse(planned.stdout), assumptions: [ASSUMPTION] };
  for (const subtask of edited.subtasks.slice(1)) subtask.documentUse = { "manual.txt": "none" };
  Object.assign(edited.subtasks[0], { name: NAME, description: DESCRIPTION });
  const ran = await workspace.run(["run", "-"], env, JSON.stringify(edited));
  console.log(planned.stderr + ran.stderr);
  expect(ran.code).toBe(0);
  expectFinished(JSON.parse(ran.stdout));
});
