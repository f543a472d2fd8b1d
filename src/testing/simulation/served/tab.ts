import type { Entry } from "../../../engine/journal/events";
import type { Journal } from "../../../engine/journal/journal";
import { LivePlan } from "../../../engine/journal/live-plan";
import { fromPlainSnapshot } from "../../../engine/journal/snapshot";
import { isRunning } from "../../../engine/journal/state";
import { failRun, reopen, startRun } from "../../../engine/scheduler/actions";
import { drive } from "../../../engine/scheduler/drive";
import { ADOPT_MS } from "../../../library/handover/kept-calls";
// `UnsavedWork` loads this lazily, which would take real time in the middle of a seed.
import "../../../library/rebase";
import { UnsavedWork } from "../../../library/unsaved-work";
import { POLICIES } from "../../../planning/policies/policies";
import { DiskFull } from "../disk";
import type { Harness } from "../harness";
import type { Runner } from "../runner";
import { User, type UserTab, unlessRefused } from "../user";
import { SimulatedProcess } from "../world";
import { type Command, RETRY_MS } from "./command";
import { Connection, NotConnected } from "./connection";
import type { Home } from "./home";
import { MAX_TAKE_OVER_MS, UNREACHABLE } from "./hosts";
import { relayedDependencies } from "./relay";

const KEY = "plan";

/** A page that the command on one port serves. It keeps what it cannot store in the real `UnsavedWork`. */
export class Tab implements UserTab {
  readonly name: string;
  readonly process: SimulatedProcess;
  readonly user: User;
  /** Resolves when the tab is closed. */
  readonly closed: Promise<void>;
  live!: LivePlan;
  connection?: Connection;
  /** Set while this tab drives a run. */
  runner?: Runner;
  private isStarting = false;
  private readonly unsaved = new UnsavedWork(() => this.journal(), {
    keepCopy: async () => this.harness.world.log("a conflicting version is kept as a copy", this.name),
  });
  /** The entries that the command has pushed, by their place in the journal. */
  private readonly pushed: Entry[] = [];
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly harness: Harness,
    private readonly home: Home,
    readonly port: { command?: Command },
  ) {
    this.name = `tab ${harness.world.serial()}`;
    this.process = new SimulatedProcess(harness.world);
    this.user = new User(harness, this);
    this.closed = new Promise((resolve) => this.process.onKilled(resolve));
  }

  /** Whether it is connected, and has nothing unsaved. */
  get isOnline(): boolean {
    return this.connection?.isLost === false && !this.unsaved.get(KEY);
  }

  /** Returns false if the server cannot be reached, or its disk fails just then. */
  async open(): Promise<boolean> {
    this.connect();
    try {
      this.live = await LivePlan.open(this.unsaved.journal(KEY), this.process.clock);
    } catch (error) {
      if (error instanceof NotConnected || error instanceof DiskFull) return false;
      throw error;
    }
    this.home.checkAgrees(this.name, this.live);
    this.follow();
    return true;
  }

  crash(): void {
    const { runner, harness, home } = this;
    if (this.process.dead) return;
    harness.world.log(runner ? "the running tab closes" : "a tab closes", this.name);
    // A page that closes before it learns of a broken socket aborts nothing, so its calls are kept for adoption.
    const { isOpen, isLost } = this.connection ?? {};
    if (runner && !isOpen && !isLost) runner.loseLater(ADOPT_MS + MAX_TAKE_OVER_MS);
    if (runner) home.hosts.left(runner, "closed");
    this.process.kill();
  }

  beginAction(): (effect: () => void) => void {
    const { clock, lagMs } = this.harness.world;
    const wasCurrent = this.isOnline && this.live.length === this.home.length;
    return (effect) => wasCurrent && this.isOnline && clock.after(lagMs, effect);
  }

  async run(upTo?: string[]): Promise<void> {
    const { live, connection, harness, home } = this;
    if (isRunning(live.state) || this.runner || this.isStarting || !connection || !this.isOnline) return;
    this.isStarting = true;
    const started = await reopen(live)
      .then(() => this.isOnline && unlessRefused(startRun(live, upTo).then(() => true)))
      .finally(() => (this.isStarting = false));
    if (!started) return;
    const turn = { command: connection.command.process, inPage: true };
    const runner = home.hosts.begin(this.name, live, turn, !connection.isOpen || connection.command.isQuitting);
    this.runner = runner;
    const dependencies = relayedDependencies(harness, this.process, connection, runner);
    drive(live, { ...dependencies, policies: POLICIES, attended: true })
      .catch(harness.onError)
      .finally(() => (this.runner = undefined));
  }

  private connect(): void {
    const { command } = this.port;
    if (!command || command.process.dead) return void this.process.clock.after(RETRY_MS, () => this.connect());
    this.connection = new Connection(this.harness, this.home, command, {
      process: this.process,
      onEntries: (after, entries) => {
        for (const [index, entry] of entries.entries()) this.pushed[after + index] = entry;
        for (const listener of this.listeners) listener();
      },
      onLost: () => {
        if (this.runner || this.isStarting) failRun(this.live, UNREACHABLE).catch(() => {});
        this.process.clock.after(50, () => this.connect());
      },
    });
    this.connection.onCut = () => this.runner && this.home.hosts.left(this.runner, "cut off");
    if (!this.live) return;
    this.follow();
    void this.unsaved.retry();
  }

  private follow(): void {
    const length = this.unsaved.get(KEY)?.after ?? this.live.length;
    this.connection?.request({ type: "follow", length }).catch(() => {});
  }

  private journal(): Journal {
    const request: Connection["request"] = (what) =>
      this.connection?.request(what) ?? Promise.reject(new NotConnected());
    return {
      entries: async (length) => (await request({ type: "history", length })).entries ?? [],
      read: async (length) => {
        const entries: Entry[] = [];
        for (let entry = this.pushed[length]; entry; entry = this.pushed[length + entries.length]) entries.push(entry);
        if (entries.length > 0) return { entries };
        try {
          const { snapshot, entries = [] } = await request({ type: "read", length });
          return { snapshot: snapshot && fromPlainSnapshot(snapshot), entries };
        } catch (error) {
          if (error instanceof NotConnected && length > 0) return { entries: [] };
          throw error;
        }
      },
      append: async (length, entries) => {
        const resent = this.unsaved.get(KEY) !== undefined;
        try {
          return (await request({ type: "append", length, entries, resent })).stored === true;
        } catch (error) {
          // The user makes room, and presses Try again.
          if (error instanceof DiskFull) this.process.clock.after(RETRY_MS, () => void this.unsaved.retry());
          throw error;
        }
      },
      subscribe: (listener) => {
        this.listeners.add(listener);
        return () => this.listeners.delete(listener);
      },
    };
  }
}
