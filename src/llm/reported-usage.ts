import * as z from "zod";
import type { Prompt, Usage } from "./prompt";

/** A provider's own count of a call's tokens. */
export interface ReportedUsage {
  usage: Usage;
  /** Cached tokens that `input` may or may not include: providers differ, and the numbers do not always show which. */
  maybeUncounted: number;
}

// Most fields are absent, and `catch` alone would build an error for each.
const count = z.number().nonnegative().default(0).catch(0);
const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count }).default({ cached_tokens: 0 }).catch({ cached_tokens: 0 }),
  prompt_cache_hit_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});

/** Reads the `usage` of a chat completion. */
export function readUsage(value: unknown): ReportedUsage | undefined {
  const usage = usageSchema.safeParse(value).data;
  if (!usage) return undefined;
  const { prompt_tokens: prompt, completion_tokens: completion, total_tokens: total } = usage;
  const cachedInput = Math.max(
    usage.prompt_tokens_details.cached_tokens,
    usage.prompt_cache_hit_tokens,
    usage.cache_read_input_tokens,
  );
  const cached = cachedInput + usage.cache_creation_input_tokens;
  const excludesCached = cached > prompt || total === prompt + cached + completion;
  const input = excludesCached ? prompt + cached : prompt;
  // Gemini's thinking shows only in the total.
  const output = Math.max(completion, total - input);
  if (input === 0) return undefined;
  return {
    usage: { input, output, ...(cachedInput > 0 && { cachedInput }) },
    maybeUncounted: excludesCached ? 0 : cached,
  };
}

/** No context is smaller, so a count below this is a placeholder. */
const MIN_REAL_COUNT = 1000;

/** Servers reserve a few tokens, or add a few of their own. */
const SLACK = 4;

/** Whether the count shows that the server dropped part of the prompt to make it fit, as Ollama does with no error. */
export function wasTruncated(
  { messages, tools }: Prompt,
  { usage: { input }, maybeUncounted }: ReportedUsage,
  contextTokens?: number,
): boolean {
  if (input < MIN_REAL_COUNT) return false;
  // Numbers and Chinese can take four times the `minTokens` bound, so that check alone would miss their truncation.
  if (contextTokens && Math.abs(input - contextTokens) <= SLACK) return true;
  // Tool definitions and earlier reasoning are left out, since not every provider counts them.
  const results = tools?.rounds.flatMap(({ calls }) => calls.map(({ result }) => result)) ?? [];
  const sent = [...messages.map(({ content }) => content), ...results].join("\n");
  const read = input + maybeUncounted;
  if (read >= sent.length) return false;
  const fewest = minTokens(sent);
  // A count that lands on a power of two is suspect in itself, so a smaller shortfall is enough.
  const isRound = Math.abs(input - 2 ** Math.round(Math.log2(input))) <= SLACK;
  return read < (isRound ? fewest * 1.1 : Math.min(fewest, sent.length / 4) * 0.9);
}

/** If a reply runs out of context and the prompt took more than this share of it, the prompt was too long. */
const MAX_PROMPT_SHARE = 0.85;

/** Whether a reply ran out of context because the prompt took far more tokens than estimated. */
export function leftNoRoom({ usage: { input, output } }: ReportedUsage, contextTokens: number): boolean {
  return input > contextTokens * MAX_PROMPT_SHARE && Math.abs(input + output - contextTokens) <= SLACK;
}

/** The longest pieces that tokenizers make one token of: a few Asian characters, a word, three digits. */
const LONGEST_TOKENS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,4}|[\p{L}\p{M}]{1,12}|\p{N}{1,3}/gu;

/** A lower bound. `estimateTokens` would not do: it runs high, by three times or more for Russian or for padded tables. */
function minTokens(text: string): number {
  let tokens = 0;
  for (const _ of text.matchAll(LONGEST_TOKENS)) tokens++;
  return tokens;
}
