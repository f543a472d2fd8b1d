import { LivePlan } from "../../../engine/journal/live-plan";
import { isRunning } from "../../../engine/journal/state";
import { allow } from "../../../engine/scheduler/actions";
import type { Harness } from "../harness";
import type { Mishap } from "../scenario";
import { unlessRefused } from "../user";
import { SimulatedProcess } from "../world";
import { Command } from "./command";
import { Home } from "./home";
import { Tab } from "./tab";
import { runInTerminal } from "./terminal";

const MAX_ROUNDS = 100;

interface Port {
  name: string;
  command?: Command;
}

/** Simulates one user with up to two tabs, on one or two ports whose commands share a home folder. */
export function simulateServed(harness: Harness): Promise<void> {
  return new Desktop(harness).play();
}

class Desktop {
  private readonly home: Home;
  private readonly ports: Port[];
  private opened: Tab[] = [];
  private terminal?: SimulatedProcess;

  constructor(private readonly harness: Harness) {
    this.home = new Home(harness);
    this.home.onMishap = (mishap) => this.suffer(mishap);
    const length = harness.world.scenario.served?.ports ?? 1;
    this.ports = Array.from({ length }, (_, index) => ({ name: `command ${index + 1}` }));
  }

  private get tabs(): Tab[] {
    this.opened = this.opened.filter(({ process }) => !process.dead);
    return this.opened;
  }

  async play(): Promise<void> {
    const { harness, home } = this;
    const { world, checker, process } = harness;
    const { scenario, random } = world;
    const created = await LivePlan.create(home.journalFor(process), process.clock, world.plan);
    await allow(created, { autoAccept: scenario.autoAccept, budget: checker.bill.budget ?? {} });
    created.close();
    await Promise.all(this.ports.map((port) => this.startCommand(port)));

    if (!scenario.edits || random.chance(0.8)) await this.inATab(({ user }) => user.approveAndRun());
    while (harness.takeMove()) {
      await harness.pause();
      await (random.chance(0.4) ? this.upset() : this.inATab(({ user }) => user.move()));
    }
    if (random.chance(0.5)) await this.inATab(({ user }) => user.resume());

    await this.settle();
    // A run that has come to rest is waiting for the user.
    if (isRunning(home.state)) await this.upset();
    await this.settle();
    for (const { connection } of this.tabs) if (connection) connection.loses = undefined;
    harness.stopFaults();
    await this.inATab(({ user }) => user.raiseBudget(undefined));
    for (let round = 0; round < MAX_ROUNDS; round++) {
      await this.settle();
      const { run } = home.state;
      if (harness.isFinished(run?.phase === "ended" ? run.ending : undefined) && !isRunning(home.state)) {
        for (const { name, live } of this.tabs) home.checkAgrees(name, live);
        return;
      }
      await this.inATab(async ({ user }) => {
        if (await user.handlePending()) return;
        world.check("ends", !isRunning(home.state), "The run waits, and there is nothing to wait for.");
        await user.approveAndRun();
      });
    }
    world.check("ends", false, "With no trouble left and everything approved, the plan still does not get finished.");
  }

  /** Waits until nothing more happens by itself, and checks that the tabs and commands have then come to rest. */
  private async settle(): Promise<void> {
    const { world, process } = this.harness;
    const { home } = this;
    await process.idle();
    const runs = isRunning(home.state);
    world.check("one host", !runs || home.hosts.isDriven, "The plan is shown as running, and nothing runs it.");
    world.check(
      "one host",
      runs === (home.lock.holder !== undefined),
      `The lock is ${runs ? "free in" : "held after"} a run.`,
    );
    for (const tab of this.tabs) {
      world.check("agreement", tab.isOnline && tab.live.length === home.length, `${tab.name} stays behind.`);
    }
  }

  /** Something happens to the tabs or the commands. */
  private async upset(): Promise<unknown> {
    const { world } = this.harness;
    const { random } = world;
    if (!isRunning(this.home.state) && random.chance(0.25)) return this.startTerminal();
    const tab = (random.chance(0.8) && this.tabs.find(({ runner }) => runner)) || random.pick(this.tabs);
    const { command } = (random.chance(0.7) && tab?.port) || random.pick(this.ports) || {};
    const { terminal } = this;
    const what = random.oneOf("close", "close", "reload", "reload", "open", "race", "race", "socket", "kill", "quit");
    if (what === "close" || what === "reload") tab?.crash();
    if (what === "reload" || what === "open") return this.openTab();
    if (what === "race") return this.race();
    if (what === "kill" && terminal && !terminal.dead) {
      world.log("the terminal is killed");
      return terminal.kill();
    }
    if (what === "socket" && tab) {
      world.log("a socket is lost", tab.name);
      tab.connection?.cut();
    } else if ((what === "kill" || what === "quit") && command && !command.process.dead) {
      world.log(what === "kill" ? "a command is killed" : "a command quits", command.name);
      if (what === "kill") command.process.kill();
      else command.quit().catch(this.harness.onError);
    }
  }

  /** Two tabs act at once: both start a run, or one stops it and the other resumes it as soon as it can. */
  private async race(): Promise<void> {
    const { world } = this.harness;
    while (this.tabs.length < 2) await this.openTab();
    const [first, second] = world.random.chance(0.5) ? this.tabs : this.tabs.toReversed();
    if (!first || !second) return;
    const runs = isRunning(this.home.state);
    world.log(runs ? "Stop and Resume at once" : "two tabs start at once");
    const resume = async ({ user, live }: Tab) => {
      let stop = () => {};
      if (runs && isRunning(live.state)) {
        await new Promise<void>((resolve) => {
          stop = live.subscribe((state) => isRunning(state) || resolve());
          world.clock.after(2 * world.lagMs, resolve);
        });
      }
      stop();
      await user.resume();
    };
    await Promise.all([this.act(first, runs ? ({ user }) => user.stop() : resume), this.act(second, resume)]);
  }

  private startTerminal(): void {
    const { harness, home } = this;
    const terminal = new SimulatedProcess(harness.world);
    this.terminal = terminal;
    runInTerminal(harness, home, terminal)
      .catch(harness.onError)
      .finally(() => terminal.kill());
  }

  private suffer(mishap: Mishap): void {
    const running = this.tabs.find(({ runner }) => runner);
    if (mishap === "an acknowledgement is lost") for (const { connection } of this.tabs) connection?.cut();
    else if (mishap !== "an append is lost") running?.crash();
    else if (running?.connection) {
      // The append that matters most is the one before a tool call.
      const { hasTools } = this.harness.world.scenario;
      running.connection.loses = ({ type }) => !hasTools || type === "tool-started";
    }
  }

  private async inATab(action: (tab: Tab) => Promise<unknown>): Promise<void> {
    await this.act(this.harness.world.random.pick(this.tabs) ?? (await this.openTab()), action);
  }

  /** An action that shares an append with a refused start is refused with it. The connection checks each refusal. */
  private act(tab: Tab, action: (tab: Tab) => Promise<unknown>): Promise<unknown> {
    return Promise.race([unlessRefused(action(tab)), tab.closed]);
  }

  private async openTab(): Promise<Tab> {
    const { harness, home } = this;
    const { world } = harness;
    if (this.tabs.length > 1) world.random.pick(this.tabs)?.crash();
    for (;;) {
      const port = world.random.pick(this.ports) as Port;
      const tab = new Tab(harness, home, port);
      if (await tab.open()) {
        world.log(home.hosts.isDriven ? "a tab opens on a run" : "a tab opens", `${tab.name}, of ${port.name}`);
        this.opened.push(tab);
        return tab;
      }
      tab.process.kill();
      await harness.process.wait(2000);
    }
  }

  /** The user starts a command again soon after it has ended. */
  private async startCommand(port: Port): Promise<void> {
    const { harness } = this;
    const { clock, random } = harness.world;
    harness.world.log("a command starts", port.name);
    port.command = await Command.start(harness, this.home, port.name);
    const restart = () => this.startCommand(port).catch(harness.onError);
    port.command.process.onKilled(() => clock.after(random.oneOf(20, 500, 4000), restart));
  }
}
