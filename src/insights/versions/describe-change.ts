import { capitalised, count, listOf, quote } from "../../base/text";
import type { Origin } from "../../engine/journal/events";
import type { ProposalRecord } from "../../engine/journal/state";
import type { Change } from "../../plan/change";
import type { Cause } from "../../plan/provenance";
import { titleOf } from "../../plan/schema";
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
    added.length > 0 && `added ${named(added)}`,
    removed.length > 0 && `removed ${named(removed)}`,
    changed.length > 0 && whatChangedIn(changed),
    plan.length > 0 && `changed the plan's ${labelsOf(plan)}`,
  ];
  const line = clauses.filter(Boolean).join(", ") || "typed, and left it as it was";
  return capitalised(line);
}

function named(parts: readonly Changed[]): string {
  if (parts.length > 2) return count(parts.length, "subtask");
  return listOf(parts.map(({ id, before, after }) => quote(titleOf(after ?? before ?? { name: id }))));
}

function labelsOf(differences: readonly Difference[]): string {
  return listOf(differences.map(({ field, label }) => (field === "dependsOn" ? "dependencies" : label.toLowerCase())));
}

function whatChangedIn(parts: readonly Changed[]): string {
  const subjects = named(parts);
  const fields = [...new Map(parts.flatMap(({ differences }) => differences).map((one) => [one.field, one])).values()];
  const [first] = parts;
  const only = fields.length === 1 ? fields[0]?.field : undefined;
  if (only === "name" && parts.length === 1 && first?.before)
    return `renamed ${quote(titleOf(first.before))} to ${subjects}`;
  if (only === "name") return `renamed ${subjects}`;
  const all = (word: string) => parts.every(({ differences }) => differences[0]?.is === word);
  if (only === "abandoned" && (all("yes") || all("no")))
    return `${all("yes") ? "abandoned" : "brought back"} ${subjects}`;
  if (only === "pinned" && (all("yes") || all("no"))) return `${all("yes") ? "pinned" : "unpinned"} ${subjects}`;
  const plain = fields.length <= 2 && !fields.some(({ field }) => field === "abandoned" || field === "pinned");
  return plain ? `changed the ${labelsOf(fields)} of ${subjects}` : `changed ${subjects}`;
}

const PROPOSERS: Record<Cause, string> = {
  replan: "The reviewer",
  final: "The reviewer",
  coverage: "The coverage check",
  split: "The planner",
  explore: "An exploration",
  fix: "The critic",
  revision: "The planner",
};

const ORIGINS: Record<Origin, string> = {
  file: "An imported file",
  "foreign-file": "An imported file",
  "task-file": "A task file",
  link: "A shared link",
  example: "An example",
  copy: "A copy of another plan",
  fork: "A fork of another plan",
  template: "A template",
};

export function whoStarted(origin: Origin | undefined): string {
  return (origin && ORIGINS[origin]) ?? "You";
}

export function whoChanged({ author }: Change, proposed?: ProposalRecord): string {
  if (author === "user") return "You";
  if (author === "file") return "The file";
  const who = author === "agent" ? "An agent" : proposed ? PROPOSERS[proposed.cause] : "A model";
  const resolution = proposed?.fate;
  if (!resolution?.accepted) return who;
  return `${who}, accepted${resolution.left.length > 0 ? " in part" : ""} ${resolution.by === "user" ? "by you" : "automatically"}`;
}

/** A manual edit's reason is the name of its command, and these names say less than `whatChanged` does. */
const GENERIC_REASON =
  /^(Edit (a subtask|the plan)|(Add|Insert) a subtask|(Add|Remove) a dependency|(Delete|Abandon) \S+ subtasks?)$/;

export function whyChanged({ author, reason, via }: Change): string | undefined {
  if (via) return `${via === "undo" ? "Undo" : "Redo"}: ${reason}`;
  return author === "user" && GENERIC_REASON.test(reason) ? undefined : reason || undefined;
}
