import * as z from "zod";
import type { Message } from "../base/messages";
import type { StreamUpdate } from "../library/handover/stream-updates";
import { mcpChangeSchema, mcpSettingsSchema } from "../tools/mcp/browser-settings";

// What a page and the command tell each other about runs. It shares the library's socket, to keep its order with entries.

const key = z.string();
const target = z.string().nullable();

export const streamUpdateSchema: z.ZodType<StreamUpdate> = z.object({
  streams: z.array(z.tuple([target, z.int().nonnegative(), z.string()])),
  statuses: z.array(z.tuple([target, z.string()])),
  whole: z.boolean().optional(),
  messages: z.array(z.object({ code: z.string(), values: z.custom<Message["values"]>().optional() })).optional(),
});

export const RUN_REQUESTS = [
  /** Sent before each run, for the command to take over with. It holds them in memory only. */
  z.object({ type: z.literal("mcp-settings"), settings: mcpSettingsSchema }),
  z.object({ type: z.literal("mcp-change"), change: mcpChangeSchema }),
  z.object({ type: z.literal("watch-streams"), key, watching: z.boolean() }),
  z.object({ type: z.literal("streams"), key, update: streamUpdateSchema }),
] as const;

export type RunRequest = z.infer<(typeof RUN_REQUESTS)[number]>;

export type RunMessage =
  | { type: "streams"; key: string; update: StreamUpdate }
  /** How many other pages watch the plan's streams. The page that runs it sends them only while there are some. */
  | { type: "watchers"; key: string; count: number };
