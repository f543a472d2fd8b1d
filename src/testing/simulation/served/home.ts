import type { Entry } from "../../../engine/journal/events";
import type { Journal, Snapshot } from "../../../engine/journal/journal";
import { reduce } from "../../../engine/journal/reduce";
import { fromPlainSnapshot, toPlainSnapshot } from "../../../engine/journal/snapshot";
import { initialState, type PlanState } from "../../../engine/journal/state";
import { DiskFull } from "../disk";
import type { Harness } from "../harness";
import type { Mishap } from "../scenario";
import { serialize } from "../serialize";
import type { SimulatedProcess } from "../world";
import { Hosts } from "./hosts";
import { SimulatedLock } from "./lock";

function throughJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

/** The folder that the commands share: one plan's journal and its lock. Of two appends at one length, the first wins. */
export class Home {
  readonly lock: SimulatedLock;
  readonly hosts: Hosts;
  /** Carries out the mishaps that befall a tab or its socket. */
  onMishap?: (mishap: Mishap) => void;
  private readonly lines: string[] = [];
  /** The state at each length, replayed from the stored lines. */
  private readonly states: PlanState[];
  private readonly watchers = new Set<{ process: SimulatedProcess; listener(): void }>();
  private readonly mishaps;

  constructor(private readonly harness: Harness) {
    const { world } = harness;
    this.lock = new SimulatedLock(world);
    this.hosts = new Hosts(harness);
    this.states = [initialState(world.plan)];
    this.mishaps = structuredClone(world.scenario.served?.mishaps ?? []);
  }

  get length(): number {
    return this.lines.length;
  }

  get state(): PlanState {
    return this.stateAt(this.length);
  }

  stateAt(length: number): PlanState {
    return this.states[length] as PlanState;
  }

  has(length: number, entries: readonly Entry[]): boolean {
    return entries.every((entry, index) => this.lines[length + index] === JSON.stringify(entry));
  }

  checkAgrees(who: string, { length, state }: Snapshot): void {
    const agrees = serialize(state) === serialize(this.states[length]);
    this.harness.world.check("agreement", agrees, `After ${length} entries, ${who} has another state than is stored.`);
  }

  journalFor(process: SimulatedProcess): Journal {
    const { world } = this.harness;
    const entries = async (length: number): Promise<Entry[]> => JSON.parse(`[${this.lines.slice(length)}]`);
    return {
      entries,
      read: async (length) => {
        const saved = length === 0 ? world.random.between(0, this.length) : 0;
        if (saved === 0) return { entries: await entries(length) };
        const snapshot = fromPlainSnapshot(throughJson(toPlainSnapshot({ length: saved, state: this.stateAt(saved) })));
        return { snapshot, entries: await entries(saved) };
      },
      subscribe: (listener) => {
        const watcher = { process, listener };
        this.watchers.add(watcher);
        return () => this.watchers.delete(watcher);
      },
      append: async (length, added) => {
        if (world.scenario.writeMs > 0) await process.wait(world.scenario.writeMs);
        if (!process.dead && length !== this.length) return false;
        if (!process.dead) this.write(process, added);
        return process.dead ? new Promise(() => {}) : true;
      },
    };
  }

  private write(process: SimulatedProcess, added: readonly Entry[]): void {
    const { world } = this.harness;
    const mishap = this.nextMishap(added);
    if (mishap) world.log(mishap);
    if (mishap === "a command is killed before a write") {
      process.kill();
      return;
    }
    if (mishap === "a write fails") {
      this.hosts.writeFailed();
      throw new DiskFull();
    }
    this.store(added);
    for (const watcher of this.watchers) {
      if (watcher.process !== process) watcher.process.clock.after(world.random.between(0, 1), watcher.listener);
    }
    if (mishap === "a command is killed after a write") process.kill();
    else if (mishap) this.onMishap?.(mishap);
  }

  private nextMishap(added: readonly Entry[]): Mishap | undefined {
    const [next] = this.harness.world.faultsStopped || this.harness.checker.run === 0 ? [] : this.mishaps;
    if (!next) return undefined;
    next.events -= added.length;
    // A page whose run cannot be stored goes on in memory, which the checks here cannot follow.
    const isPages = this.hosts.runsInPage || added.some(({ type }) => type === "run-started");
    return next.events > 0 || (next.what === "a write fails" && isPages) ? undefined : this.mishaps.shift()?.what;
  }

  private store(added: readonly Entry[]): void {
    const { world, checker } = this.harness;
    const before = this.state;
    world.log(
      "stored:",
      added.map((entry) => `${entry.type} ${"target" in entry ? entry.target : ""}`.trim()).join(", "),
    );
    checker.stored(added);
    for (const entry of added) {
      const line = JSON.stringify(entry);
      this.states.push(reduce(this.state, JSON.parse(line)));
      this.lines.push(line);
      this.hosts.stored(entry, this.state, added);
    }
    checker.shown(this.state.plan, () => true);
    this.hosts.costsStored(added, this.state);
    this.hosts.checkStillWaiting(before, this.state, added);
  }
}
