import type { Clock } from "../../base/clock";
import type { Plan } from "../../plan/schema";
import { FakeClock } from "../fake-clock";
import { Random } from "./random";
import type { Scenario } from "./scenario";

export type Invariant =
  | ("approval" | "kept" | "paid once" | "limits" | "ends" | "truth" | "one host" | "agreement")
  | ("code" | "checked" | "heard");

export interface Violation {
  invariant: Invariant;
  message: string;
}

/** The state that survives crashes: the clock, the random source, the plan as last shown, and the log. */
export class World<Chosen extends Scenario = Scenario> {
  readonly random: Random;
  readonly scenario: Chosen;
  readonly clock = new FakeClock();
  /** The plan as it was last shown. */
  plan: Plan;
  /** Set near the end of a simulation. No more faults are injected, and the plan must then finish. */
  faultsStopped = false;
  violation?: Violation;
  /** The latest period in which a run had lost its tab, and the command had not begun to drive it. */
  handOver = { from: 0, until: 0 };
  /** How long a page or a command may take to learn of an entry, or to store one, with its retries. */
  readonly lagMs: number;
  /** The kinds of event that occurred, so that a test can check that the seeds cover them all. */
  readonly eventKinds = new Set<string>();
  readonly logLines: string[] = [];
  private readonly start = this.clock.now();
  private count = 0;

  constructor(seed: number, scenarioFrom: (random: Random) => Chosen) {
    this.random = new Random(seed);
    this.clock.random = this.random.next;
    this.scenario = scenarioFrom(this.random);
    this.plan = this.scenario.plan;
    const { served, writeMs } = this.scenario;
    this.lagMs = served ? 4 * (2 * served.socketMs + writeMs + 1) : 0;
  }

  /** An increasing counter, used for unique ids and for ordering events. */
  serial(): number {
    return ++this.count;
  }

  /** Whether an event at time `at` must be stored by now, allowing for a hand-over, a write in progress and its own. */
  isStored(at: number): boolean {
    const ms = 2 * this.scenario.writeMs + this.lagMs;
    const { from, until } = this.handOver;
    return (at + ms >= from && at < until ? until : at) + ms < this.clock.now();
  }

  log(what: string, detail = ""): void {
    if (this.violation) return;
    this.eventKinds.add(what);
    this.logLines.push(`${Math.round(this.clock.now() - this.start)} ms`.padStart(11).concat(`  ${what} ${detail}`));
  }

  /** Records a violation without throwing, since the engine would treat an exception as a provider or disk fault. */
  check(invariant: Invariant, holds: unknown, otherwise: string): void {
    if (!holds) this.violation ??= { invariant, message: otherwise };
  }
}

/** One tab or process, from its start to its crash. Once it is dead, its timers never fire. */
export class SimulatedProcess {
  dead = false;
  readonly clock: Clock;
  /** Set while the process waits for all other work to finish. */
  onIdle?: () => void;
  private readonly killListeners: (() => void)[] = [];

  constructor({ clock }: World) {
    const after: Clock["after"] = (ms, callback) => clock.after(ms, () => this.dead || callback());
    this.clock = { now: clock.now, random: clock.random, after };
  }

  /** Ends the process, and tells those who notice that: its sockets, its locks and its calls. */
  kill(): void {
    this.dead = true;
    for (const listener of this.killListeners.splice(0)) listener();
  }

  onKilled(listener: () => void): void {
    this.killListeners.push(listener);
  }

  wait(ms: number): Promise<void> {
    return new Promise((resolve) => this.clock.after(ms, resolve));
  }

  idle(): Promise<void> {
    return new Promise((resolve) => (this.onIdle = resolve));
  }
}
