import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { quote } from "../../../base/text";
import { type ModelSettings, SMALLEST_CONTEXT } from "../../../llm/settings";
import { formatAmount, parseAmount, parseTokens } from "../../../plan/amount";
import { LIMITS } from "../../../plan/limits";

type Limits = Pick<ModelSettings, "slots" | "contextTokens">;

/** The text in the two fields. */
export type LimitInputs = Record<keyof Limits, string>;

export function limitInputsOf({ slots, contextTokens }: Limits = {}): LimitInputs {
  return { slots: slots ? formatAmount(slots) : "", contextTokens: contextTokens ? formatAmount(contextTokens) : "" };
}

/** An empty field means the provider's default. */
export function readLimits(typed: LimitInputs): Limits {
  const [slots, contextTokens] = [parseAmount(typed.slots, true), parseTokens(typed.contextTokens)];
  if (typed.slots.trim() && !(slots && slots <= LIMITS.subtasks)) {
    throw new Refusal(
      msg("The calls at once, {typed}, must be a whole number from 1 to {max, number}.", {
        typed: quote(typed.slots),
        max: LIMITS.subtasks,
      }),
    );
  }
  if (typed.contextTokens.trim() && !(contextTokens && contextTokens >= SMALLEST_CONTEXT)) {
    throw new Refusal(
      msg("The context, {typed}, must be {min} tokens or more, such as 8,192 or 128k.", {
        typed: quote(typed.contextTokens),
        min: SMALLEST_CONTEXT,
      }),
    );
  }
  return { slots, contextTokens };
}
