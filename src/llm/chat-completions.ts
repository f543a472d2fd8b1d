import type OpenAI from "openai";
import { APIError } from "openai/core/error";
import { isRecord } from "../plan/schema";
import { EchoCollector, echoedFields } from "./echo";
import { classifyFinish } from "./finish-reason";
import type { ModelRequest, ReplyReader } from "./reply-reader";
import { type ReportedUsage, readUsage } from "./reported-usage";
import { ArrivingText } from "./thinking";
import { CallCollector, type FunctionCall, type ToolContext, textOf } from "./tool-calls";

export function chatRequest({
  model,
  prompt,
  json,
  dialect,
}: ModelRequest): OpenAI.ChatCompletionCreateParamsStreaming {
  const { messages, tools } = prompt;
  const { jsonFormat } = dialect;
  return {
    model,
    messages: tools ? [...messages, ...messagesOf(tools)] : messages,
    stream: true,
    ...(dialect.asksForUsage && { stream_options: { include_usage: true } }),
    ...(tools && { tools: tools.offers.map((offer) => ({ type: "function", function: offer })) }),
    ...(tools && dialect.reasoningOff && { reasoning_effort: "none" }),
    ...(json &&
      jsonFormat === "json_schema" && {
        response_format: { type: jsonFormat, json_schema: { ...json, strict: true } },
      }),
    ...(json && jsonFormat === "json_object" && { response_format: { type: jsonFormat } }),
  };
}

function messagesOf({ rounds }: ToolContext): OpenAI.ChatCompletionMessageParam[] {
  return rounds.flatMap(({ said, calls }) => [
    {
      role: "assistant" as const,
      content: said || null,
      ...echoedFields(calls[0]?.echo, said),
      tool_calls: calls.map(({ id, name, arguments: args, echo }) => ({
        id,
        type: "function" as const,
        function: { name, arguments: args },
        ...(echo?.extra !== undefined && { extra_content: echo.extra }),
      })),
    },
    ...calls.map(({ id, result }) => ({ role: "tool" as const, tool_call_id: id, content: result })),
  ]);
}

/** Parses `/chat/completions` chunks, allowing for the differences between compatible providers. */
export class ChatReader implements ReplyReader {
  readonly text = new ArrivingText();
  reasoning = "";
  refusal = "";
  finishReason?: string;
  usage?: ReportedUsage;
  private readonly collector = new CallCollector();
  private readonly echo = new EchoCollector();

  add(event: unknown) {
    // Gemini wraps an error in an array, and OpenRouter may put one in the choice.
    const chunk: unknown = Array.isArray(event) ? event[0] : event;
    if (!isRecord(chunk)) return undefined;
    const choice = (Array.isArray(chunk.choices) && chunk.choices.find(isRecord)) || {};
    if (chunk.usage) this.usage = readUsage(chunk.usage) ?? this.usage;
    const error = chunk.error || choice.error;
    if (error) throw new APIError(undefined, error, undefined, undefined);
    this.finish(textOf(choice.finish_reason), textOf(choice.native_finish_reason));
    return isRecord(choice.delta) ? this.addDelta(choice.delta) : undefined;
  }

  private addDelta(delta: Record<string, unknown>) {
    const { text, thinking } = readContent(delta.content);
    const reasoning = textOf(delta.reasoning_content) || textOf(delta.reasoning) || thinking;
    const before = { calls: this.collector.size, echo: this.echo.size };
    this.text.add(text);
    this.reasoning += reasoning;
    this.refusal += textOf(delta.refusal);
    this.collector.add(delta.tool_calls);
    this.echo.add(delta, thinking);
    if (text || this.collector.size > before.calls) return "answer";
    return this.echo.size > before.echo ? "reasoning" : undefined;
  }

  /** A gateway may replace the model's finish reason with "stop", or send "stop" after it. The model's reason wins. */
  private finish(reason: string, native: string): void {
    if (!reason || (this.finishReason && classifyFinish(this.finishReason) !== "whole")) return;
    this.finishReason = ["cut-off", "filtered"].includes(classifyFinish(native)) ? native : reason;
  }

  get nonTextLength(): number {
    return this.refusal.length + this.collector.size;
  }

  get calls(): FunctionCall[] {
    const { echo } = this.echo;
    return this.collector.calls.map((call, index) =>
      index === 0 && echo ? { ...call, echo: { ...call.echo, ...echo } } : call,
    );
  }
}

/** Content is text, or at Mistral a list of text and thinking parts. */
function readContent(content: unknown): { text: string; thinking: string } {
  if (!Array.isArray(content)) return { text: textOf(content), thinking: "" };
  const parts = (type: string) => content.filter(isRecord).filter((part) => part.type === type);
  return {
    text: parts("text")
      .map(({ text }) => textOf(text))
      .join(""),
    thinking: parts("thinking")
      .map(({ thinking }) => readContent(thinking).text)
      .join(""),
  };
}
