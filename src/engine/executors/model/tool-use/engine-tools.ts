import type { Plan, Subtask } from "../../../../plan/schema";
import { calculatorTool } from "./calculator/calculator-tool";
import { searchDocumentsTool } from "./search-documents-tool";
import { type EngineTool, type Tool, WEB_FETCH, WEB_SEARCH } from "./tool";

const ENGINE_TOOLS: readonly EngineTool[] = [searchDocumentsTool, calculatorTool];

export const BUILT_IN_TOOL_NAMES = [WEB_SEARCH, WEB_FETCH, ...ENGINE_TOOLS.map(({ name }) => name)];

export function isEngineTool(name: string): boolean {
  return ENGINE_TOOLS.some((tool) => tool.name === name);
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
