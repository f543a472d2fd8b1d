import { excerpt } from "../../../../base/text";
import { functionNames } from "../../../../llm/function-names";
import type { Prompt } from "../../../../llm/prompt";
import type { Reply } from "../../../../llm/stream-reply";
import { readArguments } from "../../../../llm/tool-calls";
import type { RequestedCall, ToolCall } from "../../../journal/tool-calls/calls";
import { type Fit, type PromptSection, wrapInTag } from "../../../reading/prompt-section";
import type { Task } from "../executor-prompt";
import type { Tool } from "./tool";

// Converts between a subtask's tool calls and the model's prompts and replies.

const MAX_CALLS_PER_ROUND = 10;
const MAX_DESCRIPTION_LENGTH = 1024;
const IN_NOTES = "This was too long to show. What it has for your task is in the notes.";

function namesFor(tools: readonly Tool[], calls: readonly ToolCall[]): Map<string, string> {
  const own = functionNames(tools.map(({ name }) => name));
  return new Map([...functionNames(calls.map(({ tool }) => tool)), ...own]);
}

/** The prompt for a round in which the model may call tools. */
export function promptWithTools(
  task: Task,
  tools: readonly Tool[],
  calls: readonly ToolCall[],
  room: number,
  fit: Fit,
): Prompt {
  const names = namesFor(tools, calls);
  const nameOf = (tool: string) => names.get(tool) ?? tool;
  const offers = tools.map(({ name, description, parameters }) => ({
    name: nameOf(name),
    description: description.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed(),
    // Some providers refuse a schema that lacks either.
    parameters: { type: "object", properties: {}, ...parameters },
  }));
  const results = resultsOf(calls);
  return fit([...task.material, ...results], room, (shown, omitted) => {
    const whole = shown.filter(({ tag }) => tag === "result");
    const rounds = [...new Set(calls.map(({ round }) => round))].map((round) => ({
      said: calls.find((call) => call.round === round)?.said ?? "",
      calls: calls.flatMap((call, index) => {
        if (call.round !== round) return [];
        const { id, tool, input, echo } = call;
        const own = whole.find(({ title, text }) => title === results[index]?.title && text === results[index].text);
        const result = wrapInTag({ tag: "result", title: tool, text: own?.text ?? IN_NOTES });
        return { id, name: nameOf(tool), arguments: JSON.stringify(input), echo, result };
      }),
    }));
    const others = shown.filter(({ tag }) => tag !== "result");
    return { ...task.prompt(others, omitted, "open"), tools: { offers, rounds } };
  });
}

/**
 * The prompt for the last round, which must answer. Results are passed as plain material, because some providers ignore
 * `tool_choice`, and others reject earlier tool calls in a request that offers no tools.
 */
export function promptToAnswer(task: Task, calls: readonly ToolCall[], room: number, fit: Fit): Prompt {
  return fit([...task.material, ...resultsOf(calls)], room, (shown, omitted) => task.prompt(shown, omitted, "closed"));
}

/** The newest results get priority: the model has not read them yet, and has already acted on the older ones. */
function resultsOf(calls: readonly ToolCall[]): PromptSection[] {
  const newest = calls.at(-1)?.round;
  return calls.map((call) => ({ ...resultSection(call), ...(call.round === newest && { priority: "high" }) }));
}

function resultSection({ tool, input, status, reused, result = "", sources = [] }: ToolCall): PromptSection {
  const unlisted = sources.flatMap(({ title, url }) => (url && !result.includes(url) ? `Source: ${title} ${url}` : []));
  const text = [
    status === "failed" && "This call failed.",
    reused && "You made this call before, so it was not made again. It returned:",
    result,
    ...unlisted,
  ];
  return { tag: "result", title: `${tool} ${JSON.stringify(input)}`, text: text.filter(Boolean).join("\n") };
}

/** Converts a reply's function calls to tool calls, with real tool names and ids that are unique in the subtask. */
export function requestedCalls(reply: Reply, tools: readonly Tool[], earlier: readonly ToolCall[]): RequestedCall[] {
  const names = namesFor(tools, []);
  const usedIds = new Set(earlier.map(({ id }) => id));
  return (reply.calls ?? [])
    .slice(0, MAX_CALLS_PER_ROUND)
    .map(({ id: givenId, name, arguments: rawArguments, echo }, index) => {
      const tool = tools.find((one) => names.get(one.name) === name) ?? tools.find((one) => one.name === name);
      const input = readArguments(rawArguments);
      let id = givenId;
      // Mistral accepts only ids of nine letters and digits.
      for (let serial = usedIds.size + 1; !id || usedIds.has(id); serial++) id = `call${`${serial}`.padStart(5, "0")}`;
      usedIds.add(id);
      return {
        id,
        tool: tool?.name ?? excerpt(name, 200),
        input: input ?? {},
        ...(!input && { unreadable: excerpt(rawArguments, 1000) }),
        ...(tool && { provider: tool.provider }),
        ...(tool?.harmless && { harmless: true }),
        ...(index === 0 && reply.text && { said: excerpt(reply.text, 2000) }),
        ...(echo && { echo }),
      };
    });
}
