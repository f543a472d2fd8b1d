import { hostname } from "node:os";
import { systemClock } from "../base/clock";
import { english } from "../base/format-message";
import { Refusal } from "../base/refusal";
import { excerpt, quote } from "../base/text";
import { DEFAULT_CODING_SLOTS } from "../engine/executors/coding/job";
import { LocalAgents } from "../node/agents/local-agents";
import { gitTransfer } from "../node/git/git-transfer";
import { openRepository } from "../node/git/open-repository";
import { Home } from "../node/home";
import type { ModelFlags } from "../node/model-setup";
import { TemporalConnection, type TemporalFlags } from "../node/temporal/connection";
import { secretsOf } from "../node/temporal/secrets";
import { work } from "../node/temporal/temporal-worker";
import type { CodingInput } from "../workers/coding-exchange";
import { codingHandler } from "../workers/coding-handler";
import { MODEL_KIND } from "../workers/job-kinds";
import { JOB_VERSION, type JobHandler, type WorkerInfo } from "../workers/job-queue";
import { describeModels, modelHandler } from "../workers/model-call";
import { modelsFromFlags } from "./models";
import { EXIT, printStatus } from "./terminal";

interface WorkerFlags extends ModelFlags, TemporalFlags {
  concurrency?: number;
  repo?: string;
  allow?: string[];
  name?: string;
}

export async function workerCommand(flags: WorkerFlags): Promise<number> {
  const home = new Home();
  if (flags.allow && flags.repo === undefined)
    throw new Refusal("--allow is for work in a repository. Add --repo DIR.");
  const coding = flags.repo === undefined ? undefined : await openClone(flags.repo, home, flags);
  const { draining, stopped } = shutdownSignals();
  const connection = await TemporalConnection.open(home, flags, draining, printStatus);
  try {
    const models = await modelsFromFlags(flags, flags.concurrency);
    if (!models && !coding) {
      throw new Refusal(
        "This worker would have nothing to do. Give it a model, with --model or PLANVAS_MODEL, or a clone to work in, with --repo DIR.",
      );
    }
    const info: WorkerInfo = {
      name: excerpt(flags.name?.replaceAll("{", "(") || `${hostname()}-${process.pid}`, 64),
      version: JOB_VERSION,
      models: models && (await describeModels(models, draining)),
      coding: coding?.info,
    };
    await work(connection, {
      info,
      handlerFor: (kind) => (kind === MODEL_KIND && models ? modelHandler(models) : (coding?.handler as JobHandler)),
      secrets: await secretsOf(home, connection.options.apiKey),
      draining,
      stopped,
      onReady: () => printStatus(readyLines(info, connection)),
      onProblem: (message) => printStatus(`Temporal: ${message}`),
    });
  } finally {
    connection.close();
  }
  printStatus("The worker has stopped.");
  return stopped.aborted ? EXIT.interrupted : EXIT.done;
}

async function openClone(folder: string, home: Home, { allow: allowed = [], concurrency }: WorkerFlags) {
  const repository = await openRepository(folder, home);
  const agents = new LocalAgents(home, repository.root);
  const ready = (await agents.list()).filter(({ state }) => state === "ready").map(({ name }) => name);
  const runsCommands = allowed.includes("execute");
  if (ready.length === 0 && !runsCommands) {
    throw new Refusal(
      "This worker could do nothing in that repository. Install an agent (see planvas agents), or add --allow execute to run commands.",
    );
  }
  const transfer = await gitTransfer(repository.root);
  const slots = concurrency ?? DEFAULT_CODING_SLOTS;
  const doJob = codingHandler({ workspace: { repository, agents }, transfer, allowed, slots, clock: systemClock });
  const handler: JobHandler = (taken) => {
    const name = quote((taken.input as CodingInput).job.name);
    printStatus(`▸ ${name}`);
    return doJob(taken).finally(() => printStatus(`· ${name} has ended.`));
  };
  return { handler, info: { slots, repository: transfer.identity, agents: ready, runsCommands } };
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
