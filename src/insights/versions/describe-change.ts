import { formatList, t, translate } from "../../base/i18n";
import { atMost } from "../../base/messages";
import { quote } from "../../base/text";
import type { Origin } from "../../engine/journal/events";
import type { ProposalRecord } from "../../engine/journal/state";
import type { Change } from "../../plan/change";
import type { Cause } from "../../plan/provenance";
import { shownTitleOf } from "../../plan/schema";
import type { Difference, Differences } from "./differences";

type Changed = Differences["parts"][number];

/** What a change did, in a line. */
export function whatChanged({ plan, parts }: Differences): string {
  const ofKind = (kind: Changed["kind"]) => parts.filter((part) => part.kind === kind);
  const [added, removed] = [ofKind("added"), ofKind("removed")];
  // Dependencies on a subtask are added and removed with it, so they are not mentioned.
  const changed = ofKind("changed").filter(
    ({ differences }) => added.length + removed.length === 0 || differences.some(({ field }) => field !== "dependsOn"),
  );
  const clauses = [
    added.length > 0 && t("Added {subtasks}", { subtasks: named(added) }),
    removed.length > 0 && t("Removed {subtasks}", { subtasks: named(removed) }),
    changed.length > 0 && whatChangedIn(changed),
    plan.length > 0 && t("Changed the plan: {fields}", { fields: labelsOf(plan) }),
  ];
  return clauses.filter(Boolean).join(" · ") || t("Edited, with no change");
}

function named(parts: readonly Changed[]): string {
  if (parts.length > 2) return t("{count, plural, one {# subtask} other {# subtasks}}", { count: parts.length });
  return formatList(parts.map(({ id, before, after }) => quote(shownTitleOf(after ?? before ?? { name: id }))));
}

function labelsOf(differences: readonly Difference[]): readonly string[] {
  return atMost(differences.map(({ field, label }) => (field === "dependsOn" ? t("Dependencies") : label)));
}

function whatChangedIn(parts: readonly Changed[]): string {
  const subtasks = named(parts);
  const fields = [...new Map(parts.flatMap(({ differences }) => differences).map((one) => [one.field, one])).values()];
  const [first] = parts;
  const only = fields.length === 1 ? fields[0]?.field : undefined;
  if (only === "name" && parts.length === 1 && first?.before)
    return t("Renamed {before} to {after}", { before: quote(shownTitleOf(first.before)), after: subtasks });
  if (only === "name") return t("Renamed {subtasks}", { subtasks });
  const all = (word: string) => parts.every(({ differences }) => differences[0]?.is === word);
  if (only === "abandoned" && all("yes")) return t("Abandoned {subtasks}", { subtasks });
  if (only === "abandoned" && all("no")) return t("Brought back {subtasks}", { subtasks });
  if (only === "pinned" && all("yes")) return t("Pinned {subtasks}", { subtasks });
  if (only === "pinned" && all("no")) return t("Unpinned {subtasks}", { subtasks });
  const plain = fields.length <= 2 && !fields.some(({ field }) => field === "abandoned" || field === "pinned");
  return plain
    ? t("Changed {subtasks}: {fields}", { subtasks, fields: labelsOf(fields) })
    : t("Changed {subtasks}", { subtasks });
}

const PROPOSERS: Record<Cause, string> = {
  replan: t("The reviewer"),
  final: t("The reviewer"),
  coverage: t("The check for gaps"),
  split: t("The planner"),
  explore: t("An exploration"),
  fix: t("The check for problems"),
  revision: t("The planner"),
};

const ORIGINS: Record<Origin, string> = {
  file: t("An imported file"),
  "foreign-file": t("An imported file"),
  "task-file": t("A task file"),
  link: t("A shared link"),
  example: t("An example"),
  copy: t("A copy of another plan"),
  fork: t("A version of another plan"),
  template: t("A template"),
};

export function whoStarted(origin: Origin | undefined): string {
  return (origin && ORIGINS[origin]) ?? t("You");
}

export function whoChanged({ author }: Change, proposed?: ProposalRecord): string {
  if (author === "user") return t("You");
  if (author === "file") return t("The file");
  const who = author === "agent" ? t("An agent") : proposed ? PROPOSERS[proposed.cause] : t("A model");
  const resolution = proposed?.fate;
  if (!resolution?.accepted) return who;
  const inPart = resolution.left.length > 0;
  if (resolution.by === "user")
    return inPart ? t("{who}, accepted in part by you", { who }) : t("{who}, accepted by you", { who });
  return inPart ? t("{who}, accepted in part automatically", { who }) : t("{who}, accepted automatically", { who });
}

/** A manual edit's reason is the name of its command, and these names say less than `whatChanged` does. */
const GENERIC_REASON =
  /^(Edit (a subtask|the plan)|(Add|Insert) a subtask|(Add|Remove) a dependency|(Delete|Abandon) \S+ subtasks?)$/;

export function whyChanged({ author, reason, via }: Change): string | undefined {
  const change = translate(reason);
  if (via) return via === "undo" ? t("Undo: {change}", { change }) : t("Redo: {change}", { change });
  return author === "user" && GENERIC_REASON.test(reason) ? undefined : change || undefined;
}
