import { excerpt, listOf } from "../../../base/text";
import type { Execution } from "../state";
import { failedTools } from "./calls";
import { toolLabel } from "./describe-call";

/** A message if an execution made tool calls and all of them failed. Its reply can then only be a guess. */
export function whyToolsFailed(execution: Pick<Execution, "toolCalls" | "attempt">): string | undefined {
  if (execution.toolCalls.some(({ status }) => status === "returned")) return undefined;
  const lastByTool = failedTools(execution);
  if (lastByTool.size === 0) return undefined;
  const names = listOf([...lastByTool.keys()].map(toolLabel));
  const causes = [...lastByTool.values()].slice(0, 3).map((result) => excerpt(result, 300));
  return `Every call to ${names} failed. ${causes.join(" ")}`;
}
