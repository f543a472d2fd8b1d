import { memo } from "../../../../base/memo";
import type { Subtask } from "../../../../plan/schema";
import { linksIn, sourcesOf } from "../../../../plan/sources";
import { isManual } from "../../../../plan/subtask-kind";
import type { OutcomeRecord } from "../../../journal/outcome-history";
import type { PlanState } from "../../../journal/state";
import { addressesOf, addressesWrittenIn } from "../../../journal/tool-calls/addresses";
import { isCalculation, type ToolCall } from "../../../journal/tool-calls/calls";
import { isWebTool, WEB_FETCH } from "./tool";

/**
 * Whether the user wrote this address or a tool returned it. Any other address was made up by the model, and a
 * malicious page may have told the model to put private text in it.
 */
export function isKnownAddress(state: PlanState, address: string): boolean {
  for (const addresses of knownAddresses(state)) if (addresses.includes(address)) return true;
  return false;
}

function* knownAddresses(state: PlanState): Generator<readonly string[]> {
  const { plan, executions, outcomes, redos, denials, approvedAddresses } = state;
  for (const { toolCalls } of executions.values()) yield* toolCalls.map(returnedAddresses);
  yield approvedAddresses;
  const { name, description, expectedOutcome, assumptions = [], inputs = {}, attachedDocuments = [] } = plan;
  const texts = [description || name, expectedOutcome, ...assumptions, ...Object.values(inputs), ...redos.values()];
  for (const text of [...texts, ...denials.map(({ result }) => result)]) yield addressesWrittenIn(text);
  for (const document of attachedDocuments) yield addressesInText(document);
  for (const subtask of plan.subtasks) {
    yield enteredAddresses(subtask, outcomes.get(subtask.id) ?? []);
    // An imported or reused outcome has no tool calls, only the sources that they read.
    const calls = executions.get(subtask.id)?.toolCalls ?? [];
    const read = sourcesOf(subtask).flatMap(({ url }) => url ?? []);
    yield addressesOf(read.filter((link) => !calls.some((call) => isEchoOf(call, link))));
  }
}

const addressesInText = memo(({ text }: { text: string }) => addressesWrittenIn(text));

/** The addresses that a person entered as an outcome, except any that were already in a model's outcome. */
function enteredAddresses(subtask: Subtask, history: readonly OutcomeRecord[]): string[] {
  const isEntered = ({ source }: OutcomeRecord) => source === "person" || (source === "given" && isManual(subtask));
  const others = new Set(history.filter((outcome) => !isEntered(outcome)).flatMap(addressesInText));
  return history
    .filter(isEntered)
    .flatMap(addressesInText)
    .filter((address) => !others.has(address));
}

const returnedAddresses = memo((call: ToolCall): string[] => {
  const { status, tool, input, result = "", sources = [] } = call;
  if (status !== "returned" || isCalculation(call)) return [];
  const listed = sources.flatMap(({ url }) => url ?? []);
  const found = [...listed, ...linksIn(result)].filter((link) => !isEchoOf(call, link));
  // A page that was fetched may be fetched again, and a search service lists only pages that it knows.
  const fetched = tool === WEB_FETCH ? [`${input.url}`] : [];
  return addressesOf(isWebTool(tool) ? [...fetched, ...listed, ...found] : found);
});

/** Whether a link only echoes the call's arguments, whole, truncated or encoded. An echo vouches for nothing. */
function isEchoOf(call: ToolCall, link: string): boolean {
  return normalisedArguments(call).includes(alphanumericsOf(link.replace(/^https?:|#.*/gi, "")));
}

const normalisedArguments = memo(({ input }: ToolCall) =>
  alphanumericsOf(JSON.stringify(input).replace(/\\[nrt]/g, "")),
);

function alphanumericsOf(text: string): string {
  return text.replace(/%[\da-f]{2}|[^a-z\d]/gi, "").toLowerCase();
}
