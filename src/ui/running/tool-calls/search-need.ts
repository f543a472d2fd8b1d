import type { PlanState } from "../../../engine/journal/state";
import type { Plan } from "../../../plan/schema";
import { previewWebUse } from "../../../tools/web/web-use-preview";

/** How a planner that was offered no search says that it lacks one, or plans to look things up all the same. */
const MENTIONS_THE_WEB =
  /\b(?:(?:web|internet|online) (?:search|access|research)|(?:search|browse)(?:es|ing)? (?:the web|the internet|online)|access (?:to )?the (?:web|internet)|look(?:ed|s)? up online|(?:live|real-time) (?:data|information|prices))\b|联网|(?:网上|网络|在线)(?:搜索|检索|查)|访问(?:网络|互联网)|实时(?:数据|信息)/i;

function mentionsTheWeb({ assumptions = [], subtasks }: Plan): boolean {
  const texts = [...assumptions, ...subtasks.flatMap(({ name, description = "" }) => [name, description])];
  return texts.some((text) => MENTIONS_THE_WEB.test(text));
}

/** Why a plan that awaits approval needs web search: a subtask has the "tool", or the plan's "words" call for it. */
export function searchNeedOf(state: PlanState): "tool" | "words" | undefined {
  const preview = previewWebUse(state);
  if (!preview) return undefined;
  if (preview.searching.length > 0) return "tool";
  return mentionsTheWeb(state.plan) ? "words" : undefined;
}
