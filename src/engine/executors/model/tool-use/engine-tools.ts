import type { Plan, Subtask } from "../../../../plan/schema";
import { calculatorTool } from "./calculator/calculator-tool";
import { searchDocumentsTool } from "./search-documents-tool";
import { type EngineTool, type Tool, WEB_FETCH, WEB_SEARCH } from "./tool";

const ENGINE_TOOLS: readonly EngineTool[] = [searchDocumentsTool, calculatorTool];

/** The names that an MCP server's tool cannot take. Many servers have a calculator, and the user's choice wins. */
export const RESERVED_TOOL_NAMES = [WEB_SEARCH, WEB_FETCH, searchDocumentsTool.name];

export const BUILT_IN_TOOL_NAMES = [...RESERVED_TOOL_NAMES, calculatorTool.name];

/** Whether the name means one of the engine's own tools, and none of `given`. */
export function isEngineTool(name: string, given: readonly Tool[]): boolean {
  const hasName = (tool: Pick<Tool, "name">) => tool.name === name;
  return ENGINE_TOOLS.some(hasName) && !given.some(hasName);
}

/** `tools`, plus the built-in tools that apply to this plan. A given tool overrides a built-in one of the same name. */
export function withEngineTools(plan: Plan, tools: readonly Tool[] = [], subtask?: Subtask): Tool[] {
  const builtIn = ENGINE_TOOLS.filter(
    (tool) => tool.existsFor?.(plan) !== false && !tools.some(({ name }) => name === tool.name),
  ).map(
    ({ existsFor, call, ...definition }): Tool => ({
      ...definition,
      harmless: true,
      call: (input, signal) => call(input, { plan, subtask }, signal),
    }),
  );
  return [...tools, ...builtIn];
}
