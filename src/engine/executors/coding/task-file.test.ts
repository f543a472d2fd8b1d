import { describe, expect, test } from "vitest";
import { importPlan } from "../../../formats/import-plan";
import { applyChange } from "../../../plan/change";
import { assignToAgent } from "../../../plan/coding-edits";
import { diligentAgent } from "../../../testing/memory-workspace";
import { TestEditor } from "../../../testing/test-editor";
import { allowCoding } from "../../scheduler/coding-actions";
import { answerCaveats } from "../../status/caveats";

function assigned(text: string) {
  const { plan } = importPlan(new TextEncoder().encode(text), () => "plan");
  return applyChange(plan, assignToAgent("coder")(plan)).plan;
}

describe("assigning a task file", () => {
  const unchecked = (...lines: string[]) =>
    assigned(["# Tasks: Shop", ...lines].join("\n"))
      .subtasks.filter(({ check, checkMayFail }) => check === "" || checkMayFail)
      .map(({ id }) => id);
  const STORY = [
    ...["## Phase 1: Setup", "- [ ] T001 Create the project", "## Phase 2: Cart", "### Tests for the cart"],
    ...["- [ ] T002 [P] Cover adding", "- [ ] T003 [P] Cover totals", "### Implementation"],
    ...["- [ ] T004 Implement adding", "- [ ] T005 Implement totals", "## Phase 3: Polish", "- [ ] T006 Tidy up"],
  ];

  test("tests that come first have no check, and their phase may fail it until its last task", () => {
    expect(unchecked(...STORY)).toEqual(["T002", "T003", "T004"]);
    const { subtasks } = assigned(STORY.join("\n"));
    expect(subtasks.slice(2, 4).map(({ check, checkMayFail }) => [check, checkMayFail])).toEqual([
      ["", undefined],
      [undefined, true],
    ]);
  });

  test("no parallel task has all of the implementation", () => {
    const parallel = STORY.map((line) => line.replace(" Implement ", " [P] Implement "));
    expect(unchecked(...parallel)).toEqual(["T002", "T003", "T004", "T005"]);
  });

  test("tests that are ticked already fail in every worktree", () => {
    expect(unchecked(...STORY.map((line) => line.replace(/\[ \](?= T00[23])/, "[x]")))).toEqual(["T001", "T004"]);
  });

  test("a phase of only tests is implemented by the rest of the plan, apart from polish", () => {
    const lines = ["## Phase 1: Tests First (TDD)", "- [ ] T001 POST /cart", "## Phase 2: Core", "- [ ] T002 Model"];
    const rest = ["## Phase 3: Integration", "- [ ] T003 Route", "## Phase 4: Polish", "- [ ] T004 Docs"];
    expect(unchecked(...lines, ...rest)).toEqual(["T001", "T002"]);
  });

  test.each([
    [
      ["Write unit tests for the cart", "Implement adding", "Implement totals"],
      ["T001", "T002"],
    ],
    [["Create the cart", "Add a failing test for totals", "Implement totals"], ["T002"]],
    [["Implement the cart", "Write unit tests for the cart", "Implement paying"], []],
    [["Create the test directory", "Add retries for failed calls", "Implement paying"], []],
  ])("%j leaves %j unchecked", (names, ids) => {
    expect(unchecked(...names.map((name, at) => `- [ ] T00${at + 1} ${name}`))).toEqual(ids);
  });

  test("parallel tasks that name the same file go one after another", () => {
    const names = [
      "Add in src/a.js",
      "Use Node.js in src/b.js",
      "Sum in `src/a.js`",
      "Update b.md for Node.js",
      "Add src/a.js to b.md",
    ];
    const { subtasks } = assigned(names.map((name, at) => `- [ ] T${at + 1} [P] ${name}`).join("\n"));
    expect(subtasks.map(({ dependsOn }) => dependsOn.join())).toEqual(["", "", "T1", "", "T3,T4"]);
  });

  test("a checkpoint that is in no wave waits for the tasks above it", () => {
    const waves = '```json\n{"waves": [{"tasks": ["1", "2"]}]}\n```';
    const { subtasks } = assigned(`- [ ] 1. Cart\n- [ ] 2. Pay\n- [ ] 3. Checkpoint - all tests pass\n\n${waves}`);
    expect(subtasks.map(({ dependsOn }) => dependsOn)).toEqual([[], [], ["1", "2"]]);
  });
});

describe("ticking", () => {
  const TASKS = "# Tasks: Shop\n\n- [ ] T001 Cart\n- [ ] T002 Pay  \n- [~] T003 Ship (SKIPPED)\n\nEnd [ ]";
  const TICKED = TASKS.replaceAll("- [ ]", "- [x]");

  /** `own` is the user's copy, which the plan was read from. */
  async function deliver(committed: string | undefined, own: string, { byAgent = "" } = {}) {
    const editor = await TestEditor.open(assigned(own));
    const workspace = Object.assign(await editor.allowCoding(), { readTaskFile: async () => ({ text: own }) });
    const { repository } = workspace;
    if (committed) repository.headCommit = repository.add({ tasks: committed }, [repository.headCommit]).commit;
    workspace.script = (turn) => {
      if (byAgent) turn.files.tasks = byAgent;
      return diligentAgent(turn);
    };
    const { grant } = editor.live.state;
    await allowCoding(editor.live, grant && { ...grant, taskFile: "tasks" });
    expect(await editor.approveAndRun()).toEqual({ why: "finished" });
    const caveats = answerCaveats(editor.plan).filter((caveat) => caveat.includes("ticked"));
    return { text: repository.filesAt(String(editor.plan.branch)).tasks, caveats };
  }

  const asWindows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const KIRO = "# Implementation Plan\n\n- [ ] 1. Shop\n  - [ ] 1.1 Cart\n  - [ ]* 1.2 Pay\n- [x] 2. Ship\n";
  const TASK_MASTER = `{"master":  {"tasks": [ // Mine\n\t{"id": 1, "title": "Caf\\u00e9", "status": "pending", "dependencies": []}]}}`;

  test.each([
    ["a committed file", TASKS, TASKS, TICKED],
    ["an untracked file", undefined, TASKS, TICKED],
    ["uncommitted changes", "- [ ] T001 Old", TASKS, TICKED],
    ["CRLF and a byte order mark", asWindows(TASKS), asWindows(TASKS), asWindows(TICKED)],
    ["a checkout that git turned into CRLF", TASKS, TASKS.replaceAll("\n", "\r\n"), TICKED],
    ["Kiro's parents", KIRO, KIRO, KIRO.replaceAll("[ ]", "[x]")],
    ["Task Master", TASK_MASTER, TASK_MASTER, TASK_MASTER.replace("pending", "done")],
  ])("changes only the marks, with %s", async (_, committed, own, text) => {
    expect(await deliver(committed, own)).toEqual({ text, caveats: [] });
  });

  test("an agent's edit is kept, and a task that took another's number is not ticked", async () => {
    const byAgent = "- [ ] T001 Cart\n- [ ] T002 Refund\n- [ ] T003 Pay\n";
    expect(await deliver(TASKS, TASKS, { byAgent })).toEqual({
      text: "- [x] T001 Cart\n- [ ] T002 Refund\n- [x] T003 Pay\n",
      caveats: [expect.stringContaining("“T002”")],
    });
  });

  test("a file that is no longer a task file is a caveat", async () => {
    const caveats = [expect.stringContaining("tasks was not ticked")];
    expect(await deliver(TASKS, TASKS, { byAgent: "Gone" })).toEqual({ text: "Gone", caveats });
  });
});
