import { ModelFault } from "../llm/fault";
import type { Models } from "../llm/model";
import { messageOf } from "../plan/wording";
import { decide, type Job, type Rules } from "./decide";
import type { Ending, PlanEvent, Target } from "./events";
import { execute } from "./execute";
import type { LivePlan, Transaction } from "./live-plan";
import { outcomeCheck } from "./outcome-check";

export interface RunOptions {
  models?: Models;
  /** Whether someone is there to enter the outcomes of subtasks assigned to a person. */
  attended: boolean;
  /** Gets the text that a target has streamed so far. It never enters the journal. */
  onText?: (target: Target, text: string) => void;
}

/**
 * Carries a started run to its end: starts the jobs that `decide` lists and aborts the rest.
 * It moves on promises alone, never on timers, which a hidden tab would slow down.
 * Rejects, with every call aborted, only if the journal cannot be written.
 */
export function drive(live: LivePlan, { models, attended, onText }: RunOptions): Promise<Ending> {
  const rules: Rules = { slots: models?.slots ?? 1, policies: [outcomeCheck], attended };
  const underWay = new Map<string, AbortController>();
  const isDue = (transaction: Transaction, job: Job) =>
    decide(transaction.state, rules).jobs.some(({ key }) => key === job.key);

  /** Records all that follows, so that one append takes a run from a reply to the next request. */
  const followThrough = (transaction: Transaction) => {
    const next = () => decide(transaction.state, rules).events;
    for (let events = next(); events.length > 0; events = next()) events.forEach(transaction.record);
  };

  return new Promise((resolve, reject) => {
    // Without a journal no outcome can be kept and not even Stop recorded, so the calls end at once.
    const unsubscribe = live.subscribe(reconcile, giveUp);

    function giveUp(error: unknown) {
      unsubscribe();
      for (const controller of underWay.values()) controller.abort();
      reject(error);
    }

    function reconcile() {
      const { jobs, events } = decide(live.state, rules);
      const due = new Set(jobs.map(({ key }) => key));
      for (const [key, controller] of underWay) {
        if (due.has(key)) continue;
        controller.abort();
        underWay.delete(key);
      }
      for (const job of jobs) if (!underWay.has(job.key)) void perform(job);
      if (events.length > 0) live.transact(followThrough).catch(giveUp);
      if (live.state.run?.phase !== "ended") return;
      unsubscribe();
      resolve(live.state.run.ending);
    }

    async function perform(job: Job) {
      const controller = new AbortController();
      const { signal } = controller;
      underWay.set(job.key, controller);
      const record = (event: PlanEvent) =>
        live
          .transact((transaction) => {
            // A reply that arrives after Stop or an edit changes nothing.
            if (signal.aborted || !isDue(transaction, job)) return;
            transaction.record(event);
            followThrough(transaction);
          })
          .catch(giveUp);

      const result =
        job.kind === "judge"
          ? job.act({ models, signal })
          : execute(live.state, job.target, {
              models,
              signal,
              now: live.clock.now(),
              note: record,
              onText: (text) => onText?.(job.target, text),
            });
      await record(await result.catch((error: unknown) => failure(job.target, error)));
    }

    reconcile();
  });
}

function failure(target: Target, error: unknown): PlanEvent {
  // A bad key would fail every subtask in turn. One message serves the user better.
  return error instanceof ModelFault && error.consequence !== "halt"
    ? { type: "failed", target, reason: error.message }
    : { type: "run-ended", ending: { why: "fault", message: messageOf(error) } };
}
