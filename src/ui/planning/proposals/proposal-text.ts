import { t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import type { ProposalRecord } from "../../../engine/journal/state";
import { graphOf } from "../../../plan/graph";
import type { Cause } from "../../../plan/provenance";
import { type Plan, shownTitleOf } from "../../../plan/schema";
import type { ProposalPreview } from "./proposal-preview";

const HEADLINES: Record<Cause, (name: string) => string> = {
  replan: (name) => t("After checking {name}, the model suggests changing the plan.", { name }),
  final: (name) => t("The goal looks met after {name}, so the model suggests skipping the rest.", { name }),
  coverage: () => t("The answer has gaps, and these subtasks would fill them."),
  split: (name) => t("The model suggests splitting {name}.", { name }),
  explore: (name) => t("This path would take the place of {name}.", { name }),
  fix: () => t("The model suggests this fix for a problem in the plan."),
  revision: () => t("This is the change that you asked for."),
};

/** Warns when accepting only some parts would duplicate or drop a subtask's work. */
export function partialAcceptWarning({ proposed, parts, left }: ProposalPreview): string | undefined {
  const added = parts.filter(({ kind }) => kind === "added");
  const removed = parts.find(({ kind, id }) => kind === "removed" && id === proposed.about);
  if (!removed?.before || added.length === 0) return undefined;
  const name = quote(shownTitleOf(removed.before));
  const replaced = added.some(({ id }) => !left.has(id));
  if (left.has(removed.id))
    return replaced ? t("{name} would stay, beside what was to replace it.", { name }) : undefined;
  return replaced ? undefined : t("Nothing would take the place of {name}, so its work would not be done.", { name });
}

/** Who proposes what, in a sentence. */
export function headlineOf(plan: Plan, { cause, about, seen, change }: ProposalRecord): string {
  if (change.author === "agent") return t("The agent wants to change the plan that you approved.");
  const subject = [graphOf(plan).get(about ?? ""), ...seen].find(
    (subtask) => subtask && subtask.id === (about ?? subtask.id),
  );
  return HEADLINES[cause](quote(shownTitleOf(subject ?? { name: "" })));
}
