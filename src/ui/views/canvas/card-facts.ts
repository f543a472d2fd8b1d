import { formatDollars, formatDuration } from "../../../base/format";
import { count, excerpt, listOf, quote } from "../../../base/text";
import { currentOutcomeRecord } from "../../../engine/journal/outcome-history";
import { type Execution, isActive, type PlanState } from "../../../engine/journal/state";
import { hasUnknownEffect, type ToolCall } from "../../../engine/journal/tool-calls/calls";
import { argumentsExcerpt, revealHiddenCharacters } from "../../../engine/journal/tool-calls/describe-call";
import { mayPin } from "../../../engine/scheduler/outcome-edits";
import { whyNotAllowed } from "../../../engine/status/coding-setup";
import { awaitsReview } from "../../../engine/status/coding-status";
import { waitingDraft } from "../../../engine/status/current-execution";
import { awaitsDecision } from "../../../engine/status/proposals";
import { checkRemarkOf } from "../../../engine/status/shown-change";
import { hasFailed, isApproved, isHeld, statusOf, waitsForPerson } from "../../../engine/status/subtask-status";
import { requestExcerpt } from "../../../insights/permission-text";
import { callsOf } from "../../../insights/tool-use-summary";
import type { Usage } from "../../../llm/prompt";
import { programsOf, runsCommand } from "../../../plan/coding";
import { forEachOf } from "../../../plan/for-each";
import { graphOf } from "../../../plan/graph";
import type { ProposalPart } from "../../../plan/proposal";
import { type State, type Subtask, titleOf } from "../../../plan/schema";
import { isManual, kindOf, worksInRepository } from "../../../plan/subtask-kind";
import { type ItemFacts, itemFactsOf } from "./item-facts";
import { type Marks, markLabels, marksOf } from "./marks";
import { STATE_LABELS } from "./state-labels";

export type Look = "todo" | "running" | "done" | "dropped" | "failed";
export type Badge =
  | "Failed"
  | "Blocked"
  | "Stale"
  | "Pinned"
  | "Pinned, stale"
  | "May change"
  | "Held"
  | "Your turn"
  | "Person"
  | "Agent"
  | "Command"
  | "Retrying"
  | "Approved"
  | "Critical"
  | "In review"
  | "Draft kept"
  | "Awaits your decision"
  | "Needs you"
  | "Effect unknown"
  | "Best effort"
  | "No check"
  | "Check fails"
  | "Not needed";

/** Everything that a card shows. Primitives only, so that a shallow comparison can skip rendering an unchanged card. */
export type CardFacts = Marks &
  ItemFacts & {
    name: string;
    state: State;
    look: Look;
    /** A model or an agent is working on it now, as opposed to a file saying that it is in progress. */
    atWork: boolean;
    badge?: Badge;
    /** Done, but stale and not pinned, so not counted as done. */
    runsAgain?: boolean;
    text: string;
    /** `text` describes a tool call, and takes priority over the model's streamed text. */
    calling?: boolean;
    tools?: string;
    details: string;
    /** Comma-separated names. */
    consumes?: string;
    produces?: string;
    /** The diff compares two versions, and is not a proposal. */
    compared?: boolean;
    /** What the shown proposal would do to this card, and whether the user has left that part out. */
    diff?: ProposalPart["kind"];
    leftOut?: boolean;
    /** `state` comes from a rehearsal, and is not the subtask's real state. */
    rehearsed?: boolean;
    /** The card's position on the critical path, from 1, while the path is marked. */
    criticalStep?: number;
  };

/** Overrides a card's facts for a temporary view, such as a rehearsal or the critical path. */
export type CardOverlay = (subtask: Subtask) => Partial<CardFacts> | undefined;

export const DIFF_LABELS: Record<ProposalPart["kind"], string> = {
  added: "Added",
  changed: "Changed",
  removed: "Removed",
};

const LOOKS: Record<State, Look> = { TODO: "todo", IN_PROGRESS: "running", DONE: "done", ABANDONED: "dropped" };

/** A card shows its group's name unless it is `framed`, that is, drawn inside the group's frame. */
export function cardFactsOf(state: PlanState, subtask: Subtask, framed = false): CardFacts {
  const execution = state.executions.get(subtask.id);
  const spent = outcomeCostOf(state, subtask) ?? [!framed && subtask.group?.at(-1)];
  const badge = badgeOf(state, subtask);
  const call = currentCall(execution);
  const need = needOfWork(state, subtask);
  return {
    name: titleOf(subtask),
    state: subtask.state,
    look: hasFailed(subtask) ? "failed" : LOOKS[subtask.state],
    atWork: state.supervision
      ? subtask.state === "IN_PROGRESS" && !state.supervision.closed
      : isActive(execution) &&
        !execution.suspended &&
        !need &&
        !(hasResult(execution) && badge === "Awaits your decision"),
    badge,
    runsAgain: (subtask.state === "DONE" && statusOf(state.plan, subtask).open) || undefined,
    text: need ?? (call ? callText(call) : textOf(state, subtask)),
    calling: call && true,
    tools: worksInRepository(subtask) ? undefined : toolsText(subtask),
    details: spent.filter(Boolean).join(" · "),
    consumes: subtask.consumes?.join(", ") || undefined,
    produces: subtask.produces?.join(", ") || undefined,
    ...marksOf(state, subtask),
    ...itemFactsOf(state, subtask),
  };
}

/** The count comes first, since a card has no room for a long list. */
function toolsText({ tools = [] }: Subtask): string | undefined {
  const names = revealHiddenCharacters(tools.join(", "));
  return tools.length > 2 ? `${count(tools.length, "tool")}: ${names}` : names || undefined;
}

function currentCall(execution: Execution | undefined): ToolCall | undefined {
  return isActive(execution)
    ? execution.toolCalls.find(({ status }) => status === "asking" || status === "running")
    : undefined;
}

/** What a subtask that works in a repository waits for from the user. */
function needOfWork(state: PlanState, { id }: Subtask): string | undefined {
  const execution = state.executions.get(id);
  if (!execution?.work) return undefined;
  const request = isActive(execution) && execution.work.requests.find(({ answer }) => !answer);
  if (request) return `Asks ${requestExcerpt(request)}`;
  return awaitsReview(state, id) ? "Its change waits for your review." : undefined;
}

function callText(call: ToolCall): string {
  const doing = `${call.status === "asking" ? "Asks to call" : "Calling"} ${revealHiddenCharacters(call.tool)}`;
  return [doing, argumentsExcerpt(call)].filter(Boolean).join(": ");
}

/** The time and tokens that the subtask's outcome took, or why it took none. */
function outcomeCostOf({ outcomes, executions }: PlanState, subtask: Subtask): string[] | undefined {
  const { source, reused, at, rejected } = currentOutcomeRecord(outcomes, subtask) ?? {};
  if (rejected) return ["Kept by you"];
  if (source === "sample") return ["Sample"];
  if (reused) return ["Reused"];
  const latest = executions.get(subtask.id);
  // After an earlier outcome is restored, the latest execution is not the one that produced it.
  if (source !== "run" || !latest?.endedAt || latest.endedAt !== at) return undefined;
  // The latest execution ran only the rows that earlier ones had left.
  if (forEachOf(subtask) && (latest.attempt > 1 || subtask.itemResults)) return undefined;
  const dollars = latest.work?.cost;
  const spent = dollars ? formatDollars(dollars) : tokensText(latest.usage);
  return [formatDuration(Date.parse(latest.endedAt) - Date.parse(latest.startedAt)), spent];
}

/** The card's accessible name. */
export function labelOf({ plan }: Pick<PlanState, "plan">, subtask: Subtask, facts: CardFacts): string {
  const { name, state, badge, rehearsed, diff, leftOut, consumes, produces } = facts;
  const dependencies = graphOf(plan).dependenciesOf(subtask.id).map(titleOf);
  return [
    name,
    diff &&
      `${DIFF_LABELS[diff]} ${facts.compared ? "in the later version" : "by the proposal"}${leftOut ? ", but left out" : ""}`,
    diff !== "added" && `${STATE_LABELS[state]}${rehearsed ? " in the rehearsal" : ""}`,
    badge,
    dependencies.length > 0 && `Depends on ${listOf(dependencies, 8)}`,
    subtask.group?.length && `In ${subtask.group.at(-1)}`,
    facts.items && `Runs for ${facts.items.toLowerCase()}`,
    facts.tools && `Uses ${facts.tools}`,
    consumes && `Consumes ${consumes}`,
    produces && `Produces ${produces}`,
    ...markLabels(facts),
  ]
    .filter(Boolean)
    .join(". ");
}

function badgeOf(state: PlanState, subtask: Subtask): Badge | undefined {
  const { blockedBy, stale, open, settled } = statusOf(state.plan, subtask);
  if (hasFailed(subtask)) return "Failed";
  if (awaitsDecision(state, subtask.id)) return "Awaits your decision";
  if (needOfWork(state, subtask)) return "Needs you";
  if (subtask.state === "ABANDONED" && subtask.abandonedBy === "reviewer") return "Not needed";
  if (subtask.pinned && mayPin(subtask)) return stale ? "Pinned, stale" : "Pinned";
  if (stale) return "Stale";
  if (subtask.state === "DONE" && !settled) return "May change";
  if (subtask.state === "DONE" && subtask.reason) return "Best effort";
  if (!open) return checkRemarkOf(subtask);
  if (blockedBy) return "Blocked";
  if (isManual(subtask)) return waitsForPerson(state.plan, subtask) ? "Your turn" : kindOf(subtask).badge;
  if (subtask.state === "IN_PROGRESS") {
    const execution = state.executions.get(subtask.id);
    if (currentCall(execution)?.status === "asking") return "Needs you";
    return isActive(execution) && hasResult(execution)
      ? "In review"
      : execution?.setbacks.length
        ? "Retrying"
        : undefined;
  }
  if (callsOf(state, subtask).some(hasUnknownEffect)) return "Effect unknown";
  // An agent's plan is approved as a whole, so its notice shows the approval instead of each card.
  if (state.supervision) return undefined;
  // Until something is approved every card is held, and saying so on each would only be noise.
  if (isHeld(state, subtask) && state.approvals.size > 0) return "Held";
  if (waitingDraft(state, subtask)) return "Draft kept";
  return isApproved(state, subtask) ? "Approved" : kindOf(subtask).badge;
}

function hasResult({ draft, failure }: Execution): boolean {
  return Boolean(draft ?? failure);
}

function textOf(state: PlanState, subtask: Subtask): string {
  const { plan, executions } = state;
  const draft = subtask.state === "TODO" && waitingDraft(state, subtask);
  const { blockedBy } = statusOf(plan, subtask);
  const text =
    (subtask.state === "ABANDONED" && subtask.reason) ||
    (subtask.state === "DONE" && subtask.outcome && stripMarkdown(subtask.outcome.slice(0, 400))) ||
    (subtask.state === "IN_PROGRESS" && executions.get(subtask.id)?.setbacks.at(-1)) ||
    (blockedBy && `Blocked by ${quote(titleOf(blockedBy))}, which failed.`) ||
    whyNotAllowed(state, subtask) ||
    (runsCommand(subtask) && revealHiddenCharacters(programsOf(plan, subtask).command?.slice(0, 400) ?? "")) ||
    stripMarkdown((draft || subtask.description)?.slice(0, 400) ?? "");
  return excerpt(text.slice(0, 400), 160);
}

/** Matches a Markdown link, even one whose URL was truncated. */
const LINK = /!?\[([^[\]\n]*)\]\(https?:(?:[^\s()]|\([^\s()]*\))*(?:\)|$)/g;

/** Strips Markdown syntax, which is only clutter in a two-line preview. */
export function stripMarkdown(markdown: string): string {
  return markdown
    .replace(LINK, "$1")
    .replace(/^#+ (.*[^\n.:?!])$/gm, "$1:")
    .replace(/^\s*(#+ |[-*>] |```.*|[-|: ]{3,}$)|\*\*|`/gm, "")
    .replace(/\||<\/?br\s*\/?>/gi, " ");
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export function tokensText({ input, output, estimated }: Usage): string {
  return input + output === 0
    ? ""
    : `${estimated ? "~" : ""}${compact.format(input + output).replace("K", "k")} tokens`;
}
