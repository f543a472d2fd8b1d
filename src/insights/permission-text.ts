import { excerpt, quote } from "../base/text";
import type { PermissionRequest, ToolKind } from "../engine/journal/coding/events";
import { subtaskOf, type Target } from "../engine/journal/events";
import { revealHiddenCharacters } from "../engine/journal/tool-calls/describe-call";
import { type Plan, titleOf } from "../plan/schema";

// How the notice, cards, notifications and announcements describe what an agent asks for.

interface KindText {
  /** Follows "asks to". */
  action: string;
  /** What the request's `detail` is. */
  subject: string;
  /** All requests of the kind. Absent if that says too little to be allowed at once. */
  all?: string;
}

const OTHER: KindText = { action: "use a tool", subject: "Details" };

const KINDS: Partial<Record<ToolKind, KindText>> = {
  read: { action: "read a file", subject: "Path", all: "reading anywhere" },
  edit: { action: "edit a file", subject: "Path", all: "edits anywhere" },
  delete: { action: "delete a file", subject: "Path", all: "deleting anywhere" },
  move: { action: "move a file", subject: "Path", all: "moving files anywhere" },
  search: { action: "search", subject: "Search", all: "all searches" },
  execute: { action: "run a command", subject: "Command", all: "all commands" },
  fetch: { action: "fetch from the web", subject: "Address", all: "all fetches" },
  switch_mode: { action: "change its mode", subject: "Details" },
};

export function kindText(kind: string): KindText {
  return (Object.hasOwn(KINDS, kind) && KINDS[kind as ToolKind]) || OTHER;
}

export function askerOf(plan: Plan, target: Target): string {
  const subtask = subtaskOf(plan, target);
  return subtask ? quote(titleOf(subtask)) : "The final merge";
}

/** Such as: to run a command: npm test */
export function requestExcerpt({ kind, title, detail }: PermissionRequest): string {
  return `to ${kindText(kind).action}: ${excerpt(revealHiddenCharacters((detail ?? title).slice(0, 400)), 120)}`;
}

export function permissionQuestionText(plan: Plan, target: Target, request: PermissionRequest): string {
  return `${askerOf(plan, target)} asks ${requestExcerpt(request)}`;
}

export function reviewQuestionText(plan: Plan, target: Target): string {
  return `${askerOf(plan, target)} is waiting for your review.`;
}
