import type { ChildProcess } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import type { Started } from "../command";

/** Resolves once `isMet` is true. `describe` words the error if that takes too long. */
export async function until(isMet: () => unknown, describe = () => `${isMet}`, ms = 90_000): Promise<void> {
  for (const deadline = Date.now() + ms; !(await isMet()); await delay(25))
    if (Date.now() > deadline) throw new Error(`Waited ${ms} ms in vain for ${describe()}`);
}

/** A process that a test has started, and what it has printed so far. */
export class Program {
  readonly child: ChildProcess;
  readonly ended: Started["ended"];
  /** Standard error. */
  printed = "";
  hasEnded = false;

  constructor({ child, ended }: Started) {
    this.child = child;
    this.ended = ended.finally(() => (this.hasEnded = true));
    child.stderr?.on("data", (text) => (this.printed += text));
  }

  /** Rejects, with all that it has printed, if it ends first. */
  async prints(wanted: string | RegExp): Promise<this> {
    const isPrinted = () => (typeof wanted === "string" ? this.printed.includes(wanted) : wanted.test(this.printed));
    const describe = () => `${wanted}. It printed:\n${this.printed}`;
    await until(() => isPrinted() || this.hasEnded, describe);
    if (!isPrinted()) throw new Error(`It ended without printing ${describe()}`);
    return this;
  }

  kill(signal: NodeJS.Signals = "SIGKILL"): Started["ended"] {
    this.child.kill(signal);
    return this.ended;
  }
}
