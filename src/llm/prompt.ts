import type { ToolContext } from "./tool-calls";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Prompt {
  messages: Message[];
  tools?: ToolContext;
  /** Only in stored prompts of format version 1: the material that was cut to fit, with its lengths in characters. */
  shortened?: { title: string; kept: number; of: number }[];
}

export interface Usage {
  input: number;
  output: number;
  /** The part of `input` that the provider read from its cache. */
  cachedInput?: number;
  /** The provider reported no usage for at least one call, so it was estimated from the text. */
  estimated?: boolean;
  /** In dollars, for the calls whose price is known. */
  cost?: number;
  /** The tokens that `cost` leaves out, when only some of the calls had a price. */
  unpricedTokens?: number;
}

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cachedInput?: number;
  /** The price came from the provider's list or the catalogue, and not from the user. */
  listed?: boolean;
  /** What one call costs, where rates also depend on the prompt's length or the time of day. */
  costOf?(usage: Usage): number | undefined;
}

export const NO_USAGE: Usage = { input: 0, output: 0 };

export function addUsage(one: Usage, other: Usage): Usage {
  const cachedInput = (one.cachedInput ?? 0) + (other.cachedInput ?? 0);
  const hasCost = (one.cost ?? other.cost) !== undefined;
  const unpricedTokens = unpricedTokensIn(one) + unpricedTokensIn(other);
  return {
    input: one.input + other.input,
    output: one.output + other.output,
    ...(cachedInput > 0 && { cachedInput }),
    ...((one.estimated || other.estimated) && { estimated: true }),
    ...(hasCost && { cost: (one.cost ?? 0) + (other.cost ?? 0) }),
    ...(hasCost && unpricedTokens > 0 && { unpricedTokens }),
  };
}

export function tokensIn({ input, output }: Usage): number {
  return input + output;
}

export function unpricedTokensIn(usage: Usage): number {
  return usage.cost === undefined ? tokensIn(usage) : (usage.unpricedTokens ?? 0);
}

/** Adds the cost to one call's usage. A cost that the provider reported wins, unless the user typed a price. */
export function withCost(usage: Usage, price: Price | undefined): Usage {
  if (!price || (price.listed && usage.cost !== undefined)) return usage;
  return { ...usage, cost: costAt(price, usage) };
}

/** In dollars. */
export function costAt(price: Price, usage: Usage): number {
  const { input, output } = usage;
  const cachedInput = Math.min(input, usage.cachedInput ?? 0);
  const inputCost = (input - cachedInput) * price.input + cachedInput * (price.cachedInput ?? price.input);
  return price.costOf?.({ input, output, cachedInput }) ?? (inputCost + output * price.output) / 1e6;
}

/** A little on the high side: about 3.5 Latin characters make a token, and most others are one each. */
export function estimateTokens(text: string): number {
  const latin = text.replace(/[\u0250-\uffff]+/g, "").length;
  return Math.ceil(latin / 3.5 + (text.length - latin));
}

export function promptTokens({ messages, tools }: Prompt): number {
  return messages.reduce((sum, { content }) => sum + estimateTokens(content), tools ? toolTokens(tools) : 0);
}

function toolTokens({ offers, rounds }: ToolContext): number {
  const texts = rounds.flatMap(({ said, calls }) => [
    said,
    ...calls.flatMap((call) => [call.id, call.name, call.arguments, call.result, call.echo?.reasoning ?? ""]),
  ]);
  return texts.reduce((sum, text) => sum + estimateTokens(text), estimateTokens(JSON.stringify(offers)));
}

export function today(now: number): string {
  return new Date(now - new Date(now).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
