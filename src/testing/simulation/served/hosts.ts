import type { Entry } from "../../../engine/journal/events";
import type { LivePlan } from "../../../engine/journal/live-plan";
import { isRunning, type PlanState } from "../../../engine/journal/state";
import { callsAwaitingUser } from "../../../engine/scheduler/consent";
import { answerOf } from "../../../engine/status/answer";
import { openProposals } from "../../../engine/status/open-proposals";
import { ADOPT_MS } from "../../../library/handover/kept-calls";
import { tokensIn } from "../../../llm/prompt";
import type { Harness } from "../harness";
import { Runner } from "../runner";
import type { SimulatedProcess } from "../world";

/** The entries that may settle a request for consent or a proposal, or make it pointless. */
const SETTLING: readonly Entry["type"][] = ["tool-decided", "proposal-closed", "changed", "approved", "reopened"];

/** Reading the settings and connecting to the tools takes the command up to this long. */
export const MAX_TAKE_OVER_MS = 200;
export const UNREACHABLE = "The server cannot be reached.";

interface Turn {
  runner: Runner;
  /** The command that drives the run, or that serves the page that does. */
  command: SimulatedProcess;
  inPage: boolean;
}

/** An independent record of who drives the run. It takes a run's start and end from the stored journal. */
export class Hosts {
  /** The runners of the current run. All but the last have lost it. */
  private turns: Turn[] = [];
  /** Which run began at each length of the journal. */
  private readonly runsAt: number[] = [];

  constructor(private readonly harness: Harness) {}

  get runsInPage(): boolean {
    const last = this.turns.at(-1);
    return this.harness.checker.current !== undefined && (last?.inPage ?? true);
  }

  get isDriven(): boolean {
    return this.turns.some(({ runner }) => !runner.isOver);
  }

  /** Records that a host begins to drive the run that it sees in `live`. `isOver` says that it knows it has lost it. */
  begin(name: string, live: LivePlan, turn: Omit<Turn, "runner">, isOver = false): Runner {
    const { world, checker } = this.harness;
    const runner = new Runner(world, name, live);
    const isCurrent = checker.current && this.runsAt[live.length - 1] === checker.run;
    if (isOver || turn.command.dead || !isCurrent) {
      runner.lose();
      return runner;
    }
    const other = this.turns.find((one) => !one.runner.isOver);
    world.check("one host", !other, `${name} drives the run, and so does ${other?.runner.name}.`);
    if (!turn.inPage && this.turns.length > 0) {
      checker.hostChanged();
      this.endHandOver();
      const before = [...this.turns];
      world.clock.after(world.lagMs, () => before.forEach((one) => void one.runner.lose(ADOPT_MS)));
    }
    this.turns.push({ ...turn, runner });
    return runner;
  }

  /** The runner's page has closed, or has lost its socket. Only a closed page leaves its calls to the command. */
  left(runner: Runner, how: "closed" | "cut off"): void {
    const { world, checker } = this.harness;
    if (runner.isOver) return;
    checker.bill.crashed();
    if (how === "closed") {
      world.handOver = { from: world.clock.now(), until: Number.POSITIVE_INFINITY };
      runner.handOver();
    } else {
      runner.lose();
      checker.outcomes.interrupted();
    }
  }

  /** A command has died or quit. If it had the run's lock, the run has no host any more. */
  commandEnded(hadLock: boolean): void {
    const { current, bill, outcomes } = this.harness.checker;
    if (!hadLock || !current) return;
    current.hostDied = true;
    for (const { runner } of this.turns) runner.lose();
    bill.crashed();
    outcomes.interrupted();
  }

  writeFailed(): void {
    const { current, bill, outcomes } = this.harness.checker;
    if (current) Object.assign(current, { faulted: true, hostDied: true });
    bill.crashed();
    outcomes.interrupted();
  }

  stored(entry: Entry, state: PlanState, append: readonly Entry[]): void {
    const { world, checker } = this.harness;
    const { current } = checker;
    if (entry.type === "run-started") {
      world.check("one host", !current || current.hostDied, "A run was started while another had a host.");
      this.endTurns();
      checker.started(entry.upTo !== undefined);
      // A page is storing the last replies of a run that has ended, and then repeats that ending.
      if (checker.current && append.some(({ type }) => type === "run-ended"))
        Object.assign(checker.current, { hostDied: true, faulted: true, pauseAsked: true });
    } else if (current && !isRunning(state) && state.run?.phase === "ended") {
      // Only the user stops a run, but the request may have been meant for an earlier one.
      current.stopAsked = true;
      // A page that has lost its socket may end its run only if no command has taken it over.
      const { ending } = state.run;
      if (ending.why === "fault" && ending.message === UNREACHABLE) {
        world.check("one host", current.hostDied || !this.isDriven, "A page ended a run that had another host.");
        current.faulted = true;
      }
      // The command adopts a call only within the budget, so a page's last replies may be dropped.
      if (ending.why === "over-budget" && this.turns.length > 1) checker.outcomes.forgetUnstored(state);
      this.endTurns();
      checker.shown(state.plan, () => true);
      checker.ended(ending, answerOf(state.plan), tokensIn(state.usage));
    } else if (entry.type === "run-paused" && current) current.pauseAsked = true;
    else if (entry.type === "changed" || entry.type === "approved") {
      checker.outcomes.interrupted();
      for (const { runner } of this.turns) if (runner.isOver) runner.lose(ADOPT_MS + MAX_TAKE_OVER_MS);
    } else if (entry.type === "tool-lost") {
      // The page may have gone after it stored the call's start, and before the command had the call.
      checker.toolFailed(state.plan.subtasks.find(({ id }) => id === entry.target)?.name ?? "");
    } else if (entry.type === "reopened" && entry.feedback !== undefined) {
      for (const { id, name } of state.plan.subtasks) if (entry.ids.includes(id)) checker.outcomes.redo(name);
    }
    this.runsAt.push(checker.run);
  }

  /** Whoever hosts the run, what waits for the user goes on waiting. */
  checkStillWaiting(before: PlanState, after: PlanState, added: readonly Entry[]): void {
    if (added.some(({ type }) => SETTLING.includes(type) || type === "released") || !isRunning(after)) return;
    if (added.some(({ type }) => type === "run-started")) return;
    const waits = waitingIn(after);
    const gone = waitingIn(before).find((what) => !waits.includes(what));
    this.harness.world.check("approval", !gone, `${gone} no longer waits, though nobody has answered.`);
  }

  /** The budget's record allows for the costs that a stopped host has yet to send. */
  private endTurns(): void {
    for (const { runner } of this.turns) runner.lose();
    this.turns = [];
    this.harness.checker.bill.crashed();
    this.endHandOver();
  }

  private endHandOver(): void {
    const { handOver, clock } = this.harness.world;
    handOver.until = Math.min(handOver.until, clock.now());
  }

  /** A tight budget has a reply's cost stored before its text. If the page closes in between, the reply is lost. */
  costsStored(added: readonly Entry[], { plan }: PlanState): void {
    for (const entry of added) {
      if (entry.type !== "spent" || entry.spend.purpose !== "outcome") continue;
      if (added.some((other) => other.type === "drafted" && other.target === entry.target)) continue;
      this.harness.checker.outcomes.rejected(plan.subtasks.find(({ id }) => id === entry.target)?.name ?? "");
    }
  }
}

export function waitingIn(state: PlanState): string[] {
  return [
    ...callsAwaitingUser(state).map(({ call }) => `The call for ${call.input.deed}`),
    ...openProposals(state).map(({ id }) => `Proposal ${id}`),
  ];
}
