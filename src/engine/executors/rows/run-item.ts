import { msg } from "../../../base/messages";
import { graphOf } from "../../../plan/graph";
import { omitUndefined } from "../../../plan/records";
import type { Draft, PlanEvent } from "../../journal/events";
import { viewOfItem } from "../../journal/items/items";
import { stepOfItem } from "../../journal/items/step-of-item";
import { NEW_EXECUTION, type PlanState } from "../../journal/state";
import { CALCULATOR } from "../../journal/tool-calls/calls";
import { whyToolsFailed } from "../../journal/tool-calls/failures";
import { sourcesRead } from "../../journal/tool-calls/sources-read";
import { readerFor } from "../../reading/reader";
import { itemListOf } from "../../status/item-list";
import type { RunContext } from "../executor";
import { noModelFault } from "../model/model-executor";
import { attemptCaveats, leftOutCaveat, unavailableToolText } from "../model/recorded-caveats";
import { promptToAnswer } from "../model/tool-use/conversation";
import { toolLoop } from "../model/tool-use/loop";
import { mayDoWithoutTools } from "../model/tool-use/offered-tools";
import { toolsFor } from "../model/tool-use/tool-access";
import { itemPurpose, itemTask } from "./item-prompt";
import { itemFormat, readCells } from "./item-reply";

const MAX_ATTEMPTS = 3;

export interface ItemJob {
  target: string;
  key: string;
}

/** Fills in one item of a `forEach` subtask. Returns the event that ends the job: a result, or a request for consent. */
export async function runItem(state: PlanState, job: ItemJob, context: RunContext): Promise<PlanEvent> {
  const view = (whole: PlanState) => viewOfItem(whole, job.target, job.key);
  return fillIn(view(state), job, {
    ...context,
    currentState: () => view(context.currentState()),
    note: (step) => context.note(stepOfItem(job, step)),
    commit: async (step) => view(await context.commit(stepOfItem(job, step))),
  });
}

async function fillIn(state: PlanState, job: ItemJob, context: RunContext): Promise<PlanEvent> {
  const { target, key } = job;
  const { models, signal, now, note } = context;
  const { plan } = state;
  const subtask = graphOf(plan).get(target);
  const list = subtask && itemListOf(plan, subtask);
  const item = list?.byKey.get(key);
  if (!subtask || !list || !item) throw new Error("The scheduler started an item that is not in the list.");
  if (!models) throw noModelFault();

  const model = models.executor;
  const tools = () => (model.callsTools === false ? [] : toolsFor(plan, subtask, context));
  const execution = () => context.currentState().executions.get(target) ?? { ...NEW_EXECUTION, attempt: 0 };
  const lacking = subtask.tools?.filter((name) => !tools().some((tool) => tool.name === name));
  const assignment = { plan, subtask, list, item, now, lacking, redo: state.redos.get(target), short: model.small };
  const onSetback = (message: string) => note({ type: "set-back", target, message });
  const { fit, leftOut, ...reader } = readerFor(model, {
    ...itemPurpose(assignment),
    signal,
    onSetback,
    slots: models.slots,
    notes: execution().notes,
    onNote: (taken) => note({ type: "notes-taken", target, note: taken }),
  });

  // Some providers stop calling tools, or refuse the request, when it also has a schema. So only this call has one.
  const askWithSchema = async (correction: string): Promise<Draft> => {
    const task = itemTask(assignment, correction);
    const { toolCalls } = execution();
    const { text, cutOff } = await reader.model.ask({
      prompt: (room) =>
        toolCalls.length > 0 ? promptToAnswer(task, toolCalls, room, fit) : fit(task.material, room, task.prompt),
      json: itemFormat(list.addedColumns, model.small),
      repair: correction !== "",
      signal,
      onSetback,
    });
    return { outcome: text, cutOff };
  };

  let draft: Draft;
  const unavailable: string[] = [];
  if (tools().length > 0 || execution().toolCalls.length > 0) {
    const event = await toolLoop(state, {
      ...context,
      target,
      task: itemTask(assignment),
      tools,
      fit,
      ask: (prompt) => reader.model.ask({ prompt, purpose: "item", signal, onSetback }),
    }).catch(async (error: unknown) => {
      if (!mayDoWithoutTools(error, tools(), execution().toolCalls)) throw error;
      unavailable.push(unavailableToolText(CALCULATOR));
      return { type: "drafted", target, draft: await askWithSchema("") } as const;
    });
    if (event.type !== "drafted") return stepOfItem(job, event);
    const reason = whyToolsFailed(execution());
    if (reason) return { type: "item-ended", ...job, reason };
    draft = event.draft;
  } else draft = await askWithSchema("");

  let cells = readCells(draft, list.addedColumns);
  for (let attempt = 1; "problem" in cells; attempt++) {
    const { problem } = cells;
    if (attempt === MAX_ATTEMPTS) {
      return {
        type: "item-ended",
        ...job,
        reason: msg("No usable reply in {tries} tries. {problem}", { tries: MAX_ATTEMPTS, problem }),
      };
    }
    onSetback(msg("{problem} Asking again.", { problem }));
    draft = await askWithSchema(`Your last reply could not be used. ${problem} Write the whole JSON object afresh.`);
    cells = readCells(draft, list.addedColumns);
  }

  const sources = sourcesRead(execution().toolCalls, cells.value.join(" "));
  const caveats = [
    ...new Set([
      ...unavailable,
      ...leftOut().map(leftOutCaveat),
      ...attemptCaveats(context.currentState(), subtask, context),
    ]),
  ];
  return omitUndefined({
    type: "item-ended",
    ...job,
    cells: cells.value,
    sources: sources.length > 0 ? sources : undefined,
    caveats: caveats.length > 0 ? caveats : undefined,
  });
}
