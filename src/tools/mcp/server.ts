import { msg } from "../../base/messages";
import type { ToolResult } from "../../engine/executors/model/tool-use/tool";

/** A tool as its server describes it. None of it is verified. */
export interface ListedTool {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  /** Its annotations, as the end of "The server says that it…". */
  claims: string[];
}

export const READ_ONLY_CLAIM = msg("only reads");

export type ServerStatus =
  | { state: "idle" | "connecting" | "disabled" }
  | { state: "ready"; tools: ListedTool[]; warning?: string }
  | { state: "failed"; problem: string };

/** An MCP server, reached either directly or through the local server. */
export interface McpServer {
  /** Changes when the name is pointed at another program or address, so that the user's consent does not carry over. */
  readonly id: string;
  readonly name: string;
  readonly status: ServerStatus;
  /** Connects or reconnects. Never rejects: the result is in `status`. */
  connect(): Promise<void>;
  /** Rejects only on abort, or if the connection breaks and the call's effect is unknown. */
  call(tool: string, input: Record<string, unknown>, signal: AbortSignal, key?: string): Promise<ToolResult>;
}

export function isSettled({ status }: Pick<McpServer, "status">): boolean {
  return status.state !== "idle" && status.state !== "connecting";
}
