import { prefixRefusal, Refusal } from "../base/refusal";
import { excerpt, firstLines, quote } from "../base/text";
import { toFilePlan } from "../engine/status/answer";
import { ERASED } from "../library/plan-store";
import type { PlanSummary } from "../library/plan-summary";
import { Home } from "../node/home";
import { FileStore } from "../node/library/file-store";
import { ReplayedJournal } from "../node/library/replayed-journal";
import { PLAN_KEY } from "../protocol/library";
import { keyIn } from "./plan-key";
import { printStatus } from "./terminal";

const MAX_LISTED = 10;

export async function withLibrary<Result>(work: (store: FileStore) => Promise<Result>): Promise<Result> {
  const store = new FileStore(new Home());
  return work(store).finally(() => store.close());
}

/** Finds the plan that `--plan` names. Refuses one that is missing or unreadable, and a prefix that several keys have. */
export async function findPlan(store: FileStore, given: string): Promise<PlanSummary> {
  const key = keyIn(given);
  const [found, ...others] = PLAN_KEY.test(key) ? await plansStartingWith(store, key) : [];
  if (!found) {
    throw new Refusal(`The library has no plan with the key ${quote(key)}. See planvas list for the keys.`);
  }
  if (others.length > 0) {
    const lines = [found, ...others].map((plan) => `  ${plan.key}  ${nameOf(plan)}`);
    const listed = firstLines(lines, MAX_LISTED, (rest) => `  and ${rest} more`);
    throw new Refusal(
      [`Several keys begin with ${quote(key)}. Give more of the one that you mean:`, ...listed].join("\n"),
    );
  }
  if (found.problem) throw new Refusal(whyUnreadable(found));
  return found;
}

async function plansStartingWith(store: FileStore, start: string): Promise<PlanSummary[]> {
  const exact = await store.summary(start);
  if (exact) return [exact];
  const plans = (await store.list()).filter(({ key }) => key.startsWith(start));
  // `planvas list` leaves out the bin, so a prefix that is unique there must be enough.
  const listed = plans.filter(({ deletedAt }) => !deletedAt);
  return listed.length > 0 ? listed : plans;
}

/** Reads a plan as it is now, in the form that the editor exports. */
export function readLibraryPlan(given: string) {
  return withLibrary(async (store) => {
    const { key, deletedAt } = await findPlan(store, given);
    if (deletedAt) printStatus("This plan is in the bin.");
    const journal = new ReplayedJournal(store.journal(key));
    await journal.catchUp().catch((cause: unknown) => {
      throw prefixRefusal(`Cannot read plan ${key}.`, cause);
    });
    warnOfDamage(store, key);
    const { state } = journal;
    if (!state) throw new Refusal(ERASED);
    return { key, state, plan: toFilePlan(state) };
  });
}

/** Call this once the plan's journal has been opened, which is when a damaged one is repaired. */
export function warnOfDamage(store: FileStore, key: string): void {
  const notice = store.damageNotice(key);
  if (notice) printStatus(`warning: ${notice}`);
}

export function whyUnreadable({ key, problem }: PlanSummary): string {
  return `Cannot read plan ${key}. ${problem}`;
}

/** The plan's name on one line, or else its goal. */
export function nameOf({ name, goal }: PlanSummary): string {
  return excerpt(name.trim() || goal, 100) || "Untitled";
}
