import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { tryParseJson } from "../../base/try-parse-json";
import { AppendLog, appendSchema } from "../../engine/journal/append-log";
import type { Entry } from "../../engine/journal/events";
import { FromNewerVersion, reduce } from "../../engine/journal/reduce";
import { initialState, type PlanState } from "../../engine/journal/state";
import { summaryOf } from "../../library/plan-summary";
import { isTorn, JsonLinesFile } from "./json-lines-file";
import { readKnownLength } from "./known-length";

/** A journal up to its first damage. */
export interface GoodPart {
  entries: Entry[];
  /** Absent if not even the first entry can be read. */
  state: PlanState | undefined;
  isDamaged: boolean;
}

/** Reads a whole journal, and changes nothing. Throws if the file cannot be read, or is from a newer Planvas. */
export function readGoodPart(path: string): GoodPart {
  const knownLength = readKnownLength(path);
  const log = new AppendLog();
  let isDamaged = false;
  const file = new JsonLinesFile(path);
  for (const record of file.read(0)) {
    const append = appendSchema.safeParse(tryParseJson(record)).data;
    const before = log.length;
    if (append && !log.add(append)) {
      isDamaged = true;
      break;
    }
    // A bad line that the journal went on from held nothing that anyone relied on.
    if (log.length > before) isDamaged = false;
    else if (!append && !isTorn(record)) isDamaged = true;
  }

  const entries: Entry[] = [];
  let state: PlanState | undefined;
  try {
    for (const entry of log.entries) {
      const next = replayed(state, entry);
      if (changesPlan(entry)) checkUsable(next);
      state = next;
      entries.push(entry);
    }
  } catch (error) {
    if (error instanceof FromNewerVersion) throw error;
    isDamaged = true;
  }
  return { entries, state, isDamaged: isDamaged || !isTorn(file.unfinishedLine) || entries.length < knownLength };
}

/** Like `reduce`, but throws if the entry is damaged. A later entry may hide that, though not from History or Undo. */
export function replayed(before: PlanState | undefined, entry: Entry): PlanState {
  const start = before ?? (entry.type === "created" && initialState(entry.plan));
  if (!start) throw new Refusal(msg("This plan's history is damaged: its beginning is missing."));
  // The reducer takes any unknown type for a newer release's, but none would be spelled like this.
  if (!/^[a-z-]+$/.test(entry.type ?? "")) throw new Refusal(msg("This plan's history is damaged: a type is garbled."));
  const state = reduce(start, entry);
  const isNamed = ({ name }: { name: unknown }) => typeof name === "string";
  if (changesPlan(entry) && !(isNamed(state.plan) && state.plan.subtasks.every(isNamed)))
    throw new Refusal(msg("This plan's history is damaged: a name is missing."));
  return state;
}

/** Throws if the plan is broken. The reducer checks nothing, so that would otherwise show only when the plan is used. */
export function checkUsable(state: PlanState): void {
  summaryOf("", state, 0);
}

function changesPlan({ type }: Entry): boolean {
  return type === "created" || type === "changed";
}
