import { memo } from "../../base/memo";
import type { Subtask } from "../../plan/schema";
import { canonicalUrl, linksIn, type Source, sourcesOf } from "../../plan/sources";
import { isManual } from "../../plan/subtask-kind";
import { currentOutcomeRecord, type OutcomeRecord } from "../journal/outcome-history";
import type { PlanState } from "../journal/state";
import type { ToolCall } from "../journal/tool-calls/calls";
import { pagesFoundBy } from "../journal/tool-calls/sources-read";
import { answerOf, lastSubtasks } from "./answer";
import { isWatched } from "./watched";

/** Whether a link is one that a model may have made up. */
export type LinkCheck = (url: string) => boolean;

export const NO_CHECK: LinkCheck = () => false;

/** For a model's text: a web address is unverified unless a tool returned it or a person supplied it. */
export const linkCheckOf = memo((state: PlanState): LinkCheck => {
  // An outside agent calls its own tools, so their results are unknown here.
  if (isWatched(state)) return NO_CHECK;
  return (url) => /^https?:/i.test(url) && !knownPages(state).has(canonicalUrl(url));
});

export function linkCheckForOutcome(state: PlanState, subtask: Subtask): LinkCheck {
  return isSupplied(state, subtask) ? NO_CHECK : linkCheckOf(state);
}

export function linkCheckForAnswer(state: PlanState): LinkCheck {
  const answer = answerOf(state.plan);
  const writer = lastSubtasks(state.plan).find(({ outcome }) => outcome === answer);
  return writer ? linkCheckForOutcome(state, writer) : linkCheckOf(state);
}

/** The answer's links that a model may have made up. */
export function unverifiedLinksOf(state: PlanState): string[] {
  return unverifiedLinksIn(answerOf(state.plan) ?? "", linkCheckForAnswer(state));
}

/** An address in code is an example, and cites nothing. */
export function unverifiedLinksIn(markdown: string, check: LinkCheck): string[] {
  const prose = markdown.replace(/```[\s\S]*?```|`[^`\n]*`/g, " ");
  return linksIn(prose).filter(check);
}

/** A person wrote the outcome, or it came in a file with no sign of a run. */
function isByPerson({ source, fingerprint, sources }: OutcomeRecord): boolean {
  return source === "person" || (source === "given" && !fingerprint && !sources);
}

function isSupplied({ outcomes }: PlanState, subtask: Subtask): boolean {
  const recorded = currentOutcomeRecord(outcomes, subtask);
  return recorded ? isByPerson(recorded) : isManual(subtask);
}

const pagesIn = (text = "") => linksIn(text).map(canonicalUrl);
const pagesOf = (sources: readonly Source[] = []) => sources.flatMap(({ url }) => (url ? canonicalUrl(url) : []));
const pagesOfText = memo(({ text }: { text: string }) => pagesIn(text));

const pagesOfCall = memo((call: ToolCall): string[] =>
  call.status === "returned" ? [...pagesOf(call.sources), ...pagesFoundBy(call)] : [],
);

const knownPages = memo((state: PlanState): Set<string> => {
  const { plan, executions, outcomes } = state;
  const recorded = [...outcomes.values()].flat();
  return new Set([
    ...[plan.description, ...Object.values(plan.inputs ?? {})].flatMap((text) => pagesIn(text)),
    ...(plan.attachedDocuments ?? []).flatMap((document) => pagesOfText(document)),
    ...plan.subtasks.flatMap((subtask) => pagesOf(sourcesOf(subtask))),
    ...recorded.flatMap((outcome) => (isByPerson(outcome) ? pagesOfText(outcome) : pagesOf(outcome.sources))),
    ...[...executions.values()].flatMap(({ toolCalls }) => toolCalls.flatMap((call) => pagesOfCall(call))),
  ]);
});
