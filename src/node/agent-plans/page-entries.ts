import * as z from "zod";
import { Refusal } from "../../base/refusal";
import { type Entry, EVENT_VERSION, entrySchema } from "../../engine/journal/events";
import { reduce } from "../../engine/journal/reduce";
import type { PlanState } from "../../engine/journal/state";
import { openProposals } from "../../engine/status/open-proposals";
import { ONLY_WATCHED } from "../../engine/status/watched";
import { applyChange, type Change } from "../../plan/change";
import { planFileSchema } from "../../plan/schema";

/** The entries that a page may add. None of them starts a run or acts for the agent. */
const ALLOWED_TYPES: readonly string[] = [
  "changed",
  "reopened",
  "part-chosen",
  "proposal-closed",
  "finding-dismissed",
  "reviewed",
  "noted",
  "agent-paused",
] satisfies Entry["type"][];

const headSchema = z.object({ type: z.string(), version: z.literal(EVENT_VERSION) });

/** Validates a page's entries. A bad entry would stay in the journal for every process to read. */
export function entriesFromPage(given: readonly unknown[]): Entry[] {
  return given.map((entry) => {
    const type = headSchema.safeParse(entry).data?.type;
    if (type !== undefined && !ALLOWED_TYPES.includes(type)) throw new Refusal(ONLY_WATCHED);
    if (type === undefined || !entrySchema(type).safeParse(entry).success) {
      throw new Refusal("The local server cannot read that change. Reload the page, as it may be of another version.");
    }
    return entry as Entry;
  });
}

export function checkPlanStaysValid(start: PlanState, entries: readonly Entry[]): void {
  let state = start;
  for (const entry of entries) {
    if (entry.type === "changed") {
      const accepted = openProposals(state).some(({ id }) => id === entry.proposal);
      if (entry.change.author !== "user" && !accepted && !onlyMovesCards(entry.change)) {
        throw new Refusal("A page can change an agent's plan only in the user's name.");
      }
      const { plan } = applyChange(state.plan, entry.change);
      const before = new Set(state.plan.subtasks);
      const touched = { ...plan, subtasks: plan.subtasks.filter((subtask) => !before.has(subtask)) };
      const [issue] = planFileSchema.safeParse(touched).error?.issues ?? [];
      if (issue) throw new Refusal(`That change cannot be kept: ${String(issue.path.at(-1))} ${issue.message}.`);
    }
    state = reduce(state, entry);
  }
}

function onlyMovesCards({ ops }: Change): boolean {
  return ops.every((op) => op.type === "set-subtask" && Object.keys(op.fields).join() === "position");
}
