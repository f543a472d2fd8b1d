import { deepEqual, equal, ok } from "node:assert/strict";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { MODEL_KIND } from "../workers/job-kinds";
import { JOB_VERSION, type JobHandler, type JobQueue, type TakenJob, type WorkerInfo } from "../workers/job-queue";
import { until } from "./temporal/program";

// What every `JobQueue` must do. It runs on the queue in memory and on Temporal, so that one can stand for the other.

const MODEL = { name: "small", small: false };

/** The queue's one worker, whose jobs the contract does by hand. */
export class ContractWorker {
  readonly info: WorkerInfo = {
    name: "one",
    version: JOB_VERSION,
    models: { slots: 4, planner: MODEL, executor: MODEL, reviewer: MODEL },
  };
  readonly taken: (TakenJob & { finish(value: unknown): void })[] = [];

  handlerFor = (): JobHandler => (job) => new Promise((finish) => this.taken.push({ ...job, finish }));

  async next() {
    await until(() => this.taken.length > 0);
    const job = this.taken.shift();
    ok(job);
    return job;
  }
}

/** `connect` gives what a new coordinator would have. */
type Clause = (connect: () => JobQueue, worker: ContractWorker) => Promise<void>;

const request = (input: unknown = "Input", kind = MODEL_KIND) => ({ id: randomUUID(), kind, input, repeatable: false });

export const QUEUE_CONTRACT: Record<string, Clause> = {
  async "a job goes to a worker of its kind, which is named with its reports and its value"(connect, worker) {
    const queue = connect();
    const job = await queue.open(request({ text: "输入" }));
    const taken = await worker.next();
    deepEqual([taken.input, taken.attempt, job.wasOver], [{ text: "输入" }, 1, false]);
    deepEqual(await queue.workers(), [worker.info]);
    equal(await taken.isStillHeld(), true);
    deepEqual(await job.progress(), { worker: worker.info, report: undefined });
    taken.report(() => "Half");
    await until(async () => (await job.progress())?.report === "Half");
    taken.finish({ done: true });
    deepEqual(await job.ended, { type: "returned", worker: worker.info, value: { done: true } });
    equal(await job.progress(), undefined);
  },

  async "a second coordinator joins it, under way or ended, until it is closed"(connect, worker) {
    const wanted = request();
    await connect().open(wanted);
    const taken = await worker.next();
    const during = await connect().open(wanted);
    taken.finish("First");
    const end = await during.ended;
    const after = await connect().open(wanted);
    deepEqual([during.wasOver, after.wasOver, await after.ended, worker.taken], [false, true, end, []]);

    await after.close();
    const anew = await connect().open(wanted);
    // The earlier job's coordinator cannot touch the new one.
    await during.close();
    (await worker.next()).finish("Second");
    deepEqual([anew.wasOver, await anew.ended], [false, { ...end, value: "Second" }]);
  },

  async "a job that no worker has is cancelled at once"(connect, worker) {
    const job = await connect().open(request("Input", "another kind"));
    equal(await job.progress(), undefined);
    await job.cancel();
    deepEqual([await job.ended, worker.taken], [{ type: "cancelled" }, []]);
    await job.close();
  },

  async "a worker hears of a cancellation, and what it then returns still arrives"(connect, worker) {
    const wanted = request();
    const job = await connect().open(wanted);
    const taken = await worker.next();
    await Promise.all([once(taken.signal, "abort"), job.cancel()]);
    deepEqual([await taken.isStillHeld(), (await connect().open(wanted)).wasOver], [true, true]);
    taken.finish("What it cost");
    deepEqual(await job.ended, { type: "returned", worker: worker.info, value: "What it cost" });
  },

  async "a cancellation that comes after the value leaves it for the next coordinator"(connect, worker) {
    const wanted = request();
    const job = await connect().open(wanted);
    (await worker.next()).finish("Paid for");
    const end = await job.ended;
    await job.cancel();
    deepEqual(await (await connect().open(wanted)).ended, end);
  },

  async "the latest inbox reaches the worker, even one that listens late, and the next coordinator"(connect, worker) {
    const wanted = request();
    const job = await connect().open(wanted);
    const taken = await worker.next();
    const heard: unknown[] = [];
    await job.send("First");
    taken.onInbox((inbox) => heard.push(inbox));
    await job.send("Second");
    await until(() => heard.length === 2);
    deepEqual([heard, (await connect().open(wanted)).inbox], [["First", "Second"], "Second"]);
    taken.finish("");
  },

  async "every value may be larger than a message"(connect, worker) {
    const large = randomBytes(4_500_000).toString("base64");
    const queue = connect();
    const job = await queue.open(request(large));
    const taken = await worker.next();
    let inbox: unknown;
    taken.onInbox((latest) => (inbox = latest));
    taken.report(() => large);
    await job.send(large);
    await until(async () => inbox === large && (await job.progress())?.report === large);
    ok(taken.input === large && (await queue.load(await taken.store(large))) === large);
    taken.finish(large);
    const end = await job.ended;
    ok(end.type === "returned" && end.value === large);
  },
};
