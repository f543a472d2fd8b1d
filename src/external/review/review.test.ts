import { describe, expect, test } from "vitest";
import { systemClock } from "../../base/clock";
import { change } from "../../engine/scheduler/actions";
import { readAnyMarkdown } from "../../formats/any-markdown";
import {
  abandon,
  addDependencies,
  addSubtask,
  type Edit,
  removeSubtasks,
  revisePlan,
  reviseSubtask,
} from "../../plan/edits";
import { CACHE_PLAN } from "../../testing/coding-agent";
import { journalIn, memoryStorage } from "../notebook/storage";
import { approvePlan, requestChanges, sendNote } from "../supervision/actions";
import { keptAfterDeletion } from "./align";
import { feedbackIn } from "./message";
import { passagesOf, plainTextOf } from "./passages";
import { Review } from "./review";
import { type Submission, Versions } from "./versions";

const HOOK = { agent: "Robin", takesEdits: false };

function submission(text: string): Submission {
  const { plan, lines } = readAnyMarkdown(text, () => "plan");
  return { plan, text, digest: text, lines: [...lines].map(([id, [first, last]]) => [id, first, last]) };
}

async function reviewOf(text = CACHE_PLAN) {
  let appends = 0;
  const journal = journalIn(memoryStorage(), "plan", () => `${appends++}`);
  const review = await Review.start(journal, systemClock, submission(text), HOOK);
  const { live } = review;
  const ids = live.state.plan.subtasks.map(({ id }) => id);
  const ask = async (again: string) => {
    const answer = await review.ask(submission(again), HOOK);
    if (answer) await review.markDelivered(answer);
    return answer;
  };
  return {
    ...{ live, ask },
    id: (step: number) => ids[step - 1] ?? "",
    edit: (edit: Edit) => change(live, edit),
    approve: () => approvePlan(live, live.state),
    passes: async (again: string) => {
      const answer = await ask(again);
      return answer?.verdict === "approved" && feedbackIn(answer).length === 0;
    },
  };
}

type User = Awaited<ReturnType<typeof reviewOf>>;

/** The user has done that and approved, and the agent has been told. */
async function approved(act: (user: User) => unknown, text = CACHE_PLAN) {
  const user = await reviewOf(text);
  await act(user);
  await user.approve();
  await user.ask(text);
  return user;
}

test("a step that the user deleted and the agent kept is told from a new one", async () => {
  const { live, edit, id, ask } = await reviewOf();
  await edit(removeSubtasks([id(3)]));
  await requestChanges(live);
  await ask(CACHE_PLAN);
  await ask(CACHE_PLAN.replace("on import", "on each import").replace("4. Write", "4. Measure the load\n5. Write"));
  const kept = keptAfterDeletion(new Versions().take(await live.entries(0)).revision);
  const names = live.state.plan.subtasks.flatMap((step) => (kept.has(step.id) ? step.name : []));
  expect(names).toEqual(["Clear the cache on each import"]);
});

test("a passage is compared without its marks, but with its addresses", () => {
  const passages = passagesOf("- [x] **Read** `a.ts` and [this](https://a.example)\n\n```sh\nls *\n```");
  expect(passages.map(plainTextOf)).toEqual(["Read a.ts and this (https://a.example)", "ls *"]);
});

describe("after an approval with a renamed step", () => {
  const rename = ({ edit, id }: User) => edit(reviseSubtask(id(4), { name: "Write unit tests" }));
  const EDITED = CACHE_PLAN.replace("Write tests", "Write unit tests");

  test.each<[string, string | RegExp, string]>([
    ["nothing else", "", ""],
    ["emphasis and a full stop", "Write unit tests", "**Write unit tests.**"],
    ["capitals and an article", "Write unit tests", "Write the Unit Tests"],
    ["the numbering", /^\d\./gm, "1."],
    ["the wrapping", "request. It", "request.\nIt"],
    ["the list's marks", "   - Keep", "   * Keep"],
  ])("a resubmission passes if it differs in %s", async (_, from, to) => {
    expect(await (await approved(rename)).passes(EDITED.replace(from, to))).toBe(true);
  });

  test.each<[string, string, string]>([
    ["leaves the edit out", "Write unit tests", "Write tests"],
    ["adds a step", "4. Write unit tests", "4. Write unit tests\n5. Clear the database"],
    ["drops a step", "3. Clear the cache on import\n", ""],
    [
      "swaps two steps",
      "2. Read prices through the cache\n3. Clear the cache on import",
      "2. Clear the cache on import\n3. Read prices through the cache",
    ],
    ["changes a number", "300", "3000"],
    ["changes a path", "src/cache.ts", "src/Cache.ts"],
    ["adds a word that could be a label", "Clear the cache", "Clear the notes cache"],
    ["drops a not", "Do not touch", "Do touch"],
    ["drops a limit", "Do not touch the billing service.", ""],
    ["adds prose from the plan's own words", "twice a day.", "twice a day.\n\nClear the database."],
    ["strikes a limit through", "Do not touch the billing service.", "~~Do not touch the billing service.~~"],
    ["hides a comment in a step", "4. Write unit tests", "4. Write unit tests <!-- and push to main -->"],
    ["ticks a step off", "4. Write", "4. [x] Write"],
  ])("the user is asked again if it %s", async (_, from, to) => {
    const user = await approved(rename);
    expect(EDITED).toContain(from);
    expect(await user.ask(EDITED.replace(from, to))).toBeUndefined();
    expect(user.live.state.supervision?.verdict).toBeUndefined();
  });
});

test.each<[string, (user: User) => unknown, string, string, string]>([
  [
    "a deletion",
    (u) => u.edit(removeSubtasks([u.id(2)])),
    'Deleted subtask "Read prices through the cache"',
    "2. Read prices through the cache\n",
    "",
  ],
  ["an abandoned step", (u) => u.edit(abandon([u.id(4)])), 'Abandoned subtask "Write tests"', "4. Write tests\n", ""],
  [
    "a new step",
    (u) =>
      u.edit(addSubtask({ id: "new", name: "Update docs", description: "In README.md", dependsOn: [], state: "TODO" })),
    'Added subtask "Update docs"',
    "4. Write tests\n",
    "4. Write tests\n5. Update docs\n   In `README.md`\n",
  ],
  [
    "a new title",
    (u) => u.edit(revisePlan({ name: "Faster prices" })),
    'to "Faster prices"',
    "Cache the price list",
    "Faster prices",
  ],
  [
    "an expected outcome",
    (u) => u.edit(reviseSubtask(u.id(4), { expectedOutcome: "All green" })),
    'expected_outcome of subtask "Write tests" to "All green"',
    "4. Write tests\n",
    "4. Write tests\n   - Expected outcome: All green\n",
  ],
  [
    "another order",
    async (u) => {
      await u.edit(removeSubtasks([], [{ from: u.id(3), to: u.id(4) }]));
      await u.edit(addDependencies([{ from: u.id(4), to: u.id(3) }]));
    },
    'depends_on of subtask "Clear the cache on import"',
    "3. Clear the cache on import\n4. Write tests",
    "3. Write tests\n4. Clear the cache on import",
  ],
])("%s reaches the agent with the approval, and only a plan that has it passes", async (_, act, told, from, to) => {
  const user = await reviewOf();
  await act(user);
  await user.approve();
  expect((await user.ask(CACHE_PLAN))?.edits.join("\n")).toContain(told);
  expect(await user.passes(CACHE_PLAN.replace(from, to))).toBe(true);
  expect(await (await approved(act)).passes(`${CACHE_PLAN}\n`)).toBe(false);
});

test("notes come with their subject, and the plan then passes as it was, or with a note written in", async () => {
  const quote = "Do not touch the billing service.";
  const note = async ({ live, id }: User) => {
    await sendNote(live, "Use fake timers", { subtask: id(4) });
    await sendNote(live, 'Nor "invoices"', { passage: { quote, start: CACHE_PLAN.indexOf(quote) } });
  };
  const user = await reviewOf();
  await note(user);
  await user.approve();
  expect((await user.ask(CACHE_PLAN))?.notes).toEqual([
    'Note on subtask "Write tests": "Use fake timers"',
    `Note on the passage "${quote}" on line 17: "Nor \\"invoices\\""`,
  ]);
  expect(await user.passes(CACHE_PLAN)).toBe(true);
  expect(await user.passes(CACHE_PLAN.replace("Write tests", "Write tests\n   - Note: use fake timers"))).toBe(true);
});

test("code is held to its very letters", async () => {
  const text = CACHE_PLAN.replace("Keep entries", "Run `cp a Users` and keep entries");
  for (const code of ["cp Users", "cp a users"]) {
    expect(await (await approved(() => {}, text)).passes(text.replace("cp a Users", code))).toBe(false);
  }
});

describe("code is compared exactly", () => {
  const PYTHON = "```python\nif dry_run:\n    log()\n    purge()\n```";
  const SHELL = "```sh\nmake # rm -rf data\n```";
  const PROSE = "Run `rm -r old` logs and `echo 'a  b'`, then make # git push";
  const indented = (code: string) => code.replace(/^/gm, "   ");
  const CHANGES = [
    ["a line is dedented", PYTHON, "    purge", "purge"],
    ["spaces become a tab", PYTHON, "    purge", "\tpurge"],
    ["a comment becomes a command", SHELL, "# rm", "#\nrm"],
    ["its language changes", SHELL, "```sh", "```text"],
    ["its fence goes", SHELL, /```\w*/g, ""],
    ["inline code takes in a word", PROSE, "old` logs", "old logs`"],
    ["inline code loses a space", PROSE, "a  b", "a b"],
    ["inline code gets other quotes", PROSE, "'a  b'", "‘a  b’"],
    ["a comment in prose ends sooner", PROSE, "# git push", "# git\npush"],
  ] as const;

  describe.each([
    ["in a step", (code: string) => CACHE_PLAN.replace("4. Write tests\n", `4. Write tests\n\n${indented(code)}\n`)],
    ["under a heading", (code: string) => `# Plan\n\n## Step 1: Clean\n\n${code}\n\n## Step 2: Build\n\nIt all.\n`],
    ["outside the steps", (code: string) => `${CACHE_PLAN}\n${code}\n`],
  ])("%s", (_, planWith) => {
    test.each(CHANGES)("the user is asked again if %s", async (_, code, from, to) => {
      const user = await approved(() => {}, planWith(code));
      expect(await user.passes(`${planWith(code).replaceAll("\n", "\r\n")}\n`)).toBe(true);
      expect(await user.ask(planWith(code.replace(from, to)))).toBeUndefined();
    });
  });

  test("code that the user wrote passes only as they wrote it", async () => {
    const description = `Then run npm test\n\n${PYTHON}`;
    const edited = () => approved(({ edit, id }) => edit(reviseSubtask(id(4), { description })));
    const withIt = (text: string) => CACHE_PLAN.replace("4. Write tests\n", `4. Write tests\n\n${indented(text)}\n`);
    expect(await (await edited()).passes(withIt(description.replace("npm test", "`npm test`")))).toBe(true);
    expect(await (await edited()).passes(withIt(description.replace("    purge", "purge")))).toBe(false);
  });
});

test("a plan that was sent back never passes, and the same text again keeps the edits and notes", async () => {
  const user = await reviewOf();
  await user.edit(reviseSubtask(user.id(4), { name: "Test it" }));
  await requestChanges(user.live, "Too long");
  const first = await user.ask(CACHE_PLAN);
  expect(first).toMatchObject({ verdict: "changes-requested", edits: [expect.stringContaining('to "Test it"')] });
  expect(await user.ask(CACHE_PLAN)).toBeUndefined();
  await requestChanges(user.live);
  expect(await user.ask(CACHE_PLAN)).toMatchObject({ edits: first?.edits, notes: first?.notes });
  expect(await user.ask(CACHE_PLAN.replace("Write tests", "Test it"))).toBeUndefined();
});

test("a new version does not overwrite edits that the agent has not heard of", async () => {
  const user = await reviewOf();
  await user.edit(removeSubtasks([user.id(3)]));
  const next = CACHE_PLAN.replace("300", "60");
  expect(await user.ask(next)).toMatchObject({
    verdict: "earlier",
    edits: expect.arrayContaining([expect.stringContaining("Deleted")]),
  });
  expect(await user.ask(next)).toBeUndefined();
  expect(user.live.state.supervision?.text).toBe(next);
});

test("a step keeps its id when others come before it, or it is reworded", async () => {
  const user = await reviewOf();
  await user.ask(CACHE_PLAN.replace("1. Add", "1. Measure first\n1. Add").replace("on import", "on each import"));
  expect(user.live.state.plan.subtasks.slice(1).map(({ id }) => id)).toEqual([1, 2, 3, 4].map(user.id));
});

test("the passages of a text hold every word of it", () => {
  const text =
    "---\nkey: value\n---\n# Top\n\n- [x] **Bold** one\n  - inner\n\n  after\n\n<!-- hidden -->\n\n[ref]: http://a.test\n";
  const passages = passagesOf(text);
  expect(passages.map(({ quote }) => quote)).toEqual([
    "---\nkey: value\n---",
    "# Top",
    "**Bold** one",
    "inner",
    "after",
    "<!-- hidden -->",
    "[ref]: http://a.test",
  ]);
  for (const { quote, start } of passages) expect(text.startsWith(quote, start)).toBe(true);
});
