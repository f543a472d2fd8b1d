import * as z from "zod";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { type Entry, EVENT_VERSION, entrySchema } from "../../engine/journal/events";
import { approvalHash } from "../../engine/journal/fingerprint";
import { isRunning, type PlanState } from "../../engine/journal/state";
import { callsAwaitingUser } from "../../engine/scheduler/consent";
import { requestsAwaitingUser } from "../../engine/status/coding-status";
import { openProposals } from "../../engine/status/open-proposals";
import { isWatched, ONLY_WATCHED } from "../../engine/status/watched";
import { applyChange, type Change } from "../../plan/change";
import { graphOf } from "../../plan/graph";
import { checkGraphSize } from "../../plan/limits";
import { describeProblem, graphProblems } from "../../plan/problems";
import { type Plan, planFileSchema } from "../../plan/schema";

// What a page sends is a request. The local command checks it against its own copy of the plan before storing it.

/**
 * Who may record each kind of entry: any page on a plan that the user owns, on an agent's plan (`supervisor`) or on
 * both, or only the page that holds the run's lease. No page writes what an agent does, or creates a plan twice.
 */
const AUTHORS: Record<Entry["type"], "anyone" | "owner" | "supervisor" | "runner" | "no page"> = {
  created: "no page",
  changed: "anyone",
  reopened: "anyone",
  "part-chosen": "anyone",
  "proposal-closed": "anyone",
  "finding-dismissed": "anyone",

  approved: "owner",
  allowed: "owner",
  proposed: "owner",
  criticised: "owner",
  spent: "owner",
  "message-sent": "owner",
  "message-answered": "owner",
  "message-failed": "owner",
  "conversation-cleared": "owner",
  "file-read": "owner",
  "clashes-seen": "owner",
  "run-widened": "owner",
  "run-paused": "owner",
  "tool-decided": "owner",
  "item-reopened": "owner",

  "coding-allowed": "owner",
  "permission-answered": "owner",
  "agent-told": "owner",
  "change-accepted": "owner",
  "run-started": "runner",
  "run-ended": "runner",
  evaluated: "runner",
  started: "runner",
  asked: "runner",
  "notes-taken": "runner",
  "set-back": "runner",
  released: "runner",
  drafted: "runner",
  faltered: "runner",
  decided: "runner",
  "sent-back": "runner",
  accepted: "runner",
  reused: "runner",
  failed: "runner",
  "tools-requested": "runner",
  "tool-asked": "runner",
  "tools-resumed": "runner",
  "tool-started": "runner",
  "tool-returned": "runner",
  "tool-lost": "runner",
  "item-started": "runner",
  "item-step": "runner",
  "item-ended": "runner",

  reviewed: "supervisor",
  noted: "supervisor",
  "agent-paused": "supervisor",

  "base-chosen": "no page",
  "worker-assigned": "no page",
  "work-located": "no page",
  "work-committed": "no page",
  "work-checked": "no page",
  "permission-asked": "no page",
  "agent-heard": "no page",
  "work-resumed": "no page",
  submitted: "no page",
  shown: "no page",
  heard: "no page",
  closed: "no page",
};

function authorOf(entry: Entry) {
  if (entry.type === "run-ended" && entry.ending.why === "stopped") return "owner";
  if (entry.type === "approved" && entry.by === "rule") return "runner";
  return AUTHORS[entry.type === "item-step" ? entry.step.type : entry.type];
}

export function needsLease(entry: Entry): boolean {
  return authorOf(entry) === "runner";
}

type Fields = Readonly<Record<string, unknown>>;

const headSchema = z.object({
  type: z.string().refine((type) => Object.hasOwn(AUTHORS, type)),
  version: z.literal(EVENT_VERSION),
});

/** Checks the entries' shape. A bad entry would stay in the journal for every process to read. */
export function entriesFromPage(given: readonly unknown[]): Entry[] {
  return given.map((entry) => {
    const type = headSchema.safeParse(entry).data?.type;
    if (type === undefined || !entrySchema(type).safeParse(entry).success) {
      throw new Refusal(
        msg("The local server cannot read that change. Reload the page, as it may be of another version."),
      );
    }
    return entry as Entry;
  });
}

export function checkNewPlan(plan: Plan): void {
  checkFields(plan);
  checkGraphSize(plan.subtasks);
  const [problem] = graphProblems(plan.subtasks);
  if (problem) throw new Refusal(describeProblem(problem, quote));
}

/** Refuses an entry that no page may add in this state. Whether the page holds the lease is for the caller to check. */
export function checkPageEntry(state: PlanState, entry: Entry): void {
  const author = authorOf(entry);
  const isAgents = state.supervision !== undefined;
  if (isAgents ? author !== "anyone" && author !== "supervisor" : author === "runner" && isWatched(state))
    throw new Refusal(ONLY_WATCHED);
  if (!isAgents && (author === "supervisor" || author === "no page"))
    throw new Refusal(msg("A page cannot record {type} in this plan.", { type: quote(entry.type) }));
  if (author === "runner" && entry.type !== "run-started" && !isRunning(state))
    throw new Refusal(msg("This plan is not running."));

  if (entry.type === "changed") checkChange(state, entry);
  else if (entry.type === "approved") checkApprovals(state, entry.approvals);
  else if (entry.type === "permission-answered") checkRequest(state, entry);
  else if (entry.type === "tool-decided") checkConsent(state, entry);
  else if (entry.type === "item-step" && entry.step.type === "tool-decided") checkConsent(state, entry.step, entry.key);
}

function checkChange(state: PlanState, { change, proposal }: Extract<Entry, { type: "changed" }>): void {
  const accepted = openProposals(state).some(({ id }) => id === proposal);
  if (state.supervision && change.author !== "user" && !accepted && !onlyMovesCards(change))
    throw new Refusal(msg("A page can change an agent's plan only in the user's name."));
  const { plan } = applyChange(state.plan, change);
  const before = graphOf(state.plan);
  const edited = plan.subtasks.filter((subtask) => subtask !== before.get(subtask.id));
  // Only what the change sets, so that a value from an earlier release cannot block every edit.
  checkFields({
    ...changedFields(plan, state.plan),
    subtasks: edited.map((subtask) => ({ ...changedFields(subtask, before.get(subtask.id)), name: subtask.name })),
  });
}

function changedFields(after: Fields, before: Fields = {}): Fields {
  return Object.fromEntries(Object.entries(after).filter(([key, value]) => value !== before[key]));
}

function onlyMovesCards({ ops }: Change): boolean {
  return ops.every((op) => op.type === "set-subtask" && Object.keys(op.fields).join() === "position");
}

function checkFields(plan: Fields & { subtasks: readonly Fields[] }): void {
  const refusal = (field: string, problem: string) =>
    new Refusal(msg("That change cannot be kept: {field} {problem}.", { field, problem }));
  const { data, error } = planFileSchema.safeParse(plan);
  const [issue] = error?.issues ?? [];
  if (issue) throw refusal(String(issue.path.at(-1)), issue.message);
  // The schema mends a file's values, such as a word in place of a list. An entry is stored as it was sent.
  const read: readonly (Fields | undefined)[] = [data, ...(data?.subtasks ?? [])];
  for (const [index, given] of [plan, ...plan.subtasks].entries()) {
    for (const [key, value] of Object.entries(given)) {
      const mended = read[index]?.[key] ?? value;
      if (typeof mended !== typeof value) throw refusal(key, msg("has the wrong type"));
    }
  }
}

/** Only a subtask as it stands can be approved, never a version that it may take later. */
function checkApprovals({ plan }: PlanState, approvals: readonly [string, string | null][]): void {
  for (const [id, hash] of approvals) {
    const subtask = graphOf(plan).get(id);
    if (hash !== null && (!subtask || hash !== approvalHash(plan, subtask)))
      throw new Refusal(msg("That subtask has changed since it was shown. Read it, and approve it again."));
  }
}

function checkConsent(state: PlanState, { target, id }: { target: string; id: string }, item?: string): void {
  const waits = callsAwaitingUser(state).some(
    (one) => one.target === target && one.item === item && one.call.id === id,
  );
  if (!waits) throw new Refusal(msg("That call no longer waits for an answer."));
}

function checkRequest(state: PlanState, { target, id }: Extract<Entry, { type: "permission-answered" }>): void {
  if (!requestsAwaitingUser(state).some((open) => open.target === target && open.request.id === id))
    throw new Refusal(msg("That request no longer waits for an answer."));
}
