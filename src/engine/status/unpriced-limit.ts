import { memo } from "../../base/memo";
import { sum } from "../../base/statistics";
import { estimateTokens } from "../../llm/prompt";
import { replyScale } from "../../plan/length";
import type { Plan } from "../../plan/schema";
import { strategyOf } from "../../plan/strategy";
import { itemCountOf } from "./item-list";

const MILLION = 1_000_000;
/** What the default budget in dollars would buy at a dollar for a million tokens. */
const MAX_LIMIT = 10 * MILLION;
const PER_SUBTASK = 5000;
const PER_ITEM = 1000;
/** Reading in parts repeats the instructions and writes notes, and tables take more tokens than estimated. */
const PER_DOCUMENT_TOKEN = 2;

const tokensOfDocuments = memo((documents: NonNullable<Plan["attachedDocuments"]>) =>
  sum(documents.map(({ text }) => estimateTokens(text))),
);

const tokensOfInputs = memo(
  (inputs: NonNullable<Plan["inputs"]>) =>
    new Map(Object.entries(inputs).map(([name, text]) => [name, estimateTokens(text)])),
);

function tokensConsumed({ subtasks, inputs }: Plan): number {
  if (!inputs) return 0;
  const tokens = tokensOfInputs(inputs);
  return sum(subtasks.flatMap(({ consumes = [] }) => consumes).map((name) => tokens.get(name) ?? 0));
}

/**
 * The token limit that replaces the default budget in dollars when a model's price is unknown. It only exists to stop a
 * runaway run, so it grows with the plan, in whole millions, to let every subtask run and read its material.
 */
export const unpricedLimit = memo((plan: Plan): number => {
  const { subtasks, attachedDocuments } = plan;
  const documents = attachedDocuments ? tokensOfDocuments(attachedDocuments) : 0;
  const read = subtasks.length * documents + tokensConsumed(plan);
  const written = subtasks.length * PER_SUBTASK * replyScale(strategyOf(plan).length);
  const expected = written + itemCountOf(plan) * PER_ITEM + read * PER_DOCUMENT_TOKEN;
  return Math.min(MAX_LIMIT, MILLION * (1 + Math.round(expected / MILLION)));
});
