import { sum } from "../../base/statistics";
import { itemTask } from "../../engine/executors/rows/item-prompt";
import { itemListOf } from "../../engine/status/item-list";
import { estimateTokens, promptTokens } from "../../llm/prompt";
import { columnsToFill, forEachOf } from "../../plan/for-each";
import type { Plan, Subtask } from "../../plan/schema";

/** The calls that the rest of a `forEach` subtask takes. */
export interface ItemWork {
  calls: number;
  /** The tokens of an average call. */
  input: number;
  output: number;
  /** How long all of them take in a given number of slots. */
  ms(slots: number): number;
}

const GUESS = {
  /** For a list that an earlier subtask has yet to write. */
  items: 20,
  promptTokens: 400,
  tokensPerCell: 40,
  callMs: 4000,
  /** An item with tools calls them in two rounds before it answers, and its prompts then hold their results. */
  callsWithTools: 3,
  toolTokens: 3000,
};

const SAMPLE_ITEMS = 50;

export function itemWorkOf(plan: Plan, subtask: Subtask | undefined): ItemWork | undefined {
  const forEach = subtask && forEachOf(subtask);
  if (!forEach) return undefined;
  const { items, prompt } = itemsLeft(plan, subtask) ?? { items: GUESS.items, prompt: GUESS.promptTokens };
  const callsPerItem = subtask.tools?.length ? GUESS.callsWithTools : 1;
  return {
    calls: items * callsPerItem,
    input: prompt + (subtask.tools?.length ? GUESS.toolTokens : 0),
    output: columnsToFill(forEach).length * GUESS.tokensPerCell,
    ms: (slots) => Math.ceil(items / slots) * callsPerItem * GUESS.callMs,
  };
}

function itemsLeft(plan: Plan, subtask: Subtask) {
  const list = itemListOf(plan, subtask);
  const [item] = list?.items ?? [];
  if (!list || !item) return undefined;
  const done = subtask.itemResults?.filter(({ key, cells }) => cells && list.byKey.has(key)) ?? [];
  const task = itemTask({ plan, subtask, list, item: { ...item, cells: item.cells.map(() => "") }, now: 0 });
  const sample = list.items.slice(0, SAMPLE_ITEMS).map(({ cells }) => estimateTokens(cells.join("")));
  return {
    items: list.byKey.size - done.length,
    prompt: promptTokens(task.prompt(task.material, [])) + sum(sample) / sample.length,
  };
}
