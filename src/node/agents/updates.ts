import { stripVTControlCharacters } from "node:util";
import type { ContentChunk, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { english } from "../../base/format-message";
import { excerpt } from "../../base/text";
import type { TranscriptUpdate } from "../../engine/executors/coding/transcript";
import { commandOf } from "./permissions";

const MAX_FIELD = 8000;
const MAX_PIECE = 50_000;
/** The last message may be a whole plan. */
const MAX_MESSAGE = 1_000_000;
const WARNING = /^[\s>*]*Warning:/;
const MAX_TODOS = 100;
const MAX_OPEN_CALLS = 200;

/** Follows the updates of one turn: turns them into a transcript's, and keeps what the turn's ending depends on. */
export class TurnUpdates {
  /** What the agent has said since its last tool call. */
  lastMessage = "";
  /** Text with no id, in a turn whose messages have one. It may be an error. */
  aside = "";
  /** Codex reports a failed call to its model only so. */
  hasFailed = false;
  private messageId?: string;
  private previous?: { type: string; id?: string };
  private readonly calls = new Map<string, ToolCallUpdate & { streamed?: string }>();

  take(update: SessionUpdate): TranscriptUpdate | undefined {
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
        return this.takeText("message", update);
      case "agent_thought_chunk":
        return this.takeText("thought", update);
      case "tool_call":
        this.forgetMessage();
        return this.takeCall(update);
      case "tool_call_update":
        return this.takeCall(update);
      case "plan": {
        const entries = update.entries.slice(0, MAX_TODOS);
        return {
          type: "todo",
          entries: entries.map(({ content, status }) => ({ text: excerpt(content, 300), status })),
        };
      }
      case "session_info_update": {
        const status = fieldAt(update._meta, "codex", "threadStatus", "type");
        this.hasFailed ||= status === "systemError";
        return undefined;
      }
      default:
        return undefined;
    }
  }

  /** What came before a tool call announced it, and is no summary. */
  forgetMessage(): void {
    this.lastMessage = this.aside = "";
    this.previous = undefined;
  }

  /** A call with all that is known of it. The first update often has a placeholder for a title, and no input. */
  merge(update: ToolCallUpdate) {
    const present = Object.entries(update).filter(([, value]) => !isBlank(value));
    const call = {
      toolCallId: update.toolCallId,
      ...this.calls.get(update.toolCallId),
      ...Object.fromEntries(present),
    };
    this.calls.set(call.toolCallId, call);
    const [oldest = ""] = this.calls.keys();
    if (this.calls.size > MAX_OPEN_CALLS) this.calls.delete(oldest);
    return call;
  }

  private takeText(type: "message" | "thought", { content, messageId }: ContentChunk): TranscriptUpdate | undefined {
    if (content.type !== "text" || !content.text) return undefined;
    const id = messageId ?? undefined;
    const follows = this.previous?.type === type;
    const isNew = !follows || this.previous?.id !== id;
    this.previous = { type, id };
    const isSpeech = type === "message" && (id || !WARNING.test(content.text));
    if (isSpeech && !id && this.messageId && this.lastMessage) {
      this.aside = ((isNew ? "" : this.aside) + content.text).slice(0, MAX_FIELD);
    } else if (isSpeech) {
      if (id !== this.messageId) this.lastMessage = "";
      if (this.lastMessage.length < MAX_MESSAGE)
        this.lastMessage = (this.lastMessage + content.text).slice(0, MAX_MESSAGE);
      this.messageId = id;
      this.aside = "";
    }
    return { type, text: (follows && isNew ? "\n\n" : "") + shorten(content.text, MAX_PIECE) };
  }

  private takeCall(update: ToolCallUpdate): TranscriptUpdate | undefined {
    const call = this.merge(update);
    const { toolCallId, title, kind, status } = update;
    // Codex sends a command's output only in pieces. Each update replaces the output, so it is passed on at the end.
    const piece = fieldAt(update._meta, "terminal_output_delta", "data");
    if (typeof piece === "string") call.streamed = ((call.streamed ?? "") + piece).slice(-MAX_FIELD);
    const hasEnded = status === "completed" || status === "failed";
    const input = inputOf(update);
    const output = outputOf(update) || (hasEnded && call.streamed);
    // OpenCode calls a command completed whatever its exit code.
    const exit = fieldAt(update.rawOutput, "metadata", "exit");
    if (hasEnded) this.calls.delete(toolCallId);
    if (!(title || kind || status || input || output)) return undefined;
    return {
      type: "tool",
      id: toolCallId.slice(-200),
      ...(title && { title: excerpt(title, 200) }),
      ...(kind && { kind }),
      ...(status && { status: hasEnded && exit ? "failed" : status }),
      ...(input && { input: shorten(input, MAX_FIELD) }),
      ...(output && { output: stripVTControlCharacters(shorten(output, MAX_FIELD)) }),
    };
  }
}

/** OpenCode's request for permission may have an empty input, though the call had one. */
function isBlank(value: unknown): boolean {
  return typeof value === "object" ? Object.keys(value ?? {}).length === 0 : value === undefined;
}

function inputOf(call: ToolCallUpdate): string | undefined {
  const { rawInput, locations } = call;
  if (typeof rawInput === "string") return rawInput;
  if (Object.keys(rawInput ?? {}).length > 0) return commandOf(call) ?? JSON.stringify(rawInput, null, 2);
  return locations?.map(({ path }) => path).join("\n");
}

function outputOf({ content }: ToolCallUpdate): string | undefined {
  return content
    ?.flatMap((part) => (part.type === "content" && part.content.type === "text" ? part.content.text : []))
    .join("\n");
}

function fieldAt(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, name) => Reflect.get(Object(inner), name), value);
}

function shorten(text: string, max: number): string {
  if (text.length <= max) return text;
  const gap = english("\n… {length, plural, one {# character} other {# characters}} left out …\n", {
    length: text.length - max,
  });
  return (text.slice(0, max / 2) + gap + text.slice(-max / 2)).toWellFormed();
}
