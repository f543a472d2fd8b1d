import type { Ending, Entry } from "../../engine/journal/events";
import type { PlanState } from "../../engine/journal/state";
import type { Plan, Subtask } from "../../plan/schema";
import { Approvals } from "./approvals";
import { Bill } from "./bill";
import { type Call, cardNamed, dependenciesOf, inputsOf, isSkipped } from "./call";
import { Outcomes, outcomeRequestOf } from "./outcomes";
import type { Reply } from "./replies";
import type { World } from "./world";

/** What can be observed of the current run from outside the engine. */
interface Run {
  partial: boolean;
  stopAsked?: boolean;
  pauseAsked?: boolean;
  /** A provider error justifies ending the run. */
  faulted?: boolean;
  /** The Retry-After period. A call at its very start was already in flight, and is allowed. */
  retryAfter?: { from: number; until: number };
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
  private readonly open = new Set<Call>();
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

  inputsFor(name: string): string | undefined {
    const card = cardNamed(this.world.plan, name);
    return card && inputsOf(this.world.plan, card);
  }

  /** Checks a request that has reached the provider. Returns callbacks for reporting how the request ended. */
  called(call: Call) {
    const { world, current: run } = this;
    const { kind, name } = call;
    const what = `${kind} ${name}`.trim();
    world.log("call:", `${what} ${call.description}`);
    this.checkMayStart(what);
    world.check("limits", this.open.size < world.scenario.slots, `${what} began with every slot taken.`);
    const now = world.clock.now();
    const tooSoon = run?.retryAfter && now > run.retryAfter.from && now < run.retryAfter.until;
    world.check("limits", !tooSoon, `${what} began before Retry-After was up.`);
    const isWork = kind === "outcome" || kind === "merge";
    const request = isWork ? outcomeRequestOf(call, world.plan, cardNamed(world.plan, name)) : undefined;
    if (kind === "outcome") this.checkAllowed(call);
    if (request) this.outcomes.requested(request);
    this.open.add(call);

    const end = (how: string, detail = "") => this.open.delete(call) && world.log(how, `${detail} (${what})`.trim());
    const allowFailure = () => {
      if (isWork) this.mayFail.add(name);
      if (run && kind === "merge") run.faulted = true;
    };
    return {
      answered: (reply: Reply, tokens: number) => {
        end(`reply: ${reply.summary}`, reply.text);
        this.bill.charge(tokens);
        if (request && reply.valid) this.outcomes.delivered(reply.text, request);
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
        if (!run) return;
        run.retryAfter = { from: now, until: Math.max(run.retryAfter?.until ?? 0, now + waitMs) };
        run.faulted ||= world.scenario.rateLimit?.kind === "quota";
      },
      hungUp: (stalled: boolean) => {
        end(stalled ? "fault: stall" : "aborted");
        if (stalled) allowFailure();
      },
    };
  }

  embedded(tokens: number): void {
    this.world.log("embedding");
    this.checkMayStart("An embedding");
    this.bill.charge(tokens);
  }

  usedTool(name: string, tool: string): void {
    const { world } = this;
    const card = cardNamed(world.plan, name);
    const isNamed = card?.tools?.includes(tool) || (!world.scenario.attended && !card?.tools?.length);
    const allowed = this.current && card && isNamed && this.approvals.covers(world.plan, card);
    world.check("approval", allowed, `${name} used the tool "${tool}" with no approval for that.`);
  }

  toolFailed(name: string): void {
    this.failedByTool.add(name);
  }

  private checkMayStart(what: string): void {
    this.world.check("approval", this.current, `${what} began with no run under way.`);
    this.world.check("limits", !this.bill.isSurelySpent, `${what} began after the budget was spent.`);
  }

  private checkAllowed({ name, goal, description: wording, received }: Call): void {
    const { world } = this;
    const { plan } = world;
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
    for (const call of this.open) {
      this.world.check("ends", this.current, `${call.kind} ${call.name} goes on after the run has ended.`);
      if (call.kind === "outcome") this.checkAllowed(call);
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
    if (this.world.scenario.rateLimit?.kind === "quota") this.spareFailures++;
  }

  crashed(): void {
    this.current = undefined;
    this.open.clear();
    this.bill.crashed();
    this.outcomes.interrupted();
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
      interrupted: false,
      "too-large": false,
    };
    world.check("truth", reasons[ending.why], `The run says "${ending.why}", with [${left.map(({ id }) => id)}] left.`);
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
