import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { resetInProgress } from "../../plan/compare-fields";
import { opsBetween } from "../../plan/ops-between";
import { canonicalJson } from "../../plan/records";
import { type Entry, EVENT_VERSION, type PlanEvent } from "./events";
import { reduce } from "./reduce";
import { initialState, isRunning, type PlanState } from "./state";
import { isAgentEntry } from "./supervision/reduce";

const TAKE_OVER = msg("Take over from the agent");
const AGENT_GONE = { by: "rule", accepted: false, reason: TAKE_OVER } as const;

export function replay(history: readonly Entry[]): PlanState {
  const [first] = history;
  if (first?.type !== "created") throw new Refusal(msg("Its history does not begin with the making of the plan."));
  return history.reduce(reduce, initialState(first.plan));
}

/** Drops approvals, budgets, auto-accept, consent and the repository. Only the user grants these, so no file carries them. */
export function withoutGrants(history: readonly Entry[]): Entry[] {
  return history.filter((entry) => !isGrant(entry));
}

function isGrant(event: PlanEvent): boolean {
  if (event.type === "item-step") return isGrant(event.step);
  if (event.type === "tool-decided" || event.type === "permission-answered") return event.allowed;
  return event.type === "approved" || event.type === "allowed" || event.type === "coding-allowed";
}

/**
 * Prepares an imported history for storing: removes its grants, and ends any run that is in progress. An agent's plan
 * becomes the user's own, since no agent works on the copy.
 */
export function sanitizeHistory(imported: readonly Entry[]): Replayed {
  const ended = endingRun(withoutGrants(imported).filter((entry) => !isAgentEntry(entry)));
  return imported.some(isAgentEntry) ? withoutAgentsWork(ended) : ended;
}

/** Closes what the agent had proposed, and reopens the subtasks that it had started. */
function withoutAgentsWork({ history, state }: Replayed): Replayed {
  const head = { version: EVENT_VERSION, at: history.at(-1)?.at ?? "" };
  const ops = opsBetween(state.plan, resetInProgress(state.plan));
  const added: Entry[] = state.proposals
    .filter(({ fate }) => !fate)
    .map(({ id }) => ({ type: "proposal-closed", id, fate: AGENT_GONE, ...head }));
  if (ops.length > 0) added.push({ type: "changed", change: { author: "user", reason: TAKE_OVER, ops }, ...head });
  return { history: [...history, ...added], state: added.reduce(reduce, state) };
}

/** A history, and the state that it replays to. */
export interface Replayed {
  history: readonly Entry[];
  state: PlanState;
}

/** Marks a run that is in progress as interrupted. */
export function endingRun(history: readonly Entry[]): Replayed {
  const state = replay(history);
  if (!isRunning(state)) return { history, state };
  const at = history.at(-1)?.at ?? "";
  const end: Entry = { type: "run-ended", ending: { why: "interrupted" }, version: EVENT_VERSION, at };
  return { history: [...history, end], state: reduce(state, end) };
}

export function isInterruption(entry: Entry): boolean {
  return entry.type === "run-ended" && entry.ending.why === "interrupted";
}

/** Whether `part` is a prefix of `whole`. */
export function historyStartsWith(whole: readonly Entry[], part: readonly Entry[]): boolean {
  const [all, some] = [comparable(whole), comparable(part)];
  return some.every(
    (entry, index) => entry.at === all[index]?.at && canonicalJson(entry) === canonicalJson(all[index]),
  );
}

/** The history without the entries that `sanitizeHistory` removes or adds. */
function comparable(history: readonly Entry[]): Entry[] {
  return withoutGrants(history).filter((entry) => !isInterruption(entry) && !isAgentEntry(entry) && !isTakeOver(entry));
}

function isTakeOver(entry: Entry): boolean {
  if (entry.type === "changed") return entry.change.reason === TAKE_OVER;
  return entry.type === "proposal-closed" && !entry.fate.accepted && entry.fate.reason === TAKE_OVER;
}

export function checksumOf(history: readonly unknown[]): string {
  const checksum = runningChecksum();
  for (const entry of history) checksum.add(entry);
  return checksum.digest();
}

export function runningChecksum() {
  const hash = sha256.create();
  return {
    add: (entry: unknown) => void hash.update(utf8ToBytes(canonicalJson(entry))),
    digest: () => bytesToHex(hash.digest()).slice(0, 24),
  };
}
