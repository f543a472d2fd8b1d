import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { isRunning } from "../engine/journal/state";
import { allow } from "../engine/scheduler/actions";
import { openProposals } from "../engine/status/open-proposals";
import { propose } from "../engine/status/proposals";
import { isBackup } from "../formats/backup-mark";
import { writePlanJson } from "../formats/plan-json";
import { readPlan } from "../formats/read-plan";
import { revisePlan } from "../plan/edits";
import { addInput } from "../plan/input-edits";
import { backupText, readWholeBackup } from "../testing/backups";
import { plan, states } from "../testing/build-plan";
import { TestEditor } from "../testing/test-editor";
import { restore } from "./restoration";

const NOW = "2030-01-01T00:00:00.000Z";
const bytes = (text: string) => new TextEncoder().encode(text);
const libraryEntryOf = async (editor: TestEditor, inBin = false) => ({
  name: editor.plan.name,
  inBin,
  history: await editor.live.entries(),
});
const throughFile = async (...library) => (await readWholeBackup(await backupText(...library))).plans;

/** Restores a backup into `library`, which it changes, and returns what the user is told. */
async function restoreInto(library, backup: string, overrides = {}) {
  const target = {
    plans: library.map(({ history, inBin }, key) => ({
      key,
      length: history.length,
      deletedAt: inBin ? 1 : undefined,
    })),
    firstEntry: async ({ key }) => library[key].history[0],
    history: async (key) => library[key].history,
    add: async (plans) => void library.push(...plans),
    setInBin: async (key, inBin) => void library.splice(key, 1, { ...library[key], inBin }),
    newKey: () => library.length,
    ...overrides,
  };
  return (await restore(new Blob([backup]), target, NOW)).text;
}

async function finished() {
  const editor = await TestEditor.open(plan("a>b a>c"));
  await editor.edit(revisePlan({ name: "Café 计划" }));
  await editor.approveAndRun();
  return editor;
}

test("a plan comes back with its outcomes, its costs and its history", async () => {
  const editor = await finished();
  await editor.edit(addInput("city"));
  const stored = await libraryEntryOf(editor, true);
  const [restored] = await throughFile(stored);
  expect(restored.history.at(-1).messages).toEqual([{ code: "Add the input {name}", values: { name: "“city”" } }]);
  expect(restored.state.plan).toEqual(editor.plan);
  expect(restored.state.usage).toEqual(editor.live.state.usage);
  expect(restored.history).toEqual(stored.history.filter(({ type }) => type !== "approved"));
  expect(restored.inBin).toBe(true);
});

test("a journal from the first release survives a backup", async () => {
  const text = readFileSync(new URL("../testing/released/journal-v1.jsonl", import.meta.url), "utf8");
  const [{ state }] = await throughFile({
    name: "Old",
    inBin: false,
    history: text.trimEnd().split("\n").map(JSON.parse),
  });
  expect(states(state.plan)).toEqual({ a: "DONE", b: "DONE", c: "TODO", d: "ABANDONED" });
});

test("no grant and no run comes out of a backup, even one that was written to have them", async () => {
  const editor = await TestEditor.open(plan("a>b"));
  editor.model.hold("b");
  await allow(editor.live, { autoAccept: true, budget: { tokens: 1e9 } });
  await editor.approve();
  await editor.start();
  const running = await libraryEntryOf(editor);
  expect(editor.states).toEqual({ a: "DONE", b: "IN_PROGRESS" });
  expect(await backupText(running)).not.toMatch(/"approved"|"allowed"/);

  const written = JSON.stringify({ format: "planvas-backup", version: 1, plans: [running] });
  const [restored] = (await readWholeBackup(written)).plans;
  const { state } = restored;
  expect([state.approvals.size, state.autoAccept, state.budget, isRunning(state)]).toEqual([
    0,
    undefined,
    undefined,
    false,
  ]);
  expect(states(state.plan)).toEqual({ a: "DONE", b: "TODO" });
  expect(await restoreInto([running], written)).toContain("1 plan is already here");
});

test("a plan that is here, as it was or with later changes, is not added again", async () => {
  const editor = await finished();
  const backup = await backupText(await libraryEntryOf(editor));
  await editor.edit(revisePlan({ name: "Later" }));
  const unrelated = await libraryEntryOf(await TestEditor.open(plan("x")));
  const library = [await libraryEntryOf(editor), unrelated];
  const history = vi.fn(async (key) => library[key].history);
  expect(await restoreInto(library, backup, { history })).toBe("Nothing to restore. 1 plan is already here.");
  expect(history.mock.calls).toEqual([[0]]);
});

test("a plan that went another way is added beside the one that is here, once", async () => {
  const [here, there] = [await finished(), await finished()];
  await here.edit(revisePlan({ name: "Mine" }));
  await there.edit(revisePlan({ name: "Theirs" }));
  const [backup, library] = [await backupText(await libraryEntryOf(there)), [await libraryEntryOf(here)]];
  expect(await restoreInto(library, backup)).toContain("1 plan differs");
  await restoreInto(library, backup);
  expect(library.slice(1).map(({ state }) => state.plan.name)).toEqual(["Theirs (from backup)"]);
});

test("a backup takes a plan out of the bin, and never puts one in it", async () => {
  const editor = await finished();
  const [listed, binned] = [await libraryEntryOf(editor), await libraryEntryOf(editor, true)];
  const library = [binned];
  await restoreInto(library, await backupText(listed));
  await restoreInto(library, await backupText(binned));
  expect(library).toEqual([listed]);
});

test("an agent's plan comes back as the user's own, with nothing under way or waiting, and only once", async () => {
  const editor = await TestEditor.open(plan("a>b", { a: { state: "IN_PROGRESS" } }));
  await editor.live.transact((transaction) => {
    transaction.record({ type: "submitted", agent: "Robin" });
    const change = { author: "agent", reason: "Drop it", ops: [{ type: "remove-subtask", id: "b" }] };
    propose(transaction, { cause: "revision", change, seen: [] });
  });
  const agents = await libraryEntryOf(editor);
  const [backup, library] = [await backupText(agents), []];
  await restoreInto(library, backup);
  const [{ state }] = library;
  expect([state.supervision, openProposals(state), states(state.plan)]).toEqual([
    undefined,
    [],
    { a: "TODO", b: "TODO" },
  ]);
  for (const here of [library, [agents]]) expect(await restoreInto(here, backup)).toContain("Nothing to restore");
});

test("a restore that fails midway takes back what it added, or else says how far it got", async () => {
  const stored = await libraryEntryOf(await finished());
  const backup = await backupText(stored, stored);
  const add = () => vi.fn().mockResolvedValueOnce(undefined).mockRejectedValue(new Error("The disk is full."));
  const erase = vi.fn().mockResolvedValueOnce([0]).mockRejectedValue(new Error("Gone"));
  await expect(restoreInto([], backup, { add: add(), erase })).rejects.toThrow("The disk is full.");
  expect(erase.mock.calls).toMatchObject([[[{ key: 0 }]]]);
  expect(await restoreInto([], backup, { add: add(), erase })).toMatch(/stopped after 1 plan.*full.*again/);
});

test("a backup reads the same after an editor or a formatter has saved it", async () => {
  const text = await backupText(await libraryEntryOf(await finished()));
  const backwards = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  for (const saved of [
    bytes(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    Buffer.from(`\ufeff${text}`, "utf16le"),
    bytes(JSON.stringify(JSON.parse(text), backwards, 2)),
  ]) {
    expect(isBackup(saved)).toBe(true);
    expect(await readWholeBackup(saved)).toEqual(await readWholeBackup(text));
  }
});

test("a backup that was saved in another encoding is refused, and not restored with its letters replaced", async () => {
  const text = edited((_, json) => json.plans.shift())(
    await backupText(...Array(2).fill(await libraryEntryOf(await finished()))),
  );
  await expect(readWholeBackup(Buffer.from(text.replaceAll("计划", ""), "latin1"))).rejects.toThrow(
    "not UTF-8 text, at line 1",
  );
});

test("a backup that is cut in the middle of a character is still known for one", async () => {
  const whole = Buffer.from(await backupText(await libraryEntryOf(await finished())));
  expect(isBackup(whole.subarray(0, whole.indexOf("计") + 1))).toBe(true);
});

test("a plan that is nested as deeply as a plan file may be still comes back", async () => {
  const notes = JSON.parse(`${"[".repeat(63)}${"]".repeat(63)}`);
  const deep = readPlan(bytes(JSON.stringify({ ...plan("a"), notes })), () => "id").plan;
  expect((await throughFile(await libraryEntryOf(await TestEditor.open(deep))))[0].state.plan.notes).toEqual(notes);
});

test("a backup is not taken for a plan, nor a plan that quotes one for a backup", async () => {
  const backup = await backupText();
  expect(() => readPlan(bytes(backup), () => "id")).toThrow("backup of a whole library");
  expect(isBackup(bytes(writePlanJson(plan("a", { a: { outcome: backup } }))))).toBe(false);
});

const edited = (edit) => (text: string) => {
  const json = JSON.parse(text);
  delete json.plans[1].checksum;
  edit(json.plans[1].history, json);
  return JSON.stringify(json);
};

test.each([
  ["cut off", (text) => text.slice(0, -300), /not valid JSON: it ends too soon, at line \d+/],
  ["of a newer version", (text) => text.replace('"version":1', '"version":2'), /backup version 2.*Update Planvas/],
  ["without its list", edited((_, json) => delete json.plans), /no "plans" list/],
  ["with no plan that can be read", edited((_, json) => (json.plans = [1, 2, 3, 4, 5])), /Plan 3 .* 2 other plans/],
  ["with endless damage", edited((_, json) => json.plans.push(...Array(5000).fill({}))), /More than 1,000 plans/],
])("a backup %s is refused with the cause", async (_, damage, cause) => {
  const stored = await libraryEntryOf(await finished());
  await expect(readWholeBackup(bytes(damage(await backupText(stored, stored))))).rejects.toThrow(cause);
});

test.each([
  ["with a letter changed", (text) => text.replace("Step b", "Step x"), /Plan 1, “Café 计划”, .*altered/],
  [
    "that is not JSON",
    (text) => text.replace(/"b"(?![\s\S]*"history")/, "b"),
    /Plan 2 .*not valid JSON.* line [1-9]\d,/,
  ],
  ["that is null", edited((_, json) => (json.plans[1] = null)), /Plan 2 cannot be read. It has no "history"/],
  ["without a first entry", edited((history) => history.shift()), /Plan 2.*does not begin with/],
  ["with a broken entry", edited((history) => delete history[1].change.ops), /Entry 2 .* "change.ops" is missing/],
  ["with a time that is none", edited((history) => (history[2].at = "noon")), /Entry 3 .* "at"/],
  ["with an unknown entry", edited((history) => (history[2].type = "teleported")), /Plan 2.*newer Planvas/],
  ["with a loop", edited((history) => history[0].plan.subtasks[0].dependsOn.push("b")), /Plan 2.*form a loop/],
  ["with a damaged plan", edited((history) => (history[0].plan.inputs = 3)), /damaged plan: "inputs"/],
])("a plan %s is left out with the cause, and the other comes back", async (_, damage, cause) => {
  const editor = await finished();
  const stored = await libraryEntryOf(editor);
  const { plans, unreadable } = await readWholeBackup(bytes(damage(await backupText(stored, stored))));
  expect(plans.map(({ state }) => state.plan)).toEqual([editor.plan]);
  expect(unreadable).toEqual([expect.stringMatching(cause)]);
});
