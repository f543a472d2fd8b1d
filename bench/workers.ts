import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "../src/base/statistics";
import type { Plan } from "../src/plan/schema";
import { layered } from "../src/testing/build-plan";
import { RealCluster } from "../src/testing/temporal/real-cluster";
import { freePort } from "../src/testing/temporal/temporal-server";
import { addedByBareWorkflows } from "./bare-workflow";
import { type Cost, costsOf, growth } from "./command-cost";
import { median } from "./percentile";
import { cpuMsOf, memoryOf } from "./process-usage";
import { type Figure, ratio } from "./rig";
import { TimedModel } from "./timed-model";
import { chain, fan } from "./workflows";

const JOB_MS = 2000;
const WORKERS = 4;
const SLOTS = 4;
const JOBS_PER_SLOT = 10;
const MIN_SPEED_UP = 3.6;
const JOBS_IN_TURN = 20;
/** The first jobs also pay for loading and compiling code. */
const WARM_UP_JOBS = 3;
const [SMALL, LARGE] = [200, 2000];
const LAYER_WIDTH = 100;
/** So that the large plan takes a minute or two. */
const MANY_SLOTS = 16;
const SETTLE_MS = 3000;

interface Bench {
  cluster: RealCluster;
  model: TimedModel;
  /** Returns the new workers' process ids. */
  addWorkers(count: number, slots: number): Promise<number[]>;
  /** Returns what the run cost the coordinator. The model's `calls` are then this run's. */
  run(plan: Plan): Promise<Cost>;
  /** How many requests Temporal has had from the coordinator and the workers. */
  requests(): Promise<number>;
}

/** A real Temporal, its workers and the coordinator are each a process on this computer, so they share its cores. */
const onCluster = (measure: (bench: Bench) => Promise<Figure[]>) => async (): Promise<Figure[]> => {
  const install = ["--import", "tsx", "scripts/install-temporal.ts"];
  if (spawnSync(process.execPath, install, { stdio: ["ignore", 2, 2] }).status !== 0)
    return [{ measure: "Workers", value: "not run: Temporal could not be installed" }];
  const metricsPort = await freePort();
  const cluster = await RealCluster.start({ args: ["--metrics-port", `${metricsPort}`] });
  const model = await TimedModel.start();
  model.msFor = () => JOB_MS;
  let [workers, runs] = [0, 0];
  try {
    return await measure({
      cluster,
      model,
      async addWorkers(count, slots) {
        const pids: number[] = [];
        while (pids.length < count)
          pids.push(Number((await cluster.addWorker(`w${++workers}`, { slots, env: model.env })).child.pid));
        await sleep(SETTLE_MS);
        return pids;
      },
      async run(plan) {
        model.calls = [];
        const command = ["run", "plan.json", ...cluster.flags];
        const rig = { workspace: cluster.user, model: cluster.model };
        return (await costsOf(rig, { ...plan, id: `run-${++runs}` }, [command]))[0] as Cost;
      },
      async requests() {
        const metrics = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
        const lines = metrics.split("\n").filter((line) => /^service_requests(_total)?\{/.test(line));
        const ours = lines.filter((line) => /service_name="frontend"/.test(line) && /namespace="default"/.test(line));
        return sum(ours.map((line) => Number(line.split(" ").at(-1))));
      },
    });
  } finally {
    await cluster.close();
    model.close();
  }
};

export const workerThroughput = onCluster(async ({ model, addWorkers, run }) => {
  model.msFor = (subtask) => (/^s\d+$/.test(subtask) ? JOB_MS : 0);
  const jobsPerSecond = async (workers: number) => {
    const jobs = workers * SLOTS * JOBS_PER_SLOT;
    await run(fan(jobs));
    // From the end of the subtask that they all wait for, to the start of the next call after them.
    const [first, after] = [model.calls[0], model.calls[jobs + 1]];
    return (1000 * jobs) / (Number(after?.start) - Number(first?.end));
  };
  await addWorkers(1, SLOTS);
  const one = await jobsPerSecond(1);
  await addWorkers(WORKERS - 1, SLOTS);
  const all = await jobsPerSecond(WORKERS);
  return [
    {
      measure: `Throughput of ${WORKERS} workers ÷ 1, with ${SLOTS} slots each`,
      value: `${(all / one).toFixed(2)} (${all.toFixed(2)} and ${one.toFixed(2)} jobs a second)`,
      goal: `≥ ${MIN_SPEED_UP}`,
      met: all / one >= MIN_SPEED_UP,
    },
  ];
});

export const workerOverhead = onCluster(async ({ cluster, model, addWorkers, run }) => {
  const jobs = WARM_UP_JOBS + JOBS_IN_TURN;
  await addWorkers(1, SLOTS);
  await run(chain(jobs + 1));
  // In a chain, the time between two calls has one job's way back and the next one's way out.
  const gaps = model.calls.slice(1).map(({ start }, before) => start - Number(model.calls[before]?.end));
  const bareGaps = await addedByBareWorkflows(cluster.temporal.address, cluster.user.dir, jobs, JOB_MS);
  const [added, bare] = [median(gaps.slice(WARM_UP_JOBS)), median(bareGaps.slice(WARM_UP_JOBS))];
  return [
    ratio("Time added to a job ÷ by a bare Temporal workflow with one activity", added / bare, 1.5),
    { measure: "The same two times, medians", value: `${added.toFixed(0)} ms, ${bare.toFixed(0)} ms` },
  ];
});

export const workerGrowth = onCluster(async ({ cluster, model, addWorkers, run, requests }) => {
  const pids = await addWorkers(WORKERS, MANY_SLOTS);
  // The median leaves out a first worker that has had to bundle the workflows.
  const idleBytes = median(pids.map(memoryOf));
  const usage = async () => ({
    workers: sum(pids.map(cpuMsOf)),
    temporal: cpuMsOf(Number(cluster.temporal.child?.pid)),
    requests: await requests(),
  });
  const small = await run(layered(SMALL / LAYER_WIDTH, LAYER_WIDTH));
  const before = await usage();
  const large = await run(layered(LARGE / LAYER_WIDTH, LAYER_WIDTH));
  const after = await usage();

  const jobs = model.calls.length;
  const perJob = (part: keyof typeof after) => ((after[part] - before[part]) / jobs).toFixed(1);
  const [smallCpu, largeCpu] = [Number(small.cpuSeconds), Number(large.cpuSeconds)];
  // The difference leaves out the command's start.
  const coordinatorMs = (1000 * (largeCpu - smallCpu)) / (LARGE - SMALL);
  const sizes = `${LARGE.toLocaleString("en")} subtasks ÷ ${SMALL} on ${WORKERS * MANY_SLOTS} slots`;
  return [
    growth(`${sizes}, the coordinator`, small, large),
    ratio(`The same for its CPU time (${largeCpu.toFixed(1)} s)`, largeCpu / smallCpu, 12),
    {
      measure: "CPU time per job: coordinator, worker, Temporal",
      value: `${coordinatorMs.toFixed(1)} ms, ${perJob("workers")} ms, ${perJob("temporal")} ms`,
    },
    { measure: "Requests to Temporal per job", value: perJob("requests") },
    { measure: "An idle worker's memory, without mapped files", value: `${(idleBytes / 2 ** 20).toFixed(0)} MB` },
  ];
});
