import fc from "fast-check";
import { expect, test } from "vitest";
import { writePlanJson } from "../../formats/plan-json";
import { readPlan } from "../../formats/read-plan";
import { restoreVersion } from "../../insights/versions/restore";
import { VersionLog } from "../../insights/versions/version-log";
import { abandon, addSubtask, byModel, removeSubtasks, reviseSubtask } from "../../plan/edits";
import { reviseInput } from "../../plan/input-edits";
import { undoChange } from "../../plan/undo";
import { backupText, readWholeBackup } from "../../testing/backups";
import { plan } from "../../testing/build-plan";
import { deterministicReply } from "../../testing/deterministic-reply";
import { TestEditor } from "../../testing/test-editor";
import { enterOutcome } from "../executors/person/person-executor";
import { earlierOutcomes } from "../journal/outcome-history";
import { answerOf, toFilePlan } from "../status/answer";
import { rewriteOps } from "../status/rewrites";
import { statusOf } from "../status/subtask-status";
import { pinOutcomes, restoreOutcome } from "./outcome-edits";

const pick = (items, n) => items[n % items.length];
const staleFlags = (given) => given.subtasks.map((subtask) => statusOf(given, subtask).stale);

const STEPS = {
  run: (editor) => editor.approveAndRun(),
  runUpTo: (editor, { id }) => editor.runUpTo(id),
  reword: (editor, { id }, n) => editor.edit(reviseSubtask(id, { description: `Way ${n % 2}` })),
  input: (editor, _, n) => editor.edit(reviseInput("code", `Code ${n % 2}`)),
  remove: (editor, { id }) => editor.plan.subtasks.length > 1 && editor.edit(removeSubtasks([id])),
  add: (editor, { id }, n) =>
    !editor.subtask(`n${n % 2}`) &&
    editor.edit(addSubtask({ id: `n${n % 2}`, name: `Step n${n % 2}`, dependsOn: [id], state: "TODO" })),
  abandon: (editor, { id }) => editor.edit(abandon([id])),
  correct: (editor, { id }, n) => editor.edit(enterOutcome(id, `Mine ${n}`, "2026-01-01T00:00:00.000Z")),
  pin: (editor, { id, pinned }) => editor.edit(pinOutcomes([id], !pinned)),
  restoreOutcome(editor, subtask, n) {
    const earlier = pick(earlierOutcomes(editor.live.state.outcomes, subtask), n);
    return earlier && editor.edit(restoreOutcome(subtask.id, earlier));
  },
  rewrite(editor, _, n) {
    const answer = answerOf(editor.plan);
    const rewrites = [{ from: 0, text: answer?.slice(0, 3), replacement: `New ${n}` }];
    return answer && editor.edit((plan) => byModel("Rewrite", rewriteOps(plan, rewrites)));
  },
  async restoreVersion(editor, _, n) {
    const log = new VersionLog();
    for (const entry of await editor.live.entries()) log.add(entry);
    const { number } = pick(log.versions(), n);
    const restore = restoreVersion({ number, plan: log.planAt(number), results: log.results });
    const before = editor.plan;
    const reversal = await editor.edit(restore);
    if (!reversal) return;
    await editor.edit((now) => undoChange(now, reversal));
    expect(editor.plan).toEqual(before);
    await editor.edit(restore);
  },
};

test("whatever is edited, rewritten and restored, nothing is paid for twice, and a file or a backup has it all", async () => {
  const step = fc.tuple(fc.constantFrom("run", "run", ...Object.keys(STEPS)), fc.nat(20), fc.nat(20));
  const drawing = fc.constantFrom("a>b>c", "a>b a>c", "a>b>d a>c>d");
  const property = fc.asyncProperty(drawing, fc.array(step, { maxLength: 20, size: "max" }), async (drawn, steps) => {
    const editor = await TestEditor.with(
      { review: "never" },
      { ...plan(drawn, { a: { consumes: ["code"] } }), inputs: { code: "Code 0" } },
    );
    editor.model.on("*", deterministicReply);
    for (const [name, place, n] of steps) await STEPS[name](editor, pick(editor.plan.subtasks, place), n);

    const history = await editor.live.entries();
    const paid = history.flatMap((entry) => (entry.type === "started" ? `${entry.target} ${entry.fingerprint}` : []));
    expect(paid).toEqual([...new Set(paid)]);
    const bytes = (text) => new TextEncoder().encode(text);
    const [{ state }] = (await readWholeBackup(await backupText({ name: "", inBin: false, history }))).plans;
    expect([state.plan, state.outcomes]).toEqual([editor.plan, editor.live.state.outcomes]);
    const filed = readPlan(bytes(writePlanJson(toFilePlan(editor.live.state))), () => "id").plan;
    expect([answerOf(filed), staleFlags(filed)]).toEqual([answerOf(editor.plan), staleFlags(editor.plan)]);
  });
  await fc.assert(property, { seed: 5, numRuns: 150 });
});
