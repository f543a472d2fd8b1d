import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { Refusal } from "../../base/refusal";
import { canonicalJson } from "../../plan/records";
import { type Entry, EVENT_VERSION, type PlanEvent } from "./events";
import { reduce } from "./reduce";
import { initialState, isRunning, type PlanState } from "./state";

export function replay(history: readonly Entry[]): PlanState {
  const [first] = history;
  if (first?.type !== "created") throw new Refusal("Its history does not begin with the making of the plan.");
  return history.reduce(reduce, initialState(first.plan));
}

/** Drops approvals, budgets, auto-accept and tool consent. Only the user can grant these, so no file may carry them. */
export function withoutGrants(history: readonly Entry[]): Entry[] {
  return history.filter((entry) => !isGrant(entry));
}

function isGrant(event: PlanEvent): boolean {
  if (event.type === "item-step") return isGrant(event.step);
  return event.type === "tool-decided" ? event.allowed : event.type === "approved" || event.type === "allowed";
}

/** Prepares an imported history for storing: removes its grants, and ends any run that is in progress. */
export function sanitizeHistory(imported: readonly Entry[]): { history: Entry[]; state: PlanState } {
  const history = withoutGrants(imported);
  const state = replay(history);
  if (!isRunning(state)) return { history, state };
  const at = history.at(-1)?.at ?? "";
  const end: Entry = { type: "run-ended", ending: { why: "interrupted" }, version: EVENT_VERSION, at };
  return { history: [...history, end], state: reduce(state, end) };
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
  return withoutGrants(history).filter((entry) => entry.type !== "run-ended" || entry.ending.why !== "interrupted");
}

export function checksumOf(history: readonly unknown[]): string {
  const hash = sha256.create();
  for (const entry of history) hash.update(utf8ToBytes(canonicalJson(entry)));
  return bytesToHex(hash.digest()).slice(0, 24);
}
