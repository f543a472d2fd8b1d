import { joinTranslated, t } from "../base/i18n";
import { msg } from "../base/messages";
import { messageOf } from "../base/text";
import type { Entry } from "../engine/journal/events";
import { checksumOf, historyStartsWith } from "../engine/journal/history";
import { withRenaming } from "../engine/status/copy-title";
import type { PlanStore } from "./plan-store";
import type { PlanSummary } from "./plan-summary";
import { describeUnreadable, type RestorablePlan, readBackup } from "./read-backup";

type Stored = Pick<PlanSummary, "key" | "length" | "deletedAt">;

export interface RestoreTarget extends Pick<PlanStore, "add" | "setInBin" | "erase"> {
  plans: readonly Stored[];
  firstEntry(plan: Stored): Promise<Entry | undefined>;
  history(key: string): Promise<readonly Entry[]>;
  newKey(): string;
}

/** The effect of restoring a backup. A restore only ever adds to a library. */
interface Restoration {
  added: { key: string; inBin: boolean }[];
  /** How many added plans are another version of an existing plan, and were renamed to tell them apart. */
  copies: number;
  /** The keys of plans that are in this library's bin but not in the backup's, and are to be taken out of the bin. */
  outOfBin: Set<string>;
  /** How many plans the library already has, unchanged or with later changes. */
  present: number;
  unreadable: string[];
}

/**
 * Adds the backup's readable plans that the library lacks, one at a time, and says what happened. If it rejects, the
 * library is as it was.
 */
export async function restore(
  file: Blob,
  library: RestoreTarget,
  now: string,
): Promise<{ text: string; partial: boolean }> {
  const result: Restoration = { added: [], copies: 0, outOfBin: new Set(), present: 0, unreadable: [] };
  const versions = await byFirstEntry(library);
  try {
    for await (const plan of readBackup(file, result.unreadable))
      await restorePlan(plan, versions.get(checksumOf(plan.history.slice(0, 1))) ?? [], library, result, now);
    for (const key of result.outOfBin) await library.setInBin(key, false);
  } catch (error) {
    const isUndone = result.added.length === 0 || (await library.erase(result.added).catch(() => false));
    if (isUndone) throw error;
    const text = t(
      "The restore stopped after {count, plural, one {# plan} other {# plans}}. {cause} Restore the file again to add the rest.",
      { count: result.added.length, cause: messageOf(error) },
    );
    return { text, partial: true };
  }
  const { unreadable } = result;
  return { text: joinTranslated([describe(result), describeUnreadable(unreadable)]), partial: unreadable.length > 0 };
}

/** Versions of one plan have the same first entry, so no other plan's history need be read. */
async function byFirstEntry(library: RestoreTarget): Promise<Map<string, Stored[]>> {
  const versions = new Map<string, Stored[]>();
  for (const plan of library.plans) {
    const first = await library.firstEntry(plan);
    const checksum = checksumOf(first ? [first] : []);
    versions.set(checksum, [...(versions.get(checksum) ?? []), plan]);
  }
  return versions;
}

async function restorePlan(
  plan: RestorablePlan,
  versions: readonly Stored[],
  library: RestoreTarget,
  result: Restoration,
  at: string,
): Promise<void> {
  const upToDate: Stored[] = [];
  for (const stored of versions)
    if (historyStartsWith(await library.history(stored.key), plan.history)) upToDate.push(stored);
  const [existing] = upToDate;
  if (!existing) {
    const isCopy = versions.length > 0;
    const whole = isCopy
      ? withRenaming(plan, { suffix: t("(from backup)"), reason: msg("Restore from a backup"), at })
      : plan;
    const place = { key: library.newKey(), inBin: plan.inBin };
    await library.add([{ ...whole, ...place }]);
    result.added.push(place);
    if (isCopy) result.copies++;
  } else if (plan.inBin || upToDate.some(({ deletedAt }) => !deletedAt) || result.outOfBin.has(existing.key))
    result.present++;
  else result.outOfBin.add(existing.key);
}

function describe({ added, copies, outOfBin, present }: Restoration): string {
  const restored = added.length + outOfBin.size;
  const binned = added.filter(({ inBin }) => inBin).length;
  if (restored + present === 0) return t("The backup has no plans in it.");
  return joinTranslated([
    restored === 0 && t("Nothing to restore."),
    restored > 0 && binned === 0 && t("Restored {count, plural, one {# plan} other {# plans}}.", { count: restored }),
    binned > 0 &&
      t("Restored {count, plural, one {# plan} other {# plans}}, {binned, number} of them to the bin.", {
        count: restored,
        binned,
      }),
    copies > 0 &&
      t(
        "{count, plural, one {# plan differs} other {# plans differ}} from what is here, so both are kept: look for “(from backup)”.",
        { count: copies },
      ),
    present > 0 && t("{count, plural, one {# plan is} other {# plans are}} already here.", { count: present }),
  ]);
}
