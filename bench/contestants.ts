import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { systemClock } from "../src/base/clock";
import { LivePlan } from "../src/engine/journal/live-plan";
import { JournalFolder } from "../src/node/journal/journal-folder";
import { graphOf } from "../src/plan/graph";
import type { Plan } from "../src/plan/schema";
import type { Rig } from "./rig";
import { timeToExit } from "./time-to-exit";
import { REPLY, type TimedModel } from "./timed-model";

const PEERS = fileURLToPath(new URL("peers", import.meta.url));

interface Race {
  rig: Rig;
  model: TimedModel;
  plan: Plan;
  slots: number;
  /** By subtask. The peers replay these, so they spend no time building prompts. */
  requests: Map<string, object>;
}

/** Each runs a graph, and returns the milliseconds that it took. */
export const TIMERS = {
  page: inPage,
  command: onCommandLine,
  library: fromLibrary,
  sqlite(race: Race) {
    buildSqlite();
    return inPeer(race, "langgraph.js", "functional", join(race.rig.workspace.dir, `${randomUUID()}.sqlite`));
  },
  memory: (race: Race) => inPeer(race, "langgraph.js", "functional"),
  "state-graph": (race: Race) => inPeer(race, "langgraph.js", "state-graph"),
  floor: (race: Race) => inPeer(race, "floor.js"),
};

export type Contestant = keyof typeof TIMERS;

/** PLANVAS_BENCH_ONLY names some of them, with commas between. */
export function chosenContestants(all: Contestant[]): Contestant[] {
  const names = process.env.PLANVAS_BENCH_ONLY?.split(",") ?? all;
  const unknown = names.find((name) => !all.some((known) => known === name));
  if (unknown !== undefined) throw new Error(`PLANVAS_BENCH_ONLY names "${unknown}". Choose from ${all.join(", ")}.`);
  return all.filter((name) => names.includes(name));
}

/** Runs the command untimed. That also warms up the model, or the first contestant alone would pay for it. */
export async function recordRequests({ workspace }: Rig, model: TimedModel, plan: Plan): Promise<Race["requests"]> {
  await timeToExit(workspace.start(["run", "-"], model.env, JSON.stringify(plan)).child);
  return new Map(model.calls.map(({ subtask, request }) => [subtask, request]));
}

/** From the click on Approve and run until the answer is in the page. */
async function inPage({ rig, model, plan, slots }: Race): Promise<number> {
  const editor = await rig.openEditor(slots, model.env);
  await editor.import(plan);
  // Wait as a user would, so that the first render is not counted in the run.
  await editor.page.evaluate("new Promise((resolve) => setTimeout(() => requestIdleCallback(resolve), 500))");
  const ms = await editor.timeClick("Approve and run", "aside[aria-label=Answer]");
  await editor.page.close();
  return ms;
}

/** With every outcome written to disk before anything builds on it. */
async function onCommandLine({ rig: { workspace }, model, plan, slots }: Race): Promise<number> {
  const args = ["run", "-", "--concurrency", `${slots}`, "-o", "out.json"];
  return timeToExit(workspace.start(args, model.env, JSON.stringify(plan)).child);
}

/** `run --plan`, which appends to the plan's journal as the page does. */
async function fromLibrary({ rig: { workspace }, model, plan, slots }: Race): Promise<number> {
  const key = randomUUID();
  const journal = new JournalFolder(join(workspace.home, "plans")).journal(key);
  (await LivePlan.create(journal, systemClock, plan)).close();
  return timeToExit(workspace.start(["run", "--plan", key, "--concurrency", `${slots}`], model.env).child);
}

async function inPeer({ model, plan, slots, requests }: Race, script: string, ...args: string[]) {
  const subtasks = graphOf(plan).order.map(({ id, dependsOn }) => ({ id, dependsOn, request: requests.get(id) }));
  // An empty environment, so that the user's settings cannot turn on LangGraph's tracing.
  const child = spawn(process.execPath, [join(PEERS, script), ...args], { env: {} });
  child.stdin.end(JSON.stringify({ url: model.url, slots, subtasks }));
  const [ms, outcomes] = await Promise.all([timeToExit(child), text(child.stdout)]);
  const whole = Object.values(JSON.parse(outcomes)).filter((outcome) => outcome === REPLY);
  if (whole.length !== subtasks.length) throw new Error(`The peer got ${whole.length} of ${subtasks.length} outcomes.`);
  return ms;
}

/** The peers are installed without their scripts, as only this one needs any, and compiling it takes minutes. */
function buildSqlite(): void {
  if (existsSync(join(PEERS, "node_modules/better-sqlite3/build/Release/better_sqlite3.node"))) return;
  // Where no binary can be downloaded, nor can Node's headers. Most installations of Node include them.
  const nodeFolder = join(process.execPath, "../..");
  const headers = existsSync(join(nodeFolder, "include/node/node.h")) && { npm_config_nodedir: nodeFolder };
  execFileSync("npm", ["rebuild", "better-sqlite3"], { cwd: PEERS, env: { ...headers, ...process.env } });
}
