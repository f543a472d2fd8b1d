// Runs a graph of model calls in LangGraph.js: `node langgraph.js state-graph|functional [DATABASE]`, with the job on
// standard input. Checkpoints go to that SQLite file, or else stay in memory. Wherever there is a choice, it takes the
// one that is faster for LangGraph, such as Planvas's own `openai` client with no LangChain model around it.
import { json } from "node:stream/consumers";
import { Annotation, END, entrypoint, MemorySaver, START, StateGraph, task } from "@langchain/langgraph";
import OpenAI from "openai";
import pLimit from "p-limit";

/** Each subtask comes after its dependencies. */
const { url, slots, subtasks } = await json(process.stdin);
const client = new OpenAI({ baseURL: url, apiKey: "none" });
const [api, database] = process.argv.slice(2);
const checkpointer = database ? await sqliteSaver() : new MemorySaver();

async function sqliteSaver() {
  const { SqliteSaver } = await import("@langchain/langgraph-checkpoint-sqlite");
  const saver = SqliteSaver.fromConnString(database);
  // Planvas, too, creates its file before the clock starts.
  saver.setup();
  return saver;
}

async function ask(request) {
  let outcome = "";
  for await (const chunk of await client.chat.completions.create(request)) {
    outcome += chunk.choices[0]?.delta.content ?? "";
  }
  return outcome;
}

function stateGraph() {
  const outcomes = Annotation({ reducer: (all, more) => ({ ...all, ...more }), default: () => ({}) });
  const builder = new StateGraph(Annotation.Root({ outcomes }));
  for (const { id, dependsOn, request } of subtasks) {
    builder.addNode(id, async () => ({ outcomes: { [id]: await ask(request) } }));
    // An edge from a list waits for all of it.
    builder.addEdge(dependsOn.length > 1 ? dependsOn : (dependsOn[0] ?? START), id);
  }
  const graph = builder.addEdge(subtasks.at(-1).id, END).compile({ checkpointer });
  const limits = { maxConcurrency: slots, recursionLimit: subtasks.length + 1 };
  return async (config) => (await graph.invoke({}, { ...config, ...limits })).outcomes;
}

/** Each task starts as soon as its own dependencies have ended, with no supersteps to wait for. */
function functional() {
  // `maxConcurrency` does not hold for tasks that an entrypoint calls. Only the call itself takes up a slot.
  const limit = pLimit(slots);
  const requests = new Map(subtasks.map(({ id, request }) => [id, request]));
  const carryOut = task("subtask", (id, _received) => limit(ask, requests.get(id)));
  const workflow = entrypoint({ name: "plan", checkpointer }, async () => {
    const outcomes = new Map();
    for (const { id, dependsOn } of subtasks) {
      const received = Promise.all(dependsOn.map((dependency) => outcomes.get(dependency)));
      outcomes.set(
        id,
        received.then((texts) => carryOut(id, texts)),
      );
    }
    return Object.fromEntries(await Promise.all([...outcomes].map(async ([id, outcome]) => [id, await outcome])));
  });
  return (config) => workflow.invoke({}, config);
}

const run = { "state-graph": stateGraph, functional }[api]();
console.error("Running");
// "sync" is LangGraph's name for what Planvas promises: progress is stored before anything builds on it.
const durability = database ? "sync" : undefined;
console.log(JSON.stringify(await run({ configurable: { thread_id: "benchmark" }, durability })));
