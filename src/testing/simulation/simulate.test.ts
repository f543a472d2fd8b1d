import { expect, test } from "vitest";
import { MISHAPS } from "./scenario";
import { simulate } from "./simulate";

const SEEDS = 300;

const MUST_HAPPEN = [
  ...["crash before a write", "crash after a write", "crash between writes", "the disk is full"],
  ...["429", "500", "401", "reset", "close", "stall", "error chunk", "no connection"].map((fault) => `fault: ${fault}`),
  ...["retry", "replan", "final"].map((action) => `reply: the verdict ${action}`),
  ...["parts", "a coverage", "a cut-off reply", "a filtered reply", "the same tool call"].map(
    (summary) => `reply: ${summary}`,
  ),
  ...["finished", "unfinished", "stopped", "paused", "over-budget", "fault"].map((why) => `ended: ${why}`),
  ...["reword", "remove", "undo", "withdraw", "accept", "reject", "allow", "deny"].map((move) => `user: ${move}`),
  ...["embedding", "saved:", "aborted"],
  ...["hand-over", "hand-over, while the user is awaited", "a call is adopted", "a tab opens on a run"],
  ...["the running tab closes", "Stop and Resume at once", "two tabs start at once", "a terminal runs the plan"],
  ...["a command is killed", "a command quits", "a socket is lost", "unsaved entries are stored", "ended: interrupted"],
  ...MISHAPS,
  ...["a conflict", "check fails", "setup fails", "make passes", "a session resumes", "a request is denied"],
  ...["the agent dies", "the agent is at its usage limit", "the agent: changes nothing", "charged:"],
  ...["the workspace fails", "killed at a workspace call"],
  ...["tell", "accept a change", "commit", "narrow the grant", "revoke the grant"].map((move) => `user: ${move}`),
];

test("through any graph, strategy, edit, fault and crash, the engine holds its invariants", async () => {
  const seen = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const result = await simulate(seed);
    if (result.violation) expect.fail(result.log());
    for (const what of result.eventKinds) seen.add(what);
  }
  expect(MUST_HAPPEN.filter((what) => !seen.has(what))).toEqual([]);
});

test("a seed gives the same log every time, and no other seed does", async () => {
  const logs = async () => {
    const texts = [];
    for (let seed = 1; seed <= 10; seed++) texts.push((await simulate(seed)).log().replace(/^Seed \d+/, ""));
    return texts;
  };
  const first = await logs();
  expect(await logs()).toEqual(first);
  expect(new Set(first).size).toBe(10);
});
