import { formatDollars, formatDuration } from "../base/format";
import { english } from "../base/format-message";
import { atMost } from "../base/messages";
import { excerpt, singleLine } from "../base/text";
import { formatChange } from "../engine/executors/coding/describe-delivery";
import { decisionText } from "../engine/journal/decisions";
import { type Entry, MERGE, subtaskOf, type Target, targetOf } from "../engine/journal/events";
import { viewOfItem } from "../engine/journal/items/items";
import type { LivePlan } from "../engine/journal/live-plan";
import type { PlanState } from "../engine/journal/state";
import type { ToolCall } from "../engine/journal/tool-calls/calls";
import type { Watcher } from "../engine/scheduler/run-to-end";
import { formatItemProgress, itemProgressOf } from "../engine/status/item-progress";
import { progressOf } from "../engine/status/progress";
import { checkRemarkOf } from "../engine/status/shown-change";
import { itemNews } from "../insights/item-news";
import { tokensIn } from "../llm/prompt";
import { WAITING_TEXT } from "../llm/waiting";
import { isCodingPlan } from "../plan/coding";
import { graphOf } from "../plan/graph";
import { titleOf } from "../plan/schema";
import { showProgress } from "./progress";
import { colourise, stripControls } from "./terminal";

const MAX_LIVE_LINES = 8;
const STUCK = [WAITING_TEXT["no-worker"], WAITING_TEXT["other-version"], WAITING_TEXT["no-temporal"]];

export function showRun(live: LivePlan): Watcher {
  const streamed = new Map<Target, string>();
  const statuses = new Map<Target, string>();
  const progress = showProgress((spinner, columns) => {
    const { state } = live;
    const running = [...state.active];
    const lines = running.slice(0, MAX_LIVE_LINES).map((target) => {
      const title = excerpt(titleFor(state, target), columns / 2);
      const subtask = subtaskOf(state.plan, target);
      const items = subtask && itemProgressOf(state, subtask);
      const text = items ? formatItemProgress(items) : statuses.get(target) || streamed.get(target);
      const tail = stripControls(text?.slice(-(columns - title.length - 6)) ?? "").replaceAll("\n", " ");
      return `${colourise("blue", spinner)} ${title}  ${colourise("dim", tail)}`;
    });
    const { done, total } = progressOf(state.plan);
    return [...lines, colourise("dim", `${done} of ${total} done, ${running.length} running. Ctrl-C stops.`)];
  });
  const warned = new Set<string>();
  let before = live.state;
  const unsubscribe = live.subscribe((state, entries) => {
    const lines: string[] = [];
    for (const entry of entries) {
      // Print each drift warning once. One such as "no embedding model" would repeat for every subtask.
      const driftWarning = entry.type === "decided" && entry.decision.by === "drift" && entry.decision.warning;
      if (driftWarning && warned.has(driftWarning)) continue;
      if (driftWarning) warned.add(driftWarning);
      const line = planLine(before, state, entry) ?? subtaskLine(before, state, entry);
      if (line) lines.push(line);
    }
    if (lines.length > 0) progress.log(lines.join("\n"));
    before = state;
  });
  return {
    onText: (target, text) => streamed.set(target, text),
    onStatus(target, status) {
      // A terminal shows the status in place. Elsewhere it is the only sign of what an agent does for minutes on end.
      const isNews = status && status !== statuses.get(target) && live.state.executions.get(target)?.work;
      if (isNews && !process.stderr.isTTY) progress.log(`· ${titleFor(live.state, target)}: ${oneLine(status)}`);
      // Otherwise a run that no worker can take would wait without a word.
      else if (STUCK.includes(status) && !warned.has(status) && warned.add(status))
        progress.log(`${colourise("yellow", "!")} ${status}`);
      statuses.set(target, status);
    },
    end() {
      unsubscribe();
      progress.end();
    },
  };
}

const SIGNS = { "add-subtask": "+", "set-subtask": "~", "remove-subtask": "-" };

function planLine(before: PlanState, state: PlanState, entry: Entry): string | undefined {
  if (entry.type === "evaluated") {
    const { reason, criticalGaps, optionalGaps, lowConfidence } = entry.round;
    const doubt = lowConfidence ? " Low confidence: the answer is short for such a score." : "";
    const gaps = [
      ...criticalGaps.map((gap) => `  critical gap: ${gap}`),
      ...optionalGaps.map((gap) => `  gap: ${gap}`),
    ];
    return `${colourise("blue", "◆")} ${stripControls([reason + doubt, ...gaps].join("\n"))}`;
  }
  if (entry.type !== "proposal-closed") return undefined;
  if (!entry.fate.accepted)
    return `${colourise("yellow", "!")} A change was not made. ${stripControls(entry.fate.reason ?? "")}`;
  const { left } = entry.fate;
  const ops = state.proposals.find(({ id }) => id === entry.id)?.change.ops ?? [];
  const lines = ops.flatMap((op) => {
    if (op.type === "set-plan") return [];
    const id = op.type === "add-subtask" ? op.subtask.id : op.id;
    const abandoned = op.type === "set-subtask" && op.fields.state === "ABANDONED" ? " (abandoned)" : "";
    return left.includes(id) ? [] : `  ${SIGNS[op.type]} ${titleFor(state, id, before)}${abandoned}`;
  });
  return lines.join("\n");
}

function subtaskLine(before: PlanState, state: PlanState, entry: Entry): string | undefined {
  const target = targetOf(entry);
  if (target === undefined) return undefined;
  const title = titleFor(state, target, before);
  const warning = (text: string) => `${colourise("yellow", "!")} ${title}: ${stripControls(text)}`;
  switch (entry.type) {
    case "decided": {
      const text = decisionText(entry.decision);
      if (entry.decision.warning || entry.decision.overruled) return warning(text);
      return `${colourise("blue", "◆")} ${title}: ${stripControls(text)}`;
    }
    case "started":
      return process.stderr.isTTY ? undefined : `▸ ${title}`;
    case "accepted": {
      const execution = state.executions.get(entry.target);
      const took = formatDuration(Date.parse(entry.at) - Date.parse(execution?.startedAt ?? entry.at));
      const { change, cost } = execution?.work ?? {};
      const size = change
        ? formatChange(change)
        : english("{count, plural, one {# token} other {# tokens}}", {
            count: execution ? tokensIn(execution.usage) : 0,
          });
      const subtask = subtaskOf(state.plan, entry.target);
      const recorded = (target === MERGE ? state.plan : subtask)?.recordedCaveats ?? [];
      const where = execution?.workers
        ? [stripControls(english("on {names}", { names: atMost(execution.workers) }))]
        : [];
      const remarks = [
        entry.caveat && "best effort",
        subtask && checkRemarkOf(subtask)?.toLowerCase(),
        recorded.length > 0 && english("{count, plural, one {# caveat} other {# caveats}}", { count: recorded.length }),
      ].filter(Boolean);
      return `${colourise(remarks.length > 0 ? "yellow" : "green", "✓")} ${title}  ${colourise("dim", [took, size, ...(cost ? [formatDollars(cost)] : []), ...where, ...remarks].join(", "))}`;
    }
    case "reused":
      return `${colourise("green", "✓")} ${title}  ${colourise("dim", "an earlier outcome, reused")}`;
    case "notes-taken":
      return process.stderr.isTTY ? undefined : `· ${title}: took notes on ${stripControls(entry.note.title)}`;
    case "item-ended": {
      const news = itemNews(state, entry, 10);
      if (news?.failed) return warning(news.text);
      return news && !process.stderr.isTTY ? `· ${title}: ${news.text}` : undefined;
    }
    case "item-step": {
      const view = viewOfItem(state, entry.target, entry.key);
      return subtaskLine(before, view, { ...entry.step, at: entry.at, version: entry.version });
    }
    case "tool-started":
    case "tool-returned":
    case "tool-lost": {
      const call = state.executions.get(entry.target)?.toolCalls.find(({ id }) => id === entry.id);
      return call && callLine(title, call, entry);
    }
    case "work-checked":
      return entry.result.passed ? undefined : warning(`The check failed. ${tellingLine(entry.result.output)}`.trim());
    case "set-back":
      return warning(entry.message);
    case "sent-back":
      return entry.by ? undefined : warning(`${entry.reason} Asking once more.`);
    case "failed":
      return `${colourise("red", "✗")} ${title}: ${stripControls(entry.reason).replaceAll("\n", "\n    ")}`;
    default:
      return undefined;
  }
}

function oneLine(text: string): string {
  return stripControls(singleLine(text));
}

/** A test runner's very last line is often only its duration. */
function tellingLine(output: string): string {
  const lines = output.trimEnd().split("\n");
  return excerpt(lines.findLast((line) => /\b(fail|error)/i.test(line)) ?? lines.at(-1) ?? "", 200);
}

function callLine(title: string, { tool, input }: ToolCall, entry: Entry): string {
  const line = (sign: string, words: string) => `${sign} ${title}: ${stripControls(excerpt(`${tool} ${words}`, 300))}`;
  if (entry.type === "tool-lost") return line(colourise("yellow", "!"), `has an unknown effect. ${entry.result}`);
  if (entry.type !== "tool-returned") return line(colourise("blue", "→"), JSON.stringify(input));
  if (entry.failed) return line(colourise("yellow", "!"), `failed. ${entry.result}`);
  if (entry.reused) return line(colourise("dim", "←"), "had already returned, and was not called again.");
  const values = { length: entry.result.length, sources: entry.sources?.length ?? 0 };
  const text = english(
    "returned {length, plural, one {# character} other {# characters}}{sources, plural, =0 {} one { from # source} other { from # sources}}.",
    values,
  );
  return line(colourise("dim", "←"), text);
}

/** Falls back to `before` for a subtask that has just been replaced. */
function titleFor({ plan }: PlanState, target: Target, before?: PlanState): string {
  if (target === MERGE) return isCodingPlan(plan) ? "Deliver the branch" : "Put the answer together";
  const subtask = graphOf(plan).get(target) ?? (before && graphOf(before.plan).get(target));
  return stripControls(excerpt(titleOf(subtask ?? { name: target }), 100));
}
