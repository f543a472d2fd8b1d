import { t } from "../base/i18n";
import { msg } from "../base/messages";
import { excerpt, quote } from "../base/text";
import type { PermissionRequest, ToolKind } from "../engine/journal/coding/events";
import { subtaskOf, type Target } from "../engine/journal/events";
import { revealHiddenCharacters } from "../engine/journal/tool-calls/describe-call";
import { type Plan, titleOf } from "../plan/schema";

// How the notice, cards, notifications and announcements describe what an agent asks for.

/** The kinds of request that the messages below have words for. */
const KINDS: readonly string[] = [
  "read",
  "edit",
  "delete",
  "move",
  "search",
  "execute",
  "fetch",
  "switch_mode",
] satisfies ToolKind[];

export function askerOf(plan: Plan, target: Target): string {
  const subtask = subtaskOf(plan, target);
  return subtask ? quote(titleOf(subtask)) : msg("The final merge");
}

/** The kind is the agent's own text, so only a known one may choose a branch of a message. */
function valuesOf({ kind, title, detail }: PermissionRequest) {
  return {
    kind: KINDS.includes(kind) ? kind : "other",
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
