import { cpus } from "node:os";
import { launchChromium } from "../scripts/chromium";
import { agentLatency } from "./agent-latency";
import { agentTranscript } from "./agent-transcript";
import { backupMemory } from "./backup-memory";
import { bigPlan } from "./big-plan";
import { callsByStrategy } from "./calls";
import { agentGrowth, agentSchedule, cardOverhead } from "./coding-agents";
import { firstCard } from "./first-card";
import { frameTime } from "./frame-time";
import { librarySize } from "./library-size";
import { openingAnswers, streamingAnswer } from "./long-answer";
import { longHistory } from "./long-history";
import { notebookHistory } from "./notebook";
import { opening } from "./opening";
import { growthInPage, heapAfterPlans } from "./page-growth";
import { planQuality } from "./plan-quality";
import { readers } from "./readers";
import { rerunCalls } from "./rerun-calls";
import { type Figure, type Rig, withRig } from "./rig";
import { rowsBesideALoop, rowsGrowthInCommand, rowsGrowthInPage } from "./rows";
import { fewSlots, runTime } from "./run-time";
import { bytesWritten, scale } from "./scale";
import { smallPlans } from "./small-plans";
import { startScript } from "./start-script";
import { tokenSpeed } from "./token-speed";
import { workerGrowth, workerOverhead, workerThroughput } from "./workers";

const BENCHMARKS: Record<string, ((rig: Rig) => Promise<Figure | Figure[]>)[]> = {
  "run-time": runTime,
  "few-slots": fewSlots,
  scale,
  "bytes-written": [bytesWritten],
  rows: [rowsBesideALoop],
  "rows-growth": [rowsGrowthInCommand, rowsGrowthInPage],
  "first-card": [firstCard],
  "big-plan": [bigPlan],
  "frame-time": [frameTime],
  opening: [opening],
  streaming: [streamingAnswer],
  "long-answer": openingAnswers,
  "agent-transcript": [agentTranscript],
  "page-growth": [growthInPage],
  heap: [heapAfterPlans],
  "backup-memory": backupMemory,
  "library-size": [librarySize],
  "long-history": [longHistory],
  "rerun-calls": [rerunCalls],
  "start-script": [startScript],
  "agent-latency": [agentLatency],
  notebook: [notebookHistory],
  "card-overhead": [cardOverhead],
  "agent-schedule": [agentSchedule],
  "agent-growth": [agentGrowth],
  "workers-throughput": [workerThroughput],
  "workers-overhead": [workerOverhead],
  "workers-growth": [workerGrowth],
  readers: [readers],
  calls: [callsByStrategy],
  "small-plans": [smallPlans],
  "plan-quality": [planQuality],
  "token-speed": [tokenSpeed],
};

const ALL = Object.keys(BENCHMARKS);
const partsOf = (name: string) => (name === "workers" ? ALL.filter((part) => part.startsWith("workers-")) : [name]);
const names = process.argv.length > 2 ? process.argv.slice(2).flatMap(partsOf) : ALL;
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) throw new Error(`There is no benchmark ${unknown}. Choose from ${ALL.join(", ")}.`);

const browser = await launchChromium();
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, Chromium ${browser.version()}\n`);
console.log("| Measure | Result | Goal |\n|---|---|---|");
try {
  for (const benchmark of names.flatMap((name) => BENCHMARKS[name] ?? [])) {
    for (const { measure, value, goal = "", met = true } of [await withRig(browser, benchmark)].flat()) {
      console.log(`| ${measure} | ${value} | ${goal}${met ? "" : ", missed"} |`);
      if (!met) process.exitCode = 1;
    }
  }
} finally {
  await browser.close();
}
