/** Separate from the strategy's schema, so that the command's help can list them without loading zod. */
export const LENGTHS = ["brief", "standard", "long"] as const;

/** How much a plan's results should say, unless the goal states a length of its own. */
export type Length = (typeof LENGTHS)[number];

/** The words that a subtask is asked for: as a step that others build on, as a section, and of a small model. */
export const WORDS: Record<Length, { step: number; section: number; small: number }> = {
  brief: { step: 250, section: 200, small: 100 },
  standard: { step: 700, section: 500, small: 200 },
  long: { step: 1500, section: 1000, small: 400 },
};

/** How many times longer than at the standard length a reply is expected to be. */
export function replyScale(length: Length): number {
  return WORDS[length].step / WORDS.standard.step;
}
