import type OpenAI from "openai";
import { APIError } from "openai/core/error";
import { isRecord } from "../plan/schema";
import type { ModelRequest, ReplyReader } from "./reply-reader";
import { type ReportedUsage, readUsage } from "./reported-usage";
import { isShallow } from "./shallow";
import { ArrivingText } from "./thinking";
import { type FunctionCall, type ToolContext, textOf } from "./tool-calls";

type Item = Record<string, unknown>;

/** A request to OpenAI's Responses API. Nothing is stored there, so the reasoning comes back encrypted and is sent again. */
export function responsesRequest(request: ModelRequest): OpenAI.Responses.ResponseCreateParamsStreaming {
  const { model, prompt, dialect } = request;
  const { offers = [], rounds = [] } = prompt.tools ?? {};
  return {
    model,
    input: [...prompt.messages, ...rounds.flatMap(itemsOf)] as OpenAI.Responses.ResponseInput,
    // Strict is the default here, and would make every optional argument required.
    tools: offers.map((offer) => ({ type: "function", ...offer, strict: false })),
    stream: true,
    store: false,
    ...(dialect.encryptedReasoning && { include: ["reasoning.encrypted_content"] }),
  };
}

function itemsOf({ said, calls }: ToolContext["rounds"][number]): object[] {
  const made = calls.flatMap(({ id, name, arguments: args, echo }) => {
    const items = echo?.items ?? [];
    const own = items.find(({ type }) => type === "function_call");
    return [...items.filter(canBeSentBack), { ...own, type: "function_call", call_id: id, name, arguments: args }];
  });
  return [
    ...(said && !made.some(({ type }) => type === "message") ? [{ role: "assistant", content: said }] : []),
    ...made,
    ...calls.map(({ id, result }) => ({ type: "function_call_output", call_id: id, output: result })),
  ];
}

/** Reasoning without its content would be looked up by id, and not found. */
function canBeSentBack({ type, role, encrypted_content: content }: Item): boolean {
  return type === "reasoning" ? Boolean(content) : type === "message" && role === "assistant";
}

/** Reads the events of `/responses`. */
export class ResponsesReader implements ReplyReader {
  text = new ArrivingText();
  /** This API never sends reasoning as plain text. */
  readonly reasoning = "";
  refusal = "";
  nonTextLength = 0;
  finishReason?: string;
  usage?: ReportedUsage;
  private items: Item[] = [];

  add(event: unknown) {
    if (!isRecord(event)) return undefined;
    const { delta, item, response } = event;
    switch (event.type) {
      case "response.output_text.delta":
        this.text.add(textOf(delta));
        return "answer";
      case "response.refusal.delta":
      case "response.function_call_arguments.delta":
        this.nonTextLength += textOf(delta).length;
        return "answer";
      case "response.output_item.added":
        return isRecord(item) && item.type === "reasoning" ? "reasoning" : undefined;
      case "response.output_item.done":
        if (isRecord(item)) this.items.push(item);
        return undefined;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        if (isRecord(response)) this.end(event.type, response);
        return undefined;
      case "error":
        throw new APIError(undefined, event, undefined, undefined);
      default:
        return undefined;
    }
  }

  private end(type: string, { output, usage, error, incomplete_details: details }: Item): void {
    if (isRecord(usage)) {
      this.usage = readUsage({
        prompt_tokens: usage.input_tokens,
        prompt_tokens_details: usage.input_tokens_details,
        completion_tokens: usage.output_tokens,
      });
    }
    if (error) throw new APIError(undefined, error, undefined, undefined);
    this.finishReason = type === "response.completed" ? "stop" : (isRecord(details) && textOf(details.reason)) || type;
    if (Array.isArray(output) && output.length > 0) this.items = output.filter(isRecord);
    const messages = this.items.filter((item) => item.type === "message");
    // Interim remarks are marked as commentary, and are not part of the answer that follows them.
    const answers = messages.filter(({ phase }) => phase !== "commentary");
    if (messages.length > 0) {
      this.text = new ArrivingText();
      this.text.add(contentOf(answers.length > 0 ? answers : messages, "text"));
    }
    this.refusal = contentOf(messages, "refusal").trim();
  }

  get calls(): FunctionCall[] {
    let start = 0;
    return this.items.flatMap((item, index) => {
      if (item.type !== "function_call") return [];
      // The arguments are stored with the call already.
      const { call_id: id, name, arguments: args, ...own } = item;
      const items = [...this.items.slice(start, index), own];
      start = index + 1;
      const call = { id: textOf(id), name: textOf(name), arguments: textOf(args) };
      return isShallow(items) ? { ...call, echo: { items } } : call;
    });
  }
}

function contentOf(messages: readonly Item[], field: "text" | "refusal"): string {
  const partsOf = ({ content }: Item) => (Array.isArray(content) ? content.filter(isRecord) : []);
  const textIn = (message: Item) => partsOf(message).reduce((text, part) => text + textOf(part[field]), "");
  return messages.map(textIn).join("\n\n");
}
