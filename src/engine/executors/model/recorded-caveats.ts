import { memo } from "../../../base/memo";
import { msg } from "../../../base/messages";
import { quote } from "../../../base/text";
import { namePagesWithoutText } from "../../../plan/background";
import { documentModeOf } from "../../../plan/document-use";
import { graphOf } from "../../../plan/graph";
import type { Plan, Subtask } from "../../../plan/schema";
import { sectionOf } from "../../../plan/sections";
import { MERGE, type PlanEvent } from "../../journal/events";
import { wroteAnswer } from "../../journal/fingerprint";
import { CUT_OFF_REPLY } from "../../journal/rejected-replies";
import type { Execution, PlanState } from "../../journal/state";
import { failedTools, isSameCall } from "../../journal/tool-calls/calls";
import type { RunContext } from "../executor";
import { inputsRead } from "./executor-material";
import { toolsFor } from "./tool-use/tool-access";

/** Adds caveats to a new draft for what its attempt lacked. They cannot be derived from the plan later. */
export function withRecordedCaveats(event: PlanEvent, state: PlanState, context: RunContext): PlanEvent {
  if (event.type !== "drafted" || event.target === MERGE) return event;
  const subtask = graphOf(state.plan).get(event.target);
  const caveats = new Set([
    ...(event.draft.caveats ?? []),
    ...(subtask ? attemptCaveats(state, subtask, context) : []),
    ...(subtask && wasShortened(state, subtask) ? [SHORTENED] : []),
  ]);
  return caveats.size > 0 ? { ...event, draft: { ...event.draft, caveats: [...caveats] } } : event;
}

const SHORTENED = msg("The section is shorter than planned, because the first reply was cut off.");

/** A reply that is cut off is asked for again at half the length, and a reader would miss that half of a section. */
function wasShortened({ executions }: PlanState, subtask: Subtask): boolean {
  return sectionOf(subtask) !== undefined && executions.get(subtask.id)?.setbacks.includes(CUT_OFF_REPLY) === true;
}

/** The pages, tools and cells that a subtask's current execution had to do without. */
export function attemptCaveats({ plan, executions }: PlanState, subtask: Subtask, context: RunContext): string[] {
  const execution = executions.get(subtask.id);
  if (!execution) return [];
  const model = wroteAnswer(execution.fingerprint) ? context.models?.planner : context.models?.executor;
  const tools = model?.callsTools === false ? [] : toolsFor(plan, subtask, context);
  const unavailable = (subtask.tools ?? []).filter((name) => !tools.some((tool) => tool.name === name));
  return [
    ...unreadPages(plan, subtask),
    ...unavailable.map(unavailableToolText),
    ...deniedCalls(execution),
    ...execution.toolCalls.flatMap(({ caveats = [] }) => caveats),
    ...[...failedTools(execution).keys()].map((name) => msg("Every call to {tool} failed.", { tool: quote(name) })),
  ];
}

export function leftOutCaveat(what: string): string {
  return msg("The notes on material that was too long left this out: {what}", { what });
}

export function unavailableToolText(name: string): string {
  return msg("The tool {tool} was not available.", { tool: quote(name) });
}

const emptyPagesOf = memo(namePagesWithoutText);

function unreadPages(plan: Plan, subtask: Subtask): string[] {
  const read = plan.attachedDocuments?.filter(({ name }) => documentModeOf(subtask, name) !== "none") ?? [];
  return [...read, ...inputsRead({ plan, subtask })].flatMap((document) => {
    const pages = emptyPagesOf(document);
    return pages ? msg("{name} had no text to read on {pages}.", { name: quote(document.name), pages }) : [];
  });
}

/** Omits the arguments: they may be private, and a caveat is exported with its outcome. */
function deniedCalls({ toolCalls }: Execution): string[] {
  const made = toolCalls.filter(({ status }) => status === "returned");
  const denied = toolCalls.filter((call) => call.status === "denied" && !made.some((other) => isSameCall(other, call)));
  return denied.map(({ tool }) => msg("A call to {tool} was denied, so it was not made.", { tool: quote(tool) }));
}
