// The program behind `startWarm`. It runs one command after another, and between them does what an exit would do.
import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { Readable } from "node:stream";
import { importAfresh } from "./fresh-modules.js";

const [endMark = ""] = process.argv.slice(2);
/** Node's exit code for a top-level `await` that nothing is left to settle. */
const UNSETTLED = 13;

/**
 * A command can end with timers, sockets and servers that do not hold its process open, such as the lock on its output.
 * @type {(() => unknown)[]}
 */
const cleanUps = [];
/** @type {Set<import("node:events").EventEmitter>} */
const running = new Set();

/** @param {import("node:events").EventEmitter} childOrWorker @param {string} ending */
function watch(childOrWorker, ending) {
  running.add(childOrWorker.once(ending, () => running.delete(childOrWorker)));
}

/** @template Message @param {string} channel @param {(message: Message) => unknown} listener */
function onDiagnostic(channel, listener) {
  subscribe(channel, (message) => listener(/** @type {Message} */ (message)));
}

onDiagnostic("net.client.socket", (/** @type {{ socket: import("node:net").Socket }} */ { socket }) =>
  cleanUps.push(() => socket.destroy()),
);
onDiagnostic(
  "tracing:net.server.listen:asyncStart",
  (/** @type {{ server: import("node:net").Server }} */ { server }) => cleanUps.push(() => server.close()),
);
onDiagnostic("child_process", (/** @type {{ process: import("node:child_process").ChildProcess }} */ message) =>
  watch(message.process, "close"),
);
process.on("worker", (worker) => watch(worker, "exit"));

/** @param {(callback: () => void, ms?: number) => NodeJS.Timeout} start */
function clearedAtTheEnd(start) {
  return (/** @type {Parameters<typeof start>} */ ...args) => {
    const timer = start(...args);
    cleanUps.push(() => clearTimeout(timer));
    return timer;
  };
}

/** @param {NodeJS.EventEmitter} emitter */
function restoreListenersOf(emitter) {
  const before = new Set(emitter.eventNames().flatMap((name) => emitter.rawListeners(name)));
  cleanUps.push(() => {
    for (const name of emitter.eventNames()) {
      for (const listener of emitter.rawListeners(name)) {
        if (!before.has(listener)) emitter.off(name, /** @type {() => void} */ (listener));
      }
    }
  });
}

/** Libraries keep registries in globals, and wrap `process.cwd`. */
function restoreGlobals() {
  const names = new Set(Object.getOwnPropertyNames(globalThis));
  const { cwd, chdir } = process;
  const folder = cwd();
  cleanUps.push(() => {
    for (const name of Object.getOwnPropertyNames(globalThis)) {
      if (!names.has(name)) Reflect.deleteProperty(globalThis, name);
    }
    Object.assign(process, { cwd, chdir }).chdir(folder);
  });
}

/** @param {import("./start-warm").Request} request */
async function run({ command, args, cwd, env, input }) {
  restoreGlobals();
  for (const emitter of [process, process.stdout, process.stderr]) restoreListenersOf(emitter);
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.argv = [process.execPath, command, ...args];
  process.exitCode = 0;
  Object.defineProperty(process, "stdin", { value: Readable.from([Buffer.from(input)]), configurable: true });

  let settled = false;
  const timers = { setTimeout: clearedAtTheEnd(setTimeout), setInterval: clearedAtTheEnd(setInterval) };
  // A rejection is left unhandled, so that it ends this process as it would end the command's own.
  void importAfresh(command, timers).then(() => (settled = true));
  await once(process, "beforeExit");
  if (!settled) process.exitCode = UNSETTLED;
}

for (;;) {
  const [request] = await once(process, "message");
  await run(request);
  // Only a real exit shows what becomes of a process or a thread that the command has left running.
  if (running.size > 0) process.exit();
  for (const cleanUp of cleanUps.splice(0)) cleanUp();
  for (const stream of [process.stdout, process.stderr]) stream.write(`${endMark}${process.exitCode}\n`);
}
