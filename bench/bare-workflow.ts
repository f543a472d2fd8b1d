import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { SHARED_SDK } from "../src/testing/temporal/installed";

/** Temporal's first tutorial, with every option at its default. It is text because the SDK is not a dependency. */
const FILES = {
  "workflows.js": `const { proxyActivities } = require("@temporalio/workflow");
const { work } = proxyActivities({ startToCloseTimeout: "1 minute" });
exports.bare = (ms) => work(ms);`,

  "worker.js": `const { setTimeout: sleep } = require("node:timers/promises");
const { NativeConnection, Worker } = require("@temporalio/worker");
async function work(ms) {
  const start = performance.now();
  await sleep(ms);
  return performance.now() - start;
}
(async () => {
  const connection = await NativeConnection.connect({ address: process.argv[2] });
  const workflowsPath = require.resolve("./workflows.js");
  await (await Worker.create({ connection, taskQueue: "bare", workflowsPath, activities: { work } })).run();
})();`,

  "client.js": `const { Client, Connection } = require("@temporalio/client");
(async () => {
  const [address, jobs, ms] = process.argv.slice(2);
  const client = new Client({ connection: await Connection.connect({ address }) });
  const added = [];
  for (let job = 0; job < jobs; job++) {
    const start = performance.now();
    const worked = await client.workflow.execute("bare", { workflowId: "bare-" + job, taskQueue: "bare", args: [+ms] });
    added.push(performance.now() - start - worked);
  }
  console.log(JSON.stringify(added));
})();`,
};

/** For each of a series of workflows with one activity of `ms`, the milliseconds that its caller waits beyond that. */
export async function addedByBareWorkflows(address: string, dir: string, jobs: number, ms: number): Promise<number[]> {
  const cwd = join(dir, "bare");
  mkdirSync(cwd);
  symlinkSync(realpathSync(join(SHARED_SDK.folder, "node_modules")), join(cwd, "node_modules"));
  for (const [name, source] of Object.entries(FILES)) writeFileSync(join(cwd, name), source);

  const env = { PATH: process.env.PATH };
  const worker = spawn(process.execPath, ["worker.js", address], { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
  const client = spawn(process.execPath, ["client.js", address, `${jobs}`, `${ms}`], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const workerFailed = Promise.all([text(worker.stderr), once(worker, "close")]).then(([printed]) => {
    throw new Error(`The bare worker ended:\n${printed}`);
  });
  try {
    return JSON.parse(await Promise.race([text(client.stdout), workerFailed]));
  } finally {
    for (const child of [worker, client]) child.kill("SIGKILL");
  }
}
