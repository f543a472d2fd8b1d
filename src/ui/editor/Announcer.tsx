import { joinTranslated, t, translate } from "../../base/i18n";
import { decisionText } from "../../engine/journal/decisions";
import { type Entry, targetOf } from "../../engine/journal/events";
import { viewOfItem } from "../../engine/journal/items/items";
import type { PlanState } from "../../engine/journal/state";
import { CALL_STATUS_LABELS, revealHiddenCharacters } from "../../engine/journal/tool-calls/describe-call";
import { awaitsReview } from "../../engine/status/coding-status";
import { finishedText } from "../../engine/status/progress";
import { itemNews } from "../../insights/item-news";
import { permissionQuestionText, reviewQuestionText } from "../../insights/permission-text";
import { consentQuestionText } from "../../insights/tool-use-summary";
import { graphOf } from "../../plan/graph";
import { shownTitleOf } from "../../plan/schema";
import { useAnnouncement } from "./use-announcement";

const CHANGE_TEXT: Partial<Record<Entry["type"], (name: string) => string>> = {
  started: (name) => t("{name} is in progress.", { name }),
  accepted: (name) => t("{name} is done.", { name }),
  reused: (name) => t("{name} has an earlier outcome back.", { name }),
  failed: (name) => t("{name} failed.", { name }),
};

function sentenceFor(state: PlanState, entry: Entry): string | undefined {
  const { plan, executions } = state;
  if (entry.type === "item-ended") return itemNews(state, entry, 4)?.text;
  if (entry.type === "item-step" && entry.step.type === "tool-asked") {
    return sentenceFor(viewOfItem(state, entry.target, entry.key), { ...entry, ...entry.step });
  }
  if (entry.type === "run-ended" && entry.ending.why === "finished") return finishedText(plan);
  if (entry.type === "evaluated") return entry.round.reason;
  if (entry.type === "permission-asked")
    return t("{question}. Allow or deny it above the plan.", {
      question: permissionQuestionText(plan, entry.target, entry.request),
    });
  if (entry.type === "drafted" && awaitsReview(state, entry.target)) return reviewQuestionText(plan, entry.target);
  const target = targetOf(entry);
  const subtask = typeof target === "string" ? graphOf(plan).get(target) : undefined;
  if (subtask && entry.type === "decided")
    return t("{name}: {text}", { name: shownTitleOf(subtask), text: decisionText(entry.decision) });
  const call = subtask && "id" in entry && executions.get(subtask.id)?.toolCalls.findLast(({ id }) => id === entry.id);
  if (subtask && call) {
    if (entry.type === "tool-asked")
      return joinTranslated([consentQuestionText(subtask, call), t("Allow or deny it above the plan.")]);
    return t("{name}, {tool}: {status}.", {
      name: shownTitleOf(subtask),
      tool: revealHiddenCharacters(call.tool),
      status: translate(CALL_STATUS_LABELS[call.status]).toLowerCase(),
    });
  }
  return subtask && CHANGE_TEXT[entry.type]?.(shownTitleOf(subtask));
}

/** Announces to a screen reader the changes of state that cards show by colour. */
export function Announcer() {
  const text = useAnnouncement(sentenceFor);
  return (
    <p role="log" aria-live="polite" className="sr-only">
      {text}
    </p>
  );
}
