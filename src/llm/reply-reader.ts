import type { Dialect } from "./dialect";
import type { Prompt } from "./prompt";
import type { ReportedUsage } from "./reported-usage";
import type { ArrivingText } from "./thinking";
import type { FunctionCall } from "./tool-calls";

export interface ModelRequest {
  model: string;
  prompt: Prompt;
  /** Asks for JSON of this shape. The reply may still be anything. */
  json?: { name: string; schema: Record<string, unknown> };
  dialect: Dialect;
}

/** Puts a reply together from the events of one API's stream. */
export interface ReplyReader {
  /** Returns the part of the reply that the event added to, if any. Throws an `APIError` for an error event. */
  add(event: unknown): "answer" | "reasoning" | undefined;
  readonly text: ArrivingText;
  readonly reasoning: string;
  readonly refusal: string;
  readonly calls: FunctionCall[];
  /** The length of the refusal and the tool calls, in characters. */
  readonly nonTextLength: number;
  /** The provider's raw value. */
  readonly finishReason?: string;
  readonly usage?: ReportedUsage;
}
