import { type Meter, metered, type PlannedCall, type Spend } from "../../llm/meter";
import type { Models } from "../../llm/model";
import type { Amounts, Target } from "../journal/events";
import type { LivePlan, Transaction } from "../journal/live-plan";
import type { PlanState } from "../journal/state";
import { amountsOf, budgetRefusal, limitsOf, MEASURES, spentOf } from "../status/budget";
import { type CallSize, CallSizes } from "./call-sizes";

/** A call this small may start whenever any budget is left, so that a run on a tiny budget still makes progress. */
const SMALL_CALL_TOKENS = 1000;

/** Budget that is taken but not yet in the journal: reserved by a running call, or spent and not yet stored. */
interface Hold {
  amounts: Amounts;
  /** Stores the cost now. Absent for a running call. */
  flush?(): void;
}

interface Waiter {
  call: PlannedCall;
  start(hold: Hold): void;
  refuse(reason: unknown): void;
}

/**
 * Shares one plan's budget among concurrent calls. Each call reserves an amount before it starts, and waits in a queue
 * while too little is left. Queued calls wait only for running calls, which never wait here, so there is no deadlock.
 */
class Ledger {
  private readonly holds = new Set<Hold>();
  private readonly queue = new Set<Waiter>();
  private readonly sizes = new CallSizes();

  constructor(private readonly live: LivePlan) {
    // The budget may be raised while calls wait.
    live.subscribe(() => this.processQueue());
  }

  reserve: NonNullable<Meter["reserve"]> = (call, signal) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const dequeue = () => {
        this.queue.delete(waiter);
        signal.removeEventListener("abort", abort);
      };
      const abort = () => {
        waiter.refuse(signal.reason);
        this.processQueue();
      };
      const waiter: Waiter = {
        call,
        start: (hold) => {
          dequeue();
          resolve((answered) => {
            if (answered) this.sizes.learn(answered);
            this.release([hold]);
          });
        },
        refuse(reason) {
          dequeue();
          reject(reason);
        },
      };
      signal.addEventListener("abort", abort);
      this.queue.add(waiter);
      this.processQueue();
    });

  get hasQueue(): boolean {
    return this.queue.size > 0;
  }

  hold(hold: Hold): Hold {
    this.holds.add(hold);
    return hold;
  }

  release(holds: readonly Hold[]): void {
    for (const hold of holds) this.holds.delete(hold);
    this.processQueue();
  }

  private processQueue(): void {
    for (const waiter of this.queue) {
      const size = this.sizes.predict(waiter.call);
      // Refuse a call only when no other is running, so that a refusal never interrupts a call that is being paid for.
      if (this.holds.size > 0 && !this.hasRoomFor(size)) {
        for (const { flush } of this.holds) flush?.();
        return;
      }
      const refusal = budgetRefusal(this.live.state, size.likely.tokens > SMALL_CALL_TOKENS ? size.likely : undefined);
      if (refusal) waiter.refuse(refusal);
      else waiter.start(this.hold({ amounts: size.reservation }));
    }
  }

  private hasRoomFor({ reservation }: CallSize): boolean {
    const [limits, spent] = [limitsOf(this.live.state), spentOf(this.live.state)];
    return MEASURES.every((measure) => {
      let taken = spent[measure] + reservation[measure];
      for (const { amounts } of this.holds) taken += amounts[measure];
      return taken < limits[measure];
    });
  }
}

const ledgers = new WeakMap<LivePlan, Ledger>();

/** Whether a call waits for running calls to free their share of the budget. */
export function hasCallsWaitingForBudget(live: LivePlan): boolean {
  return ledgers.get(live)?.hasQueue ?? false;
}

/** Keeps one job's calls within the plan's budget, and stores what they cost. */
export class BudgetMeter implements Meter {
  private readonly ledger: Ledger;
  private readonly pendingCosts: { spend: Spend; hold: Hold }[] = [];
  private lastWrite: Promise<unknown> = Promise.resolve();
  private batching = false;

  constructor(
    private readonly live: LivePlan,
    private readonly target?: Target,
  ) {
    this.ledger = ledgers.get(live) ?? new Ledger(live);
    ledgers.set(live, this.ledger);
  }

  /** The call may then wait for minutes behind a rate limit, so the job's earlier costs are stored first. */
  readonly reserve: Ledger["reserve"] = (call, signal) => {
    this.flush();
    return this.ledger.reserve(call, signal);
  };

  async admit(): Promise<void> {
    this.flush();
    await this.lastWrite;
    const refusal = budgetRefusal(this.live.state);
    if (refusal) throw refusal;
  }

  count(spend: Spend): void {
    this.pendingCosts.push({ spend, hold: this.ledger.hold({ amounts: amountsOf(spend.usage), flush: this.flush }) });
    // A failed attempt is followed by a wait, during which Stop or a crash would leave its cost uncounted.
    if (!this.batching || spend.wasted) this.flush();
  }

  /** Like `count`, for a job that may run for minutes before it next writes. */
  countNow(spend: Spend): void {
    this.count(spend);
    this.flush();
  }

  /** While `job` runs, costs wait for its next `transact`, which saves a write between a reply and the next call. */
  async batch(job: () => Promise<void>): Promise<void> {
    this.batching = true;
    await job();
    this.batching = false;
    this.flush();
  }

  /** Like `LivePlan.transact`, but first records the pending costs. `before` is the state without them. */
  transact<Result>(write: (transaction: Transaction, before: PlanState) => Result): Promise<Result> {
    const { target } = this;
    const costs = this.pendingCosts.splice(0);
    const written = this.live.transact((transaction) => {
      const before = transaction.state;
      for (const { spend } of costs) transaction.record({ type: "spent", spend, target });
      return write(transaction, before);
    });
    if (costs.length > 0) {
      this.lastWrite = written.finally(() => this.ledger.release(costs.map(({ hold }) => hold)));
      // The caller's next write will fail in the same way, and report it.
      this.lastWrite.catch(() => {});
    }
    return written;
  }

  private readonly flush = () => {
    if (this.pendingCosts.length > 0) void this.transact(() => {});
  };
}

/** Meters calls that are made outside a run's jobs, such as the critic's, so that they count against the budget too. */
export function withBudgetMeter(live: LivePlan, models: Models): Models {
  return metered(models, new BudgetMeter(live));
}
