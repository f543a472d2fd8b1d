import { EventEmitter } from "node:events";
import { expect, test } from "vitest";
import { lacksWorker } from "../../llm/waiting";
import { plan } from "../../testing/build-plan";
import { TestCluster } from "../../testing/test-cluster";
import { Coordinator } from "../../workers/coordinator";
import { serveCall } from "./call-socket";

test("a page's call is streamed back, and its job is closed however the call ends", async () => {
  const cluster = await TestCluster.open(plan("a"));
  const { clock, model, queue } = cluster;
  const coordinator = await Coordinator.open(queue.connect(), clock);
  const call = async (ms, role = "planner") => {
    const updates = [];
    const socket = Object.assign(new EventEmitter(), {
      updates,
      send: (text) => updates.push(JSON.parse(text)),
      close: (code) => Object.assign(socket, { code }).emit("close"),
    });
    serveCall(socket, coordinator.callsOf("page"));
    const prompt = { messages: [{ role: "user", content: "You split a goal" }] };
    socket.emit("message", JSON.stringify({ type: "call", call: { role, prompt } }));
    await clock.advance(ms);
    return socket;
  };

  expect((await call(0, "embedder")).code).toBe(1008);
  const refused = (await call(2000)).updates.at(-1);
  expect([lacksWorker(refused.error.message), queue.jobs.size]).toEqual([true, 0]);

  await cluster.addWorker("one");
  model.on("plan", { text: "abcdef", ms: 3000 });
  const { updates } = await call(4000);
  expect(updates).toContainEqual({ type: "worker", name: "one" });
  expect(updates.flatMap(({ report }) => report?.text ?? [])).toEqual(["ab", "abcd"]);
  expect([updates.at(-1).result.reply.text, queue.jobs.size]).toEqual(["abcdef", 0]);

  const stopped = await call(1500);
  stopped.emit("message", JSON.stringify({ type: "stop" }));
  await clock.advance(1000);
  expect(stopped.updates.findLast(({ report }) => report).report.wasted).toHaveLength(1);

  (await call(1500)).close();
  await clock.advance(1000);
  expect([model.requests.map(({ aborted }) => aborted), queue.jobs.size]).toEqual([[false, true, true], 0]);
  await clock.finish(coordinator.close());
});
