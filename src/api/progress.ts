import { decisionText } from "../engine/journal/decisions";
import { type Entry, MERGE, type Target, targetOf } from "../engine/journal/events";
import type { LivePlan } from "../engine/journal/live-plan";
import type { PlanState } from "../engine/journal/state";
import type { Watcher } from "../engine/scheduler/run-to-end";
import { itemNews } from "../insights/item-news";
import { isCodingPlan } from "../plan/coding";
import { graphOf } from "../plan/graph";
import type { Plan } from "../plan/schema";
import type { Progress } from "./public";

/** Translates journal entries to the public `Progress` type, so that the journal's events are free to change. */
export function reportProgress(live: LivePlan, report: (progress: Progress) => void): Watcher {
  return {
    onText(target, text) {
      if (text !== "") report({ type: "text", ...subjectOf(live.state.plan, target), text });
    },
    onStatus(target, message) {
      if (message !== "") report({ type: "status", ...subjectOf(live.state.plan, target), message });
    },
    end: live.subscribe((state, entries) => {
      for (const entry of entries) {
        const progress = progressFor(state, entry);
        if (progress) report(progress);
      }
    }),
  };
}

function progressFor(state: PlanState, entry: Entry): Progress | undefined {
  const { plan } = state;
  if (entry.type === "evaluated") return { type: "decided", id: null, name: "Coverage", message: entry.round.reason };
  const target = targetOf(entry);
  if (target === undefined) return undefined;
  const subject = subjectOf(plan, target);
  switch (entry.type) {
    case "decided":
      return { type: "decided", ...subject, message: decisionText(entry.decision) };
    case "started":
      return { type: "started", ...subject };
    case "work-checked":
      return { type: "status", ...subject, message: `The check ${entry.result.passed ? "passed" : "failed"}.` };
    case "set-back":
      return { type: "retrying", ...subject, message: entry.message };
    case "sent-back":
      return { type: "retrying", ...subject, message: entry.reason };
    case "reused":
    case "accepted": {
      const finished = entry.target === MERGE ? plan : graphOf(plan).get(entry.target);
      return { type: "done", ...subject, outcome: finished?.outcome ?? "" };
    }
    case "item-ended": {
      const news = itemNews(state, entry, 100);
      return news && { type: "status", ...subject, message: news.text };
    }
    case "failed":
      return { type: "failed", ...subject, message: entry.reason };
    default:
      return undefined;
  }
}

function subjectOf(plan: Plan, target: Target): Pick<Progress, "id" | "name"> {
  const merge = isCodingPlan(plan) ? "Deliver the branch" : "Put the answer together";
  return { id: target, name: target === MERGE ? merge : (graphOf(plan).get(target)?.name ?? target) };
}
