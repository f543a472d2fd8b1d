// The least that a program could do: a promise for each subtask, `node:http`, and nothing stored. What this takes beyond
// the critical path is the cost of the benchmark itself: its timers, its sockets and the scripted model's work.
import { once } from "node:events";
import { request as post } from "node:http";
import { json, text } from "node:stream/consumers";

/** Each subtask comes after its dependencies. */
const { url, subtasks } = await json(process.stdin);

async function ask(request) {
  const sent = post(`${url}/chat/completions`, { method: "POST" }).end(JSON.stringify(request));
  const [response] = await once(sent, "response");
  const events = (await text(response)).match(/(?<=^data: ).*/gm);
  return events.map((event) => JSON.parse(event).choices[0]?.delta.content ?? "").join("");
}

console.error("Running");
const outcomes = new Map();
for (const { id, dependsOn, request } of subtasks) {
  const received = Promise.all(dependsOn.map((dependency) => outcomes.get(dependency)));
  outcomes.set(
    id,
    received.then(() => ask(request)),
  );
}
console.log(JSON.stringify(await Promise.all(outcomes.values())));
