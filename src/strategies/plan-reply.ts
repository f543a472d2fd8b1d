import type { Read } from "../llm/ask-for-json";
import { jsonInText, mendJson, partialJson } from "../llm/json-in-text";
import type { Reply } from "../llm/stream-reply";
import { withImpliedDependencies, withoutConsumptionOf } from "../plan/data-flow";
import { Graph } from "../plan/graph";
import { explain, graphProblems } from "../plan/problems";
import { isRecord, type Subtask } from "../plan/schema";
import { quote } from "../plan/wording";
import { loosePlan, type Outline } from "./loose-plan";

/** Reads a planner's reply. Whatever could be mended only by guessing is a problem to ask about. */
export function readPlanReply({ text, cutOff }: Pick<Reply, "text" | "cutOff">, maxSubtasks: number): Read<Outline> {
  const { values, unfinished } = jsonInText(text);
  const listedOneALine = values.length > 1 && !unfinished && !cutOff ? loosePlan(values) : undefined;
  const whole = fullest([...values, unfinished && !cutOff && lackingLastBrace(unfinished)]) ?? listedOneALine;
  const fragment = unfinished ? loosePlan(partialJson(unfinished)) : undefined;
  const outline = whole && whole.subtasks.length >= (fragment?.subtasks.length ?? 0) ? whole : undefined;

  if (((outline ?? fragment)?.subtasks.length ?? 0) > maxSubtasks) {
    return { problem: `The reply has more than ${maxSubtasks} subtasks, which is the limit.` };
  }
  if (!outline?.subtasks.length) {
    if (cutOff || unfinished) return { problem: "The reply was cut off before the plan ended." };
    if (values.length > 0) return { problem: "The reply has no subtasks." };
    return { problem: text ? `The reply is not JSON: it begins ${quote(text)}.` : "The reply was empty." };
  }
  const nameless = outline.subtasks.findIndex(({ name }) => name === "");
  if (nameless >= 0) return { problem: `Subtask ${nameless + 1} has no name.` };
  const problems = graphProblems(outline.subtasks).slice(0, 3);
  if (problems.length > 0) return { problem: problems.map((problem) => explain(problem, quote)).join(" ") };
  return { value: { ...outline, subtasks: withDataFlow(outline.subtasks) } };
}

/** The plan so far, in a reply that is still arriving. */
export function previewPlanReply(text: string): Outline | undefined {
  const { values, unfinished } = jsonInText(text);
  const outline = fullest([...values, unfinished && partialJson(unfinished)]);
  // A card shown before its dependencies are known would appear in one place and leap to another.
  const newest = unfinished ? outline?.subtasks.at(-1) : undefined;
  const unplaced = newest && newest.dependsOn.length === 0 && newest.description === undefined;
  return outline && unplaced ? { ...outline, subtasks: outline.subtasks.slice(0, -1) } : outline;
}

/** Prose may hold a small example of the format, or a list of words. The largest real plan is the one meant. */
function fullest(values: readonly unknown[]): Outline | undefined {
  const isWordList = (value: unknown) => Array.isArray(value) && !value.some(isRecord);
  const [structured = [], plain = []] = [values.filter((value) => !isWordList(value)), values].map((some) =>
    some.flatMap((value) => loosePlan(value) ?? []).sort((a, b) => a.subtasks.length - b.subtasks.length),
  );
  return structured.at(-1) ?? plain.at(-1);
}

/** With its list of subtasks closed, a plan is whole even if the model forgot the brace after it. */
function lackingLastBrace(unfinished: string): unknown {
  const body = unfinished.replace(/\s*(```)?\s*$/, "");
  return body.endsWith("]") && !jsonInText(`${body}}`).unfinished ? mendJson(`${body}}`) : undefined;
}

/** Adds the dependencies that `consumes` implies. Where one contradicts the stated order, the order wins. */
function withDataFlow(stated: readonly Subtask[]): Subtask[] {
  const growing = stated.map(({ id, dependsOn }) => ({ id, dependsOn: [...dependsOn] }));
  const subtasks = withImpliedDependencies(stated, (producer, consumer) => {
    const graph = new Graph(growing);
    if (graph.wouldLoop(producer, consumer)) return false;
    graph.get(consumer)?.dependsOn.push(producer);
    return true;
  });
  return subtasks.map((subtask) =>
    withoutConsumptionOf(
      subtask,
      subtasks.filter(({ id }) => id !== subtask.id && !subtask.dependsOn.includes(id)),
    ),
  );
}
