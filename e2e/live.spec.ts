// The main job on a real model: the one that OPENAI_BASE_URL and PLANVAS_MODEL name.
import { expect, test } from "./fixtures";

const GOAL = "Compare cycling, the bus and walking for a 4 km commute, and recommend one.";
const PATIENCE = { timeout: 25 * 60_000 };
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^(OPENAI_|PLANVAS_(?!HOME))/.test(name)),
);

test.beforeAll(() => {
  if (!env.OPENAI_BASE_URL) throw new Error("Set OPENAI_BASE_URL and PLANVAS_MODEL to a real model first.");
});

function expectFinished(plan) {
  for (const { id, name, dependsOn, state } of plan.subtasks) console.log(`  ${id} (${dependsOn}) ${state}: ${name}`);
  console.log(`  Answer: ${plan.outcome?.slice(0, 600)}`);
  expect(plan).toMatchObject({ state: "DONE", description: GOAL, outcome: expect.stringMatching(/\w/) });
  expect(plan.subtasks.filter(({ state, outcome }) => state !== "DONE" || !outcome)).toEqual([]);
}

test("in the page", async ({ blank: editor, workspace }, info) => {
  const { page } = editor;
  const expectNoAlertUntil = async (locator) => {
    await locator.or(page.getByRole("alert")).first().waitFor(PATIENCE);
    expect(await page.getByRole("alert").allTextContents()).toEqual([]);
  };
  await page.goto((await workspace.serve(env)).url);
  await editor.generate(GOAL);
  await expectNoAlertUntil(editor.button("Approve and run"));

  await editor.cards.first().click();
  await editor.field("Expected outcome").fill("Three short sentences.");
  await editor.button("Approve and run").click();
  await expectNoAlertUntil(editor.answer);
  await page.screenshot({ path: info.outputPath("finished.png"), animations: "disabled" });
  const exported = await editor.export();
  expectFinished(exported);
  expect(exported.subtasks[0].expectedOutcome).toBe("Three short sentences.");
});

test("on the command line", async ({ workspace }) => {
  const planned = await workspace.run(["plan", GOAL], env);
  expect(planned.code, planned.stderr).toBe(0);
  const ran = await workspace.run(["run", "-"], env, planned.stdout);
  console.log(planned.stderr + ran.stderr);
  expect(ran.code).toBe(0);
  expectFinished(JSON.parse(ran.stdout));
});
