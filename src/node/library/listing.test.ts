import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { version } from "../../../package.json";
import { systemClock } from "../../base/clock";
import { LivePlan } from "../../engine/journal/live-plan";
import { STATE_VERSION } from "../../engine/journal/state";
import { change, endRun, startRun } from "../../engine/scheduler/actions";
import { reviseSubtask } from "../../plan/edits";
import { plan } from "../../testing/build-plan";
import { freshForEachTest, workspace } from "../../testing/each-test";
import { Home } from "../home";
import { writeCache } from "../journal/cache-file";
import { FileStore } from "./file-store";
import { readRecentHistory } from "./recent-history";

freshForEachTest();

async function libraryIn({ home }) {
  const store = new FileStore(new Home(home));
  const live = await LivePlan.create(
    store.journal("one"),
    systemClock,
    plan("a>b", { b: { outcome: "Crème brûlée" } }),
  );
  live.close();
  return { store, live, elsewhere: () => new FileStore(new Home(home)) };
}

test("search follows edits, survives a damaged cache, and keeps no text of an erased plan", async () => {
  const { store, live, elsewhere } = await libraryIn(workspace);
  expect(await store.search("BRUL creme")).toEqual(["one"]);
  await change(live, reviseSubtask("b", { outcome: "Tarte Tatin" }));
  expect([await store.search("creme"), await store.search("tatin")]).toEqual([[], ["one"]]);
  expect(await elsewhere().excerpts("tatin", ["one", "gone"])).toEqual([["one", "Step b: Tarte Tatin"]]);

  const cache = join(workspace.home, "search");
  writeFileSync(join(cache, "one"), readFileSync(join(cache, "one")).subarray(0, 40));
  expect(await elsewhere().search("tatin")).toEqual(["one"]);
  await store.erase([{ key: "one" }]);
  expect([await store.search("tatin"), readdirSync(cache)]).toEqual([[], []]);
});

test("a run's end is new to every process until it is seen, unless the user stopped it", async () => {
  const { store, live, elsewhere } = await libraryIn(workspace);
  const isNew = async () => Boolean((await elsewhere().list())[0].unseen);
  await startRun(live).then(() => endRun(live, "interrupted"));
  expect(await isNew()).toBe(true);
  await store.markSeen("one");
  expect(await isNew()).toBe(false);
  await startRun(live).then(() => endRun(live, "stopped"));
  expect(await isNew()).toBe(false);
});

test("summaries that an earlier release cached are not used", async () => {
  const { store, elsewhere } = await libraryIn(workspace);
  await store.list();
  await store.close();
  const path = join(workspace.home, "plans", "summaries.json");
  const [, { rows }] = JSON.parse(readFileSync(path, "utf8").replace("Test plan", "Cached"));
  await writeCache(path, { version: `${version} ${STATE_VERSION}`, rows });
  expect(await elsewhere().list()).toMatchObject([{ name: "Test plan" }]);
});

test("recent history is read from the ends of a journal, without appends that lost a race", async () => {
  mkdirSync(workspace.home, { recursive: true });
  const path = join(workspace.home, "long.jsonl");
  const append = (after, ...types) => {
    const entries = types.map((type) => ({ type, padding: "é".repeat(3000) }));
    appendFileSync(path, `\n${JSON.stringify({ id: "", after, entries })}\n`);
  };
  for (let index = 0; index < 60; index++) {
    append(index, String(index));
    append(index, "lost", "lost");
  }
  for (const length of [45, 56, 57, 58, 59, 60]) {
    const expected = [0, ...Array.from({ length: 60 - length }, (_, index) => length + index)];
    expect((await readRecentHistory(path, length))?.map(({ type }) => Number(type))).toEqual(expected);
  }
});
