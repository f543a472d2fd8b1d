import { hostname } from "node:os";
import { systemClock } from "../base/clock";
import { english } from "../base/format-message";
import { Refusal } from "../base/refusal";
import { excerpt, quote } from "../base/text";
import { DEFAULT_CODING_SLOTS } from "../engine/executors/coding/job";
import type { Models } from "../llm/model";
import { LocalAgents } from "../node/agents/local-agents";
import { gitTransfer } from "../node/git/git-transfer";
import { openRepository } from "../node/git/open-repository";
import { Home } from "../node/home";
import { type ModelFlags, ModelSetup } from "../node/model-setup";
import { TemporalConnection, type TemporalFlags } from "../node/temporal/connection";
import { secretsOf } from "../node/temporal/secrets";
import { work } from "../node/temporal/temporal-worker";
import type { CodingInput, WorkerResult } from "../workers/coding-exchange";
import { codingHandler } from "../workers/coding-handler";
import { MODEL_KIND } from "../workers/job-kinds";
import type { JobOutcome } from "../workers/job-outcome";
import { JOB_VERSION, type JobHandler, type WorkerInfo } from "../workers/job-queue";
import { describeModels, modelHandler } from "../workers/model-call";
import { modelsFromFlags } from "./models";
import { EXIT, Interrupted, printStatus } from "./terminal";

interface WorkerFlags extends ModelFlags, TemporalFlags {
  concurrency?: number;
  repo?: string;
  allow?: string[];
  name?: string;
}

const EXIT_MS = 200;

export async function workerCommand(flags: WorkerFlags): Promise<number> {
  const home = new Home();
  if (flags.allow && flags.repo === undefined)
    throw new Refusal("--allow is for work in a repository. Add --repo DIR.");
  const clone = flags.repo === undefined ? undefined : await openClone(flags.repo, home, flags);
  if (!clone && !(await ModelSetup.load(home, flags)).settings?.plannerModel) {
    throw new Refusal(
      "This worker would have nothing to do. Give it a model, with --model or PLANVAS_MODEL, or a clone to work in, with --repo DIR.",
    );
  }
  const { draining, stopped } = shutdownSignals();
  const unlessDraining = (error: unknown) =>
    Promise.reject(draining.aborted ? new Interrupted("The worker has stopped.") : error);
  const connection = await TemporalConnection.open(home, flags, draining, printStatus).catch(unlessDraining);
  try {
    const secrets = await secretsOf(home, connection.options.apiKey);
    const coding = clone && (await codingIn(clone, secrets, flags));
    const models = await modelsFromFlags(flags, flags.concurrency);
    const info: WorkerInfo = {
      name: excerpt(flags.name?.replaceAll("{", "(") || `${hostname()}-${process.pid}`, 64),
      version: JOB_VERSION,
      models: models && (await describeModels(models, draining).catch(unlessDraining)),
      coding: coding?.info,
    };
    await work(connection, {
      info,
      handlerFor: (kind) => (kind === MODEL_KIND && models ? callsTo(models) : (coding?.handler as JobHandler)),
      secrets,
      draining,
      stopped,
      onReady: () => printStatus(readyLines(info, connection)),
      onProblem: (message) => printStatus(`Temporal: ${message}`),
    });
  } finally {
    connection.close();
    // By then the exit code has been set. Any agent or command that is left ends with this process.
    setTimeout(() => process.exit(), EXIT_MS).unref();
  }
  printStatus("The worker has stopped.");
  return stopped.aborted ? EXIT.interrupted : EXIT.done;
}

async function openClone(folder: string, home: Home, { allow: allowed = [] }: WorkerFlags) {
  const repository = await openRepository(folder, home);
  const agents = new LocalAgents(home, repository.root);
  const ready = (await agents.list()).filter(({ state }) => state === "ready").map(({ name }) => name);
  if (ready.length === 0 && !allowed.includes("execute")) {
    throw new Refusal(
      "This worker could do nothing in that repository. Install an agent (see planvas agents), or add --allow execute to run commands.",
    );
  }
  return { repository, agents, ready };
}

async function codingIn(
  { repository, agents, ready }: Awaited<ReturnType<typeof openClone>>,
  secrets: readonly string[],
  { allow: allowed = [], concurrency }: WorkerFlags,
) {
  const transfer = await gitTransfer(repository.root, secrets);
  const slots = concurrency ?? DEFAULT_CODING_SLOTS;
  const doJob = codingHandler({ workspace: { repository, agents }, transfer, allowed, slots, clock: systemClock });
  const handler: JobHandler = async (taken) => {
    const name = quote((taken.input as CodingInput).job.name);
    printStatus(`▸ ${name}`);
    const outcome = await doJob(taken);
    printStatus(endLine(name, outcome as JobOutcome<unknown, WorkerResult>));
    return outcome;
  };
  const runsCommands = allowed.includes("execute");
  return { handler, info: { slots, repository: transfer.identity, agents: ready, runsCommands } };
}

function endLine(name: string, outcome: JobOutcome<unknown, WorkerResult>): string {
  if ("error" in outcome) return `✗ ${name}: ${excerpt(outcome.error.message, 300)}`;
  if ("stopped" in outcome || "isOverBudget" in outcome.result) return `· ${name} was stopped.`;
  return "failure" in outcome.result ? `✗ ${name}: ${excerpt(outcome.result.failure, 300)}` : `✓ ${name}`;
}

/** There may be thousands of calls, so only a failure gets a line. Its remedy, such as a new key, is on this machine. */
function callsTo(models: Models): JobHandler {
  const call = modelHandler(models);
  return async (taken) => {
    const outcome = (await call(taken)) as JobOutcome<unknown, unknown>;
    if ("error" in outcome) printStatus(`✗ A call failed: ${excerpt(outcome.error.message, 300)}`);
    return outcome;
  };
}

/** The first SIGTERM or Ctrl-C lets the jobs finish, and the second stops them. A third ends the process. */
function shutdownSignals() {
  const [draining, stopped] = [new AbortController(), new AbortController()];
  const onSignal = () => {
    if (stopped.signal.aborted) process.exit(EXIT.interrupted);
    if (draining.signal.aborted) return stopped.abort();
    printStatus("Finishing the jobs under way, and taking no more. Ctrl-C again stops them.");
    draining.abort();
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, onSignal);
  return { draining: draining.signal, stopped: stopped.signal };
}

function readyLines({ name, models, coding }: WorkerInfo, { options, queue }: TemporalConnection): string {
  const programs = coding && [...coding.agents, ...(coding.runsCommands ? ["shell commands"] : [])];
  return [
    `The worker ${name} is ready, on the queue ${queue} at ${options.address}.`,
    models && `It calls ${models.executor.name}, ${models.slots} at once.`,
    programs &&
      english("It runs {programs}, {slots} at once, with your rights, for anyone who can reach that queue.", {
        programs,
        slots: coding.slots,
      }),
  ]
    .filter(Boolean)
    .join("\n");
}
