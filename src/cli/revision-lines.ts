import { english } from "../base/format-message";
import { atMost } from "../base/messages";
import { excerpt, quote } from "../base/text";
import { graphOf } from "../plan/graph";
import type { ProposalPart } from "../plan/proposal";
import { type Plan, type Subtask, titleOf } from "../plan/schema";
import type { RevisionResult } from "../planning/revising/revise";

const SIGNS = { added: "+", changed: "~", removed: "-" };
const FIELDS = [
  "name",
  "description",
  "expectedOutcome",
  "complexity",
  "dependsOn",
  "tools",
  "section",
  "forEach",
] as const;

/** A revision as a diff: a line for each subtask, and under it one for each field. */
export function revisionLines(before: Plan, revised: RevisionResult): string[] {
  const { plan, reason, taken, left, corrections, rewrites, reordering } = revised;
  // Diff the two plans, since declining a part may have changed the dependencies of another subtask.
  const removed = taken.filter(({ kind }) => kind === "removed").flatMap((part) => part.before ?? []);
  const diff = [
    ...removed.map((subtask) => `${heading("removed", subtask)}${subtask.outcome ? ", with its outcome" : ""}`),
    ...plan.subtasks.flatMap((after) => {
      const was = graphOf(before).get(after.id);
      const fields = fieldLines(was, after);
      return was && fields.length === 0 ? [] : [heading(was ? "changed" : "added", after), ...fields];
    }),
    ...corrections.map(({ was, is }) => `~ assumption: ${JSON.stringify(was)} → ${JSON.stringify(is)}`),
    ...rewrites.map(({ subtask, text, replacement }) => {
      const place = subtask === undefined ? "answer" : `outcome of ${excerpt(subtask, 60)}`;
      return `~ ${place}: ${JSON.stringify(text)} → ${JSON.stringify(replacement)}`;
    }),
    ...(reordering ? [`~ order: ${JSON.stringify(reordering.was)} → ${JSON.stringify(reordering.is)}`] : []),
  ];
  const changed = [
    taken.length > 0 && english("{count, plural, one {# subtask} other {# subtasks}}", { count: taken.length }),
    corrections.length > 0 &&
      english("{count, plural, one {# assumption} other {# assumptions}}", { count: corrections.length }),
    rewrites.length > 0 && english("{count, plural, one {# passage} other {# passages}}", { count: rewrites.length }),
    reordering && "the order",
  ].flatMap((part) => part || []);
  const declined = atMost(left.map(({ id }) => quote(id)));
  return [
    ...(reason ? [reason] : []),
    ...diff,
    ...(declined.length > 0
      ? [english("Left as it was, since --subtask does not name it: {declined}.", { declined })]
      : []),
    changed.length > 0
      ? english("Revised {changed} of {name}.", { changed, name: quote(plan.name) })
      : "Nothing was changed.",
  ];
}

function heading(kind: ProposalPart["kind"], subtask: Subtask): string {
  return `${SIGNS[kind]} ${excerpt(subtask.id, 60)}: ${excerpt(titleOf(subtask), 120)}`;
}

function fieldLines(before: Subtask | undefined, after: Subtask): string[] {
  return FIELDS.flatMap((field) => {
    const [was, is] = [before?.[field], after[field]].map((value) =>
      value && Object.keys(value).length > 0 ? JSON.stringify(value) : "none",
    );
    if (was === is || (!before && field === "name")) return [];
    return `    ${field}: ${before ? `${was} → ` : ""}${is}`;
  });
}
