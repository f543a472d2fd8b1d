import { english } from "../src/base/format-message";
import { lastSubtasks } from "../src/engine/status/answer";
import { reviseSubtask } from "../src/plan/edits";
import { graphOf } from "../src/plan/graph";
import type { Plan } from "../src/plan/schema";
import { undoChange } from "../src/plan/undo";
import { deterministicReply } from "../src/testing/deterministic-reply";
import { TestEditor } from "../src/testing/test-editor";
import type { Figure, Rig } from "./rig";
import { NO_WORKFLOWS, realWorkflows } from "./workflows";

const MEASURE = "Rerun calls ÷ calls from scratch";
/** Every outcome fits the context, so no call takes notes. */
const ENDPOINT = { slots: 32, contextTokens: 1_000_000 };

export async function rerunCalls(_: Rig): Promise<Figure[]> {
  const workflows = realWorkflows();
  if (!workflows) return [{ measure: MEASURE, value: `not run: ${NO_WORKFLOWS}` }];
  const figures: Figure[] = [];
  for (const { name, plan } of workflows) figures.push(await measure(name, plan));
  return figures;
}

async function openEditor(given: Plan): Promise<TestEditor> {
  const editor = await TestEditor.open(given, ENDPOINT);
  editor.model.on("*", (request) => deterministicReply(request));
  return editor;
}

async function callsOfRun(editor: TestEditor): Promise<number> {
  const { why } = await editor.approveAndRun();
  if (why !== "finished") throw new Error(`A run ended ${why}.`);
  return editor.model.requests.splice(0).length;
}

/**
 * Edits each subtask of the finished plan in turn, runs, undoes the edit and runs again. Changed inputs always change
 * the model's reply, which is the worst case: everything downstream must rerun.
 */
async function measure(name: string, given: Plan): Promise<Figure> {
  const first = await openEditor(given);
  const scratch = await callsOfRun(first);
  const merge = lastSubtasks(given).length > 1 ? 1 : 0;
  const edits: { calls: number; fewest: number; undone: number }[] = [];
  for (const { id } of given.subtasks) {
    const editor = await openEditor(first.plan);
    const edit = await editor.edit(reviseSubtask(id, { description: "Do it another way." }));
    const calls = await callsOfRun(editor);
    if (edit) await editor.edit((now) => undoChange(now, edit));
    edits.push({ calls, fewest: 1 + graphOf(given).downstreamOf(id).size + merge, undone: await callsOfRun(editor) });
  }

  const sum = (of: keyof (typeof edits)[number]) => edits.reduce((total, edit) => total + edit[of], 0);
  const mean = (of: "calls" | "fewest") => (sum(of) / edits.length / scratch).toFixed(3);
  const worst = Math.max(...edits.map(({ calls }) => calls));
  return {
    measure: `${MEASURE}, ${name}, ${english("{count, plural, one {# subtask} other {# subtasks}}", { count: edits.length })}`,
    value: `${mean("calls")} (at worst ${worst} of ${scratch}; ${english("{count, plural, one {# call} other {# calls}}", { count: sum("undone") })} after Undo)`,
    goal: `${mean("fewest")}, the subtask and all after it; none after Undo`,
    met: edits.every(({ calls, fewest, undone }) => calls === fewest && undone === 0),
  };
}
