import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryJournal } from "../../engine/journal/journal";
import { LivePlan } from "../../engine/journal/live-plan";
import { reduce } from "../../engine/journal/reduce";
import { initialState } from "../../engine/journal/state";
import { runToEnd } from "../../engine/scheduler/run-to-end";
import { graphOf } from "../../plan/graph";
import { graphProblems } from "../../plan/problems";
import { REVIEW_MODES } from "../../plan/review-modes";
import { withStrategy } from "../../plan/strategy";
import { plan } from "../../testing/build-plan";
import { scriptedModels } from "../../testing/test-editor";
import { POLICIES } from "./policies";

// Ids are few, so that replies hit finished work, each other and nothing, and make loops.
const id = fc.constantFrom("s0", "s1", "s2", "s3", "n1", "n2", "n3", "ghost", "__proto__");
const subtask = fc.record(
  { id, name: fc.nat(99).map((n) => `Work ${n}`), dependsOn: fc.array(id, { maxLength: 1 }) },
  { requiredKeys: ["name"] },
);
const subtasks = (minLength, maxLength) => fc.array(subtask, { minLength, maxLength });
const gaps = fc.array(
  fc.nat(9).map((n) => `Gap ${n}`),
  { maxLength: 2 },
);
const junk = fc.oneof(
  fc.string(),
  fc.json({ maxDepth: 2 }),
  fc.constantFrom({ status: 400 }, { text: '{"action": "re', finish: "length" }),
);
const inTurn = (sense) => fc.array(fc.oneof({ arbitrary: sense, weight: 5 }, junk), { minLength: 1, maxLength: 5 });
const json = (fields) => fc.record(fields).map((value) => JSON.stringify(value));

const model = fc.record({
  "*": inTurn(fc.constantFrom({ text: "Done", ms: 10 }, { text: "Done", ms: 70 }, "Cannot complete: no.")),
  verdict: inTurn(
    json({
      action: fc.constantFrom("replan", "replan", "replan", "retry", "retry", "continue", "final"),
      upsert: subtasks(0, 2),
      remove: fc.array(id, { maxLength: 1 }),
      answer: fc.constantFrom("", "An answer"),
    }),
  ),
  split: inTurn(json({ subtasks: subtasks(2, 3) })),
  coverage: inTurn(json({ coverage: fc.constantFrom(0, 0.6, 0.9), criticalGaps: gaps, subtasks: subtasks(0, 5) })),
});
const strategy = fc.record({
  review: fc.constantFrom(...REVIEW_MODES),
  maxReplans: fc.nat(3),
  coverage: fc.boolean(),
  split: fc.boolean(),
  splitLevels: fc.integer({ min: 1, max: 2 }),
});
const drawing = fc
  .array(fc.uniqueArray(fc.nat(3), { maxLength: 2 }), { minLength: 1, maxLength: 4 })
  .map((all) =>
    all
      .flatMap((after, at) => [`s${at}`, ...after.filter((other) => other < at).map((other) => `s${other}>s${at}`)])
      .join(" "),
  );

test("whatever a model answers, every mix of strategies ends within its limits and alters no finished work", async () => {
  const met = new Set();
  await fc.assert(
    fc.asyncProperty(
      drawing,
      strategy,
      model,
      fc.integer({ min: 1, max: 3 }),
      async (drawn, settings, scripts, slots) => {
        const { clock, model, models } = scriptedModels({ slots, embeddingModel: "embed" });
        for (const [about, replies] of Object.entries(scripts)) {
          let turn = 0;
          model.on(about, () => replies[turn++ % replies.length]);
        }
        const approved = withStrategy(plan(drawn, { s1: { complexity: "high" } }), settings);
        const { signal } = new AbortController();
        const { ending, state, entries } = await clock.finish(
          runToEnd(approved, { models, policies: POLICIES, clock, signal }),
        );

        // The merge is the one call whose failure has no card to fall on.
        expect(ending.why === "fault" ? ending.message : ending.why).toMatch(
          /^(finished|unfinished|The answer could not be written)/,
        );
        const done = new Map();
        let replayed = initialState(approved);
        for (const entry of entries) {
          replayed = reduce(replayed, entry);
          expect(graphProblems(replayed.plan.subtasks)).toEqual([]);
          for (const [key, finished] of done) expect(graphOf(replayed.plan).get(key)).toEqual(finished);
          for (const each of replayed.plan.subtasks) if (each.state === "DONE") done.set(each.id, each);
        }

        const accepted = (cause) =>
          state.proposals.filter((proposed) => proposed.cause === cause && proposed.fate.accepted);
        const addedBy = (cause) =>
          accepted(cause).flatMap(({ change }) => change.ops.filter(({ type }) => type === "add-subtask"));
        const executions = entries.filter(
          ({ type, target, by }) => (type === "started" && target !== null) || (type === "sent-back" && by),
        );
        expect(accepted("replan").length).toBeLessThanOrEqual(settings.maxReplans);
        expect(executions.length).toBeLessThanOrEqual(
          2 * approved.subtasks.length + addedBy("split").length + addedBy("coverage").length,
        );
        expect(entries.filter(({ type }) => type === "evaluated").length).toBeLessThanOrEqual(
          settings.coverage ? 3 : 0,
        );
        for (const { change } of accepted("coverage")) expect(change.ops.length).toBeLessThanOrEqual(3);
        for (const { subtask } of addedBy("split"))
          expect(subtask.group.length).toBeLessThanOrEqual(settings.splitLevels);
        expect(Object.values(state.plan.subtasks).filter((each) => each.state === "IN_PROGRESS")).toEqual([]);

        const stored = {
          ...memoryJournal(),
          read: async (from) => ({ entries: JSON.parse(JSON.stringify(entries.slice(from))) }),
        };
        expect((await LivePlan.open(stored, clock)).state).toEqual(state);

        for (const { cause, fate } of state.proposals) if (fate.accepted) met.add(cause);
        for (const { atLimit, warning } of state.decisions)
          if (atLimit || warning) met.add(atLimit ? "limit" : "warning");
      },
    ),
    { seed: 3, numRuns: 75 },
  );
  expect([...met].sort()).toEqual(["coverage", "final", "limit", "replan", "split", "warning"]);
});
