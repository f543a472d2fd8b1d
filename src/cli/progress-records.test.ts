import { expect, test } from "vitest";
import { runToEnd } from "../engine/scheduler/run-to-end";
import { withStrategy } from "../plan/strategy";
import { POLICIES } from "../planning/policies/policies";
import { plan as drawPlan } from "../testing/build-plan";
import { step, verdict } from "../testing/replies";
import { companyIn, rowsPlan, sizeReply } from "../testing/rows";
import { scriptedModels } from "../testing/test-editor";
import { progressBetween, withProgress } from "./progress-records";

/** As a file holds it. The order of item results means nothing. */
const asStored = (value) =>
  JSON.parse(JSON.stringify(value), (name, inner) =>
    name === "itemResults" && inner ? inner.sort((a, b) => a.key.localeCompare(b.key)) : inner,
  );

test("at every save, the last rewrite and the records since give the plan, and applying them twice is harmless", async () => {
  const { clock, model, models } = scriptedModels();
  model.on("item", (request) => (companyIn(request) === "c2" ? "{}" : sizeReply(request)));
  model.on("verdict a", verdict("replan", { upsert: [step("added", "a")] }), verdict("continue"));
  let plan = withStrategy(rowsPlan(4, "a>b each>b c"), { review: "always" });
  const rewrites = [];

  for (const options of [{}, {}, { fresh: true }, { again: { ids: ["c"] } }]) {
    if (options.again) plan.subtasks.find(({ id }) => id === "c").pinned = true;
    let file = plan;
    let records = [];
    let count = 0;
    const save = async (next) => {
      const { record, isWhole } = progressBetween(plan, next);
      records.push(asStored(record));
      expect(asStored(withProgress(next, records))).toEqual(asStored(next));
      if (!isWhole) [file, records, count] = [next, [], count + 1];
      expect(asStored(withProgress(asStored(file), records))).toEqual(asStored(next));
      plan = next;
    };
    const run = { ...options, models, policies: POLICIES, clock, signal: new AbortController().signal, save };
    plan = asStored((await clock.finish(runToEnd(plan, run))).plan);
    rewrites.push(count);
    model.on("item", sizeReply);
  }
  // Only the replan and the redo of a pinned outcome cannot be told in a record.
  expect(rewrites.map(Boolean)).toEqual([true, false, false, true]);
});

test("the records keep a run's commits, its branch and a draft's change", () => {
  const id = "a".repeat(40);
  const commitDetails = { tree: id, from: id, files: 1, added: 1, removed: 0 };
  const draftOutcome = { text: "Drafted", fingerprint: "f", change: { ...commitDetails, commit: id } };
  const before = drawPlan("a b");
  const done = { state: "DONE", outcome: "Done", fingerprint: "f", commit: id, commitDetails };
  const subtasks = before.subtasks.map((subtask) => ({
    ...subtask,
    ...(subtask.id === "a" ? done : { draftOutcome }),
  }));
  const after = { ...before, subtasks, baseCommit: id, branch: "shop", commit: id, commitDetails };
  const { record, isWhole } = progressBetween(before, after);
  expect([withProgress(before, [asStored(record)]), isWhole]).toEqual([after, true]);
});
