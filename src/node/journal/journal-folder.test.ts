import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Entry } from "../../engine/journal/events";
import { plan } from "../../testing/build-plan";
import { Workspace } from "../../testing/command";
import { OutsideAgent } from "../../testing/outside-agent";
import { SummaryIndex } from "../library/summary-index";
import { fileStorage } from "./file-storage";
import { JournalFolder } from "./journal-folder";

let workspace: Workspace;
let folder: JournalFolder;
beforeEach(() => {
  workspace = new Workspace();
  folder = new JournalFolder(join(workspace.home, "agent-plans"));
});
afterEach(() => workspace.close());

const note = (text: string): Entry => ({ type: "noted", text, version: 1, at: "2026-01-01T00:00:00.000Z" });
const textsIn = async (key: string) =>
  (await folder.journal(key).entries(0)).map((entry) => entry.type === "noted" && entry.text);

test("an append is stored only at the length that it names", async () => {
  const [one, other] = [folder.journal("a"), folder.journal("a")];
  expect(await one.append(0, [note("first"), note("第二")])).toBe(true);
  expect(await other.append(0, [note("late")])).toBe(false);
  expect(await other.append(2, [note("third")])).toBe(true);
  expect(await one.entries(2)).toEqual([note("third")]);
  expect(await textsIn("a")).toEqual(["first", "第二", "third"]);
});

test("wherever a writer dies in its line, the append is there whole or not at all, and the next one follows", async () => {
  await folder.journal("whole").append(0, [note("kept")]);
  const start = statSync(folder.pathOf("whole")).size;
  await folder.journal("whole").append(1, [note("一"), note("二")]);
  const bytes = readFileSync(folder.pathOf("whole"));
  for (let cut = start; cut < bytes.length; cut += cut > bytes.length - 8 ? 1 : 7) {
    const key = `cut-${cut}`;
    writeFileSync(folder.pathOf(key), bytes.subarray(0, cut));
    const reader = folder.journal(key);
    const before = cut === bytes.length - 1 ? ["kept", "一", "二"] : ["kept"];
    expect(await reader.entries(0)).toHaveLength(before.length);
    expect(await folder.journal(key).append(before.length, [note("next")])).toBe(true);
    expect(await reader.entries(before.length)).toEqual([note("next")]);
    expect(await textsIn(key)).toEqual([...before, "next"]);
  }
});

test("the line of a writer that lost a race is ignored", async () => {
  await folder.journal("a").append(0, [note("first")]);
  expect(await folder.journal("a").append(1, [note("second")])).toBe(true);
  appendFileSync(folder.pathOf("a"), `${JSON.stringify({ id: "late", after: 1, entries: [note("late")] })}\n`);
  expect(await textsIn("a")).toEqual(["first", "second"]);
});

test("a file that an editor saved with a byte-order mark and CRLF reads the same", async () => {
  await folder.journal("a").append(0, [note("first")]);
  await folder.journal("a").append(1, [note("second")]);
  writeFileSync(folder.pathOf("a"), `\uFEFF${readFileSync(folder.pathOf("a"), "utf8").replaceAll("\n", "\r\n")}\r\n`);
  expect(await textsIn("a")).toEqual(["first", "second"]);
});

test("a file with a line missing is refused by name, and is not written to", async () => {
  await folder.journal("a").append(0, [note("first")]);
  await folder.journal("a").append(1, [note("second")]);
  const damaged = readFileSync(folder.pathOf("a"), "utf8").slice(5);
  writeFileSync(folder.pathOf("a"), damaged);
  await expect(folder.journal("a").append(0, [note("over it")])).rejects.toThrow("a.jsonl is damaged");
  expect(readFileSync(folder.pathOf("a"), "utf8")).toBe(damaged);
});

test.each([
  ["emptied", (path: string) => writeFileSync(path, "")],
  ["replaced by a longer file", (path: string) => writeFileSync(path, "other\n".repeat(100))],
  ["deleted", rmSync],
])("a journal that is %s while in use is refused until it is restored", async (_, damage) => {
  const journal = folder.journal("a");
  await journal.append(0, [note("first")]);
  const whole = readFileSync(folder.pathOf("a"));
  damage(folder.pathOf("a"));
  await expect(journal.entries(1)).rejects.toThrow("a.jsonl was changed or deleted while in use");
  await expect(journal.append(1, [note("lost")])).rejects.toThrow("a.jsonl was changed or deleted while in use");
  writeFileSync(folder.pathOf("a"), whole);
  expect(await journal.append(1, [note("second")])).toBe(true);
  expect(await textsIn("a")).toEqual(["first", "second"]);
});

test("a journal and a notebook's storage read and extend each other's files", async () => {
  const storage = fileStorage(folder.path);
  await storage.append("a", JSON.stringify({ id: "x", after: 0, entries: [note("first")] }));
  expect(await folder.journal("a").append(1, [note("second")])).toBe(true);
  expect(await textsIn("a")).toEqual(["first", "second"]);
  expect((await storage.read("a", 1)).map((record) => JSON.parse(record).entries)).toEqual([[note("second")]]);
});

test.each(["../token", "a/b", "a\\b", "", ".", "A", "a.b", "a\n"])("%j cannot name a plan", (key) => {
  expect(() => folder.journal(key)).toThrow("cannot name a plan");
});

test.skipIf(process.platform === "win32")("only the user can read a journal", async () => {
  await folder.journal("a").append(0, [note("first")]);
  expect([folder.path, folder.pathOf("a")].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("a subscriber is notified of another writer's append, even the first", async () => {
  const listener = vi.fn();
  const stop = folder.journal("a").subscribe(listener);
  await new JournalFolder(folder.path).journal("a").append(0, [note("first")]);
  await vi.waitFor(() => expect(listener).toHaveBeenCalled());
  stop();
});

test("a later listing reads only the journals that changed, and names a damaged one", async () => {
  const agents = await Promise.all(["a", "b"].map((key) => OutsideAgent.submit(workspace.home, key, plan("x"))));
  const first = new SummaryIndex(folder);
  await first.refreshAll();
  expect(first.known.map(({ agent }) => agent?.request)).toEqual(["submission 1", "submission 1"]);
  await first.close();

  await agents[1]?.finish("Done");
  for (const { live } of agents) live.close();
  await folder.journal("c").append(0, [note("no beginning")]);
  const opened = vi.spyOn(folder, "journal");
  const later = new SummaryIndex(folder);
  await later.refreshAll();
  const listed = later.known;
  expect(opened.mock.calls.flat().sort()).toEqual(["b", "c"]);
  expect(Object.fromEntries(listed.map(({ key, agent, problem }) => [key, agent?.closed ?? problem]))).toEqual({
    a: undefined,
    b: "done",
    c: expect.stringContaining("c.jsonl is damaged from its first line"),
  });
});
