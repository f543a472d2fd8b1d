import { join } from "node:path";
import { Home } from "../../src/node/home";
import { TemporalConnection } from "../../src/node/temporal/connection";
import { TemporalQueue } from "../../src/node/temporal/temporal-queue";
import { work } from "../../src/node/temporal/temporal-worker";
import { ContractWorker, QUEUE_CONTRACT } from "../../src/testing/queue-contract";
import { withoutTemporalSettings } from "../../src/testing/temporal/temporal-server";
import { test } from "./fixtures";

// It is one test, because a process can start the SDK's runtime only once.
test("Temporal keeps the contract that the queue in memory keeps", async ({ cluster: { user, temporal } }) => {
  process.env = { ...withoutTemporalSettings(process.env), TEMPORAL_CONFIG_FILE: join(user.dir, "temporal.toml") };
  const [worker, ending] = [new ContractWorker(), new AbortController()];
  const { signal } = ending;
  const connection = await TemporalConnection.open(
    new Home(user.home),
    { temporal: temporal.address },
    signal,
    () => {},
  );
  const { info, handlerFor } = worker;
  const events = { draining: signal, stopped: signal, onReady() {}, onProblem: console.error };
  const working = work(connection, { info, handlerFor, secrets: [], ...events });
  try {
    for (const [name, clause] of Object.entries(QUEUE_CONTRACT))
      await test.step(name, () => clause(() => new TemporalQueue(connection), worker));
  } finally {
    ending.abort();
    await working.finally(() => connection.close());
  }
});
