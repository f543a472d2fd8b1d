import * as fs from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { systemClock } from "../../base/clock";
import { LivePlan } from "../../engine/journal/live-plan";
import { isRunning } from "../../engine/journal/state";
import { change, startRun } from "../../engine/scheduler/actions";
import { revisePlan } from "../../plan/edits";
import { plan } from "../../testing/build-plan";
import { Workspace } from "../../testing/command";
import { Home } from "../home";
import { watchFolder } from "../journal/watch-folder";
import { FileStore } from "./file-store";

let workspace: Workspace;
let store: FileStore;
let path: string;
const opened: LivePlan[] = [];
const anotherProcess = () => new FileStore(new Home(workspace.home));
const open = async (from = store, key = "k") => {
  const live = await LivePlan.open(from.journal(key), systemClock);
  opened.push(live);
  return live;
};
const rename = (live: LivePlan, name: string) => change(live, revisePlan({ name }));
const files = () => fs.readdirSync(join(workspace.home, "plans")).filter((name) => name.startsWith("k."));

/** The plan `k` has four lines: its creation, and the names One, Two and Three. */
beforeEach(async () => {
  workspace = new Workspace();
  store = anotherProcess();
  path = store.pathOf("k");
  (await LivePlan.create(store.journal("other"), systemClock, { ...plan("x"), name: "Other" })).close();
  const live = await LivePlan.create(store.journal("k"), systemClock, plan("a>b"));
  for (const name of ["One", "Two", "Three"]) await rename(live, name);
  live.close();
  await setImmediate();
  store = anotherProcess();
});
afterEach(async () => {
  for (const live of opened.splice(0)) live.close();
  await store.close();
  await workspace.close();
});

/** Edits the file as Latin-1, so that each character is a byte. */
function damage(edit: (text: string) => string): Buffer {
  fs.writeFileSync(path, edit(fs.readFileSync(path, "latin1")), "latin1");
  return fs.readFileSync(path);
}
const line = (word: string, by: string | ((line: string) => string)) => (text: string) =>
  text.replace(new RegExp(`.*"${word}".*`), (found) => (typeof by === "string" ? by : by(found)));

test.each([
  ["a garbled line", line("Two", "garbage"), "One"],
  ["a missing line", line("Two", ""), "One"],
  ["a line that is not UTF-8", (text: string) => text.replace("Two", "Tw\xff"), "One"],
  ["an entry that does not replay", line("Two", (it) => it.replace('"ops"', '"oops"')), "One"],
  [
    "an entry that breaks the plan",
    line("Two", (it) => it.replace('"name":"Two"', '"subtasks":1,"description":1')),
    "One",
  ],
  ["an entry that removes a name", (text: string) => text.replace('"Two"', "null"), "One"],
  ["an entry whose type is garbled", line("Two", (it) => it.replace('"changed"', '"chanGed"')), "One"],
  ["a garbled last line", line("Three", "garbage"), "Two"],
  ["a missing last line", line("Three", ""), "Two"],
  ["a last line that is not UTF-8", (text: string) => text.replace("Three", "Thre\xff"), "Two"],
  ["its end cut off", (text: string) => text.slice(0, text.indexOf("Two")), "One"],
  ["zero bytes after a power cut", (text: string) => text + "\0".repeat(300), "Three"],
])("a journal with %s opens up to there, says so and keeps the original", async (_, edit, name) => {
  const original = damage(edit);
  const before = files();
  expect((await store.list()).map((summary) => summary.name).sort()).toEqual([name, "Other"].sort());
  await store.recentHistory("k", 1);
  expect([fs.readFileSync(path), files()]).toEqual([original, before]);

  const [live, other] = await Promise.all([open(), open(anotherProcess())]);
  expect([live.state.plan.name, other.state.plan.name]).toEqual([name, name]);
  const kept = store.damageNotice("k")?.split("kept as ")[1] ?? "";
  expect(fs.readFileSync(kept)).toEqual(original);
  await rename(live, "Later");
  expect((await open(anotherProcess())).state.plan.name).toBe("Later");
  expect(files().filter((file) => file.includes("damaged"))).toHaveLength(1);
  expect(store.damageNotice("other")).toBeUndefined();

  store.dismissDamageNotice("k");
  expect([store.damageNotice("k"), fs.existsSync(kept)]).toEqual([undefined, true]);
  await store.erase([{ key: "k" }]);
  await setImmediate();
  expect(files()).toEqual([]);
});

test.each([
  ["a torn line that was never acknowledged", (text: string) => `${text}\n{"id":"x","after":4,"entries":[{"ty\xe4`],
  ["a byte-order mark and CRLF", (text: string) => `\xef\xbb\xbf${text.trim().replaceAll("\n", "\r\n")}`],
])("%s is no damage", async (_, edit) => {
  const bytes = damage(edit);
  expect((await open()).state.plan.name).toBe("Three");
  expect([store.damageNotice("k"), fs.readFileSync(path)]).toEqual([undefined, bytes]);
});

test.each([
  ["is empty", () => "", "is damaged from its first line"],
  ["has a damaged first line", line("created", "garbage"), "is damaged from its first line"],
  [
    "is from a newer Planvas",
    line("Two", (it) => it.replace('"version":1,"at"', '"version":2,"at"')),
    "A newer Planvas",
  ],
])("a journal that %s is listed with the reason, and left alone", async (_, edit, reason) => {
  const [bytes, before] = [damage(edit), files()];
  expect((await store.summary("k"))?.problem).toContain(reason);
  await expect(open()).rejects.toThrow(reason);
  expect([fs.readFileSync(path), files()]).toEqual([bytes, before]);
});

test("a folder in a journal's place is named, and harms no other plan", async () => {
  fs.rmSync(path);
  fs.mkdirSync(path);
  const reason = `Cannot read ${path}. It is a folder.`;
  expect((await store.list()).map(({ problem }) => problem)).toEqual([reason, undefined]);
  await expect(open()).rejects.toThrow(reason);
  await expect(store.erase([{ key: "k" }])).rejects.toThrow(`Cannot delete ${path}.`);
});

test("a run that the damage cut into does not go on by itself", async () => {
  const live = await open();
  await startRun(live);
  await rename(live, "Four");
  await setImmediate();
  damage(line("Four", ""));
  await expect(rename(live, "Five")).rejects.toThrow("was changed or deleted while in use");
  expect(isRunning((await open()).state)).toBe(false);
});

test("a cache that is damaged or stale is not used, and every file is the user's alone", async () => {
  const umask = process.umask(0);
  try {
    fs.chmodSync(join(workspace.home, "plans"), 0o755);
    fs.chmodSync(path, 0o644);
    const live = await open();
    await Promise.all(Array.from({ length: 200 }, (_, index) => rename(live, `Name ${index}`)));
    const snapshot = `${path}.snapshot`;
    await vi.waitFor(() => fs.statSync(snapshot));
    const sound = fs.readFileSync(snapshot, "utf8");
    fs.writeFileSync(snapshot, sound.replace("Name 199", "Name 666"));
    expect((await open()).state.plan.name).toBe("Name 199");
    if (process.platform !== "win32") expect(fs.statSync(path).mode & 0o777).toBe(0o600);

    fs.writeFileSync(snapshot, sound);
    damage(line("Two", ""));
    expect((await open()).state.plan.name).toBe("One");
    await store.setInBin("k", true);
    await store.list();
    await store.close();
    const summaries = join(workspace.home, "plans", "summaries.json");
    fs.writeFileSync(summaries, fs.readFileSync(summaries, "utf8").replace("Other", "Otter"));
    store = anotherProcess();
    expect((await store.summary("other"))?.name).toBe("Other");
  } finally {
    process.umask(umask);
  }
  const names = fs.readdirSync(workspace.home, { recursive: true, encoding: "utf8" });
  const shared = names.filter((name) => fs.statSync(join(workspace.home, name)).mode & 0o077);
  if (process.platform !== "win32") expect(shared).toEqual([]);
});

test("a folder that cannot be watched is polled", async () => {
  const [folder, listener] = [join(workspace.dir, "taken"), vi.fn()];
  fs.writeFileSync(folder, "");
  const stop = watchFolder(folder, listener);
  fs.rmSync(folder);
  fs.mkdirSync(folder);
  fs.writeFileSync(join(folder, "a.jsonl"), "");
  await vi.waitFor(() => expect(listener.mock.calls[0]?.[0]).toBe("a.jsonl"), 10_000).finally(stop);
});
