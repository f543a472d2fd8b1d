import { tryParseJson } from "../../base/try-parse-json";
import type { Ending, Entry } from "../../engine/journal/events";
import type { PlanState } from "../../engine/journal/state";
import type { Plan, Subtask } from "../../plan/schema";
import { Approvals } from "./approvals";
import { Bill } from "./bill";
import { type Call, cardNamed, dependenciesOf, inputsOf, isSkipped } from "./call";
import { Outcomes, outcomeRequestOf } from "./outcomes";
import type { Reply } from "./replies";
import type { Runner } from "./runner";
import { TOKENS } from "./scenario";
import type { World } from "./world";

/** What can be observed of the current run from outside the engine. */
interface Run {
  partial: boolean;
  stopAsked?: boolean;
  pauseAsked?: boolean;
  /** A provider error justifies ending the run. */
  faulted?: boolean;
  /** The process that held the run's lock has died, or could not store the run's end. */
  hostDied?: boolean;
}

/**
 * Checks the engine's invariants as a black box. It sees only requests, replies, tool calls and the plan as shown, and
 * never reads the engine's approvals, fingerprints or counts.
 */
export class InvariantChecker {
  readonly approvals: Approvals;
  readonly bill: Bill;
  readonly outcomes: Outcomes;
  /** Counts the runs. */
  run = 0;
  /** The serial of the user's last edit. */
  editedAt = 0;
  current?: Run;
  private readonly open = new Map<Call, Runner>();
  /** The subtasks that have had a legitimate reason to fail. */
  private readonly mayFail = new Set<string>();
  /** The subtasks with a tool call that did not return. If none returned, even a valid reply fails. */
  private readonly failedByTool = new Set<string>();
  /** Recognising an exhausted quota may cost the engine one failed subtask in each run, and no more. */
  private spareFailures = 0;

  constructor(private readonly world: World) {
    this.approvals = new Approvals(world);
    this.bill = new Bill(world);
    this.outcomes = new Outcomes(world);
  }

  get callsOpen(): number {
    return this.open.size;
  }

  inputsFor(name: string, { plan }: Runner): string | undefined {
    const card = cardNamed(plan, name);
    return card && inputsOf(plan, card);
  }

  /** Checks a request that has reached the provider. Returns callbacks for reporting how the request ended. */
  called(call: Call, runner: Runner) {
    const { world, current: run } = this;
    const { kind, name } = call;
    const what = `${kind} ${name}`.trim();
    const { plan, retryAfter } = runner;
    world.log("call:", `${what} ${call.description} ${runner.name}`);
    this.checkMayStart(what, runner);
    const taken = [...this.open.values()].filter((other) => other === runner).length;
    world.check("limits", taken < world.scenario.slots, `${what} began with every slot taken.`);
    const now = world.clock.now();
    const tooSoon = retryAfter && now > retryAfter.from && now < retryAfter.until;
    world.check("limits", !tooSoon, `${what} began before Retry-After was up.`);
    const isWork = kind === "outcome" || kind === "merge";
    const request = isWork ? outcomeRequestOf(call, plan, cardNamed(plan, name)) : undefined;
    if (kind === "outcome") this.checkAllowed(call, runner);
    if (request && !runner.isOver) this.outcomes.requested(request);
    for (const [other, maker] of this.open) {
      const repeats = maker !== runner && !maker.mayLoseReplies && other.body === call.body;
      world.check("paid once", !repeats, `${what} was made again, though the last host's call is under way.`);
    }
    this.open.set(call, runner);

    const end = (how: string, detail = "") => this.open.delete(call) && world.log(how, `${detail} (${what})`.trim());
    const allowFailure = () => {
      if (isWork) this.mayFail.add(name);
      if (run && kind === "merge") run.faulted = true;
    };
    return {
      answered: (reply: Reply, tokens: number) => {
        const owner = this.open.get(call) ?? runner;
        end(`reply: ${reply.summary}`, reply.text);
        this.bill.charge(tokens, owner.isOver);
        if (request && reply.valid) this.outcomes.delivered(reply.text, request, owner.mayLoseReplies);
        if (!reply.justifiesRetry && !(isWork && this.failedByTool.has(name))) return;
        this.outcomes.rejected(name);
        allowFailure();
      },
      failed: (fault: string) => {
        end(`fault: ${fault}`);
        allowFailure();
        if (run && fault === "401") run.faulted = true;
      },
      limited: (waitMs = 0) => {
        end("fault: 429", waitMs ? `for ${waitMs} ms` : "");
        runner.retryAfter = { from: now, until: Math.max(runner.retryAfter?.until ?? 0, now + waitMs) };
        if (run) run.faulted ||= world.scenario.rateLimit?.kind === "quota";
      },
      hungUp: (stalled: boolean) => {
        end(stalled ? "fault: stall" : "aborted");
        if (stalled) allowFailure();
      },
    };
  }

  /** A host has asked for a reply. If an earlier host's call for it is under way, that call is now this host's. */
  asked(body: string, runner: Runner): void {
    // Each host learns a provider's options for itself, so only the messages need be the same.
    const questionIn = (text: string) =>
      JSON.stringify(tryParseJson(text), ["model", "messages", "role", "content", "input"]);
    const same = [...this.open].filter(([call]) => questionIn(call.body) === questionIn(body));
    if (same.some(([, maker]) => maker === runner)) return;
    for (const [call, maker] of same.slice(-1)) {
      // A page that has lost its socket gives the call up, and may store its cost so far as well.
      if (maker.mayLoseReplies) this.bill.charge(TOKENS.reply, true);
      this.world.log("a call is adopted", `${call.kind} ${call.name}`);
      this.open.set(call, runner);
    }
  }

  embedded(tokens: number, runner: Runner): void {
    this.world.log("embedding");
    this.checkMayStart("An embedding", runner);
    this.bill.charge(tokens, runner.isOver);
  }

  usedTool(name: string, tool: string, runner: Runner): void {
    const { world } = this;
    runner.checkMayLag(`The tool "${tool}" was used`);
    if (runner.isOver) return;
    const card = cardNamed(runner.plan, name);
    const isNamed = card?.tools?.includes(tool) || (!world.scenario.attended && !card?.tools?.length);
    const allowed = this.current && card && isNamed && this.approvals.covers(runner.plan, card);
    world.check("approval", allowed, `${name} used the tool "${tool}" with no approval for that.`);
  }

  toolFailed(name: string): void {
    this.failedByTool.add(name);
  }

  private checkMayStart(what: string, runner: Runner): void {
    runner.checkMayLag(`${what} began`);
    if (runner.isOver) return;
    this.world.check("approval", this.current, `${what} began with no run under way.`);
    this.world.check("limits", !this.bill.isSurelySpent, `${what} began after the budget was spent.`);
  }

  private checkAllowed({ name, goal, description: wording, received }: Call, { plan, isOver }: Runner): void {
    const { world } = this;
    if (isOver) return;
    const card = cardNamed(plan, name);
    const reads =
      card && card.assignee !== "human" && plan.description === goal && (card.description ?? "") === wording;
    const approved = reads && this.approvals.covers(plan, card);
    world.check("approval", approved, `${name} is running as "${goal}, ${wording}", which is not approved.`);
    for (const other of card ? dependenciesOf(plan, card) : []) {
      const given = isSkipped(other) || (other.state === "DONE" && received.get(other.name) === other.outcome);
      world.check("approval", given, `${name} is running without the outcome of ${other.name}.`);
    }
  }

  /** Called when no work is pending at this instant, so any call that lost its approval must have been aborted. */
  checkWhenIdle(): void {
    for (const [call, runner] of this.open) {
      const what = `${call.kind} ${call.name} goes on`;
      if (!runner.isOver) this.world.check("ends", this.current, `${what} after the run has ended.`);
      else runner.checkMayLag(what);
      if (call.kind === "outcome") this.checkAllowed(call, runner);
    }
  }

  /** The budget resets when the end of a finished run is stored, even if the tab crashes right after. */
  stored(entries: readonly Entry[]): void {
    this.approvals.stored(entries);
    if (entries.some((entry) => entry.type === "run-ended" && entry.ending.why === "finished")) {
      this.bill.startNewBudget();
    }
  }

  /** Calls have a limiter of their own, so only the cards show whether the scheduler started too many. */
  checkSlots({ active, executions }: PlanState, entries: readonly Entry[]): void {
    if (entries.at(-1)?.type !== "started") return;
    const running = [...active]
      .map((target) => executions.get(target))
      .filter((execution) => !execution?.suspended && !execution?.draft && !execution?.failure).length;
    this.world.check("limits", running <= this.world.scenario.slots, `${running} subtasks are running at once.`);
  }

  /** Called whenever the user is shown a new version of the plan. */
  shown(plan: Plan, isStored: (text: string) => boolean): void {
    const { world } = this;
    const before = world.plan;
    if (plan === before) return;
    world.plan = plan;
    for (const card of plan.subtasks) {
      const was = before.subtasks.find(({ id }) => id === card.id);
      if (card.state === "DONE" && (was?.state !== "DONE" || was.outcome !== card.outcome)) {
        world.check(
          "kept",
          isStored(card.outcome ?? ""),
          `The outcome of ${card.name} was shown before it was stored.`,
        );
        this.outcomes.shown(card);
      }
      if (card.state === "IN_PROGRESS" && was?.state !== "IN_PROGRESS") this.outcomes.started(plan, card);
      if (hasFailed(card) && was && !hasFailed(was) && !this.mayFail.has(card.name)) {
        world.check(
          "truth",
          this.spareFailures-- > 0,
          `${card.name} failed through no fault of its own: ${card.reason}`,
        );
      }
      const level = card.group?.length ?? 0;
      world.check("limits", level <= world.scenario.settings.splitLevels, `${card.name} is split ${level} deep.`);
    }
    if (!this.editedAt) this.checkOutcomesPreserved(before, plan);
  }

  checkOutcomesPreserved(before: Plan, after: Plan): void {
    for (const { id, name, state, outcome } of before.subtasks) {
      const now = after.subtasks.find((card) => card.id === id);
      const kept = state !== "DONE" || (now?.state === "DONE" && now.outcome === outcome);
      this.world.check("kept", kept, `${name} was done, and has lost its outcome.`);
    }
  }

  edited(): void {
    this.editedAt = this.world.serial();
    this.outcomes.interrupted();
  }

  started(partial: boolean): void {
    this.run++;
    this.current = { partial };
    this.hostChanged();
  }

  /** Each host finds out for itself that a quota is exhausted. */
  hostChanged(): void {
    if (this.world.scenario.rateLimit?.kind === "quota") this.spareFailures++;
  }

  crashed(): void {
    this.current = undefined;
    this.open.clear();
    this.bill.crashed();
    this.outcomes.interrupted();
  }

  /** The process that made this call has died. */
  dropped(call: Call): void {
    this.open.delete(call);
  }

  /** `answer` and `tokens` are what the user is told. */
  ended(ending: Ending, answer: string | undefined, tokens: number): void {
    const { world, current: run } = this;
    const { plan } = world;
    world.log(`ended: ${ending.why}`, ending.why === "fault" ? ending.message : "");
    this.current = undefined;
    this.outcomes.interrupted();
    const left = plan.subtasks.filter((card) => !this.outcomes.isUpToDate(plan, card));
    // Sections may stand without an opening, but only if a caveat says so.
    const opening = plan.recordedCaveats?.length ? answer?.replace(/^#+ .*\n\n/, "") : answer;
    const reasons: Record<Ending["why"], unknown> = {
      finished: left.length === 0 && opening?.match(/^(Outcome|Mine) \d/),
      unfinished: run?.partial || plan.subtasks.every(isSkipped) || (left.length > 0 && this.areStuck(left)),
      stopped: run?.stopAsked,
      paused: run?.pauseAsked,
      "over-budget": this.bill.mayBeSpentAfter(("nextCall" in ending && ending.nextCall?.tokens) || 0),
      fault: run?.faulted || this.mayFail.has(""),
      interrupted: run?.hostDied,
      "too-large": false,
    };
    const promise = ending.why === "interrupted" ? "one host" : "truth";
    world.check(promise, reasons[ending.why], `The run says "${ending.why}", with [${left.map(({ id }) => id)}] left.`);
    const busy = plan.subtasks.find(({ state }) => state === "IN_PROGRESS");
    world.check("truth", !busy, `${busy?.name} is still shown as in progress.`);
    this.bill.checkReported(tokens);
  }

  /** Whether all of these subtasks are blocked. Once the user has edited, any of them may be held. */
  private areStuck(left: readonly Subtask[]): boolean {
    const isStuck = (card: Subtask): boolean =>
      hasFailed(card) ||
      dependenciesOf(this.world.plan, card).some((other) => other.state !== "DONE" && isStuck(other));
    return this.editedAt > 0 || !this.approvals.everConfirmed || left.every(isStuck);
  }
}

function hasFailed(card: Subtask): boolean {
  return card.state === "ABANDONED" && !isSkipped(card);
}
