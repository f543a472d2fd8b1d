import { usableTools } from "../engine/executors/model/tool-use/tool-access";
import { metered, type Spend } from "../llm/meter";
import type { Models } from "../llm/model";
import type { Background } from "../plan/background";
import type { Plan } from "../plan/schema";
import { type Strategy, withStrategy } from "../plan/strategy";
import type { Exploration } from "../plan/thoughts";
import { explorePlan } from "./exploring/explore";
import type { Resumable } from "./exploring/tree-search";
import { generatePlan, type PlannerOptions } from "./planner/planner";

interface MakePlanOptions extends Omit<PlannerOptions, "model" | "length" | "recalled" | "documents">, Resumable {
  models: Models;
  /** How the plan is to be run. */
  strategy?: Partial<Strategy>;
  /** If set, the plan is made by a tree of thoughts. */
  exploration?: Exploration;
  background?: Background;
}

/** Turns a goal into a plan with the chosen method, and returns what each model call cost. */
export async function makePlan(goal: string, options: MakePlanOptions): Promise<{ plan: Plan; spends: Spend[] }> {
  const { strategy = {}, exploration, background: { documents = [], recalled = [] } = {} } = options;
  const spends: Spend[] = [];
  const models = metered(options.models, { count: (spend) => spends.push(spend) });
  const tools = usableTools(models, options.tools);
  const planned = exploration
    ? await explorePlan(goal, { ...options, models, exploration, documents, recalled, tools })
    : (
        await generatePlan(goal, {
          ...options,
          model: models.planner,
          length: strategy.length,
          documents,
          recalled,
          tools,
        })
      ).plan;
  const plan = {
    ...(documents.length > 0 && { attachedDocuments: documents }),
    ...(recalled.length > 0 && { recalledForPlanning: recalled }),
    // Last, so that it wins: a planner with a small context records only what it was really shown.
    ...planned,
  };
  return { plan: withStrategy(plan, strategy), spends };
}
