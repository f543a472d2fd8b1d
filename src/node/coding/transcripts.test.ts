import { appendFileSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { systemClock } from "../../base/clock";
import { transcriptPrefix } from "../../engine/executors/coding/transcript";
import { LivePlan } from "../../engine/journal/live-plan";
import { OPEN_WORKTREE_ROUTE } from "../../protocol/coding-watch";
import { plan } from "../../testing/build-plan";
import { Workspace } from "../../testing/command";
import { writeFiles } from "../../testing/git-repository";
import { Home } from "../home";
import { FileStore } from "../library/file-store";
import { transcriptPart } from "./transcript-part";
import { Transcripts } from "./transcripts";

let workspace: Workspace;
let home: Home;
let transcripts: Transcripts;
beforeEach(() => {
  workspace = new Workspace();
  home = new Home(workspace.home);
  transcripts = new Transcripts(home);
});
afterEach(() => workspace.close());

const nameFor = (id: string) => `${transcriptPrefix({ id })}1`;
const NAME = nameFor("test-plan");
const pathOf = (name: string) => join(home.path, "transcripts", `${name}.jsonl`);
const say = (text: string) => ({ type: "message", text });

function write(updates, name = NAME) {
  for (const update of updates) transcripts.record(name, update);
  transcripts.flush();
}

async function readAll(cursor?: string) {
  const page = await new Transcripts(home).read(NAME, cursor);
  const rest = page.more ? await readAll(page.cursor) : undefined;
  return { ...page, cursor: rest?.cursor ?? page.cursor, updates: [...page.updates, ...(rest?.updates ?? [])] };
}

test("another reader gets the private file and then only its new whole lines", async () => {
  expect((await readAll()).cursor).toBeUndefined();
  const call = { type: "tool", id: "1" };
  write([say("Hel"), say("lo"), { ...call, title: "Read" }, { ...call, status: "completed", title: undefined }]);
  const first = await readAll();
  expect(first.updates).toEqual([say("Hello"), { ...call, title: "Read", status: "completed" }]);
  expect(statSync(pathOf(NAME)).mode & 0o077).toBe(0);

  appendFileSync(pathOf(NAME), 'not JSON\n{"type":"message","text":{}}\n{"type":"message",');
  const second = await readAll(first.cursor);
  expect(second).toMatchObject({ updates: [], fromStart: false });
  appendFileSync(pathOf(NAME), '"text":"é"}\n');
  expect((await readAll(second.cursor)).updates).toEqual([say("é")]);
});

test("a command that prints without end keeps its start and its end", async () => {
  const flood = Array(100).fill({ type: "output", text: "y\n".repeat(50_000) });
  const output = (text) => ({ type: "output", text });
  const command = { type: "command", role: "check", command: "yes" };
  write([command, output("First\n"), ...flood, output("Last"), { type: "exit", exitCode: 1 }, command, output("Next")]);
  const text = (await readAll()).updates.map((update) => update.text ?? `<${update.type}>`).join("");
  expect(text).toMatch(/^<command>First\n[y\n]+\[9,?728,?010 characters left out\]\n[y\n]+Last<exit><command>Next$/);
});

test("a file that grows too long loses its older half, and a reader starts again", async () => {
  write([{ type: "prompt", text: `Start${"p".repeat(1_000_000)}End` }]);
  const before = await readAll();
  expect(before.updates[0].text).toMatch(/^Startp+\n\[.* left out\]\np+End$/);
  write([say("x".repeat(16_000_000)), { type: "step", text: "Latest" }]);
  expect(statSync(pathOf(NAME)).size).toBeLessThan(8_001_000);
  const after = await readAll(before.cursor);
  expect(after.fromStart).toBe(true);
  expect([after.updates[0].text, after.updates.at(-1).text]).toEqual([expect.stringContaining("dropped"), "Latest"]);
});

test("a write that fails stops nothing, and the transcript says that a part is missing", async () => {
  writeFiles(home.path, { transcripts: "in the way" });
  write([say("Lost")]);
  rmSync(join(home.path, "transcripts"));
  write([say("Kept")]);
  expect((await readAll()).updates.map(({ text }) => text)).toEqual(["A part could not be written to disk", "Kept"]);
});

test("a name that is no transcript's is neither read nor written", async () => {
  writeFiles(home.path, { "other.jsonl": '{"type":"message","text":"Private"}\n' });
  write([say("Astray")], "../astray");
  await expect(transcripts.read("../other")).rejects.toThrow("not the name of a transcript");
  expect(readdirSync(home.path)).toEqual(["other.jsonl"]);
});

test("transcripts go with the last plan that has their id, and old ones that no plan has are tidied", async () => {
  const store = new FileStore(home);
  const worked = { ...plan("a"), baseCommit: "a".repeat(40) };
  for (const key of ["one", "two"]) (await LivePlan.create(store.journal(key), systemClock, worked)).close();
  const [old, recent] = [nameFor("a file's plan"), nameFor("another")];
  for (const name of [NAME, old, recent]) write([say("Hello")], name);
  for (const name of [NAME, old]) utimesSync(pathOf(name), 0, 0);
  const left = () => readdirSync(join(home.path, "transcripts")).map((name) => name.replace(".jsonl", ""));

  await transcripts.tidy(() => store.codingIds());
  await store.erase([{ key: "one" }]);
  expect(left()).toEqual([NAME, recent].sort());
  await store.erase([{ key: "two" }]);
  expect(left()).toEqual([recent]);
  await store.close();
});

test("only one of Planvas's own worktrees is opened", async () => {
  const folder = join(home.path, "worktrees", "repository");
  writeFiles(folder, { "own/.git": "", "own/inner/.git": "", "own.json": "", "progress/1.json": "" });
  writeFiles(workspace.dir, { "elsewhere/.git": "" });
  symlinkSync(join(workspace.dir, "elsewhere"), join(folder, "link"));
  const opened = [];
  const { routes } = transcriptPart(home, async (path) => opened.push(path));
  routes.onError((error, c) => c.text(error.message, 400));
  const statuses = [];
  for (const name of ["own", "own/inner", "own.json", "progress", "link", "gone", "../../../elsewhere"]) {
    const body = JSON.stringify({ folder: `${folder}/${name}` });
    statuses.push((await routes.request(OPEN_WORKTREE_ROUTE, { method: "POST", body })).status);
  }
  expect(statuses).toEqual([204, 400, 400, 400, 400, 400, 400]);
  expect(opened).toEqual([expect.stringMatching(/repository.own$/)]);
});
