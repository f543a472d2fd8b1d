import { msg } from "../../base/messages";
import { WEB_FETCH, WEB_SEARCH } from "../../engine/executors/model/tool-use/tool";
import type { PlanState } from "../../engine/journal/state";
import { isHeld, statusOf } from "../../engine/status/subtask-status";
import { isCodingPlan } from "../../plan/coding";
import { byUser, type Edit, setSubtaskOp } from "../../plan/edits";
import type { Plan, Subtask } from "../../plan/schema";
import { callsModel } from "../../plan/subtask-kind";

/** What a run of a plan would send to the web. */
export interface WebUsePreview {
  searching: Subtask[];
  reading: Subtask[];
}

/** Undefined if there is nothing to tell the user: no subtask awaits approval, or the web is irrelevant to them. */
export function previewWebUse(state: PlanState): WebUsePreview | undefined {
  const { plan, supervision, run, foreign } = state;
  if (supervision) return undefined;
  const held = plan.subtasks.filter((subtask) => isHeld(state, subtask));
  const naming = (tool: string) => workLeft(plan).filter(({ tools }) => tools?.includes(tool));
  const preview = { searching: naming(WEB_SEARCH), reading: naming(WEB_FETCH) };
  const usesWeb = ({ tools = [] }: Subtask) => tools.includes(WEB_SEARCH) || tools.includes(WEB_FETCH);
  if (held.some(usesWeb)) return preview;
  // An imported task list is opened mostly to be viewed, and seldom has an answer that would cite sources.
  if (foreign || isCodingPlan(plan)) return undefined;
  // The "no sources" notice is shown once, before any work, and not again after each edit.
  const untouched = !run && !plan.subtasks.some((subtask) => subtask.state === "DONE" || usesWeb(subtask));
  return held.length > 0 && untouched ? preview : undefined;
}

function workLeft(plan: Plan): Subtask[] {
  return plan.subtasks.filter((subtask) => callsModel(subtask) && statusOf(plan, subtask).open);
}

const RESEARCH_VERBS = /^(research|search|find|gather|collect|look up|survey|investigate|verify|fact-check)\b/i;

/** The subtasks likely to need search: those that depend on no remaining model work, or whose name implies research. */
function researchSubtasks(plan: Plan): Subtask[] {
  const left = workLeft(plan);
  const ids = new Set(left.map(({ id }) => id));
  return left.filter(({ name, dependsOn }) => RESEARCH_VERBS.test(name.trim()) || !dependsOn.some((id) => ids.has(id)));
}

export function addSearchToResearch(names: readonly string[]): Edit {
  return (plan) =>
    byUser(
      msg("Let subtasks search"),
      researchSubtasks(plan).map(({ id, tools = [] }) =>
        setSubtaskOp(id, { tools: [...new Set([...tools, ...names])] }),
      ),
    );
}
