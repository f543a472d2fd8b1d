import { useMemo } from "react";
import { WEB_FETCH, WEB_SEARCH } from "../../../engine/executors/model/tool-use/tool";
import type { Finding } from "../../../engine/journal/finding";
import type { PlanState } from "../../../engine/journal/state";
import { isWatched } from "../../../engine/status/watched";
import { findingsOf } from "../../../planning/checks/findings";
import { useServersStarting } from "../../settings/mcp/mcp-tools";
import { useTools } from "../../settings/tools/tool-registry";
import { searchNeedOf } from "./search-need";

let latest: readonly string[] = [];

/** Findings are memoized on this array's identity, so equal lists must be the same array. */
function intern(names: readonly string[]): readonly string[] {
  if (names.length !== latest.length || names.some((name, index) => name !== latest[index])) latest = names;
  return latest;
}

/** The plan's findings. No tool is reported missing while MCP servers start, or when an outside agent runs the plan. */
export function useFindings(state: PlanState): readonly Finding[] {
  const tools = useTools();
  const starting = useServersStarting();
  return useMemo(() => {
    const names =
      starting || isWatched(state)
        ? state.plan.subtasks.flatMap((subtask) => subtask.tools ?? [])
        : tools.map(({ name }) => name);
    // `SearchOffer` reports a lack of search, with a better fix than removing the tool.
    const isOffered = !names.includes(WEB_SEARCH) && searchNeedOf(state) === "tool";
    return findingsOf(state, intern(isOffered ? [...names, WEB_SEARCH, WEB_FETCH] : names));
  }, [state, tools, starting]);
}
