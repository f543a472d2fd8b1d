import { t } from "../base/i18n";
import { msg } from "../base/messages";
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
  return subtask ? quote(titleOf(subtask)) : msg("The final merge");
}

/** The kind is the agent's own text, so only a known one may choose a branch of a message. */
function valuesOf({ kind, title, detail }: PermissionRequest) {
  return {
    kind: Object.hasOwn(KINDS, kind) ? kind : "other",
    detail: excerpt(revealHiddenCharacters((detail ?? title).slice(0, 400)), 120),
  };
}

/** For the card of the subtask that asks. */
export function requestText(request: PermissionRequest): string {
  return t(
    "Asks to {kind, select, read {read a file} edit {edit a file} delete {delete a file} move {move a file} search {search} execute {run a command} fetch {fetch from the web} switch_mode {change its mode} other {use a tool}}: {detail}",
    valuesOf(request),
  );
}

export function permissionQuestionText(plan: Plan, target: Target, request: PermissionRequest): string {
  return msg(
    "{asker} asks to {kind, select, read {read a file} edit {edit a file} delete {delete a file} move {move a file} search {search} execute {run a command} fetch {fetch from the web} switch_mode {change its mode} other {use a tool}}: {detail}",
    { asker: askerOf(plan, target), ...valuesOf(request) },
  );
}

export function reviewQuestionText(plan: Plan, target: Target): string {
  return msg("{asker} is waiting for your review.", { asker: askerOf(plan, target) });
}
