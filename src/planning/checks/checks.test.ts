import { describe, expect, test } from "vitest";
import { applyChange } from "../../plan/change";
import { addSubtask, moveSubtasks, reviseSubtask } from "../../plan/edits";
import { undoChange } from "../../plan/undo";
import { arrows, layered, plan } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { NEW_SUBTASK_NAME, runRuleChecks } from "./checks";
import { dismissFinding, findingsOf } from "./findings";

/** A plan in which every subtask has an expected outcome, unless told otherwise. */
function written(drawing, fields) {
  const drawn = plan(drawing, fields);
  return { ...drawn, subtasks: drawn.subtasks.map((subtask) => ({ expectedOutcome: "A list", ...subtask })) };
}
const brief = (findings) => findings.map(({ check, ids }) => [check, ...ids].join(" "));
const found = (given, tools = []) => brief(runRuleChecks(given, tools));
const fixed = (given) => applyChange(given, runRuleChecks(given, [])[0].fix.edit(given)).plan;
const loose = (size) => Array.from({ length: size }, (_, index) => `n${index}`).join(" ");

test("a valid plan has no findings, whatever its shape", () => {
  for (const drawing of ["", "a", "a b c", "a>b>c", "a>b a>c", "a>b>d a>c>d", "a>b c>d"]) {
    expect(found(written(drawing)), drawing).toEqual([]);
  }
});

test("more than 15 subtasks are too many, until work has begun or the plan allows more", () => {
  expect(found(written(loose(15)))).toEqual([]);
  expect(found(written(loose(16)))).toEqual(["too-many"]);
  expect(found(written(loose(20), { n0: { state: "DONE" } }))).toEqual([]);
  expect(found({ ...written(loose(16)), settings: { maxSubtasks: 30 } })).toEqual([]);
});

test("a missing expected outcome is pinned to its card, but said once if most lack one", () => {
  expect(found(written("a>b>c", { b: { expectedOutcome: " " } }))).toEqual(["no-expected-outcome b"]);
  expect(found(plan("a>b>c"))).toEqual(["no-expected-outcome"]);
  expect(found(plan("a>b>c", { a: { state: "DONE" }, b: { state: "DONE" } }))).toEqual(["no-expected-outcome"]);
  expect(found(plan("a", { a: { assignee: "human" } }))).toEqual([]);
});

test("an unknown tool can be removed, and the known ones stay", () => {
  const given = written("a", { a: { tools: ["search", "shell"] } });
  expect(found(given, ["search", "shell"])).toEqual([]);
  const [{ message, fix }] = runRuleChecks(given, ["search"]);
  expect(message).toBe("It asks for the tool “shell”, which is not connected.");
  expect(applyChange(given, fix.edit(given)).plan.subtasks[0].tools).toEqual(["search"]);
});

describe("what is consumed", () => {
  test("may be an input or a product, and nothing else", () => {
    const given = {
      ...written("a>b", { a: { produces: ["x"] }, b: { consumes: ["x", "diff", "toString"] } }),
      inputs: { diff: "" },
    };
    expect(found(given)).toEqual(["never-produced b"]);
    expect(fixed(given).subtasks[1].consumes).toEqual(["x", "diff"]);
  });

  test("under another spelling is repaired, with the dependency that it implies", () => {
    const given = written("a b", { a: { produces: ["price_list"] }, b: { consumes: ["Price list"] } });
    expect(found(given)).toEqual(["never-produced b"]);
    expect(arrows(fixed(given))).toBe("a>b");
    expect(found(fixed(given))).toEqual([]);
  });
});

describe("a result that nothing uses", () => {
  test("is connected to the subtask that the plan builds up to", () => {
    const given = written("a>b a>c e a>d>z b>z");
    expect(found(given)).toEqual(["unused c e"]);
    expect(arrows(fixed(given))).toBe("a>b a>c a>d b>z c>z d>z e>z");
  });

  test("may be one product of several, if the dependents name what they take", () => {
    const a = { produces: ["x", "y"] };
    expect(found(written("a>b", { a, b: { consumes: ["x"], produces: ["answer"] } }))).toEqual(["unused a"]);
    expect(found(written("a>b", { a }))).toEqual([]);
  });
});

describe("duplicates", () => {
  const named = (a, b, drawing = "a b") => found(written(drawing, { a: { name: a }, b: { name: b } }));

  test.each([
    ["Research competitor pricing", "research the prices of competitors."],
    ["Collect sales data", "Gather the sales data"],
    ["Write a summary", "Writing the summary"],
    ["List the company's risks", "List risks of the companies"],
    ["调研竞品价格", "竞品的价格调研"],
    ["撰写一份报告", "写报告"],
    ["研究 Milvus", "调研Ｍilvus"],
  ])("“%s” repeats “%s”", (a, b) => expect(named(a, b)).toEqual(["duplicate a b"]));

  test.each([
    ["Plan day 1", "Plan day 2"],
    ["Research Milvus", "Research Qdrant"],
    ["Research Milvus", "Research Milvus pricing"],
    ["Profile competitor A", "Profile competitor"],
    ["Translate English to French", "Translate French to English"],
    ["Plan week 1, day 2", "Plan week 2, day 1"],
    ["Benchmark C++", "Benchmark C#"],
    ["规划第一天行程", "规划第二天行程"],
    ["规划第十二天", "规划第二十天"],
    ["订北京到上海的票", "订上海到北京的票"],
    ["???", "!!!"],
  ])("“%s” does not repeat “%s”", (a, b) => expect(named(a, b)).toEqual([]));

  test("the same step on other material, in another phase or after a change is none", () => {
    expect(named("Proofread", "Proofread", "x>a y>b")).toEqual([]);
    expect(named("Run tests", "Run tests", "a>mend>b")).toEqual([]);
    expect(found(written("a b", { a: { name: "Test", group: ["API"] }, b: { name: "Test", group: ["UI"] } }))).toEqual(
      [],
    );
    expect(named("Proofread", "Proofread", "x>a>b")).toEqual(["duplicate a b"]);
  });

  test("are merged under one name, with the dependencies of both", () => {
    const after = fixed(written("x>a>y x>b>z", { a: { name: "Collect data" }, b: { name: "Gather the data" } }));
    expect(after.subtasks.map(({ name }) => name)).toEqual(["Step x", "Collect data", "Step y", "Step z"]);
    expect(arrows(after)).toBe("a>y a>z x>a");
  });
});

describe("in an open plan", () => {
  const flawed = () => written("a>b>c", { b: { tools: ["shell"] } });

  test("an agent's plan is held to no rule of style, and still to the others", async () => {
    const twins = { b: { name: "Collect data" }, c: { name: "Gather the data" } };
    const { live } = await TestEditor.open(plan("a>b a>c>d", twins));
    expect(brief(findingsOf(live.state))).toEqual(["duplicate b c", "unused b", "no-expected-outcome"]);
    await live.transact(({ record }) => record({ type: "submitted", agent: "Robin" }));
    expect(brief(findingsOf(live.state))).toEqual(["duplicate b c"]);
  });

  test("a fix is one step to undo", async () => {
    const editor = await TestEditor.open(flawed());
    const reversal = await editor.edit(findingsOf(editor.live.state)[0].fix.edit);
    expect(findingsOf(editor.live.state)).toEqual([]);
    await editor.edit((now) => undoChange(now, reversal));
    expect(brief(findingsOf(editor.live.state))).toEqual(["unknown-tool b"]);
  });

  test("a dismissed finding stays away through edits, and a new one still shows", async () => {
    const editor = await TestEditor.open(flawed());
    await dismissFinding(editor.live, findingsOf(editor.live.state)[0].key);
    await editor.edit(reviseSubtask("b", { name: "Renamed" }));
    expect(findingsOf(editor.live.state)).toEqual([]);
    await editor.edit(reviseSubtask("b", { tools: ["browser"] }));
    expect(brief(findingsOf(editor.live.state))).toEqual(["unknown-tool b"]);
  });

  test("new cards are left alone until something is typed in them", async () => {
    const editor = await TestEditor.open(written("a>b>c"));
    for (const [id, name] of Object.entries({ x: NEW_SUBTASK_NAME, y: " " }))
      await editor.edit(addSubtask({ id, name, dependsOn: [], state: "TODO" }));
    expect(findingsOf(editor.live.state)).toEqual([]);
    await editor.edit(reviseSubtask("x", { name: "Book a table" }));
    expect(brief(findingsOf(editor.live.state))).toEqual(["unused x", "no-expected-outcome x"]);
    await editor.edit(reviseSubtask("x", { expectedOutcome: "A booking" }));
    await editor.edit(reviseSubtask("y", { description: "Still unnamed" }));
    expect(brief(findingsOf(editor.live.state))).toEqual(["unused x y", "no-expected-outcome y"]);
  });

  test("findings block no run, and end with the work", async () => {
    const editor = await TestEditor.open(flawed());
    expect(findingsOf(editor.live.state)).toHaveLength(1);
    expect(await editor.approveAndRun()).toEqual({ why: "finished" });
    expect(findingsOf(editor.live.state)).toEqual([]);
  });

  test("a drag, a new description, an approval and the start of a run give the very same list", async () => {
    const editor = await TestEditor.open(layered(10, 4));
    const before = findingsOf(editor.live.state);
    expect(brief(before)).toEqual(["no-expected-outcome", "too-many"]);
    await editor.edit(moveSubtasks(new Map([["l0n0", { x: 5, y: 5 }]])));
    await editor.edit(reviseSubtask("l0n0", { description: "Typed" }));
    await editor.approve();
    editor.model.on("*", { until: new Promise(() => {}) });
    await editor.start();
    expect(editor.states.l0n0).toBe("IN_PROGRESS");
    expect(findingsOf(editor.live.state)).toBe(before);
  });
});
