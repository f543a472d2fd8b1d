import { formatDollars, formatDuration } from "../../../base/format";
import { cachedNumberFormat } from "../../../base/format-message";
import { currentLanguage, t, translate } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import { excerpt, quote } from "../../../base/text";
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
import { requestText } from "../../../insights/permission-text";
import { callsOf } from "../../../insights/tool-use-summary";
import type { Usage } from "../../../llm/prompt";
import { changeOf } from "../../../plan/code-change";
import { programsOf, runsCommand } from "../../../plan/coding";
import { forEachOf } from "../../../plan/for-each";
import { taskIdOf } from "../../../plan/ids";
import type { ProposalPart } from "../../../plan/proposal";
import { type State, type Subtask, shownTitleOf } from "../../../plan/schema";
import { isManual, kindOf, worksInRepository } from "../../../plan/subtask-kind";
import { type ItemFacts, itemFactsOf } from "./item-facts";
import { type Marks, marksOf } from "./marks";
import type { Badge } from "./state-labels";

export type Look = "todo" | "running" | "done" | "dropped" | "failed";

/** Everything that a card shows. Primitives only, so that a shallow comparison can skip rendering an unchanged card. */
export type CardFacts = Marks &
  ItemFacts & {
    name: string;
    /** The id that the task has in the file that it came from. */
    taskId?: string;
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
  added: t("Added"),
  changed: t("Changed"),
  removed: t("Removed"),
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
    name: shownTitleOf(subtask),
    taskId: state.foreign || state.followed ? taskIdOf(subtask) : undefined,
    state: subtask.state,
    look: hasFailed(subtask) ? "failed" : LOOKS[subtask.state],
    atWork: state.supervision
      ? subtask.state === "IN_PROGRESS" && !state.supervision.closed
      : isActive(execution) && !execution.suspended && !need && !(hasResult(execution) && badge === "AwaitsDecision"),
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
  return tools.length > 2 ? t("{count, number} tools: {names}", { count: tools.length, names }) : names || undefined;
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
  if (request) return requestText(request);
  return awaitsReview(state, id) ? t("Its change waits for your review.") : undefined;
}

function callText(call: ToolCall): string {
  const tool = revealHiddenCharacters(call.tool);
  const doing = call.status === "asking" ? t("Asks to call {tool}", { tool }) : t("Calling {tool}", { tool });
  return [doing, argumentsExcerpt(call)].filter(Boolean).join(": ");
}

/** The time and tokens that the subtask's outcome took, or why it took none. */
function outcomeCostOf({ outcomes, executions }: PlanState, subtask: Subtask): string[] | undefined {
  const { source, reused, at, rejected } = currentOutcomeRecord(outcomes, subtask) ?? {};
  if (rejected) return [t("Kept by you")];
  if (source === "sample") return [t("Sample")];
  if (reused) return [t("Reused")];
  const latest = executions.get(subtask.id);
  // After an earlier outcome is restored, the latest execution is not the one that produced it.
  if (source !== "run" || !latest?.endedAt || latest.endedAt !== at) return undefined;
  // The latest execution ran only the rows that earlier ones had left.
  if (forEachOf(subtask) && (latest.attempt > 1 || subtask.itemResults)) return undefined;
  return costOf(latest);
}

const costOf = memo(({ work, usage, startedAt, endedAt = startedAt }: Execution) => [
  formatDuration(Date.parse(endedAt) - Date.parse(startedAt)),
  work?.cost ? formatDollars(work.cost) : tokensText(usage),
]);

function badgeOf(state: PlanState, subtask: Subtask): Badge | undefined {
  const { blockedBy, stale, open, settled } = statusOf(state.plan, subtask);
  if (hasFailed(subtask)) return "Failed";
  if (awaitsDecision(state, subtask.id)) return "AwaitsDecision";
  if (needOfWork(state, subtask)) return "NeedsYou";
  if (subtask.state === "ABANDONED" && subtask.abandonedBy === "reviewer") return "NotNeeded";
  if (subtask.pinned && mayPin(subtask)) return stale ? "PinnedStale" : "Pinned";
  if (stale) return "Stale";
  if (subtask.state === "DONE" && !settled) return "MayChange";
  if (subtask.state === "DONE" && subtask.reason) return "BestEffort";
  if (!open) return checkRemarkOf(subtask) && (changeOf(subtask)?.failedCheck ? "CheckFails" : "NoCheck");
  if (blockedBy) return "Blocked";
  if (isManual(subtask)) return waitsForPerson(state.plan, subtask) ? "YourTurn" : kindOf(subtask).badge;
  if (subtask.state === "IN_PROGRESS") {
    const execution = state.executions.get(subtask.id);
    if (currentCall(execution)?.status === "asking") return "NeedsYou";
    return isActive(execution) && hasResult(execution)
      ? "InReview"
      : execution?.setbacks.length
        ? "Retrying"
        : undefined;
  }
  if (callsOf(state, subtask).some(hasUnknownEffect)) return "EffectUnknown";
  // An agent's plan is approved as a whole, so its notice shows the approval instead of each card.
  if (state.supervision) return undefined;
  // Until something is approved every card is held, and saying so on each would only be noise.
  if (isHeld(state, subtask) && state.approvals.size > 0) return "Held";
  if (waitingDraft(state, subtask)) return "AwaitsReview";
  return isApproved(state, subtask) ? "Approved" : kindOf(subtask).badge;
}

function hasResult({ draft, failure }: Execution): boolean {
  return Boolean(draft ?? failure);
}

function textOf(state: PlanState, subtask: Subtask): string {
  const { plan, executions } = state;
  const draft = subtask.state === "TODO" && waitingDraft(state, subtask);
  const { blockedBy } = statusOf(plan, subtask);
  const setback = subtask.state === "IN_PROGRESS" && executions.get(subtask.id)?.setbacks.at(-1);
  const text =
    (subtask.state === "ABANDONED" && subtask.reason && translate(subtask.reason)) ||
    (subtask.state === "DONE" && subtask.outcome && stripMarkdown(subtask.outcome.slice(0, 400))) ||
    (setback && translate(setback)) ||
    (blockedBy && blockedText(blockedBy)) ||
    translate(whyNotAllowed(state, subtask) || "") ||
    (runsCommand(subtask) && revealHiddenCharacters(programsOf(plan, subtask).command?.slice(0, 400) ?? "")) ||
    stripMarkdown((draft || subtask.description)?.slice(0, 400) ?? "");
  return excerpt(text.slice(0, 400), 160);
}

const blockedText = memo((failed: Subtask) =>
  t("Blocked by {name}, which failed.", { name: quote(shownTitleOf(failed)) }),
);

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

export function tokensText({ input, output, estimated }: Usage): string {
  if (input + output === 0) return "";
  const compact = cachedNumberFormat(currentLanguage().tag, { notation: "compact", maximumFractionDigits: 1 });
  return t("{amount} tokens", { amount: `${estimated ? "~" : ""}${compact.format(input + output).replace("K", "k")}` });
}
