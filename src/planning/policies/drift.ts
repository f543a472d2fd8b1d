import { msg } from "../../base/messages";
import { excerpt } from "../../base/text";
import type { Decision } from "../../engine/journal/decisions";
import { subtaskOf } from "../../engine/journal/events";
import type { Policy } from "../../engine/scheduler/policy";
import type { Embedder } from "../../llm/embed";
import { ModelFault } from "../../llm/fault";
import { strategyOf } from "../../plan/strategy";

const NO_EMBEDDER = msg(
  "Outcomes are not compared with the expected ones, since no embedding model is set. Only failures are reviewed.",
);

/** Small embedding models take 256 to 512 tokens, and some servers reject longer input instead of truncating it. */
const MAX_CHARACTERS = 800;

/** Requests a review when an outcome's embedding is far from that of the expected outcome. */
export const drift: Policy = {
  name: "drift",
  onAttempt({ state: { plan }, target, execution: { draft, failure, decisions } }) {
    const { review, driftBelow } = strategyOf(plan);
    const subtask = subtaskOf(plan, target);
    if (review !== "drift" || !subtask || !draft || failure || decisions.length > 0) return undefined;
    const expected = subtask.expectedOutcome || subtask.description || subtask.name;
    return async ({ models: { embedder }, signal }) => {
      const found = embedder
        ? await measure(embedder, [expected, draft.outcome], driftBelow, signal)
        : { warning: NO_EMBEDDER };
      return { type: "decided", decision: { by: "drift", target, action: "continue", reason: "", ...found } };
    };
  },
};

async function measure(
  embedder: Embedder,
  texts: string[],
  below: number,
  signal: AbortSignal,
): Promise<Partial<Decision>> {
  try {
    const { vectors } = await embedder.embed(
      texts.map((text) => excerpt(text, MAX_CHARACTERS)),
      signal,
    );
    const similarity = cosine(vectors[0] ?? [], vectors[1] ?? []);
    if (Number.isNaN(similarity))
      throw new ModelFault("unreadable", msg("{model} gave empty embeddings.", { model: embedder.name }));
    const score = similarity.toFixed(2);
    return similarity < below
      ? {
          similarity,
          action: "review",
          reason: msg("Its similarity to the expected outcome is {score}, under {below}, so the reviewer is asked.", {
            score,
            below,
          }),
        }
      : {
          similarity,
          reason: msg("Its similarity to the expected outcome is {score}, so it needs no review.", { score }),
        };
  } catch (error) {
    // Even a halting fault is only a warning here: the run matters more than the measurement.
    if (error instanceof ModelFault)
      return { warning: msg("The outcome was not compared with the expected one. {cause}", { cause: error.message }) };
    throw error;
  }
}

function cosine(one: readonly number[], other: readonly number[]): number {
  const dot = (a: readonly number[], b: readonly number[]) => a.reduce((sum, x, index) => sum + x * (b[index] ?? 0), 0);
  return dot(one, other) / Math.sqrt(dot(one, one) * dot(other, other));
}
