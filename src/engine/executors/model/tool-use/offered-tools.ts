import { ModelFault } from "../../../../llm/fault";
import type { Model } from "../../../../llm/model";
import type { Plan, Subtask } from "../../../../plan/schema";
import { CALCULATOR, type ToolCall } from "../../../journal/tool-calls/calls";
import type { Assignment } from "../executor-prompt";
import { isBuiltInCalculator } from "./calculator/calculator-tool";
import { calculatorRemark, isWorthCalculating, tablesGivenTo } from "./calculator/given-tables";
import { withEngineTools } from "./engine-tools";
import type { Tool } from "./tool";
import { type ToolAccess, toolsFor } from "./tool-access";

/**
 * The tools that a subtask's model is offered: its own, and the calculator if it is given a table. That offer follows
 * from what the fingerprint and the approval already cover, so it changes neither.
 */
export function offeredTools(
  plan: Plan,
  subtask: Subtask,
  model: Model,
  access: ToolAccess,
): { tools(): Tool[] } & Pick<Assignment, "calculator"> {
  if (model.callsTools === false) return { tools: () => [] };
  const tables = tablesGivenTo({ plan, subtask });
  const getsCalculator = !model.small && !subtask.tools?.includes(CALCULATOR) && tables.some(isWorthCalculating);
  const tools = () => {
    const own = toolsFor(plan, subtask, access);
    // A user's tool of that name replaces the built-in one only in a subtask that has it.
    if (!getsCalculator || own.some(({ name }) => name === CALCULATOR)) return own;
    return [...own, ...withEngineTools(plan, [], subtask).filter(isBuiltInCalculator)];
  };
  const atStart = tools();
  if (!atStart.some(isBuiltInCalculator)) return { tools };
  return { tools, calculator: { remark: calculatorRemark(tables), isOnlyTool: atStart.length === 1 } };
}

/**
 * Whether a call failed that offered only the calculator, so that it is worth making again with no tools. Nobody set
 * the calculator up, so a model that takes no tools, or has no room for one, must still do the work.
 */
export function mayDoWithoutTools(error: unknown, tools: readonly Tool[], calls: readonly ToolCall[]): boolean {
  const isRefused = error instanceof ModelFault && (error.kind === "rejected" || error.kind === "too-long");
  return isRefused && calls.length === 0 && tools.every(isBuiltInCalculator);
}
