import type { ToolRegistry } from "../../../engine/executors/model/tool-use/tool";
import { LivePlan } from "../../../engine/journal/live-plan";
import { drive } from "../../../engine/scheduler/drive";
import { ADOPT_MS, KeptCalls } from "../../../library/handover/kept-calls";
import { PlanHost } from "../../../library/hosting/plan-host";
import { POLICIES } from "../../../planning/policies/policies";
import type { Harness } from "../harness";
import { SimulatedProcess } from "../world";
import type { Home } from "./home";
import { MAX_TAKE_OVER_MS, waitingIn } from "./hosts";

/** A page tries to reconnect this often. */
export const RETRY_MS = 1000;

/** One process of the local command, with the real `PlanHost` and `KeptCalls`. */
export class Command {
  readonly host: PlanHost<string>;
  readonly calls: KeptCalls;
  isQuitting = false;

  private constructor(
    private readonly harness: Harness,
    private readonly home: Home,
    readonly name: string,
    readonly process: SimulatedProcess,
    live: LivePlan,
  ) {
    // Before the lock's own listener, which frees it.
    process.onKilled(() => home.hosts.commandEnded(home.lock.holder === process));
    this.calls = new KeptCalls(process.clock, (page) => this.host.isRunBy(page));
    this.host = new PlanHost<string>(live, {
      lock: home.lock.for(process),
      pagesBackAt: process.clock.now() + RETRY_MS + 400,
      carryOn: (_, page, signal) => this.carryOn(page, signal),
    });
  }

  static async start(harness: Harness, home: Home, name: string): Promise<Command> {
    const process = new SimulatedProcess(harness.world);
    const live = await LivePlan.open(home.journalFor(process), process.clock);
    home.checkAgrees(name, live);
    return new Command(harness, home, name, process, live);
  }

  /** Ctrl-C. */
  async quit(): Promise<void> {
    const { home, process } = this;
    if (this.isQuitting) return;
    this.isQuitting = true;
    home.hosts.commandEnded(home.lock.holder === process);
    await this.host.close();
    process.kill();
  }

  private async carryOn(page: string, signal: AbortSignal): Promise<void> {
    const { harness, process, calls } = this;
    const { world, provider, tools } = harness;
    const { live } = this.host;
    const release = calls.hold(page);
    signal.addEventListener("abort", release);
    await process.wait(world.random.oneOf(0, 3, MAX_TAKE_OVER_MS));
    if (signal.aborted) return;
    world.log(
      waitingIn(live.state).length > 0 ? "hand-over, while the user is awaited" : "hand-over",
      `to ${this.name}`,
    );
    process.clock.after(ADOPT_MS, release);
    const runner = this.home.hosts.begin(this.name, live, { command: process, inPage: false }, this.isQuitting);
    const direct = provider.fetchFor(process, runner);
    const models = harness.modelsFor(process, (url, init) => {
      const response = calls.adoptingFetch(page, direct)(url, init);
      if (!init.signal?.aborted) harness.checker.asked(`${init.body}`, runner);
      return response;
    });
    const adopt: ToolRegistry["adopt"] = (key) => calls.adoptToolCall(page, key);
    const registry = world.scenario.hasTools ? { ...tools.toolboxFor(process, runner), adopt } : undefined;
    await drive(live, { models, registry, policies: POLICIES, attended: true }).finally(() => runner.lose());
  }
}
