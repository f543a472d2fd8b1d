import { describe, expect, test } from "vitest";
import { arrows } from "../testing/build-plan";
import { readAnyMarkdown } from "./any-markdown";
import { importPlan } from "./import-plan";

const FENCE = "```";
const read = (text, options) => importPlan(Buffer.from(text), () => "id", options);
const each = (field, { plan }) => plan.subtasks.map((subtask) => subtask[field]);
const waits = ({ plan }) => Object.fromEntries(plan.subtasks.map(({ id, dependsOn }) => [id, dependsOn.join(" ")]));

const CHECKLIST = `# Move house

We leave in May.

## Before

- [x] Give **notice**
  - By letter
- [ ] Pack
  - [-] Books
  - [ ] ~~Piano~~

${FENCE}md
- [ ] Only an example
${FENCE}

<!--
- [ ] Put off
-->

## After

- [ ] Unpack \`src/__init__.py\` and src/__main__.py

## Ideas

- A garden
`;

describe("a checklist", () => {
  test("has its leaf checkboxes as subtasks, in groups, one after another", () => {
    const imported = read(CHECKLIST);
    expect(imported.plan).toMatchObject({ name: "Move house", description: "We leave in May." });
    expect(each("name", imported)).toEqual([
      "Give notice",
      "Books",
      "Piano",
      "Unpack src/__init__.py and src/__main__.py",
    ]);
    expect(each("state", imported)).toEqual(["DONE", "IN_PROGRESS", "ABANDONED", "TODO"]);
    expect(each("group", imported)).toEqual([["Before"], ["Before", "Pack"], ["Before", "Pack"], ["After"]]);
    expect(each("description", imported)[0]).toBe("- By letter");
    expect(imported.order).toMatchObject({ stated: 0, implied: 4 });
    expect(imported.leftOut).toEqual(["Sections with no tasks: “Ideas”."]);
    expect([imported.lines.get("give-notice"), imported.lines.get("books")]).toEqual([
      [7, 8],
      [10, 10],
    ]);
  });

  test.each([
    ["a byte order mark and CRLF", `\uFEFF${CHECKLIST.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\uFEFF${CHECKLIST}`, "utf16le")],
    ["stars and a capital X", CHECKLIST.replaceAll("- [", "* [").replace("[x]", "[X]")],
    ["tabs", CHECKLIST.replaceAll("\n  ", "\n\t")],
    ["front matter", `---\ntodo:\n  - [ ] no\n---\n${CHECKLIST}`],
    ["no empty lines", CHECKLIST.replace(/\n+/g, "\n")],
    ["underlined headings", CHECKLIST.replace(/^## (.*)/gm, "$1\n-----")],
    ["a fold", CHECKLIST.replace("- [x]", "<details>\n- [x]")],
    ["a fence round the whole", `${FENCE}markdown\n${CHECKLIST}${FENCE}\n`],
  ])("reads the same with %s", (_, saved) => {
    const shape = ({ plan }) => plan.subtasks.map(({ description, ...rest }) => rest);
    expect(shape(read(saved))).toEqual(shape(read(CHECKLIST)));
  });

  test("keeps its ids when it is ticked, renumbered and added to", () => {
    const long = "Write the unit tests for the new";
    const before = `## 1. API\n- [ ] Commit\n- [ ] ${long} route\n## 2. Page\n- [ ] Commit\n`;
    const after = `## 1. Data\n- [ ] Commit\n- [ ] ${long} table\n## 2. API ✅\n- [x] Commit\n- [x] ${long} route ✅\n## 3. Page\n- [ ] Commit\n`;
    expect(each("id", read(after)).slice(2)).toEqual(each("id", read(before)));
  });

  test("reads a long fence and a long list as it does short ones", () => {
    const tasks = (name) => Array.from({ length: 300 }, (_, at) => `  - [ ] ${name} ${at}\n`).join("");
    const imported = read(`- [ ] All\n${tasks("Real")}\n  ${FENCE}\n${tasks("Example")}  ${FENCE}\n- [ ] Last\n`);
    expect(each("group", imported)).toEqual([...Array(300).fill(["All"]), undefined]);
    expect(imported.lines.get("last")).toEqual([605, 605]);
  });

  test("says where a fence that is never closed hides the rest", () => {
    expect(read(`- [ ] One\n\n${FENCE}\n- [ ] Two\n`).leftOut).toEqual([expect.stringContaining("after line 3")]);
  });

  test("joins a name that was wrapped", () => {
    const start = "Ask the landlord whether the deposit can be paid back";
    expect(each("name", read(`- [ ] ${start}\n      before June\n`))).toEqual([`${start} before June`]);
  });
});

describe("a plan with no checkboxes", () => {
  test.each([
    ["step headings", "# T\n## Context\n1. Why\n2. How\n## Step 1: Add ✅\n1. x\n2. y\n## Step 2 — Test\n## Risks"],
    ["numbers under phases", "# T\n## Phase 1: Do\n### 1.1 [x] Add\n### 1.2. Test\n### Notes"],
    ["numbered changes", "# T\n## Changes\n### 1. Add\n### 2. Test\n## Verification\n1. Run\n2. Look"],
    ["plain changes", "# T\n## Changes\n### Add\nx\n### Test\ny\n## Verification\n1. Run\n2. Look"],
    ["steps in bold", "# T\n\n**Step 1: Add**\n- x\n\n**Step 2: Test**\n- y"],
    ["a list of steps", "# T\n## Problem\n1. a\n2. b\n## Implementation steps\n1. Add\n   1. x\n2. Test"],
    ["bullets under Tasks", "# T\n## Notes\n- a\n## Tasks\n- Add\n- Test"],
    ["a bare numbered list", "1) Add\n2) Test"],
  ])("is read from %s", (_, text) => {
    expect(each("name", read(text))).toEqual(["Add", "Test"]);
  });

  test("has the dependencies that it states, and the order of the file for the rest", () => {
    const imported = read(
      "## Task 1: A\n## Task 2: B\n**Depends on:** none\n## Task 3: C\n- Dependencies: Tasks 1-2\n## Task 4: D\nDepends on: the weather",
    );
    expect(waits(imported)).toEqual({ a: "", b: "", c: "a b", d: "c" });
    expect(imported.leftOut).toEqual(["Dependencies that name no task: “the weather” at line 6."]);
  });

  test("may wait for a later step, and the order of the file makes no loop of that", () => {
    const imported = read("1. A\n2. B\n   Depends on: 4\n3. C\n4. D");
    expect([waits(imported), imported.repairs]).toEqual([{ a: "", b: "d", c: "a", d: "c" }, []]);
  });
});

describe("Spec Kit", () => {
  const TASKS = `# Tasks: Photo albums
## Format
- [P] tasks run in parallel
## Phase 1: Setup
- [X] T001 Start
- [ ] T002 [P] Lint
- [ ] **T003** [P] Format
## Phase 2: Story
### Tests
- [ ] T004 [P] [US1] Test in app/[id].ts
### Code
- [~] T004a [P] [US1] Build
## Checks
- [ ] All have paths
`;

  test("is ordered by its phases and [P] marks", () => {
    const imported = read(TASKS);
    expect(imported).toMatchObject({ format: "speckit", plan: { name: "Photo albums" } });
    expect(waits(imported)).toEqual({ T001: "", T002: "T001", T003: "T001", T004: "T002 T003", T004a: "T004" });
    expect(each("name", imported)).toEqual(["Start", "Lint", "Format", "Test in app/[id].ts", "Build"]);
    expect(imported.leftOut).toContain("1 checkbox with no task id, such as T001.");
  });

  test.each([
    "Build (depends on T002)",
    "Build (after T002)",
    "Build [blocked by T002]",
    "Build — requires T002",
    "Build\n  - **Depends on:** T002",
  ])("adds the dependency in %j to its phases", (line) => {
    const imported = read(TASKS.replace("Build", line));
    expect(waits(imported)).toEqual({ T001: "", T002: "T001", T003: "T001", T004: "T002 T003", T004a: "T002 T004" });
    expect(imported.order).toMatchObject({ stated: 1, implied: 5 });
  });

  test("holds its next phase back for a task that waits for a later one", () => {
    expect(waits(read(TASKS.replace("Lint", "Lint (depends on T003)"))).T004).toBe("T002 T003");
  });

  test("has only the dependencies that it states where nearly every task does, until its phases are asked for too", () => {
    const text = TASKS.replace(/Lint|Format$(?=\n## Phase 2)|Test in/gm, "$& (depends on T001)").replace(
      "Build",
      "Build (depends on T001-T003)",
    );
    expect(read(text).order).toMatchObject({ stated: 6, implied: 0 });
    expect(read(text, { part: "2" }).order).toMatchObject({ stated: 6, implied: 3 });
  });

  test("puts a task that states nothing after all that is above it, though nearly every other states its own", () => {
    const stated = [2, 3, 4, 5].map((n) => `- [ ] T00${n} Part (depends on T00${n === 3 ? 2 : 1})`);
    const text = ["- [ ] T001 Start", ...stated, "- [ ] T006 Run it all"].join("\n");
    expect(waits(read(text))).toMatchObject({ T004: "T001", T005: "T001" });
    expect(read(text).plan.subtasks[5].dependsOn.toSorted()).toEqual(["T003", "T004", "T005"]);
    expect(read(text, { part: "1" }).plan.subtasks[5].dependsOn).toEqual([]);
  });

  test.each(["[~] T004 [SKIPPED] Test", "[ ] ~~T004 Test~~", "[ ] T004 ~~Test~~", "[~] T004 Test (DEFERRED - later)"])(
    "abandons %j, and keeps the order across it",
    (line) => {
      const imported = read(TASKS.replace(/\[ \] T004 .*/, line));
      expect(imported.plan.subtasks[3]).toMatchObject({ id: "T004", state: "ABANDONED" });
      expect(waits(imported).T004a).toBe("T002 T003 T004");
    },
  );
});

describe("Kiro", () => {
  const TASKS = `# Implementation Plan

- [x] 1. Model
  - [x] 1.1 Types
    - _Requirements: 2.1_
  - [ ]\\* 1.10 Tests
- [-] 2. Page
- [ ] 3. Checkpoint
`;
  const waves = (json) => `${TASKS}\n## Task Dependency Graph\n\n${FENCE}json\n${json}\n${FENCE}\n`;

  test("is a sequence, whatever requirements it cites", () => {
    const imported = read(TASKS);
    expect([imported.format, each("name", imported)]).toEqual(["kiro", ["Types", "Tests", "Page", "Checkpoint"]]);
    expect(waits(imported)).toEqual({ 1.1: "", "1.10": "1.1", 2: "1.10", 3: "2" });
    expect(each("description", imported)[1]).toBe("This task is optional.");
  });

  test("is ordered by its waves where it has them", () => {
    const imported = read(waves('{"waves": [{"id": 0, "tasks": ["1.1", 1.10]}, /* then */ {"tasks": ["2", "9"]},]}'));
    expect(waits(imported)).toEqual({ 1.1: "", "1.10": "", 2: "1.1 1.10", 3: "" });
    expect(imported.leftOut).toEqual(["Ids in the waves that name no task: “9”.", "The order of 1 task in no wave."]);
  });

  test("with broken waves is refused by the line", () => {
    expect(() => read(waves('{"waves": [\n{"tasks" ["2"]}]}'))).toThrow(/line 14/);
  });
});

describe("AgentScope's Markdown", () => {
  test.each([
    ["Python", "- [x] A\n- [ ] [WIP]B\n- [ ] [Abandoned]C\n- [ ] D"],
    ["Java", "- [x] A\n- [ ] [WIP] B\n- [ ] [Abandoned] C\n- [ ] D"],
    ["one line each", "- [x] A\n- [][WIP] B\n- [][Abandoned] C\n- [] D"],
  ])("has its four states as %s marks them", (_, text) => {
    const imported = read(text);
    expect([imported.format, arrows(imported.plan)]).toEqual([
      "agentscope",
      arrows(read("1. A\n2. B\n3. C\n4. D").plan),
    ]);
    expect(each("state", imported)).toEqual(["DONE", "IN_PROGRESS", "ABANDONED", "TODO"]);
  });

  test("keeps an outcome that is itself Markdown", () => {
    const outcome = `Found:\n- [ ] not a subtask\n${FENCE}`;
    const subtask = (mark, state) =>
      `${mark}\n\t- Created At: 2025-03-01 10:00:00.000\n\t- Description: Look\n\t- Expected Outcome: N/A\n\t- State: ${state}\n`;
    const { plan } = read(
      `# Trip\n**Description**: Go\n**Expected Outcome**: Gone\n**State**: in_progress\n**Created At**: None\n## Subtasks\n${subtask("- [x] A", "done")}\t- Actual Outcome: ${outcome}\n${subtask("- [ ] B", "todo")}`,
    );
    expect(plan).toMatchObject({ name: "Trip", description: "Go", expectedOutcome: "Gone", state: "IN_PROGRESS" });
    expect(plan.subtasks).toMatchObject([{ name: "A", description: "Look", outcome }, { name: "B" }]);
    expect(plan.subtasks[0].expectedOutcome).toBeUndefined();
  });
});

describe("Mermaid", () => {
  const diagram = (body) => `${FENCE}mermaid\n${body}\n${FENCE}\n`;

  test("has nodes as subtasks, subgraphs as groups and arrows as dependencies", () => {
    const imported = read(`%% Launch
Graph td
  A["Plan #amp; <b>budget</b><br/>✅ Done"] & B(Hire) -.-> make
  subgraph make [Make it]${" "}
    C{Build} ==>|then| D
  end
  D --- E@{ label: "Ship" }
  style gone fill:red`);
    expect(waits(imported)).toEqual({ A: "", B: "", C: "A B", D: "A B C", E: "" });
    expect(each("name", imported)).toEqual(["Plan & budget", "Hire", "Build", "D", "Ship"]);
    expect(imported.plan.subtasks).toMatchObject([{ state: "DONE" }, {}, { group: ["Make it"] }, {}, {}]);
    expect(imported.leftOut).toEqual([
      expect.stringContaining("1 link with no arrowhead"),
      expect.stringContaining("1 arrow"),
    ]);
    expect(imported.lines.get("C")).toEqual([5, 5]);
  });

  test("with a loop is repaired", () => {
    expect(read("flowchart LR\nA --> B --> A").repairs).toHaveLength(1);
  });

  test("offers each flowchart of a document", () => {
    const text = `## Now\n${diagram("graph TD\nA")}${diagram("pie\n")}## Later\n${diagram("graph TD\nB")}`;
    expect(read(text).parts).toEqual({ noun: "diagram", names: ["Now", "Later"], chosen: "Now" });
    expect(each("id", read(text, { part: "later" }))).toEqual(["B"]);
    expect(() => read(text, { part: "never" })).toThrow(/no diagram “never”/);
  });

  test("that illustrates a plan is read only when it is picked", () => {
    const text = `# Login\n## Design\n${diagram("graph TD\nA --> B")}## Step 1: Add\n## Step 2: Test\n`;
    expect(read(text)).toMatchObject({ format: "markdown", parts: { names: ["Design", "The tasks in the text"] } });
    expect(read(text, { part: "1" }).format).toBe("mermaid");
  });
});

test.each([
  ["prose", "# Notes\n\nIt rained.\n\n- wet\n- cold\n", /no plan/],
  ["prose about a graph", "graph paper is cheap\n", /no plan/],
  ["another kind of diagram", "sequenceDiagram\nA->>B: Hi\n", /no plan/],
  ["a mistake in a diagram", `# D\n\n${FENCE}mermaid\ngraph TD\nA[a (b)]\n${FENCE}`, /line 5.*quotes/],
  ["too many checkboxes", "- [ ] a\n".repeat(2001), /2,000 subtasks/],
  ["far too many checkboxes", "- [ ] a\n".repeat(500_000), /2,000 subtasks/],
  ["too many nodes", `graph TD\n${Array.from({ length: 5000 }, (_, at) => `n${at}`).join("\n")}`, /2,000 subtasks/],
  ["deep lists", Array.from({ length: 80 }, (_, at) => `${"  ".repeat(at)}- [ ] a\n`).join(""), /nesting/],
  ["deep subgraphs", `graph TD\n${"subgraph a b\n".repeat(80)}A\n${"end\n".repeat(80)}`, /nesting/],
])("%s is refused with the cause", (_, text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test.each([
  ["steps beside a checklist", "# T\n## Step 1: Add\n## Step 2: Test\n## Verify\n- [ ] Look", ["Add", "Test"]],
  ["sections", "# T\n## Why\nBecause.\n## How\nSo.", ["Why", "How"]],
  ["prose", "Just rename it.", ["The plan"]],
  ["JSON", '{"a": ', ["The plan"]],
  ["nothing", "", ["The plan"]],
  ["too much", `# All\n${"- [ ] a\n".repeat(2001)}`, ["All"]],
])("a review makes a plan of %s", (_, text, names) => {
  const imported = readAnyMarkdown(text, () => "id");
  expect([each("name", imported), imported.lines.size]).toEqual([names, names.length]);
});

describe("a goal", () => {
  const goalOf = (text) => read(`# Tasks: Search\n\n${text}\n\n- [ ] T001 Index\n- [ ] T002 Query`).plan.description;

  test("has no stars of bold text", () => {
    expect(goalOf("**Input**: the spec\n**Tests:** on **every** page")).toBe("Input: the spec\nTests: on every page");
  });

  test.each(["Lint src/**/*.ts and lib/**/*.js", "Call `f(**a, **b)`", "2 ** 3 ** 4", `${FENCE}\n**kept**\n${FENCE}`])(
    "keeps the stars of %j",
    (text) => expect(goalOf(text)).toBe(text),
  );

  test("that is quoted stays word for word", () => {
    expect(goalOf("> On **every** page")).toBe("On **every** page");
  });
});

test.each(["Tasks", "Implementation Tasks"])("a Spec Kit plan is named without its “%s:”", (label) => {
  expect(read(`# ${label}: Search\n\n- [ ] T001 Index\n- [ ] T002 Query`).plan.name).toBe("Search");
});
