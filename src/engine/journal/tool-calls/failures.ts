import { atMost, joinMessages, msg } from "../../../base/messages";
import { excerpt } from "../../../base/text";
import type { Execution } from "../state";
import { failedTools, isCalculation } from "./calls";
import { toolLabel } from "./describe-call";

/** A message if an execution made tool calls and all of them failed. Its reply can then only be a guess. */
export function whyToolsFailed(execution: Pick<Execution, "toolCalls" | "attempt">): string | undefined {
  // A sum that worked does not make up for a search that failed, and one that failed is only a caveat.
  const toolCalls = execution.toolCalls.filter((call) => !isCalculation(call));
  if (toolCalls.some(({ status }) => status === "returned")) return undefined;
  const lastByTool = failedTools({ ...execution, toolCalls });
  if (lastByTool.size === 0) return undefined;
  const names = atMost([...lastByTool.keys()].map(toolLabel));
  const causes = [...lastByTool.values()].slice(0, 3).map((result) => excerpt(result, 300));
  return joinMessages([msg("Every call to {names} failed.", { names }), ...causes]);
}
