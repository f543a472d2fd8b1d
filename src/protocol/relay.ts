import * as z from "zod";
import type { Message } from "../base/messages";
import { OLLAMA_PATHS } from "../llm/ollama";

// Many model calls share one WebSocket, because a browser opens only six connections to a host.

export const RELAYED_PATHS = [
  "/chat/completions",
  "/responses",
  "/embeddings",
  "/models",
  ...Object.values(OLLAMA_PATHS),
] as const;

export const pageMessageSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("request"),
    id: z.int(),
    baseUrl: z.string(),
    path: z.enum(RELAYED_PATHS),
    headers: z.record(z.string(), z.string()),
    /** A request with a body is a POST. */
    body: z.string().optional(),
  }),
  z.object({ type: z.literal("abort"), id: z.int() }),
  /** Until then the server keeps the reply of a run's call, as a frozen page may be closed before it reads it. */
  z.object({ type: z.literal("received"), id: z.int() }),
]);
export type PageMessage = z.infer<typeof pageMessageSchema>;

export type ServerMessage = { id: number } & (
  | { type: "head"; status: number; headers: Record<string, string> }
  | { type: "text"; text: string }
  | { type: "end" }
  | { type: "error"; message: string; messages?: Message[] }
);
