import fc from "fast-check";
import { expect, test } from "vitest";
import { graphOf } from "../plan/graph";
import { plan } from "../testing/build-plan";
import { TestEditor } from "../testing/test-editor";
import { endRun } from "./actions";
import { memoryJournal } from "./journal";
import { LivePlan } from "./live-plan";

const step = fc.record({
  after: fc.uniqueArray(fc.nat(9), { maxLength: 3 }),
  ms: fc.constantFrom(0, 30, 300),
  fault: fc.constantFrom("none", "none", "none", "once", "always"),
});

test("any graph, timing and failure, with a stop at any moment, ends truthfully and replays the same", async () => {
  const scenario = fc.tuple(
    fc.array(step, { minLength: 1, maxLength: 10 }),
    fc.integer({ min: 1, max: 4 }),
    fc.nat(900),
  );
  await fc.assert(
    fc.asyncProperty(scenario, async ([steps, slots, stopAt]) => {
      const drawing = steps.flatMap(({ after }, index) => [
        `s${index}`,
        ...after.filter((other) => other < index).map((other) => `s${other}>s${index}`),
      ]);
      const journal = memoryJournal();
      const editor = await TestEditor.open(plan(drawing.join(" ")), { slots }, journal);
      for (const [index, { ms, fault }] of steps.entries()) {
        const script = { none: [{ ms }], once: [{ fault: "close" }, { ms }], always: [{ status: 503 }] }[fault];
        editor.model.on(`s${index}`, ...script);
      }

      await editor.approve();
      await editor.start();
      await editor.clock.advance(stopAt);
      await endRun(editor.live, "stopped");
      await editor.clock.advance();
      const ending = await editor.resume();

      const graph = graphOf(editor.plan);
      const fails = ({ id }) => steps[Number(id.slice(1))].fault === "always";
      const { entries } = await journal.read(0);
      for (const subtask of editor.plan.subtasks) {
        const blocked = [...graph.upstreamOf(subtask.id)].some(fails);
        expect(subtask.state).toBe(blocked ? "TODO" : fails(subtask) ? "ABANDONED" : "DONE");
        const successes = entries.filter(({ type, target }) => type === "accepted" && target === subtask.id);
        expect(successes).toHaveLength(subtask.state === "DONE" ? 1 : 0);
        for (const { prompt } of editor.model.requestsFor(subtask.id)) {
          for (const id of subtask.dependsOn) expect(prompt).toContain(`Outcome of ${id}`);
        }
      }
      expect(ending.why).toBe(editor.plan.subtasks.some(fails) ? "unfinished" : "finished");
      expect(editor.model.mostAtOnce).toBeLessThanOrEqual(slots);

      const stored = { ...journal, read: async (length) => JSON.parse(JSON.stringify(await journal.read(length))) };
      expect((await LivePlan.open(stored, editor.clock)).state).toEqual(editor.live.state);
    }),
    { seed: 1, numRuns: 120 },
  );
});
