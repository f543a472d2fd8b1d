import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { lastSubtasks } from "../src/engine/status/answer";
import { graphOf } from "../src/plan/graph";
import type { Plan } from "../src/plan/schema";
import type { Figure, Rig } from "./rig";
import { timeToExit } from "./time-to-exit";
import { NO_WORKFLOWS, realWorkflows, syntheticWorkflows, type Workflow } from "./workflows";

const PEER = fileURLToPath(new URL("peers/langgraph.js", import.meta.url));
const MAX_CRITICAL_PATH_RATIO = 1.02;
const BOUND_MS = 1000 * Number(process.env.PLANVAS_BENCH_SECONDS ?? 10);
const REPLY = "word ".repeat(100);

/** One graph with its durations, as run by the page, the CLI and LangGraph's two APIs. */
interface Race {
  rig: Rig;
  plan: Plan;
  slots: number;
}

/** With a slot for every subtask. */
export const runTime = forEachWorkflow(async (rig, workflow) => {
  const times = await race(rig, workflow, workflow.plan.subtasks.length);
  const met = times.ours.every((ratio) => ratio <= MAX_CRITICAL_PATH_RATIO && ratio <= times.bestPeer);
  const goal = `≤ ${MAX_CRITICAL_PATH_RATIO}, behind neither`;
  return [{ measure: `Run time ÷ critical path, ${workflow.name}`, value: times.text, goal, met }];
});

export const fewSlots = forEachWorkflow(async (rig, workflow) => {
  const figures: Figure[] = [];
  for (const slots of [2, 4, 8]) {
    const times = await race(rig, workflow, slots);
    const met = times.ours.every((ratio) => ratio < times.bestPeer);
    const measure = `Run time ÷ bound, ${slots} slots, ${workflow.name}`;
    figures.push({ measure, value: times.text, goal: "ahead of both", met });
  }
  return figures;
});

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

/** Planvas merges several last outcomes with an extra call. Make that a zero-time subtask, so all four pay it. */
function withOneEnd(workflow: Workflow): Workflow {
  const { plan, cost } = workflow;
  const dependsOn = lastSubtasks(plan).map(({ id }) => id);
  if (dependsOn.length === 1) return workflow;
  const subtasks = [...plan.subtasks, { id: "end", name: "Step end", dependsOn, state: "TODO" as const }];
  return { ...workflow, plan: { ...plan, subtasks }, cost: (id) => (id === "end" ? 0 : cost(id)) };
}

/** Scales the durations so that the lower bound is BOUND_MS, and returns each run time as a ratio to it. */
async function race(rig: Rig, { plan, cost }: Workflow, slots: number) {
  const { model } = rig;
  const path = Math.max(...graphOf(plan).remainingPaths(({ id }) => cost(id)));
  const work = plan.subtasks.reduce((sum, { id }) => sum + cost(id), 0);
  for (const { id } of plan.subtasks) {
    const ms = (cost(id) * BOUND_MS) / Math.max(path, work / slots);
    model.on(id, { text: REPLY, ms, pieces: Math.min(20, 1 + Math.floor(ms / 50)) });
  }

  const over = async (time: (race: Race) => Promise<number>) => {
    const before = model.requests.length;
    model.mostAtOnce = 0;
    const ms = await time({ rig, plan, slots });
    const calls = model.requests.length - before;
    if (calls !== plan.subtasks.length || model.mostAtOnce > slots) {
      throw new Error(
        `${calls} calls, ${model.mostAtOnce} at once, for ${plan.subtasks.length} subtasks in ${slots} slots.`,
      );
    }
    return ms / BOUND_MS;
  };
  const page = await over(inPage);
  const command = await over(onCommandLine);
  const stateGraph = await over((race) => inPeer(race, "state-graph"));
  const functional = await over((race) => inPeer(race, "functional"));
  const named = { page, command, StateGraph: stateGraph, "functional API": functional };
  return {
    ours: [page, command],
    bestPeer: Math.min(stateGraph, functional),
    text: Object.entries(named)
      .map(([name, ratio]) => `${name} ${ratio.toFixed(3)}`)
      .join(", "),
  };
}

/** From the click on Approve and run until the answer is in the page. */
async function inPage({ rig, plan, slots }: Race): Promise<number> {
  const editor = await rig.openEditor(slots);
  await editor.import(plan);
  // Wait as a user would, so that the first render is not counted in the run.
  await editor.page.evaluate("new Promise((resolve) => setTimeout(() => requestIdleCallback(resolve), 500))");
  const ms = await editor.timeClick("Approve and run", "aside[aria-label=Answer]");
  await editor.page.close();
  return ms;
}

/** With every outcome written to the -o file, and synced, before anything builds on it. */
async function onCommandLine({ rig: { workspace, model }, plan, slots }: Race): Promise<number> {
  const args = ["run", "-", "--concurrency", `${slots}`, "-o", "out.json"];
  return timeToExit(workspace.start(args, model.env, JSON.stringify(plan)).child);
}

/** The peer replays the requests that the CLI has just sent, so it spends no time building prompts. */
async function inPeer({ rig: { model }, plan, slots }: Race, api: "state-graph" | "functional"): Promise<number> {
  const subtasks = graphOf(plan).order.map(({ id, dependsOn }) => ({
    id,
    dependsOn,
    request: model.requestsFor(id).at(-1)?.body,
  }));
  // An empty environment, so that the user's settings cannot turn on LangGraph's tracing.
  const child = spawn(process.execPath, [PEER, api], { env: {} });
  child.stdin.end(JSON.stringify({ url: model.url, slots, subtasks }));
  const [ms, outcomes] = await Promise.all([timeToExit(child), text(child.stdout)]);
  const whole = Object.values(JSON.parse(outcomes)).filter((outcome) => outcome === REPLY);
  if (whole.length !== subtasks.length) throw new Error(`The peer got ${whole.length} of ${subtasks.length} outcomes.`);
  return ms;
}
