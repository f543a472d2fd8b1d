import { msg } from "../../../../base/messages";
import type { Model, Models } from "../../../../llm/model";
import type { Plan, Subtask } from "../../../../plan/schema";
import type { PlanState } from "../../../journal/state";
import { isApproved } from "../../../status/subtask-status";
import { calculatorTool, isBuiltInCalculator } from "./calculator/calculator-tool";
import { withEngineTools } from "./engine-tools";
import type { KnownTool, Tool, ToolRegistry } from "./tool";

// Which tools a subtask gets.

export interface ToolAccess {
  registry?: ToolRegistry;
  /** Whether a user is present to give consent. */
  attended: boolean;
}

/** Every tool that a subtask of this plan could be given. */
export function accessibleTools(plan: Plan, { registry, attended }: ToolAccess, subtask?: Subtask): Tool[] {
  const tools = withEngineTools(plan, registry?.tools(), subtask);
  return attended ? tools : tools.filter((tool) => isBuiltInCalculator(tool) || registry?.allows(tool));
}

/** The tools named on the subtask's card. In an unattended run, a card that names none gets every allowed tool. */
export function toolsFor(plan: Plan, subtask: Subtask, access: ToolAccess): Tool[] {
  const { tools: named = [] } = subtask;
  const tools = accessibleTools(plan, access, subtask);
  if (named.length > 0) return tools.filter(({ name }) => named.includes(name));
  return access.attended ? [] : tools.filter((tool) => access.registry?.allows(tool));
}

/**
 * The tools that a model may assign to subtasks during a run. The model has read untrusted tool results and its
 * proposal may be accepted automatically, so it is limited to tools that the user has approved or allowed.
 */
export function assignableTools(state: PlanState, access: ToolAccess): Tool[] {
  const isOnApprovedCard = ({ name }: Tool) =>
    state.plan.subtasks.some((subtask) => subtask.tools?.includes(name) && isApproved(state, subtask));
  return accessibleTools(state.plan, access).filter((tool) => !access.attended || isOnApprovedCard(tool));
}

/**
 * The tools that a planning model is told of: `tools` and the calculator, or none if the executor model cannot call
 * tools. A small model is given the calculator only by the user, since it calls tools badly.
 */
export function usableTools(models: Models | undefined, tools: readonly KnownTool[] = []): readonly KnownTool[] {
  if (whyNoTools(models)) return [];
  if (models?.executor.small || tools.some(({ name }) => name === calculatorTool.name)) return tools;
  return [...tools, { name: calculatorTool.name, description: calculatorTool.description, harmless: true }];
}

/** A message for the user if the executor model cannot call tools. */
export function whyNoTools(models: Models | undefined): string | undefined {
  return models?.executor.callsTools === false ? cannotCallToolsText(models.executor) : undefined;
}

export function cannotCallToolsText({ name }: Model): string {
  return msg("{name} cannot call tools, so it works without them. To use them, choose a provider's model.", { name });
}
