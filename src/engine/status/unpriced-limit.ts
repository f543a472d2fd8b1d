import { memo } from "../../base/memo";
import { sum } from "../../base/statistics";
import { estimateTokens } from "../../llm/prompt";
import type { AttachedDocument } from "../../plan/background";
import { documentModeOf } from "../../plan/document-use";
import { replyScale } from "../../plan/length";
import type { Plan } from "../../plan/schema";
import { strategyOf } from "../../plan/strategy";
import { itemCountOf, itemListOf, originOf } from "./item-list";

const MILLION = 1_000_000;
/** What the default budget in dollars would buy at a dollar for a million tokens. */
const MAX_LIMIT = 10 * MILLION;
const PER_SUBTASK = 5000;
const PER_ITEM = 1000;
/** Reading in parts repeats the instructions and writes notes, and tables take more tokens than estimated. */
const PER_DOCUMENT_TOKEN = 2;

const tokensOfDocument = memo(({ text }: AttachedDocument) => estimateTokens(text));

/** Each item of a `forEach` subtask is given the documents other than its source. */
function tokensReadByItems(plan: Plan): number {
  const { subtasks, attachedDocuments = [] } = plan;
  return sum(
    subtasks.map((subtask) => {
      const list = itemListOf(plan, subtask);
      if (!list) return 0;
      const origin = originOf(plan, subtask);
      const read = attachedDocuments.filter(({ name }) => name !== origin && documentModeOf(subtask, name) === "whole");
      return list.items.length * sum(read.map(tokensOfDocument));
    }),
  );
}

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
  const { subtasks, attachedDocuments = [] } = plan;
  const documents = sum(attachedDocuments.map(tokensOfDocument));
  const read = subtasks.length * documents + tokensConsumed(plan) + tokensReadByItems(plan);
  const written = subtasks.length * PER_SUBTASK * replyScale(strategyOf(plan).length);
  const expected = written + itemCountOf(plan) * PER_ITEM + read * PER_DOCUMENT_TOKEN;
  return Math.min(MAX_LIMIT, MILLION * (1 + Math.round(expected / MILLION)));
});
