import { test } from "vitest";
import { systemClock } from "../base/clock";
import { MemoryQueue } from "../testing/memory-queue";
import { ContractWorker, QUEUE_CONTRACT } from "../testing/queue-contract";

test.each(Object.entries(QUEUE_CONTRACT))("%s", async (_, clause) => {
  const [queue, worker] = [new MemoryQueue(systemClock), new ContractWorker()];
  queue.add(worker);
  await clause(() => queue.connect(), worker);
});
