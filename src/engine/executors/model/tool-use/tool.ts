import type { Plan, Subtask } from "../../../../plan/schema";
import type { Source } from "../../../../plan/sources";

export interface ToolResult {
  text: string;
  /** The tool ran and reported an error. The model reads the text either way. */
  failed?: boolean;
  sources?: Source[];
  /** What the result lacks. These become caveats of the outcome, whether or not the model passes them on. */
  caveats?: string[];
}

/** Something that an executor can call. */
export interface Tool {
  /** Its name in plans and in `--allow-tool`. */
  name: string;
  description: string;
  /** A JSON Schema of its arguments. */
  parameters: Record<string, unknown>;
  /** The search service or MCP server that offers it, as shown to the user. */
  provider: string;
  /** A built-in read-only tool, which needs no consent and is safe to repeat. An MCP server cannot set this. */
  harmless?: boolean;
  /** It fetches its `url` argument, which could leak private text, so an address that a model made up needs consent. */
  fetchesUrl?: boolean;
  /**
   * May reject, hang or return anything. Unless the tool is harmless, a rejection means that its effect is unknown.
   * `key` identifies the call to `ToolRegistry.adopt`.
   */
  call(input: Record<string, unknown>, signal: AbortSignal, key?: string): Promise<ToolResult>;
}

/** What a built-in tool is called for. */
export interface ToolScope {
  plan: Plan;
  subtask?: Subtask;
}

/** A tool that is built into the engine. It needs no setup and only reads, so it never asks for consent. */
export interface EngineTool extends Omit<Tool, "harmless" | "call"> {
  /** Whether a plan gets this tool. By default every plan does. */
  existsFor?(plan: Plan): boolean;
  /** The start page loads the list of built-in tools, so load any library here, with `import()`. */
  call(input: Record<string, unknown>, scope: ToolScope, signal: AbortSignal): Promise<ToolResult>;
}

/** The tools that are available to a run. They can change while it runs. */
export interface ToolRegistry {
  tools(): readonly Tool[];
  /** Whether the user allows the tool to be called without asking. */
  allows(tool: Tool): boolean;
  /** Takes over a call that the run's last host started. What it returns awaits that call, and makes no new one. */
  adopt?(key: string): Tool["call"] | undefined;
}

export const WEB_SEARCH = "web_search";
export const WEB_FETCH = "web_fetch";

/** What a planning model is told about a tool. */
export type KnownTool = Pick<Tool, "name" | "description" | "harmless">;

export function isWebTool(name: string): boolean {
  return name === WEB_SEARCH || name === WEB_FETCH;
}
