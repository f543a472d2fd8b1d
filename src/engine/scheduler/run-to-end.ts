import type { Clock } from "../../base/clock";
import { english } from "../../base/format-message";
import { atMost } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import type { Models } from "../../llm/model";
import { forEachOf } from "../../plan/for-each";
import type { Plan, Subtask } from "../../plan/schema";
import type { RepositoryRunner } from "../executors/coding/local-runner";
import { prepareCodingRun } from "../executors/coding/prepare-run";
import type { ToolRegistry } from "../executors/model/tool-use/tool";
import type { CodingGrant } from "../journal/coding/events";
import type { Budget, Ending, Entry, PlanEvent, Target } from "../journal/events";
import { type Journal, memoryJournal } from "../journal/journal";
import { LivePlan } from "../journal/live-plan";
import type { PlanState } from "../journal/state";
import { toFilePlan, withTrustedAnswer } from "../status/answer";
import { whyRunWasOverBudget } from "../status/budget";
import { TOO_LARGE_MESSAGE } from "../status/file-size";
import { checkItemSources } from "../status/item-list";
import { whyRunIsStuck } from "../status/progress";
import { withoutSavedCalls } from "../status/saved-calls";
import { inRunScope, type UpTo } from "../status/scope";
import { hasFailed } from "../status/subtask-status";
import { approve, endRun, redo, redoAll, reopen, startRun } from "./actions";
import { allowCoding } from "./coding-actions";
import { drive } from "./drive";
import type { Policy } from "./policy";

export interface UnattendedRun {
  models?: Models;
  /** For models that change during the run, as workers come and go. Returns a function that unsubscribes. */
  subscribeToModels?: (listener: (models: Models) => void) => () => void;
  policies: readonly Policy[];
  /** Only the tools that it allows are called. A subtask that names none may use all of those. */
  registry?: ToolRegistry;
  /** For a plan that works in a repository: what the caller allows there, and who does the work. */
  coding?: { grant: CodingGrant; runner: RepositoryRunner };
  /** Limits for this run alone. Where one is absent, the plan's own holds. */
  budget?: Budget;
  upTo?: UpTo;
  /** The id of a `forEach` subtask of which only the first items run. */
  trial?: string;
  /** Subtasks to redo, and the feedback for them. */
  again?: { ids: readonly string[]; feedback?: string };
  /** Redo everything but pinned and people's outcomes. */
  fresh?: boolean;
  signal: AbortSignal;
  /** Called once, before the first call to a model. */
  watch?: (live: LivePlan) => Watcher;
}

interface FileRun extends UnattendedRun {
  clock: Clock;
  /**
   * Receives the plan after each draft, outcome, failure, change or tool call. The run waits for it to resolve, so
   * killing the process loses nothing. If it rejects, the run aborts every call and rejects too.
   */
  save?: (plan: Plan) => Promise<void>;
}

export interface Watcher {
  onText(target: Target, text: string): void;
  onStatus?(target: Target, status: string): void;
  end(): void;
}

export interface EndedRun {
  /** The plan in its file form. Running it again resumes from here. */
  plan: Plan;
  state: PlanState;
  ending: Ending;
  /** What this run added to the journal. */
  entries: Entry[];
}

/** Runs the rest of a plan file unattended, in a journal of its own. */
export async function runToEnd(plan: Plan, { clock, save, ...run }: FileRun): Promise<EndedRun> {
  const live = await LivePlan.create(
    save ? journalThatSaves(save) : memoryJournal(),
    clock,
    withTrustedAnswer(run.again ? withoutSavedCalls(plan, run.again.ids) : plan),
  );
  return { ...(await runUnattended(live, live.state.plan, run)), entries: await live.entries() };
}

/**
 * Runs the rest of an open plan that is not running. Calling this approves every subtask as it is in `seen`, and retries
 * the failed ones.
 */
export async function runUnattended(live: LivePlan, seen: Plan, run: UnattendedRun): Promise<EndedRun> {
  const { models, subscribeToModels, policies, registry, coding, trial, again, fresh, signal, watch } = run;
  const upTo = trial === undefined ? run.upTo : [requireItems(seen, trial), ...(run.upTo ?? [])];
  const lengthBefore = live.length;
  if (fresh) await redoAll(live);
  if (again) await redo(live, again.ids, again.feedback);
  if (coding) {
    await allowCoding(live, coding.grant);
    await prepareCodingRun(live, coding.runner.workspace);
  }
  const inScope = inRunScope(live.state.plan, upTo);
  checkItemSources(live.state.plan, live.state.plan.subtasks.filter(inScope));
  await Promise.all([
    approve(live, seen, seen.subtasks.filter(wasWrittenInARun), "rule"),
    approve(live, seen),
    reopen(live, (subtask) => hasFailed(subtask) && inScope(subtask)),
    startRun(live, upTo, trial, run.budget),
  ]);

  // If this write fails, `drive` is told of the failure too, and rejects.
  const stop = () => endRun(live, "stopped").catch(() => {});
  if (signal.aborted) await stop();
  signal.addEventListener("abort", stop);
  const watcher = watch?.(live);
  try {
    const { onText, onStatus } = watcher ?? {};
    const options = {
      models,
      subscribeToModels,
      policies,
      registry,
      coding: coding?.runner,
      attended: false,
      onText,
      onStatus,
    };
    const ending = await drive(live, options).finally(() => coding?.runner.settled());
    const entries = await live.entries(lengthBefore);
    return { plan: toFilePlan(live.state), state: live.state, ending, entries };
  } finally {
    signal.removeEventListener("abort", stop);
    watcher?.end();
  }
}

/** Returns the id, or refuses one that names no `forEach` subtask. */
export function requireItems(plan: Plan, id: string): string {
  const ids = plan.subtasks.filter(forEachOf).map((subtask) => subtask.id);
  if (ids.includes(id)) return id;
  const others = ids.length > 0 ? english(" These do: {ids}.", { ids: atMost(ids.map(quote)) }) : "";
  throw new Refusal(
    english("There are no rows to try: no subtask with the id {id} has a forEach.{others}", { id: quote(id), others }),
  );
}

/** Running a file again does not mean that anyone has read the subtasks that a model added to it in an earlier run. */
function wasWrittenInARun({ addedBecause }: Subtask): boolean {
  return ["replan", "split", "coverage"].includes(addedBecause?.cause ?? "");
}

export function whyNotFinished({ state, ending }: EndedRun): string {
  if (ending.why === "fault") return ending.message;
  if (ending.why === "over-budget") return whyRunWasOverBudget(state) ?? "";
  if (ending.why === "too-large") return TOO_LARGE_MESSAGE;
  return ending.why === "stopped" || ending.why === "paused" ? `It was ${ending.why}.` : whyRunIsStuck(state);
}

const WORTH_SAVING: readonly Entry["type"][] = [
  "notes-taken",
  "base-chosen",
  "drafted",
  "accepted",
  "reused",
  "failed",
  "changed",
  "evaluated",
  "tool-started",
  "tool-returned",
  "tool-lost",
  "item-ended",
];

function isWorthSaving(event: PlanEvent, { executions }: PlanState): boolean {
  // The file's draft would be taken in place of what the agent has done since.
  if (event.type === "sent-back") return executions.get(event.target)?.work !== undefined;
  // Without this, a kill during the first call of a fresh run would leave a file that looks finished.
  if (event.type === "reopened") return event.fresh !== undefined;
  return WORTH_SAVING.includes(event.type === "item-step" ? event.step.type : event.type);
}

function journalThatSaves(save: (plan: Plan) => Promise<void>): Journal {
  const journal = memoryJournal();
  return {
    ...journal,
    async append(length, entries, result) {
      if (entries.some((entry) => isWorthSaving(entry, result))) await save(toFilePlan(result));
      return journal.append(length, entries, result);
    },
  };
}
