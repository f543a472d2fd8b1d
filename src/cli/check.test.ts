import { expect, test, vi } from "vitest";
import { checkPlan } from "../api/index";
import { plan } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";

freshForEachTest();

const FLAWED = JSON.stringify(
  plan("a>b", { a: { expectedOutcome: "A list" }, b: { expectedOutcome: "A choice", consumes: ["prices"] } }),
);
const PLANNED = JSON.stringify({ name: "Picnic", subtasks: [{ id: "a", name: "Pack" }] });
const CRITIQUE = JSON.stringify({ findings: [{ check: "verifiable", ids: ["a"], message: "Too\n\u001b[2Jvague." }] });
const check = (...flags) => workspace.run(["check", "-", ...flags], model.env, FLAWED);

test("the rules' findings are warnings, which fail no plan and call no model", async () => {
  const message = "It consumes “prices”, which no subtask produces and no input supplies.";
  expect(await check()).toEqual({
    code: 0,
    stdout: `warning: "b": ${message} [never-produced]\nstandard input: no problems in 2 subtasks in sequence. 1 warning.\n`,
    stderr: "",
  });
  expect(model.requests).toEqual([]);
  expect(checkPlan(FLAWED)).toEqual({ problems: [], warnings: [{ kind: "never-produced", ids: ["b"], message }] });
});

test("check --critic adds what the critic finds, as plain text", async () => {
  model.on("critique", CRITIQUE);
  const { code, stdout } = await check("--critic");
  expect(code).toBe(0);
  expect(stdout).toMatch(/^warning: "a": Too {2}\[2Jvague\. \[verifiable\]\n.*2 warnings/m);
  expect(model.order).toEqual(["critique"]);
});

test("if the critic fails or is interrupted, check still lists the rest and does not pass", async () => {
  model.on("critique", "Fine!");
  const failed = await check("--critic");
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringContaining("never-produced") });
  expect(failed.stderr).toMatch(/The critic failed. The model gave no usable reply/);

  model.hold("critique");
  const { child, ended } = workspace.start(["check", "-", "--critic"], model.env, FLAWED);
  await vi.waitFor(() => expect(model.requests).toHaveLength(4), 20_000);
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ code: 130, stdout: failed.stdout });
});

test("check --critic with no model says how to set one", async () => {
  const { code, stderr } = await workspace.run(["check", "-", "--critic"], {}, FLAWED);
  expect([code, stderr]).toEqual([2, expect.stringContaining("No model is set")]);
});

test.each([
  [CRITIQUE, /The critic found 1 problem.\nwarning: "a"/],
  ['{"findings": []}', /The critic found nothing/],
  [{ status: 401 }, /The critic failed/],
])("plan --critic prints the plan, and the critic's words on standard error (%#)", async (reply, said) => {
  model.on("plan", PLANNED).on("critique", reply);
  const { code, stdout, stderr } = await workspace.run(["plan", "A picnic", "--critic"], model.env);
  expect([code, JSON.parse(stdout).name]).toEqual([0, "Picnic"]);
  expect(stderr).toMatch(said);
});
