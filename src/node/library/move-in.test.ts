import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "vitest";
import { checksumOf, replay } from "../../engine/journal/history";
import { revisePlan } from "../../plan/edits";
import { plan } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { Home } from "../home";
import { FileJournal } from "../journal/file-journal";
import { FileStore } from "./file-store";
import { earlierArrival, moveIn } from "./move-in";
import { Uploads } from "./uploads";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
  async home({}, use) {
    const path = mkdtempSync(join(tmpdir(), "planvas-"));
    await use(new Home(path));
    rmSync(path, { recursive: true });
  },
  async store({ home }, use) {
    const store = new FileStore(home);
    await use(store);
    await store.close();
  },
});

const move = async (store, history, deletedAt?) =>
  moveIn(store, { key: "k", checksum: checksumOf(history), deletedAt }, JSON.parse(JSON.stringify(history)));
const names = async (store) => (await store.list()).map(({ key, name }) => `${key} ${name}`).sort();

/** The history of one plan after it was given each of these names. */
async function named(...all: string[]) {
  const editor = await TestEditor.open({ ...plan("a>b"), name: "First" });
  for (const name of all) await editor.edit(revisePlan({ name }));
  return editor.live.entries();
}

test("a plan arrives with its approvals and its deletion time, and its run as interrupted", async ({ store }) => {
  const editor = await TestEditor.open(plan("a>b"));
  editor.model.hold("b");
  await editor.approve();
  await editor.start();
  const history = await editor.live.entries();
  expect(await move(store, history, 1_700_000_000_123)).toMatchObject({ outcome: "added", key: "k" });
  const stored = await store.journal("k").entries(0);
  expect(stored.slice(0, -1)).toEqual(history);
  expect(replay(stored)).toMatchObject({ approvals: { size: 2 }, run: { ending: { why: "interrupted" } } });
  expect(await store.list()).toMatchObject([{ deletedAt: 1_700_000_000_123, running: false }]);

  // The old release notes the same interruption when it opens the plan.
  const seen = [...history, { ...stored.at(-1), at: "2031-01-01T00:00:00.000Z" }];
  expect(await move(store, seen)).toMatchObject({ outcome: "present", key: "k" });
});

test("a long history arrives with a snapshot, so that opening it replays nothing", async ({ store }) => {
  const [created, changed] = await named("Café");
  await move(store, [created, ...Array(250).fill(changed)]);
  const { snapshot, entries } = await new FileJournal(store.pathOf("k"), () => () => {}).read(0);
  expect([snapshot?.length, entries]).toEqual([251, []]);
});

test("two processes that are given one plan at once store it once", async ({ home, store }) => {
  const [history, other] = [await named("Second"), new FileStore(home)];
  const arrivals = await Promise.all([move(store, history), move(other, history)]);
  expect(arrivals.map(({ outcome }) => outcome).sort()).toEqual(["added", "present"]);
  await expect(other.add([{ key: "k", history, state: replay(history), inBin: true }])).rejects.toThrow("already has");
  expect(await store.list()).toMatchObject([{ key: "k", length: 2 }]);
  expect((await store.summary("k")).deletedAt).toBeUndefined();
});

test("a move that was killed before or after the plan was stored resumes", async ({ home, store }) => {
  const [history, plans] = [await named("Second"), join(home.path, "plans")];
  mkdirSync(join(plans, "incoming"), { recursive: true });
  writeFileSync(join(plans, "incoming", "draft"), "half a plan");
  store.receipts.write("k");
  expect(await move(store, history)).toMatchObject({ outcome: "added", key: "k" });
  expect(readdirSync(plans)).not.toContain("incoming");

  writeFileSync(join(plans, "moved", "k"), "");
  const before = readFileSync(store.pathOf("k"), "utf8");
  expect(await move(store, history)).toMatchObject({ outcome: "present", key: "k" });
  expect(readFileSync(store.pathOf("k"), "utf8")).toBe(before);
});

test("later work in the browser is appended, or kept beside later work on disk", async ({ store }) => {
  await move(store, await named());
  expect(await move(store, await named("Second"))).toMatchObject({ outcome: "continued", key: "k" });
  const onDisk = await named("Second", "On disk");
  await store.journal("k").append(2, onDisk.slice(2), replay(onDisk));

  expect(await move(store, await named("Second", "Third"))).toMatchObject({ outcome: "copied", key: "k-2" });
  expect(await names(store)).toEqual(["k On disk", "k-2 Third (from browser)"]);
  await move(store, await named("Second", "Third", "Fourth"));
  await move(store, await named());
  expect(await names(store)).toEqual(["k On disk", "k-2 Fourth"]);
});

test("a deleted plan comes back only with work that was done in the browser since", async ({ store }) => {
  const history = await named();
  await move(store, history);
  await store.erase([{ key: "k" }]);
  expect(await move(store, history)).toEqual({ outcome: "erased", key: "k" });
  const later = await named("Second");
  await move(store, later);
  expect(await names(store)).toEqual(["k-2 Second (from browser)"]);
  rmSync(store.pathOf("k-2"));
  expect(earlierArrival(store, { key: "k", checksum: checksumOf(later) })).toEqual({ outcome: "missing", key: "k-2" });
});

test("a history is refused only if it does not replay, or is an agent's", async ({ store }) => {
  const [created, changed] = await named("Second");
  await expect(move(store, [created, { ...changed, change: null }])).rejects.toThrow("Its history is damaged.");
  await expect(move(store, [created, { ...changed, version: 2 }])).rejects.toThrow("newer Planvas");
  await expect(move(store, [created, { ...changed, type: "submitted", agent: "A" }])).rejects.toThrow("agent's plan");
  await expect(moveIn(store, { key: "k", checksum: "other" }, [created])).rejects.toThrow("damaged");
  expect(await store.list()).toEqual([]);
  const { reason, ...withoutReason } = changed.change;
  await move(store, [created, { ...changed, at: "noon", change: withoutReason }]);
  expect(await names(store)).toEqual(["k Second"]);
});

base("an upload may be cut anywhere, even inside a character", () => {
  const uploads = new Uploads();
  for (const part of '{"a":"😀"}\n{"b":2}\n'.split("")) uploads.add(1, JSON.parse(JSON.stringify(part)));
  expect(uploads.take(1)).toEqual([{ a: "😀" }, { b: 2 }]);
  expect(() => uploads.add(2, `${"[".repeat(100)}\n`)).toThrow("nesting");
});
