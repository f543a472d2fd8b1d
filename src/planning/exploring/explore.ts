import { t } from "../../base/i18n";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { excerpt, quote } from "../../base/text";
import { isWebTool } from "../../engine/executors/model/tool-use/tool";
import type { LivePlan, Transaction } from "../../engine/journal/live-plan";
import type { PromptSection } from "../../engine/reading/prompt-section";
import { withBudgetMeter } from "../../engine/scheduler/ledger";
import { propose } from "../../engine/status/proposals";
import type { Models } from "../../llm/model";
import { byModel } from "../../plan/edits";
import { graphOf } from "../../plan/graph";
import { DEFAULT_MAX_SUBTASKS } from "../../plan/limits";
import type { Op } from "../../plan/ops";
import { proposalFor } from "../../plan/proposal";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { closingId, takenPath, thoughtPathsOf } from "../../plan/thought-paths";
import type { Exploration, ThoughtTree } from "../../plan/thoughts";
import type { PlannerOptions } from "../planner/planner";
import { toolsOf } from "../prompts/abilities";
import { describeSubtask, outlineOf, recalledMaterial } from "../prompts/build-messages";
import { reasonForBest, replaceWithPath, subtasksOn } from "./take-path";
import type { Topic } from "./thought-questions";
import { type Resumable, type SearchOptions, searchTree } from "./tree-search";

interface ExploreOptions extends Omit<PlannerOptions, "model">, Resumable {
  models: Models;
  exploration: Exploration;
}

/** Plans by a tree of thoughts. `onPreview` gets plans whose tree is still growing. */
export async function explorePlan(goal: string, options: ExploreOptions): Promise<Plan> {
  const { exploration, clock, maxSubtasks = DEFAULT_MAX_SUBTASKS, onPreview } = options;
  const now = clock.now();
  const createdAt = new Date(now).toISOString();
  const blank: Plan = {
    ...{ id: options.newId(), name: excerpt(goal, 80), description: goal },
    ...{ state: "TODO", createdAt, subtasks: [] },
  };
  // Every path must fit, and not only the best, since the user may take any.
  const depth = Math.min(exploration.depth, Math.max(1, maxSubtasks - 1));
  // A thought names no tools, so each step gets those that only read the web.
  const tools = options.tools?.filter(({ name }) => isWebTool(name)) ?? [];
  const toolsField = tools.length > 0 && { tools: tools.map(({ name }) => name) };
  const depthNote = msg(
    "The limit of {maxSubtasks, plural, one {# subtask} other {# subtasks}} leaves room for {depth, plural, one {# level} other {# levels}}.",
    { maxSubtasks, depth },
  );
  const found = await searchTree(
    { id: "path", ...(depth < exploration.depth && { notes: [depthNote] }) },
    {
      ...options,
      exploration: { ...exploration, depth },
      topic: {
        aim: "the goal",
        plan: { ...blank, attachedDocuments: options.documents?.slice() },
        material: recalledMaterial(options.recalled),
        sections: [],
        now,
        tools,
      },
      onGrowth: (tree) => onPreview?.({ ...blank, thoughtTrees: [tree] }),
    },
  );
  const tree = maxSubtasks > 1 ? { ...found.tree, closing: found.closing ?? t("Write the answer") } : found.tree;
  const subtasks = subtasksOn(tree, bestPath(tree)).map((subtask) => ({ ...subtask, ...toolsField, createdAt }));
  return { ...blank, name: found.title ?? blank.name, thoughtTrees: [tree], subtasks };
}

/** Explores one subtask on the plan's budget, and proposes the best path as its replacement. Returns the tree's id. */
export async function exploreSubtask(
  live: LivePlan,
  whole: Subtask,
  options: Omit<SearchOptions, "topic"> & Pick<Topic, "tools">,
): Promise<string> {
  const { plan } = live.state;
  const received = graphOf(plan)
    .dependenciesOf(whole.id)
    .flatMap(({ name, outcome }): PromptSection[] =>
      outcome ? [{ tag: "outcome", title: name, text: outcome, priority: "optional" }] : [],
    );
  const topic: Topic = {
    aim: "the subtask to explore",
    plan,
    tools: toolsOf(whole, options.tools),
    material: [...received, ...recalledMaterial(plan.recalledForPlanning)],
    // A small model would copy its thoughts from the outline.
    sections: [
      !options.models.planner.small && outlineOf(plan, whole),
      `# Subtask to explore\n${describeSubtask(plan, whole)}`,
    ],
    now: live.clock.now(),
  };
  const { tree, closing = t("Complete {name}", { name: quote(titleOf(whole)) }) } = await searchTree(
    { id: whole.id, subtask: { id: whole.id, name: whole.name } },
    { ...options, topic, models: withBudgetMeter(live, options.models) },
  );
  return live.transact((transaction) => proposeBest(transaction, whole, { ...tree, closing }));
}

/** The tree is stored even if the proposal is rejected, so that taking another path needs no model call. */
function proposeBest(transaction: Transaction, { id, name }: Subtask, grown: ThoughtTree): string {
  const { plan } = transaction.state;
  const whole = graphOf(plan).get(id);
  if (!whole)
    throw new Refusal(msg("{name} left the plan while it was being explored.", { name: quote(titleOf({ name })) }));
  const tree = { ...grown, id: freeTreeId(plan, id) };
  const inUse = (other: ThoughtTree) => takenPath(plan, other) ?? graphOf(plan).get(closingId(other));
  const others = plan.thoughtTrees?.filter((other) => other.subtask?.id !== id || inUse(other)) ?? [];
  const store: Op = { type: "set-plan", fields: { thoughtTrees: [...others, tree] } };
  transaction.record({
    type: "changed",
    change: byModel(msg("Explore {name}", { name: quote(titleOf(whole)) }), [store]),
  });
  const path = bestPath(tree);
  const change = byModel(reasonForBest(tree, path), replaceWithPath(plan, whole, tree, path));
  propose(transaction, proposalFor(plan, { cause: "explore", about: id, requested: true, change }));
  return tree.id;
}

/** An id that is not a prefix of any existing id, so that the step ids derived from it are free on every path. */
function freeTreeId({ subtasks, thoughtTrees = [] }: Plan, subtask: string): string {
  for (let number = 1; ; number++) {
    const id = `${subtask}-path${number > 1 ? number : ""}`;
    if (![...subtasks, ...thoughtTrees].some((other) => `${other.id}-`.startsWith(`${id}-`))) return id;
  }
}

function bestPath(tree: ThoughtTree) {
  const [best] = thoughtPathsOf(tree).ranked;
  if (!best) throw new Error("The search ended with no path.");
  return best;
}
