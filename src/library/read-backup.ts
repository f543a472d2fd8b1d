import type * as z from "zod";
import { addMessages, joinMessages, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt, firstLines, messageOf, quote } from "../base/text";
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
  if (file.size > MAX_BACKUP_BYTES) throw new Refusal(msg("It is larger than 500 MB, the limit for a backup."));
  let total = 0;
  for await (const parse of backupRecords(file)) {
    total++;
    let name: string | undefined;
    try {
      const given = await parse();
      const plan = isRecord(given) ? given : {};
      if (typeof plan.name === "string") name = quote(plan.name);
      yield readOne(plan);
    } catch (cause) {
      const which = name
        ? msg("Plan {number}, {name}, cannot be read.", { number: total, name })
        : msg("Plan {number} cannot be read.", { number: total });
      unreadable.push(joinMessages([which, messageOf(cause)]));
      if (unreadable.length > MAX_UNREADABLE)
        throw new Refusal(
          joinMessages([
            msg("More than {count, number} plans in it cannot be read.", { count: MAX_UNREADABLE }),
            unreadable[0],
          ]),
        );
    }
  }
  if (total > 0 && unreadable.length === total) throw new Refusal(describeUnreadable(unreadable));
}

export function describeUnreadable(unreadable: readonly string[]): string {
  const others = (count: number) =>
    msg("{count, plural, one {# other plan} other {# other plans}} cannot be read either.", { count });
  return joinMessages(firstLines(unreadable, MAX_LISTED, others));
}

function readOne({ history: given, checksum, inBin }: Record<string, unknown>): RestorablePlan {
  if (!Array.isArray(given)) throw new Refusal(msg('It has no "history" list.'));
  const entries = given.map(readEntry);
  if (checksum !== undefined && checksum !== checksumOf(entries)) {
    throw new Refusal(
      msg('Its history has been altered since the backup was made. If that was meant, remove its "checksum" field.'),
    );
  }
  const { history, state } = sanitizeHistory(entries);
  const { plan } = state;
  for (const shape of [planShape, planFileSchema]) {
    const field = invalidField(shape, plan);
    if (field !== undefined)
      throw new Refusal(msg('Its history ends in a damaged plan: "{field}" is missing or not valid.', { field }));
  }
  checkGraphSize(plan.subtasks);
  const [problem] = graphProblems(plan.subtasks);
  if (problem) throw new Refusal(describeProblem(problem, quote));
  // Its summary may repeat one of them.
  addMessages(state.messages.values());
  return { inBin: inBin === true, history, state };
}

function readEntry(given: unknown, index: number): Entry {
  const number = index + 1;
  if (!isRecord(given)) throw new Refusal(msg("Entry {number} of its history is not an object.", { number }));
  if (Number(given.version) > EVENT_VERSION)
    throw new Refusal(msg("A newer Planvas wrote it. Update Planvas to restore it."));
  const field = invalidField(entrySchema(given.type), given);
  if (field !== undefined)
    throw new Refusal(
      msg('Entry {number} of its history is damaged: "{field}" is missing or not valid.', { number, field }),
    );
  return given as Entry;
}

function invalidField(shape: z.ZodType, value: unknown): string | undefined {
  const [issue] = shape.safeParse(value).error?.issues ?? [];
  return issue && excerpt(issue.path.join("."), 80);
}
