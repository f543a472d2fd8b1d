import { ModelFault } from "../../../llm/fault";
import type { Question } from "../../../llm/model";
import { labelledOutcome } from "../../../plan/sample";
import { type Plan, titleOf } from "../../../plan/schema";
import { MERGE, type PlanEvent, type Target } from "../../journal/events";
import { NEW_EXECUTION, type PlanState } from "../../journal/state";
import { stripEchoedTag } from "../../reading/prompt-section";
import { lastSubtasks } from "../../status/answer";
import type { AutomaticExecutor, RunContext } from "../executor";
import { executorMaterial, executorPrompt, taskOf } from "./executor-prompt";
import { leftOutCaveat, withRecordedCaveats } from "./recorded-caveats";
import { promptToStore } from "./stored-prompt";
import { assignmentOf, readerForTarget } from "./target-reader";
import { toolLoop } from "./tool-use/loop";
import { cannotCallToolsText, toolsFor } from "./tool-use/tool-access";

export const modelExecutor: AutomaticExecutor = {
  slots: (models) => models?.slots ?? 1,
  async run(state, target, context) {
    const event = await execute(state, target, context);
    return withRecordedCaveats(event, context.currentState(), context);
  },
};

export function noModelFault(): ModelFault {
  return new ModelFault("unknown-model", "No model is set. Choose one, then resume.");
}

/** Asks a model for a target's outcome. Throws a `ModelFault` if the call fails, which `drive` then records. */
async function execute(state: PlanState, target: Target, context: RunContext): Promise<PlanEvent> {
  const { models, signal, note, onText } = context;
  const { plan } = state;
  if (!models) {
    if (target !== MERGE) throw noModelFault();
    return { type: "drafted", target, draft: { outcome: concatenateOutcomes(plan), cutOff: false } };
  }

  const { assignment, model } = assignmentOf(state, target, { ...context, models });
  const onSetback: Question["onSetback"] = (message, waitMs) => {
    onText("");
    note({ type: "set-back", target, message, ...(waitMs && { waitMs: Math.round(waitMs) }) });
  };
  const reader = readerForTarget(state, target, model, { ...context, models, onSetback });
  let lastStored = "";
  const ask = (prompt: Question["prompt"]) =>
    reader.model.ask({
      prompt,
      signal,
      onSetback,
      onText: (streamed) => void onText(streamed),
      onPrompt(sent) {
        const toStore = promptToStore(sent, plan);
        // Tool calls have their own entries, so most rounds of a tool loop have no new prompt to store.
        if (lastStored === JSON.stringify(toStore)) return;
        lastStored = JSON.stringify(toStore);
        note({ type: "asked", target, model: model.name, ...toStore });
      },
    });

  const makeAttempt = async (): Promise<PlanEvent> => {
    const { subtask, feedback } = assignment;
    if (subtask) {
      const callsTools = model.callsTools !== false;
      const tools = () => (callsTools ? toolsFor(plan, subtask, context) : []);
      if (
        !callsTools &&
        subtask.tools?.length &&
        feedback.length === 0 &&
        toolsFor(plan, subtask, context).length > 0
      ) {
        note({ type: "set-back", target, message: cannotCallToolsText(model) });
      }
      const available = tools().map(({ name }) => name);
      if (available.length > 0 || (state.executions.get(target) ?? NEW_EXECUTION).toolCalls.length > 0) {
        const lacking = subtask.tools?.filter((name) => !available.includes(name)) ?? [];
        const loop = { target: subtask.id, task: taskOf({ ...assignment, lacking }), tools, ask, fit: reader.fit };
        return toolLoop(state, { ...context, ...loop });
      }
    }
    const { text, cutOff } = await ask((room) =>
      reader.fit(executorMaterial(assignment), room, (shown, omitted) => executorPrompt(assignment, shown, omitted)),
    );
    return { type: "drafted", target, draft: { outcome: stripEchoedTag(text), cutOff } };
  };
  const event = await makeAttempt();
  const caveats = reader.leftOut().map(leftOutCaveat);
  return event.type === "drafted" && caveats.length > 0 ? { ...event, draft: { ...event.draft, caveats } } : event;
}

function concatenateOutcomes(plan: Plan): string {
  return lastSubtasks(plan)
    .map((subtask) => `## ${titleOf(subtask)}\n\n${labelledOutcome(subtask) || "Done."}`)
    .join("\n\n");
}
