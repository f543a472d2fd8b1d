import { expect, test } from "vitest";
import { applyChange } from "../../plan/change";
import { byModel } from "../../plan/edits";
import { passageOf } from "../../plan/passage";
import { plan } from "../../testing/build-plan";
import { answerOf, withDerivedState, withTrustedAnswer } from "./answer";
import { rewriteOps } from "./rewrites";

const TEXT = "Go by bus.  Then  *rest*.\n\nGo by bus.";
const done = (outcome, more) => ({ state: "DONE", outcome, ...more });
const single = plan("a>b", { a: done("Notes"), b: done(TEXT) });

const rewritten = (before, ...rewrites) => applyChange(before, byModel("", rewriteOps(before, rewrites))).plan;

function replaced(before) {
  const answer = answerOf(before);
  const passage = passageOf(answer, { from: answer.lastIndexOf(" bus"), to: answer.length - 1 });
  return rewritten(before, { ...passage, replacement: "train $&" });
}

test.each([
  ["its last subtask", single],
  ["both the plan and its last subtask", withDerivedState(single)],
  ["a merge", withTrustedAnswer({ ...plan("a b", { a: done("A"), b: done("B") }), outcome: TEXT })],
  ["a sample", plan("a", { a: done(TEXT, { sampleOutcome: true }) })],
])("changes the chosen passage alone in an answer held by %s", (_, before) => {
  const after = replaced(before);
  const expected = answerOf(before).replace(/bus\.$/, () => "train $&.");
  expect([answerOf(after), withDerivedState(after).outcome]).toEqual([expected, expected]);
  expect(after.subtasks.map(({ outcome }) => outcome)).not.toContain(TEXT);
});

test("follows a passage that has moved, and refuses one that has changed", () => {
  const rest = { from: TEXT.indexOf("rest"), text: "rest", replacement: "eat" };
  const go = { from: 0, text: "Go", replacement: "Travel" };
  const expected = TEXT.replace("Go", "Travel").replace("rest", "eat");
  expect(answerOf(rewritten(single, go, rest))).toBe(expected);
  expect(answerOf(rewritten(rewritten(single, go), rest))).toBe(expected);
  expect(() => rewritten(rewritten(single, rest), rest)).toThrow("The passage “rest” has changed");
});
