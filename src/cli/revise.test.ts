import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { arrows, plan } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";
import { reply, revision, step } from "../testing/replies";

freshForEachTest();

async function revise(given, ...args) {
  const ended = await workspace.run(["revise", "-", ...args], model.env, JSON.stringify(given));
  return { ...ended, plan: ended.stdout && JSON.parse(ended.stdout) };
}

test("prints the revised plan, and its diff on standard error", async () => {
  const done = { state: "DONE", outcome: "Paid for" };
  model.on("revision", revision([step("x", "a"), { id: "b", name: "Cook\u001b[2J" }], ["c"]));
  const given = { ...plan("a>b>c", { a: { ...done, mine: 1 }, b: done, c: done }), state: "DONE", outcome: "Old" };
  const { code, stderr, plan: revised } = await revise(given, "Add a budget");
  expect(code).toBe(0);
  expect(arrows(revised)).toBe("a>b a>x");
  expect(revised.state).toBe("IN_PROGRESS");
  expect(revised.subtasks[0]).toEqual(given.subtasks[0]);
  expect(stderr.split("\n")).toEqual([
    "Reason to revise.",
    "- c: Step c, with its outcome",
    "~ b: Cook [2J",
    '    name: "Step b" → "Cook\\u001b[2J"',
    "+ x: Step x",
    '    dependsOn: ["a"]',
    "Revised 3 subtasks of “Test plan”.",
    "",
  ]);
});

test("a question is answered on standard error, and the plan is printed as it was", async () => {
  model.on("revision", reply("Two steps:\n- a\n- b"));
  const { code, stderr, plan: printed } = await revise(plan("a>b"), "What is in it?");
  expect([code, stderr, arrows(printed)]).toEqual([0, "Two steps:\n- a\n- b\nNothing was changed.\n", "a>b"]);
});

test("--subtask keeps the patch off the others, and says so", async () => {
  model.on(
    "revision",
    revision([
      { id: "a", name: "Other" },
      { id: "b", name: "Better" },
    ]),
  );
  const { stderr, plan: revised } = await revise(plan("a>b"), "Improve it", "--subtask", "b");
  expect(revised.subtasks.map(({ name }) => name)).toEqual(["Step a", "Better"]);
  expect(stderr).toContain("--subtask does not name it: “a”");
});

test("with no instruction it acts on the notes, and clears them", async () => {
  model.on("revision", revision([{ id: "b", description: "By region" }]));
  const { stdout } = await revise(plan("a>b", { b: { revisionNote: "Split this by region" } }));
  expect(model.requests).toMatchObject([{ prompt: expect.stringContaining("Note: Split this by region") }]);
  expect(stdout).toContain("By region");
  expect(stdout).not.toContain("revisionNote");
});

test.each([
  [plan("a"), [], "There is no instruction"],
  [plan("a"), [" "], "The instruction is empty"],
  [plan("a"), ["Fix", "--subtask", "zz"], "no subtask with the id “zz”"],
  [plan("a>b>a"), ["Fix"], "loop"],
])("bad usage is named before any call (%#)", async (given, args, message) => {
  expect(await revise(given, ...args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  expect(model.requests).toEqual([]);
});

test("a patch that cannot be used leaves the file as it was", async () => {
  const [file, text] = [join(workspace.dir, "plan.json"), JSON.stringify(plan("a>b"))];
  writeFileSync(file, text);
  model.on("revision", revision([step("a", "b")]));
  const { code, stderr } = await workspace.run(["revise", file, "Swap them", "-o", file], model.env);
  expect({ code, text: readFileSync(file, "utf8") }).toEqual({ code: 1, text });
  expect(stderr).toMatch(/planvas: .*3 tries.*loop/);
});
