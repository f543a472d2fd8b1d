import * as z from "zod";
import { systemClock } from "../base/clock";
import { Refusal } from "../base/refusal";
import { usableTools } from "../engine/executors/model/tool-use/tool-access";
import { graphOf } from "../plan/graph";
import { requestFor } from "../plan/revision";
import { reviseUnattended } from "../planning/revising/revise";
import { exportedPlan } from "../sharing/exported-plan";
import { modelsFromOptions, noModel } from "./models";
import { checkOptions } from "./options";
import { toEnginePlan, toPublicPlan } from "./plans";
import type { PlanSource, ReviseOptions, ReviseResult, RevisionRequest } from "./public";
import { toolRegistryOf } from "./tools";

export async function revisePlan(
  source: PlanSource,
  request: string | RevisionRequest = {},
  options: ReviseOptions = {},
): Promise<ReviseResult> {
  checkOptions(options);
  const tools = toolRegistryOf(options.tools).tools();
  const { instruction, subtasks } = checkRequest(request);
  const given = toEnginePlan(source, "revise");
  const asked = requestFor(given, instruction, subtasks);
  const { signal = new AbortController().signal } = options;
  signal.throwIfAborted();
  const models = await modelsFromOptions(options, { signal });
  if (!models) throw noModel();

  const { plan, reason, taken, reordering, usage } = await reviseUnattended(given, asked, {
    models,
    clock: systemClock,
    signal,
    tools: usableTools(models, tools),
  });
  const moved = reordering?.is.filter((id, place) => id !== reordering.was[place]) ?? [];
  const rewrittenOrMoved = plan.subtasks.filter(
    ({ id, outcome }) =>
      (outcome !== graphOf(given).get(id)?.outcome || moved.includes(id)) && !taken.some((part) => part.id === id),
  );
  return {
    plan: toPublicPlan(exportedPlan(plan)),
    reason,
    changes: [
      ...taken.map(({ id, kind }) => ({ id, kind })),
      ...rewrittenOrMoved.map(({ id }) => ({ id, kind: "changed" as const })),
    ],
    usage: { ...usage },
  };
}

const requestSchema = z.union([
  z.string().transform((instruction) => ({ instruction })),
  z.strictObject({ instruction: z.string(), subtasks: z.array(z.string()) }).partial(),
]);

function checkRequest(request: unknown): RevisionRequest {
  const { data } = requestSchema.safeParse(request);
  if (data) return data;
  throw new Refusal("The request must be text, or an object with only instruction (text) and subtasks (their ids).");
}
