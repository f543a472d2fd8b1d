import { english } from "../base/format-message";
import { atMost, joinMessages, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt, firstLines, quote } from "../base/text";
import { setSubtaskOp } from "./edits";
import { graphOf } from "./graph";
import type { Op } from "./ops";
import { opsBetween } from "./ops-between";
import type { Passage } from "./passage";
import { type Plan, titleOf } from "./schema";

export interface RevisionNote {
  id: string;
  text: string;
}

/** A message to the plan: a question or a change, in the user's words. With no subject it is about the whole plan. */
export interface Instruction {
  kind: "instruction";
  text: string;
  /** The ids of the subtasks that it is about. */
  scope?: string[];
  assumption?: string;
  passage?: Passage;
}

export type Subject = Pick<Instruction, "scope" | "assumption" | "passage">;

/** What the user sends to the conversation: a message, or the `revisionNote`s that a plan file came with. */
export type RevisionRequest = Instruction | { kind: "notes"; notes: RevisionNote[] };

/** A change of one assumption. An empty `was` adds it, and an empty `is` drops it. */
export interface Correction {
  was: string;
  is: string;
}

/** The ids of the answer's sections, in their old order and in their new one. */
export interface Reordering {
  was: readonly string[];
  is: readonly string[];
}

/** A finished subtask to run again. */
export interface Redo {
  id: string;
  feedback: string;
}

export function notesIn({ subtasks }: Pick<Plan, "subtasks">): RevisionNote[] {
  return subtasks.flatMap(({ id, revisionNote }) => (revisionNote?.trim() ? { id, text: revisionNote } : []));
}

/** Builds a request from the instruction or, without one, from the revision notes. Any `ids` limit its scope. */
export function requestFor(plan: Plan, instruction: string | undefined, ids: readonly string[] = []): RevisionRequest {
  const unknown = ids.find((id) => !graphOf(plan).get(id));
  if (unknown !== undefined)
    throw new Refusal(msg("The plan has no subtask with the id {id}.", { id: quote(unknown) }));
  if (instruction !== undefined) {
    if (instruction.trim() === "") throw new Refusal(msg("The instruction is empty. Say what should change."));
    return { kind: "instruction", text: instruction.trim(), ...(ids.length > 0 && { scope: [...new Set(ids)] }) };
  }
  const notes = notesIn(plan).filter(({ id }) => ids.length === 0 || ids.includes(id));
  if (notes.length > 0) return { kind: "notes", notes };
  throw new Refusal(
    ids.length > 0
      ? english("There is no instruction, and none of those subtasks has a revisionNote. Say what should change.")
      : english("There is no instruction, and no subtask has a revisionNote. Say what should change."),
  );
}

/** The quoted request is stored on every subtask that a revision writes, so a long one is truncated. */
const MAX_QUOTE_LENGTH = 400;
const MAX_QUOTED_NOTES = 8;

const nameOf = (plan: Plan, id: string) => quote(titleOf(graphOf(plan).get(id) ?? { name: id }));

/** Describes the request for the plan's history. */
export function requestText(plan: Plan, request: RevisionRequest): string {
  const quoted = (text: string) => `“${excerpt(text, MAX_QUOTE_LENGTH)}”`;
  if (request.kind === "instruction") return msg("You asked: {text}", { text: quoted(request.text) });
  const lines = request.notes.map(({ id, text }) =>
    msg("You noted on {name}: {text}", { name: nameOf(plan, id), text: quoted(text) }),
  );
  return joinMessages(
    firstLines(lines, MAX_QUOTED_NOTES, (count) => msg("And {count} more.", { count })),
    "\n",
  );
}

export function messageText(plan: Plan, request: RevisionRequest): string {
  if (request.kind === "instruction") return request.text;
  return request.notes.map(({ id, text }) => `${nameOf(plan, id)}: ${text}`).join("\n");
}

/** Tells a model what a message is about, unless that is the whole plan. */
export function subjectText(plan: Plan, subject: Subject | RevisionRequest): string | undefined {
  if ("notes" in subject) return undefined;
  const { scope, assumption, passage } = subject;
  if (passage) return `the passage ${quote(passage.text)}`;
  if (assumption) return `the assumption ${quote(assumption)}`;
  return scope && english("{names}", { names: atMost(scope.map((id) => nameOf(plan, id))) });
}

/** Clears the notes that an accepted revision answers, unless they have been changed since. */
export function clearNotesOps(plan: Plan, notes: readonly RevisionNote[]): Op[] {
  return notes
    .filter(({ id, text }) => graphOf(plan).get(id)?.revisionNote === text)
    .map(({ id }) => setSubtaskOp(id, { revisionNote: null }));
}

/** Corrects assumptions, and keeps any that were typed since the corrections were proposed. */
export function correctionOps(plan: Plan, corrections: readonly Correction[]): Op[] {
  if (corrections.length === 0) return [];
  const corrected = (plan.assumptions ?? []).map((text) => corrections.find(({ was }) => was === text)?.is ?? text);
  const assumptions = [...new Set([...corrected, ...corrections.map(({ is }) => is)])].filter(Boolean);
  return [{ type: "set-plan", fields: { assumptions: assumptions.length > 0 ? assumptions : null } }];
}

/** Puts these subtasks in this order, in the places that they hold between them. Any others stay where they are. */
export function reorderingOps(plan: Plan, ids: readonly string[]): Op[] {
  const waiting = ids.flatMap((id) => graphOf(plan).get(id) ?? []);
  const subtasks = plan.subtasks.map((subtask) => (ids.includes(subtask.id) && waiting.shift()) || subtask);
  return opsBetween(plan, { ...plan, subtasks });
}
