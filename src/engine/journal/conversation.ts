import * as z from "zod";
import type { RevisionRequest } from "../../plan/revision";
import { event, optionalText, text, typed } from "./event-fields";

/** A message from the user and what came of it. With neither `reply` nor `failure`, it is still awaited. */
export interface Turn {
  id: string;
  request: RevisionRequest;
  reply?: string;
  /** The id of the proposal that came with the reply. */
  proposal?: string;
  failure?: string;
}

const passage = z.object({ subtask: optionalText, from: z.number(), text });
const request = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("instruction"),
    text,
    scope: z.array(text).optional(),
    assumption: optionalText,
    passage: passage.optional(),
  }),
  z.object({ kind: z.literal("notes"), notes: z.array(z.object({ id: text, text })) }),
]);

export const CONVERSATION_EVENTS = [
  // A retry has the id of the turn that it replaces.
  event("message-sent", { id: text, request: typed<RevisionRequest>(request) }),
  event("message-answered", { id: text, reply: text, proposal: optionalText }),
  event("message-failed", { id: text, reason: text }),
  event("conversation-cleared", {}),
] as const;

export function reduceTurns(turns: readonly Turn[], event: z.infer<(typeof CONVERSATION_EVENTS)[number]>): Turn[] {
  if (event.type === "conversation-cleared") return turns.filter(isAwaited);
  const { id } = event;
  if (event.type === "message-sent") return [...turns.filter((turn) => turn.id !== id), { id, request: event.request }];
  const ending =
    event.type === "message-failed" ? { failure: event.reason } : { reply: event.reply, proposal: event.proposal };
  return turns.map((turn) => (turn.id === id ? { id, request: turn.request, ...ending } : turn));
}

export function isAwaited({ reply, failure }: Turn): boolean {
  return reply === undefined && failure === undefined;
}
