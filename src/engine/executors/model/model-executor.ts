import { t } from "../../../base/i18n";
import { msg } from "../../../base/messages";
import { ModelFault } from "../../../llm/fault";
import type { Question } from "../../../llm/model";
import { roomBeside } from "../../../llm/room";
import { WORDS } from "../../../plan/length";
import { labelledOutcome } from "../../../plan/sample";
import { type Plan, titleOf } from "../../../plan/schema";
import { joinedParts } from "../../../plan/sections";
import { strategyOf } from "../../../plan/strategy";
import { MERGE, type PlanEvent, type Target } from "../../journal/events";
import { NEW_EXECUTION, type PlanState } from "../../journal/state";
import { CALCULATOR } from "../../journal/tool-calls/calls";
import { stripEchoedTag } from "../../reading/prompt-section";
import { lastSubtasks } from "../../status/answer";
import { joinStreamed } from "../../status/joined-answer";
import { diffsOfDependencies } from "../coding/diff-material";
import type { AutomaticExecutor, RunContext } from "../executor";
import { isReadByUser } from "./executor-material";
import { executorMaterial, executorPrompt, taskOf } from "./executor-prompt";
import { frameDraft, joinedDraft } from "./frame-draft";
import { leftOutCaveat, unavailableToolText, withRecordedCaveats } from "./recorded-caveats";
import { promptToStore } from "./stored-prompt";
import { assignmentOf, readerForTarget } from "./target-reader";
import { toolLoop } from "./tool-use/loop";
import { mayDoWithoutTools, offeredTools } from "./tool-use/offered-tools";
import { cannotCallToolsText, toolsFor } from "./tool-use/tool-access";
import { unwrappedReply } from "./unwrapped-reply";

export const modelExecutor: AutomaticExecutor = {
  pool: "model",
  async run(state, target, context) {
    const event = await execute(state, target, context);
    return withRecordedCaveats(event, context.currentState(), context);
  },
};

export function noModelFault(): ModelFault {
  return new ModelFault("unknown-model", msg("No model is set. Choose one, then resume."));
}

/** Asks a model for a target's outcome. Throws a `ModelFault` if the call fails, which `drive` then records. */
async function execute(state: PlanState, target: Target, context: RunContext): Promise<PlanEvent> {
  const { models, signal, note, onText } = context;
  const { plan } = state;
  const isJoined = target === MERGE && joinedParts(plan).length > 0;
  if (!models) {
    if (target !== MERGE) throw noModelFault();
    const draft = isJoined ? joinedDraft(plan) : { outcome: concatenateOutcomes(plan), cutOff: false };
    return { type: "drafted", target, draft };
  }

  const { assignment, model } = assignmentOf(state, target, { ...context, models });
  if (context.coding && assignment.subtask)
    assignment.diffs = await diffsOfDependencies(context.coding, plan, assignment.subtask);
  const onSetback: Question["onSetback"] = (message, waitMs) => {
    onText("");
    note({ type: "set-back", target, message, ...(waitMs && { waitMs: Math.round(waitMs) }) });
  };
  const reader = readerForTarget(state, target, model, { ...context, models, onSetback });
  let lastStored = "";
  const ask = (prompt: Question["prompt"]) =>
    reader.model.ask({
      prompt: (room) => prompt(model.small ? room : roomForLength(plan, room)),
      signal,
      onSetback,
      onText: (streamed) => void onText(isJoined ? joinStreamed(plan, streamed) : streamed),
      onPrompt(sent) {
        const toStore = promptToStore(sent, plan);
        // Tool calls have their own entries, so most rounds of a tool loop have no new prompt to store.
        if (lastStored === JSON.stringify(toStore)) return;
        lastStored = JSON.stringify(toStore);
        note({ type: "asked", target, model: model.name, ...toStore });
      },
    });

  const askPlainly = async (caveats: string[] = []): Promise<PlanEvent> => {
    const { text, cutOff } = await ask((room) =>
      reader.fit(executorMaterial(assignment), room, (shown, omitted) => executorPrompt(assignment, shown, omitted)),
    );
    const draft = { outcome: stripEchoedTag(text), cutOff, ...(caveats.length > 0 && { caveats }) };
    return { type: "drafted", target, draft };
  };
  const makeAttempt = async (): Promise<PlanEvent> => {
    const { subtask, feedback } = assignment;
    if (!subtask) return askPlainly();
    if (
      model.callsTools === false &&
      subtask.tools?.length &&
      feedback.length === 0 &&
      toolsFor(plan, subtask, context).length > 0
    ) {
      note({ type: "set-back", target, message: cannotCallToolsText(model) });
    }
    const { tools, calculator } = offeredTools(plan, subtask, model, context);
    const available = tools().map(({ name }) => name);
    const callsIn = ({ executions }: PlanState) => (executions.get(target) ?? NEW_EXECUTION).toolCalls;
    if (available.length === 0 && callsIn(state).length === 0) return askPlainly();

    const lacking = subtask.tools?.filter((name) => !available.includes(name)) ?? [];
    const task = taskOf({ ...assignment, lacking, calculator });
    try {
      return await toolLoop(state, { ...context, target: subtask.id, task, tools, ask, fit: reader.fit });
    } catch (error) {
      if (!mayDoWithoutTools(error, tools(), callsIn(context.currentState()))) throw error;
      return askPlainly(subtask.tools?.includes(CALCULATOR) ? [unavailableToolText(CALCULATOR)] : []);
    }
  };
  const event = await makeAttempt();
  if (event.type !== "drafted") return event;
  const caveats = [...(event.draft.caveats ?? []), ...reader.leftOut().map(leftOutCaveat)];
  const outcome = isReadByUser(assignment) ? unwrappedReply(event.draft.outcome) : event.draft.outcome;
  const draft = { ...event.draft, outcome, ...(caveats.length > 0 && { caveats }) };
  return { ...event, draft: isJoined ? frameDraft(plan, draft, assignment.feedback.length > 0) : draft };
}

/** A generous figure, which allows for tables and for languages that take more tokens than English. */
const TOKENS_PER_WORD = 2;

/** In a small context, a long reply needs more than the usual share, or it would be cut off. */
function roomForLength(plan: Plan, room: number): number {
  return strategyOf(plan).length === "long" ? roomBeside(WORDS.long.step * TOKENS_PER_WORD, room) : room;
}

function concatenateOutcomes(plan: Plan): string {
  return lastSubtasks(plan)
    .map((subtask) => `## ${titleOf(subtask)}\n\n${labelledOutcome(subtask) || t("Done.")}`)
    .join("\n\n");
}
