import { expect, test } from "vitest";
import { type Entry, EVENT_VERSION, type PlanEvent } from "../../engine/journal/events";
import { approvalHash } from "../../engine/journal/fingerprint";
import { memoryJournal } from "../../engine/journal/journal";
import { LivePlan } from "../../engine/journal/live-plan";
import { isRunning } from "../../engine/journal/state";
import { ONLY_WATCHED } from "../../engine/status/watched";
import type { Change } from "../../plan/change";
import type { Op, SubtaskPatch } from "../../plan/ops";
import type { Subtask } from "../../plan/schema";
import { plan } from "../../testing/build-plan";
import { FakeClock } from "../../testing/fake-clock";
import { entriesFromPage } from "./page-entries";
import { createFromPage, PlanHost } from "./plan-host";
import { ALREADY_RUNNING } from "./run-lock";

// The simulation shows that an honest page is never refused. These are the requests that no honest page sends.

const PLAN = plan("a>b");
const FIRST = PLAN.subtasks[0] as Subtask;
const START: PlanEvent = { type: "run-started" };
const SUBMITTED: PlanEvent = { type: "submitted", agent: "Agent" };
const FOLLOWED: PlanEvent = {
  type: "file-read",
  file: { id: "f", name: "plan.md", path: "/plan.md", version: "1", format: "markdown", formatTitle: "Markdown" },
  ...{ ops: [], clashes: [], renamed: [], left: [] },
};

function entriesOf(...events: unknown[]): Entry[] {
  return entriesFromPage(
    events.map((event) => ({ version: EVENT_VERSION, at: "2030-05-17T12:00:00.000Z", ...(event as object) })),
  );
}

function changeOfA(fields: SubtaskPatch, author: Change["author"] = "user"): PlanEvent {
  const ops: Op[] = [{ type: "set-subtask", id: "a", fields }];
  return { type: "changed", change: { author, reason: "Edit", ops } };
}

/** `earlier` is stored with no check. A run that it starts has lost its host, and its page has time to come back. */
async function hostAfter(...earlier: PlanEvent[]) {
  const clock = new FakeClock();
  const live = await LivePlan.create(memoryJournal(), clock, PLAN);
  await live.transact(({ record }) => earlier.forEach(record));
  const lock = {
    isTaken: false,
    async tryAcquire() {
      if (lock.isTaken) return undefined;
      lock.isTaken = true;
      return () => (lock.isTaken = false);
    },
    whenFree: () => new Promise<void>((resolve) => clock.after(100, resolve)),
  };
  const host = new PlanHost<string>(live, { lock, carryOn: async () => {}, pagesBackAt: clock.now() + 1000 });
  const send = async (page: string, ...events: unknown[]) => host.append(page, live.length, entriesOf(...events));
  return { clock, live, lock, host, send };
}

const REFUSED: [what: string, earlier: PlanEvent[], event: unknown, message: string][] = [
  ["an outcome outside a run", [], { type: "accepted", target: "a" }, "This plan is not running."],
  ["an approval by rule outside a run", [], { type: "approved", approvals: [], by: "rule" }, "not running"],
  [
    "an approval of a version to come",
    [],
    { type: "approved", approvals: [["a", approvalHash(PLAN, { ...FIRST, description: "Delete it all" })]] },
    "has changed since it was shown",
  ],
  ["an approval of a subtask to come", [], { type: "approved", approvals: [["c", "hash"]] }, "has changed"],
  [
    "consent to a call that does not wait",
    [START],
    { type: "tool-decided", target: "a", id: "call", allowed: true },
    "no longer waits",
  ],
  [
    "consent to a row's call that does not wait",
    [START],
    {
      type: "item-step",
      target: "a",
      key: "1",
      step: { type: "tool-decided", target: "a", id: "call", allowed: true },
    },
    "no longer waits",
  ],
  ["an agent's entry", [], SUBMITTED, "cannot record"],
  ["a verdict where no agent waits", [], { type: "reviewed", approved: true }, "cannot record"],
  ["a second creation", [], { type: "created", plan: PLAN }, "cannot record"],
  ["a loop", [], changeOfA({ dependsOn: ["b"] }), "would make a loop"],
  ["a field of the wrong type", [], changeOfA({ tools: 7 as never }), "That change cannot be kept"],
  ["an entry of an unknown kind", [], { type: "erased" }, "cannot read that change"],
  ["an entry that lacks a field", [], { type: "approved" }, "cannot read that change"],
  ["an entry of a newer version", [], { type: "run-paused", version: EVENT_VERSION + 1 }, "cannot read that change"],
  ["a run of a followed file", [FOLLOWED], START, ONLY_WATCHED],
  ["a run of an agent's plan", [SUBMITTED], START, ONLY_WATCHED],
  ["the end of an agent's plan", [SUBMITTED], { type: "closed", how: "done" }, ONLY_WATCHED],
  ["a change in the agent's name", [SUBMITTED], changeOfA({ name: "Other" }, "agent"), "only in the user's name"],
];

test.each(REFUSED)("a page cannot store %s, nor what it sends along", async (_, earlier, event, message) => {
  const { live, lock, send } = await hostAfter(...earlier);
  const { length } = live;
  await expect(send("page", changeOfA({ position: { x: 1, y: 2 } }), event)).rejects.toThrow(message);
  expect([live.length, lock.isTaken]).toEqual([length, false]);
});

test.each<PlanEvent>([
  START,
  { type: "accepted", target: "a" },
  { type: "tool-started", target: "a", id: "call" },
  { type: "run-ended", ending: { why: "finished" } },
])("only the page with the lease stores $type", async (event) => {
  const { send } = await hostAfter();
  await send("runner", START);
  await expect(send("other", event)).rejects.toThrow(ALREADY_RUNNING);
  expect(await send("runner", event)).toBe(true);
});

test("a page whose entries are refused gets no lease, so a dead host's run still ends", async () => {
  const { clock, live, send } = await hostAfter(START);
  await expect(send("page", { type: "released", target: "a" }, SUBMITTED)).rejects.toThrow("cannot record");
  await clock.advance(1000);
  expect(live.state.run).toMatchObject({ ending: { why: "interrupted" } });
});

test("a start waits for a lock that is about to be freed, but not for ever", async () => {
  const { clock, live, lock, send } = await hostAfter();
  lock.isTaken = true;
  await clock.finish(expect(send("page", START)).rejects.toThrow(ALREADY_RUNNING));
  clock.after(500, () => (lock.isTaken = false));
  await clock.finish(send("page", START));
  expect(isRunning(live.state)).toBe(true);
});

test("a page cannot create a plan whose graph is invalid, or bring back one that was deleted", async () => {
  const journal = memoryJournal();
  await expect(createFromPage(journal, entriesOf({ type: "created", plan: plan("a>b>a") }))).rejects.toThrow(/loop/);
  await expect(createFromPage(journal, entriesOf(START))).rejects.toThrow(/deleted/);
  expect(await journal.entries(0)).toEqual([]);
});
