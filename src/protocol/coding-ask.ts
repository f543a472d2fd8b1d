import * as z from "zod";
import type { Message } from "../base/messages";
import type { Reply } from "../llm/stream-reply";

/** POST an `AskRequest` to have an agent answer from a repository's code. The response is JSON Lines of `AskUpdate`. */
export const ASK_AGENT_ROUTE = "/api/coding/ask";

export const askRequestSchema = z.object({
  repository: z.string(),
  agent: z.string(),
  prompt: z.string(),
  json: z.boolean(),
});

export type AskRequest = z.infer<typeof askRequestSchema>;

/** `text` replaces all but the first `keep` characters of the agent's current message. */
export type AskUpdate = { messages?: Message[] } & (
  | { keep: number; text: string }
  | { status: string }
  | { reply: Reply }
  | { problem: string }
);
