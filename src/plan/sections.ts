import { memo } from "../base/memo";
import { msg } from "../base/messages";
import { singleLine } from "../base/text";
import { byUser, type Edit } from "./edits";
import { forEachOf } from "./for-each";
import { graphOf, reachableFrom } from "./graph";
import { type Plan, type Subtask, titleOf } from "./schema";

/** The heading of the answer's section that a subtask writes, if it writes one. */
export function sectionOf({ section }: Pick<Subtask, "section">): string | undefined {
  return (typeof section === "string" && singleLine(section).replace(/^#+ /, "")) || undefined;
}

/** A subtask whose outcome goes into the answer word for word. */
export interface AnswerPart {
  subtask: Subtask;
  heading: string;
}

const NONE: readonly AnswerPart[] = [];

const isKept = ({ state, abandonedBy }: Subtask) => state !== "ABANDONED" || abandonedBy === "failure";

/**
 * The parts that code joins into the answer, in order: the sections, and under its own name each subtask whose work
 * would otherwise reach nobody. Empty if a model writes the answer, or if one table is all of it.
 */
export const joinedParts = memo((plan: Plan): readonly AnswerPart[] => {
  const hasSections = plan.subtasks.some((subtask) => sectionOf(subtask) && isKept(subtask));
  if (!hasSections && !plan.subtasks.some(forEachOf)) return NONE;
  const parts = plan.subtasks.filter(
    (subtask) => isKept(subtask) && (sectionOf(subtask) || isUnused(plan, subtask, hasSections)),
  );
  const hasTableAmongOthers = parts.some(forEachOf) && (parts.length > 1 || parts[0]?.partOfAnswer);
  if (!hasSections && !hasTableAmongOthers) return NONE;
  return parts.map((subtask) => ({ subtask, heading: sectionOf(subtask) ?? titleOf(subtask) }));
});

/** Whether no later subtask carries this one's outcome into the answer. */
function isUnused(plan: Plan, subtask: Subtask, hasSections: boolean): boolean {
  const graph = graphOf(plan);
  const later = [
    ...reachableFrom(graph.dependentsOf(subtask.id), (other) => (isKept(other) ? [] : graph.dependentsOf(other.id))),
  ];
  const readers = later.filter(isKept);
  // Whoever abandons a section does not want the research for it in its place.
  if (readers.length === 0) return !(hasSections && later.some(sectionOf));
  // The parts of a split subtask replace it. Any other subtask that is marked only adds to what it follows.
  return readers.every(
    ({ partOfAnswer, addedBecause }) => partOfAnswer && (subtask.partOfAnswer || addedBecause?.cause !== "split"),
  );
}

/** Moves a part of the answer before the previous one, or after the next. */
export function moveSection(id: string, by: -1 | 1): Edit {
  return (plan) => {
    const parts = joinedParts(plan).map(({ subtask }) => subtask);
    const place = parts.findIndex((part) => part.id === id);
    const subtask = parts[place];
    const neighbour = parts[place + by];
    if (!subtask || !neighbour) return byUser(msg("Move a section"), []);
    return byUser(msg("Move a section"), [
      { type: "remove-subtask", id },
      { type: "add-subtask", subtask, index: plan.subtasks.indexOf(neighbour) },
    ]);
  };
}
