import { lastSubtasks } from "../src/engine/status/answer";
import { graphOf } from "../src/plan/graph";
import { type Contestant, chosenContestants, recordRequests, TIMERS } from "./contestants";
import type { Figure, Rig } from "./rig";
import { TimedModel } from "./timed-model";
import { NO_WORKFLOWS, realWorkflows, syntheticWorkflows, type Workflow } from "./workflows";

const MAX_CRITICAL_PATH_RATIO = 1.02;
const MAX_BEHIND_IN_MEMORY = 0.01;
const BOUND_MS = 1000 * Number(process.env.PLANVAS_BENCH_SECONDS ?? 10);

/** Each run time as a ratio to the lower bound. One that was not measured decides no goal. */
type Ratios = Partial<Record<Contestant, number>>;

/** With a slot for every subtask. */
export const runTime = forEachWorkflow(async (rig, workflow) => {
  const contestants = chosenContestants(["page", "command", "library", "sqlite", "memory", "state-graph", "floor"]);
  const ratios = await race(rig, workflow, workflow.plan.subtasks.length, contestants);
  const { sqlite = Infinity, memory = Infinity } = ratios;
  const ours = slowestOfOurs(ratios);
  const met = ours <= MAX_CRITICAL_PATH_RATIO && ours < sqlite && ours <= memory + MAX_BEHIND_IN_MEMORY;
  const goal = `≤ ${MAX_CRITICAL_PATH_RATIO}, < sqlite, ≤ memory + ${MAX_BEHIND_IN_MEMORY}`;
  return [{ measure: `Run time ÷ critical path, ${workflow.name}`, value: listed(ratios), goal, met }];
});

export const fewSlots = forEachWorkflow(async (rig, workflow) => {
  const figures: Figure[] = [];
  for (const slots of [2, 4, 8]) {
    const ratios = await race(rig, workflow, slots, chosenContestants(["page", "command", "state-graph", "memory"]));
    const met = slowestOfOurs(ratios) < Math.min(ratios["state-graph"] ?? Infinity, ratios.memory ?? Infinity);
    const measure = `Run time ÷ bound, ${slots} slots, ${workflow.name}`;
    figures.push({ measure, value: listed(ratios), goal: "ahead of both", met });
  }
  return figures;
});

function slowestOfOurs({ page = 0, command = 0, library = 0 }: Ratios): number {
  return Math.max(page, command, library);
}

function listed(ratios: Ratios): string {
  return Object.entries(ratios)
    .map(([name, ratio]) => `${name} ${ratio.toFixed(3)}`)
    .join(", ");
}

/** PLANVAS_BENCH_GRAPH picks one by the start of its name. */
function forEachWorkflow(measure: (rig: Rig, workflow: Workflow) => Promise<Figure[]>) {
  const real = realWorkflows();
  const all = real ?? syntheticWorkflows();
  const picked = all.filter(({ name }) => name.startsWith(process.env.PLANVAS_BENCH_GRAPH ?? ""));
  if (picked.length === 0) {
    throw new Error(`PLANVAS_BENCH_GRAPH names no graph. Choose from ${all.map(({ name }) => name).join(", ")}.`);
  }
  const note = async (): Promise<Figure[]> => [{ measure: "Real workflows", value: `not run: ${NO_WORKFLOWS}` }];
  return [...(real ? [] : [note]), ...picked.map((workflow) => (rig: Rig) => measure(rig, withOneEnd(workflow)))];
}

/** Planvas merges several last outcomes with an extra call. Make that a zero-time subtask, so that all pay it. */
function withOneEnd(workflow: Workflow): Workflow {
  const { plan, cost } = workflow;
  const dependsOn = lastSubtasks(plan).map(({ id }) => id);
  if (dependsOn.length === 1) return workflow;
  const subtasks = [...plan.subtasks, { id: "end", name: "Step end", dependsOn, state: "TODO" as const }];
  return { ...workflow, plan: { ...plan, subtasks }, cost: (id) => (id === "end" ? 0 : cost(id)) };
}

/** Scales the durations so that the lower bound is BOUND_MS, and runs each contestant in turn. */
async function race(rig: Rig, { plan, cost }: Workflow, slots: number, contestants: Contestant[]): Promise<Ratios> {
  const model = await TimedModel.start();
  try {
    const requests = await recordRequests(rig, model, plan);
    const path = Math.max(...graphOf(plan).remainingPaths(({ id }) => cost(id)));
    const work = plan.subtasks.reduce((sum, { id }) => sum + cost(id), 0);
    model.msFor = (id) => (cost(id) * BOUND_MS) / Math.max(path, work / slots);

    const ratios: Ratios = {};
    for (const contestant of contestants) {
      model.calls = [];
      model.mostAtOnce = 0;
      const ratio = (await TIMERS[contestant]({ rig, model, plan, slots, requests })) / BOUND_MS;
      const { calls, mostAtOnce } = model;
      if (calls.length !== plan.subtasks.length || mostAtOnce > slots || ratio < 1) {
        const made = `${calls.length} calls, ${mostAtOnce} at once, in ${ratio} of the bound`;
        throw new Error(`${contestant} made ${made}, for ${plan.subtasks.length} subtasks in ${slots} slots.`);
      }
      ratios[contestant] = ratio;
    }
    return ratios;
  } finally {
    model.close();
  }
}
