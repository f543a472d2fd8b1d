import { z } from "zod";
import type { Message } from "../base/messages";
import type { ToolResult } from "../engine/executors/model/tool-use/tool";
import type { McpServer } from "../tools/mcp/server";

/** A WebSocket, because a browser opens only six connections to a host and a call may take minutes. */
export const MCP_SOCKET = "/api/mcp-servers";

/** Everything that a page may request. It can refer to a server in the user's config, but never define one. */
export const mcpRequestSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("call"),
    id: z.number(),
    server: z.string(),
    tool: z.string(),
    input: z.record(z.string(), z.unknown()),
    /** Identifies the call to the command, should it take the run over. */
    key: z.string().optional(),
  }),
  z.strictObject({ type: z.literal("received"), id: z.number() }),
  z.strictObject({ type: z.literal("abort"), id: z.number() }),
  z.strictObject({ type: z.literal("retry"), server: z.string() }),
]);

export type McpRequest = z.infer<typeof mcpRequestSchema>;

/** All that a page learns of the user's files: no command, address, environment or header. */
export interface LocalServersView {
  servers: Pick<McpServer, "id" | "name" | "status">[];
  /** The path of the config file, where the user adds servers. */
  file: string;
  /** Why that file could not be read. */
  problem?: string;
}

export type McpReply = { messages?: Message[] } & (
  | { type: "servers"; view: LocalServersView }
  /** The call was interrupted, so its effect is unknown. */
  | { type: "lost"; id: number; cause: string }
  | { type: "result"; id: number; result: ToolResult }
);
