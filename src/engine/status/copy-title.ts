import { withMessages } from "../../base/messages";
import { opsBetween } from "../../plan/ops-between";
import type { Plan, Subtask } from "../../plan/schema";
import { type Entry, EVENT_VERSION } from "../journal/events";
import { withTitleSuffix } from "../journal/fingerprint";
import type { Replayed } from "../journal/history";
import { reduce } from "../journal/reduce";
import { itemListOf } from "./item-list";

/**
 * Renames a copy, as in "Poem (copy)". A plan with no goal has its title in its fingerprints, and such a name asks for
 * nothing new, so whatever was up to date is stamped again.
 */
export function withCopyTitle(plan: Plan, name: string): Plan {
  const renamed = { ...plan, name };
  if (plan.description) return renamed;
  const [before, after] = [withTitleSuffix(plan, ""), withTitleSuffix(renamed, "")];
  const stamp = <Item extends { fingerprint?: string }>(item: Item): Item =>
    item.fingerprint?.endsWith(before) ? { ...item, fingerprint: item.fingerprint.replace(before, after) } : item;
  const stampWork = <Owner extends Plan | Subtask>(owner: Owner): Owner => ({
    ...stamp(owner),
    ...(owner.notesSoFar && { notesSoFar: stamp(owner.notesSoFar) }),
    ...(owner.rejectedReply && { rejectedReply: stamp(owner.rejectedReply) }),
  });
  return {
    ...stampWork(renamed),
    ...(plan.coverageRounds && { coverageRounds: plan.coverageRounds.map(stamp) }),
    subtasks: plan.subtasks.map((subtask) => ({
      ...stampWork(subtask),
      ...(subtask.draftOutcome && { draftOutcome: stamp(subtask.draftOutcome) }),
      ...(subtask.toolCallsSoFar && { toolCallsSoFar: stamp(subtask.toolCallsSoFar) }),
      ...(subtask.itemResults && { itemResults: rekeyedItems(subtask, plan, renamed) }),
    })),
  };
}

/** Adds a suffix to the plan's name, to tell it from another version of the same plan. */
export function withRenaming(
  { history, state }: Replayed,
  { suffix, reason, at }: { suffix: string; reason: string; at: string },
): Replayed {
  const ops = opsBetween(state.plan, withCopyTitle(state.plan, `${state.plan.name} ${suffix}`));
  const renaming: Entry = withMessages({
    type: "changed",
    change: { author: "user", reason, ops },
    version: EVENT_VERSION,
    at,
  });
  return { history: [...history, renaming], state: reduce(state, renaming) };
}

function rekeyedItems(subtask: Subtask, before: Plan, after: Plan): Subtask["itemResults"] {
  const [old, renewed] = [itemListOf(before, subtask), itemListOf(after, subtask)];
  return subtask.itemResults?.map((result) => {
    const index = old?.byKey.get(result.key)?.index;
    return { ...result, key: renewed?.items[index ?? -1]?.key ?? result.key };
  });
}
