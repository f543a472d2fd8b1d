import { joinMessages, msg } from "../../base/messages";
import { quote } from "../../base/text";
import type { Parsed } from "../../llm/ask-for-json";
import { type ExtractedJson, extractJson, parsePartialJson, repairJson } from "../../llm/json-in-text";
import type { Reply } from "../../llm/stream-reply";
import { describeProblem, graphProblems } from "../../plan/problems";
import { repairGraph } from "../../plan/repair-graph";
import { isRecord, type Subtask } from "../../plan/schema";
import { asList } from "./loose-fields";
import { loosePlan, type Outline } from "./loose-plan";

/** Parses a planner's reply. Anything that could be repaired only by guessing is returned as a problem. */
export function readPlanReply(reply: Pick<Reply, "text" | "cutOff">, maxSubtasks: number): Parsed<Outline> {
  const read = readOutline(reply, maxSubtasks);
  if ("problem" in read) return read;
  const { subtasks } = read.value;
  const problem = graphProblemText(subtasks);
  return problem ? { problem } : { value: { ...read.value, subtasks: repairGraph(subtasks).subtasks } };
}

/** Explains to a model why its subtasks are not a valid graph. */
export function graphProblemText(subtasks: readonly Subtask[]): string | undefined {
  const problems = graphProblems(subtasks).slice(0, 3);
  return problems.length > 0 ? joinMessages(problems.map((problem) => describeProblem(problem, quote))) : undefined;
}

/** Parses the subtasks in a reply, each of which must have a name. Their graph may be invalid. */
export function readOutline({ text, cutOff }: Pick<Reply, "text" | "cutOff">, maxSubtasks: number): Parsed<Outline> {
  const { values, unfinished } = candidatesIn(text);
  const fragment = unfinished ? loosePlan(parsePartialJson(unfinished)) : undefined;
  const outline = unfinished
    ? ((cutOff ? undefined : closeLastBrace(unfinished)) ??
      ifLargerThanFragment(largestPlan(values), unfinished, fragment))
    : (largestPlan(values) ?? (values.length > 1 && !cutOff ? loosePlan(values) : undefined));

  if (((outline ?? fragment)?.subtasks.length ?? 0) > maxSubtasks) {
    return { problem: msg("The reply has more than {maxSubtasks} subtasks, which is the limit.", { maxSubtasks }) };
  }
  if (!outline?.subtasks.length) {
    if (cutOff || unfinished) return { problem: msg("The reply was cut off before the plan ended.") };
    if (values.length > 0) return { problem: msg("The reply has no subtasks.") };
    return {
      problem: text
        ? msg("The reply is not JSON: it begins {start}.", { start: quote(text) })
        : msg("The reply was empty."),
    };
  }
  const nameless = outline.subtasks.findIndex(({ name }) => name === "");
  return nameless >= 0
    ? { problem: msg("Subtask {number} has no name.", { number: nameless + 1 }) }
    : { value: outline };
}

/** The plan so far, in a reply that is still arriving. */
export function previewPlanReply(text: string): Outline | undefined {
  const { values, unfinished } = candidatesIn(text);
  const outline = largestPlan([...values, unfinished && parsePartialJson(unfinished)]);
  // A card shown before its dependencies are known would appear in one place and leap to another.
  const newest = unfinished ? outline?.subtasks.at(-1) : undefined;
  const unplaced = newest && newest.dependsOn.length === 0 && newest.description === undefined;
  return outline && unplaced ? { ...outline, subtasks: outline.subtasks.slice(0, -1) } : outline;
}

/** A list of strings counts as a plan only if it is the whole reply or a whole code fence, not part of a sentence. */
function candidatesIn(text: string): ExtractedJson {
  const found = extractJson(text);
  if (/^\s*\[|```\w*\s*\[/.test(text)) return found;
  return { ...found, values: found.values.filter((value) => !Array.isArray(value) || asList(value).some(isRecord)) };
}

/** Prose may hold a small example of the format, so the largest plan is the one that was meant. */
function largestPlan(values: readonly unknown[]): Outline | undefined {
  const outlines = values.flatMap((value) => loosePlan(value) ?? []);
  return outlines.sort((a, b) => a.subtasks.length - b.subtasks.length).at(-1);
}

/** A complete plan followed by an unfinished one may be only an example, so it counts only if it is the larger. */
function ifLargerThanFragment(whole: Outline | undefined, unfinished: string, fragment?: Outline): Outline | undefined {
  const rival = /^\[?\s*\{\s*"/.test(unfinished) ? Math.max(1, fragment?.subtasks.length ?? 0) : 0;
  return whole && whole.subtasks.length > rival ? whole : undefined;
}

/** With its list of subtasks closed, a plan is whole even if the model forgot the brace after it. */
function closeLastBrace(unfinished: string): Outline | undefined {
  const body = unfinished.trimEnd().replace(/```$/, "").trimEnd();
  return body.endsWith("]") && !extractJson(`${body}}`).unfinished ? loosePlan(repairJson(`${body}}`)) : undefined;
}
