/** The rest of the context is left for the reply. */
export const PROMPT_SHARE = 0.7;

/** When the provider states no size, guesses are halved from this power of two, since most contexts are one. */
const MAX_CONTEXT = 2 ** 24;
/** No model's context is smaller, so a prompt this small was rejected for another reason. */
const MIN_ROOM = 256;

/**
 * The new token limit for prompts after one of `refusedTokens` proved too long: the prompt's share of the context,
 * halved until it is smaller. The steps are fixed, so concurrent calls that are rejected all reach the same limit.
 */
export function roomAfterRefusal(refusedTokens: number, contextTokens = MAX_CONTEXT): number | undefined {
  let room = contextTokens * PROMPT_SHARE;
  while (room >= Math.max(refusedTokens, MIN_ROOM)) room /= 2;
  return room >= MIN_ROOM ? room : undefined;
}

/** The room that is left for a prompt if its reply may take `replyTokens`. At least half of the usual room stays. */
export function roomBeside(replyTokens: number, room: number): number {
  return Math.min(room, Math.max(room / 2, room / PROMPT_SHARE - replyTokens));
}
