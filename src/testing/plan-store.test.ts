import * as fake from "fake-indexeddb";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import { systemClock } from "../base/clock";
import type { Entry } from "../engine/journal/events";
import { replay } from "../engine/journal/history";
import { LivePlan } from "../engine/journal/live-plan";
import { ERASED, type PlanStore } from "../library/plan-store";
import { Home } from "../node/home";
import { FileStore } from "../node/library/file-store";
import { LIMITS } from "../plan/limits";
import type { Plan } from "../plan/schema";
import { plan } from "./build-plan";
import { Workspace } from "./command";

type Opened = [store: PlanStore, close?: () => Promise<unknown>];

const STORES: Record<string, (workspace: Workspace) => Promise<Opened>> = {
  async IndexedDB() {
    for (const [name, value] of Object.entries(fake)) if (name.startsWith("IDB")) vi.stubGlobal(name, value);
    vi.stubGlobal("indexedDB", new fake.IDBFactory());
    return [(await import("../browser/indexed-db-store")).indexedDbStore];
  },

  async files({ home }) {
    const store = new FileStore(new Home(home));
    return [store, () => store.close()];
  },

  async "files, through the local server"(workspace) {
    const url = new URL((await workspace.serve()).url);
    const realFetch = fetch;
    const request = vi.fn((route: string, init: RequestInit) => realFetch(new URL(route, url), init));
    const page = {
      document: { querySelector: () => ({}) },
      location: url,
      localStorage: { getItem: () => new URLSearchParams(url.hash.slice(1)).get("token") },
      fetch: request,
      WebSocket,
      Worker: class extends EventTarget {
        postMessage() {}
      },
    };
    for (const [name, value] of Object.entries(page)) vi.stubGlobal(name, value);
    // The page reconnects for ever, unless an attempt hangs.
    const close = async () => {
      request.mockClear().mockReturnValue(new Promise(() => {}));
      await workspace.close();
      await vi.waitFor(() => expect(request).toHaveBeenCalled(), 10_000);
    };
    return [(await import("../browser/served-store")).servedStore, close];
  },
};

const head = { version: 1, at: "2026-01-01T00:00:00.000Z" };
const created = (made: Plan = plan("a>b")): Entry => ({ type: "created", plan: made, ...head });
const renamed = (name: string, author: "user" | "model" = "user"): Entry => ({
  type: "changed",
  change: { author, reason: "Rename", ops: [{ type: "set-plan", fields: { name } }] },
  ...head,
});
const eventually = (check: () => unknown) => vi.waitFor(check, 10_000);

describe.each(Object.entries(STORES))("a library in %s", (_, open) => {
  let store: PlanStore;
  let close: Opened[1];
  let workspace: Workspace;
  beforeAll(async () => {
    vi.resetModules();
    workspace = new Workspace();
    [store, close] = await open(workspace);
  });
  afterAll(async () => {
    await close?.();
    await workspace.close();
    vi.unstubAllGlobals();
  });

  /** Appends those of `history` after the first `length`. */
  const append = (key: string, length: number, history: Entry[], journal = store.journal(key)) =>
    journal.append(length, history.slice(length), replay(history));
  const summaryOf = async (key: string) => (await store.list()).find((summary) => summary.key === key);

  test("stores an append only at the length that it names, and gives back what it stored", async () => {
    const history = [created(), renamed("第一 \ud83d"), renamed("Two"), renamed("Three")];
    expect(await append("order", 0, history.slice(0, 2))).toBe(true);
    expect(await append("order", 0, [created(plan("x"))])).toBe(false);
    expect(await append("order", 1, [created(), renamed("Late")])).toBe(false);
    expect(await append("order", 2, history)).toBe(true);

    expect(await store.journal("order").entries(0)).toEqual(history);
    expect((await store.journal("order").read(3)).entries).toEqual(history.slice(3));
    expect(await store.recentHistory("order", 3)).toEqual([history[0], history[3]]);
    expect(await summaryOf("order")).toMatchObject({ name: "Three", length: 4, total: 2, updatedAt: head.at });
  });

  test("opens a long history to the state that it replays to", async () => {
    const history = [created(), ...Array.from({ length: 205 }, (_, index) => renamed(`${index}`))];
    await append("long", 0, history.slice(0, 203));
    await append("long", 203, history);
    const live = await LivePlan.open(store.journal("long"), systemClock);
    live.close();
    expect([live.length, live.state, await live.entries()]).toEqual([206, replay(history), history]);
  });

  test("takes an append that has more values than one message may", async () => {
    const large = { ...plan("a"), unknown: Array(LIMITS.values).fill(0) };
    expect(await append("large", 0, [created(large)])).toBe(true);
    expect(JSON.stringify(await store.journal("large").entries(0))).toBe(JSON.stringify([created(large)]));
    await store.erase([{ key: "large" }]);
  });

  test("tells an open plan and a watcher of the list about another writer", async () => {
    await append("live", 0, [created()]);
    const live = await LivePlan.open(store.journal("live"), systemClock);
    const listener = vi.fn();
    const stop = store.watch(listener);
    await append("live", 1, [created(), renamed("Elsewhere")]);
    await eventually(() => expect([live.state.plan.name, listener.mock.calls.length > 0]).toEqual(["Elsewhere", true]));
    stop();
    live.close();
  });

  test("finds a plan by the words that it has now", async () => {
    await append("found", 0, [created(), renamed("Crème brûlée")]);
    expect(await store.search("BRULEE creme")).toEqual(["found"]);
    await append("found", 2, [created(), renamed("Crème brûlée"), renamed("Trifle")]);
    expect([await store.search("creme"), await store.search("trifle")]).toEqual([[], ["found"]]);
  });

  test("adds whole plans, and never over another", async () => {
    const whole = (history: Entry[], inBin = false) => ({ key: "added", history, state: replay(history), inBin });
    const history = [created(), renamed("Added")];
    await store.add([whole(history, true)]);
    await expect(store.add([whole([created(plan("x"))])])).rejects.toThrow();
    expect(await store.journal("added").entries(0)).toEqual(history);
    expect(await summaryOf("added")).toMatchObject({ name: "Added", deletedAt: expect.any(Number) });
  });

  test("takes a plan out of the bin for the user's work alone, and then spares it", async () => {
    const history = [created(), renamed("Model", "model"), renamed("User")];
    await append("binned", 0, history.slice(0, 1));
    await store.setInBin("binned", true);
    await append("binned", 1, history.slice(0, 2));
    const { deletedAt } = (await summaryOf("binned")) ?? {};
    expect(deletedAt).toBeGreaterThan(0);
    await append("binned", 2, history);
    expect(await store.erase([{ key: "binned", deletedAt }])).toEqual([]);

    await store.setInBin("binned", true);
    await store.setInBin("binned", false);
    expect((await summaryOf("binned"))?.deletedAt).toBeUndefined();
  });

  test("refuses to append to a plan that was erased, or to open it", async () => {
    const journal = store.journal("erased");
    await append("erased", 0, [created()], journal);
    expect(await store.erase([{ key: "erased" }])).toEqual(["erased"]);
    await store.setInBin("erased", true);
    await expect(append("erased", 1, [created(), renamed("Late")], journal)).rejects.toThrow(ERASED);
    await expect(LivePlan.open(store.journal("erased"), systemClock)).rejects.toThrow("There is no such plan");
    expect(await summaryOf("erased")).toBeUndefined();
  });
});
