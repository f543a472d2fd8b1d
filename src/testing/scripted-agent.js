// A coding agent for tests: `node scripted-agent.js FOLDER` speaks the Agent Client Protocol on stdio, and plays
// FOLDER/script.json. scripted-agents.ts describes the script. It does without the SDK, which would triple its start-up time.
import { execFileSync, spawn } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {import("./scripted-agents").Script} Script
 * @typedef {import("./scripted-agents").Step} Step
 * @typedef {{ sessionId: string, cwd: string, modeId: string, value: string, prompt: { text: string }[] }} Params
 * @typedef {{ outcome?: { optionId?: string } }} Reply
 */

const folder = process.argv[2] ?? "";
/** @returns {Script} */
const readScript = () => JSON.parse(readFileSync(join(folder, "script.json"), "utf8"));
const script = readScript();
const session = { id: "", cwd: "", card: "", mode: script.modes?.[0] };
/** @type {Map<number, (reply: Reply) => void>} */
const awaited = new Map();
let turn = new AbortController();
let lastId = 0;

/** @type {(entry: import("./scripted-agents").Logged) => void} */
const log = (entry) => appendFileSync(join(folder, "log.jsonl"), `${JSON.stringify(entry)}\n`);
/** @type {(message: object) => boolean} */
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
/** @type {(sessionUpdate: string, fields: object) => void} */
const update = (sessionUpdate, fields) =>
  send({ method: "session/update", params: { sessionId: session.id, update: { sessionUpdate, ...fields } } });
/** @type {(text: string, messageId?: string) => void} */
const say = (text, messageId) => update("agent_message_chunk", { content: { type: "text", text }, messageId });
const LOGGED_OUT = { code: -32000, message: "Authentication required" };
const LIMITED = { code: -32603, message: "Internal error: API Error: 429", data: { errorKind: "rate_limit" } };

/** @type {(toolCall: object, kinds?: string[]) => Promise<boolean>} */
async function ask(toolCall, kinds = ["allow_always", "reject_once", "allow_once"]) {
  const id = ++lastId;
  const options = kinds.map((kind, index) => ({ optionId: `${index}`, name: kind, kind }));
  send({ id, method: "session/request_permission", params: { sessionId: session.id, toolCall, options } });
  /** @type {Reply} */
  const { outcome } = await new Promise((resolve) => awaited.set(id, resolve));
  const answer = kinds[Number(outcome?.optionId)] ?? "cancelled";
  log({ type: "answer", card: session.card, answer });
  return answer.startsWith("allow");
}

/** @type {(path: string, text: string | null) => void} */
function write(path, text) {
  const file = resolve(session.cwd, path);
  const call = { toolCallId: `${process.pid}-${++lastId}`, title: `Write ${path}`, kind: "edit" };
  update("tool_call", { ...call, status: "in_progress", locations: [{ path: file }] });
  mkdirSync(dirname(file), { recursive: true });
  if (text === null) rmSync(file);
  else writeFileSync(file, text);
  update("tool_call_update", { toolCallId: call.toolCallId, status: "completed" });
}

/** @type {(steps: Step[], prompt?: string) => Promise<string | undefined>} Returns the stop reason, if a step gives one. */
async function play(steps, prompt = "") {
  const { signal } = turn;
  for (const step of steps) {
    signal.throwIfAborted();
    if (step.think) update("agent_thought_chunk", { content: { type: "text", text: step.think } });
    for (const [path, text] of Object.entries(step.write ?? {})) write(path, text);
    if (step.keepBothSides) {
      for (const [, quoted = ""] of prompt.matchAll(/^- (".*")$/gm)) {
        const path = JSON.parse(quoted);
        write(path, readFileSync(resolve(session.cwd, path), "utf8").replace(/^(<{7}|={7}|>{7}).*\n?/gm, ""));
      }
    }
    if (step.shell) execFileSync("sh", ["-c", step.shell], { cwd: session.cwd, stdio: "ignore" });
    if (step.tool) {
      const { output, ...call } = { toolCallId: `${process.pid}-${++lastId}`, ...step.tool };
      update("tool_call", { status: "in_progress", ...call });
      const content = [{ type: "content", content: { type: "text", text: output ?? "" } }];
      update("tool_call_update", { toolCallId: call.toolCallId, status: call.status ?? "completed", content });
    }
    if (step.ask) {
      const allowed = await ask({ toolCallId: `${process.pid}-${++lastId}`, ...step.ask }, step.options);
      signal.throwIfAborted();
      const stop = await play((allowed ? step.allowed : step.refused) ?? [], prompt);
      if (stop) return stop;
    }
    if (step.update) update(step.update.sessionUpdate, step.update);
    if (step.cost) update("usage_update", { used: 1, size: 100, cost: { amount: step.cost, currency: "USD" } });
    if (step.spawn) {
      // As real agents do with commands, it gets a process group of its own. It also holds the output open.
      const child = spawn("sleep", ["600"], { cwd: session.cwd || undefined, detached: true, stdio: ["ignore", 1, 2] });
      child.unref();
      log({ type: "child", pid: child.pid ?? 0 });
    }
    for (let index = 1; index <= (step.flood ?? 0); index++) {
      if (index % 2) say(`Update ${index}. `);
      else update("tool_call", { toolCallId: `flood-${index}`, title: `Update ${index}`, status: "completed" });
    }
    if (step.say) say(step.say, `message-${++lastId}`);
    if (step.stdout) process.stdout.write(step.stdout);
    if (step.stderr) process.stderr.write(step.stderr);
    if (step.wait) await sleep(step.wait, undefined, { signal });
    while (step.waitFor && !existsSync(join(folder, `go-${step.waitFor}`))) await sleep(20, undefined, { signal });
    if (step.hang === "deaf") process.removeAllListeners("SIGTERM").on("SIGTERM", () => {});
    if (step.hang) await sleep(600_000, undefined, step.hang === "deaf" ? {} : { signal });
    if (step.die !== undefined) await new Promise(() => process.stdout.write("", () => process.exit(step.die)));
    if (step.fail) throw step.fail === "logged out" ? LOGGED_OUT : step.fail === "limited" ? LIMITED : step.fail;
    if (step.stop) return step.stop;
  }
  return undefined;
}

/** Counts a card's prompts over all processes. @type {(card: string) => number} */
function countTurn(card) {
  const counter = join(folder, `turns-${Buffer.from(card).toString("hex").slice(0, 200)}`);
  appendFileSync(counter, ".");
  return statSync(counter).size;
}

/** @type {(params: Params) => object} */
function begin({ sessionId, cwd }) {
  if (script.loggedOut) throw LOGGED_OUT;
  const saved = join(folder, `session-${sessionId}`);
  if (sessionId && !existsSync(saved)) throw { code: -32002, message: "Resource not found" };
  session.id = sessionId ?? `${process.pid}-${Date.now()}`;
  session.card = sessionId ? readFileSync(saved, "utf8") : "";
  session.cwd = cwd;
  return { sessionId: session.id, ...describeModes() };
}

function describeModes() {
  const { modes, modesAsOption } = script;
  if (!modes) return {};
  if (!modesAsOption)
    return { modes: { currentModeId: session.mode, availableModes: modes.map((id) => ({ id, name: id })) } };
  const options = modes.map((value) => ({ value, name: value }));
  return {
    configOptions: [{ id: "m", name: "Mode", category: "mode", type: "select", currentValue: session.mode, options }],
  };
}

/** @type {(mode: string) => object} */
function setMode(mode) {
  if (script.modeIsStuck && !script.modesAsOption) throw { code: -32603, message: "The mode is locked" };
  if (!script.modeIsStuck) session.mode = mode;
  return describeModes();
}

/** @type {Record<string, (params: Params) => object | Promise<object>>} */
const methods = {
  async initialize() {
    await play(script.start ?? []);
    const { resumes = "resume", protocolVersion = 1 } = script;
    const sessionCapabilities = resumes === "resume" ? { resume: {} } : {};
    return { protocolVersion, agentCapabilities: { loadSession: resumes !== "never", sessionCapabilities } };
  },
  "session/new": begin,
  "session/resume": begin,
  "session/load"(params) {
    const reply = begin(params);
    say("This is from the history.");
    return reply;
  },
  "session/set_mode": ({ modeId }) => setMode(modeId),
  "session/set_config_option": ({ value }) => setMode(value),
  async "session/prompt"({ prompt }) {
    const text = prompt.map((block) => block.text).join("");
    session.card ||= [...text.matchAll(/^# Your task\n(.*)/gm)].at(-1)?.[1] ?? "";
    const isConflict = session.card.startsWith("Resolve a merge conflict");
    const card = isConflict ? "Resolve a merge conflict" : session.card;
    writeFileSync(join(folder, `session-${session.id}`), card);
    const number = countTurn(card);
    log({ type: "prompt", card, number, text, session: session.id, cwd: session.cwd, mode: session.mode });
    const { cards = {} } = readScript();
    /** @type {Step} */
    const work = isConflict
      ? { keepBothSides: true }
      : { write: { [`${card.replace(/[^\p{L}\d]+/gu, "-")}.txt`]: `${card}\n` } };
    const turns = cards[card] ?? (isConflict ? undefined : cards["*"]) ?? [[{ work: true }]];
    const steps = (turns[number - 1] ?? turns.at(-1) ?? []).map((step) =>
      step.work ? { ...work, say: `Outcome of ${card}`, ...step } : step,
    );
    turn = new AbortController();
    try {
      return { stopReason: (await play(steps, text)) ?? "end_turn" };
    } catch (error) {
      if (turn.signal.aborted) return { stopReason: "cancelled" };
      throw error;
    }
  },
};

log({ type: "start", pid: process.pid, cwd: process.cwd(), env: process.env });
createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) return awaited.get(id)?.(result ?? {});
    log({ type: "call", method });
    if (method === "session/cancel") return turn.abort();
    try {
      if (!methods[method]) throw { code: -32601, message: "Method not found" };
      send({ id, result: await methods[method](params) });
    } catch (error) {
      send({ id, error: error instanceof Error ? { code: -32603, message: error.message } : error });
    }
  })
  .on("close", () => process.listenerCount("SIGTERM") === 0 && process.exit());
