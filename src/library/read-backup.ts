import type * as z from "zod";
import { Refusal } from "../base/refusal";
import { count, excerpt, firstLines, messageOf, quote } from "../base/text";
import { planShape } from "../engine/journal/event-fields";
import { type Entry, EVENT_VERSION, entrySchema } from "../engine/journal/events";
import { checksumOf, type Replayed, sanitizeHistory } from "../engine/journal/history";
import { MAX_BACKUP_BYTES } from "../formats/backup-mark";
import { checkGraphSize } from "../plan/limits";
import { describeProblem, graphProblems } from "../plan/problems";
import { isRecord, planFileSchema } from "../plan/schema";
import { backupRecords } from "./backup-records";

/** Without this limit, a file of millions of empty plans would take minutes to reject. */
const MAX_UNREADABLE = 1000;
const MAX_LISTED = 3;

/** A plan from a backup, with the state that its history replays to. It has no approval, run or waiting agent. */
export type RestorablePlan = Replayed & { inBin: boolean };

/** Adds a message to `unreadable` for each plan that it skips. Throws a `Refusal` if it skips them all. */
export async function* readBackup(file: Blob, unreadable: string[]): AsyncGenerator<RestorablePlan> {
  if (file.size > MAX_BACKUP_BYTES) throw new Refusal("It is larger than 500 MB, the limit for a backup.");
  let total = 0;
  for await (const parse of backupRecords(file)) {
    total++;
    let name = "";
    try {
      const given = await parse();
      const plan = isRecord(given) ? given : {};
      if (typeof plan.name === "string") name = `, ${quote(plan.name)},`;
      yield readOne(plan);
    } catch (cause) {
      unreadable.push(`Plan ${total}${name} cannot be read. ${messageOf(cause)}`);
      if (unreadable.length > MAX_UNREADABLE)
        throw new Refusal(`More than ${count(MAX_UNREADABLE, "plan")} in it cannot be read. ${unreadable[0]}`);
    }
  }
  if (total > 0 && unreadable.length === total) throw new Refusal(describeUnreadable(unreadable));
}

export function describeUnreadable(unreadable: readonly string[]): string {
  return firstLines(unreadable, MAX_LISTED, (rest) => `${count(rest, "other plan")} cannot be read either.`).join(" ");
}

function readOne({ history: given, checksum, inBin }: Record<string, unknown>): RestorablePlan {
  if (!Array.isArray(given)) throw new Refusal('It has no "history" list.');
  const entries = given.map(readEntry);
  if (checksum !== undefined && checksum !== checksumOf(entries)) {
    throw new Refusal(
      'Its history has been altered since the backup was made. If that was meant, remove its "checksum" field.',
    );
  }
  const { history, state } = sanitizeHistory(entries);
  const { plan } = state;
  for (const shape of [planShape, planFileSchema]) check(shape, plan, "Its history ends in a damaged plan");
  checkGraphSize(plan.subtasks);
  const [problem] = graphProblems(plan.subtasks);
  if (problem) throw new Refusal(describeProblem(problem, quote));
  return { inBin: inBin === true, history, state };
}

function readEntry(given: unknown, index: number): Entry {
  const place = `Entry ${index + 1} of its history`;
  if (!isRecord(given)) throw new Refusal(`${place} is not an object.`);
  if (Number(given.version) > EVENT_VERSION)
    throw new Refusal("A newer Planvas wrote it. Update Planvas to restore it.");
  check(entrySchema(given.type), given, `${place} is damaged`);
  return given as Entry;
}

function check(shape: z.ZodType, value: unknown, message: string): void {
  const [issue] = shape.safeParse(value).error?.issues ?? [];
  if (issue) throw new Refusal(`${message}: "${excerpt(issue.path.join("."), 80)}" is missing or not valid.`);
}
