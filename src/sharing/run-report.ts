import type { Heading, List, Paragraph, PhrasingContent, RootContent, Table } from "mdast";
import { formatDuration } from "../base/format";
import { currentLanguage, isTranslated, joinTranslated, t, tc, translate } from "../base/i18n";
import { atMost } from "../base/messages";
import { quote, singleLine } from "../base/text";
import { isRunning, type PlanState } from "../engine/journal/state";
import { answerOf, answerWriter } from "../engine/status/answer";
import { answerCaveats, bareReason, caveatsOf } from "../engine/status/caveats";
import { linkCheckForAnswer, linkCheckForOutcome } from "../engine/status/link-check";
import { formatProgress } from "../engine/status/progress";
import { hasFailed, statusOf } from "../engine/status/subtask-status";
import { summariseRun } from "../insights/run-summary";
import { costText, SPENDING_HEADINGS, spendingNotes, spendingOf } from "../insights/spending";
import { toolUseOf } from "../insights/tool-use-summary";
import { graphOf } from "../plan/graph";
import { describeGroup, enclosingGroupDetails, groupKey, groupsIn } from "../plan/group-details";
import { labelledOutcome } from "../plan/sample";
import { type Plan, type Subtask, shownTitleOf } from "../plan/schema";
import { sourcesOf, sourcesOfAnswer } from "../plan/sources";
import { worksInRepository } from "../plan/subtask-kind";
import { caveatQuote, sourceList } from "./cited-answer";
import { exportedPlan } from "./exported-plan";
import { cardStatusOf, STATE_LABELS } from "./status";
import { blocksOf, lines, list, text, writeMarkdown } from "./untrusted-markdown";

/** A plan and its run as Markdown. Built as a syntax tree, so that no text can be mistaken for the report's structure. */
export function runReport(whole: PlanState): string {
  const plan = exportedPlan(whole.plan);
  const state = { ...whole, plan };
  return writeMarkdown([
    heading(1, shownTitleOf(plan)),
    paragraph(summaryOf(state)),
    ...section(t("Goal"), goalOf(plan)),
    ...section(t("Answer"), answerIn(state)),
    ...section(t("What failed"), failuresIn(state)),
    ...section(t("Subtasks"), subtasksIn(state)),
    ...section(t("Changes by a model"), changesIn(whole)),
    ...section(t("Cost"), costOf(state)),
  ]);
}

function summaryOf(state: PlanState): string {
  const { plan, run } = state;
  const ended =
    run?.phase === "ended" &&
    t("The last run began at {time} and took {duration}.", { time: momentOf(run.startedAt), duration: timeOf(run) });
  const ending = isRunning(state) ? t("The run is still under way.") : summariseRun(state).ended;
  return joinTranslated([t("{progress}.", { progress: formatProgress(plan) }), ended, ending]);
}

/** Names its time zone, since a report travels. In English it is the same text from a page as from the command. */
function momentOf(time: string): string {
  if (!isTranslated()) return `${time.slice(0, 16).replace("T", " ")} UTC`;
  const { locale, tag } = currentLanguage();
  return new Date(time).toLocaleString(locale ?? tag, { dateStyle: "medium", timeStyle: "long" });
}

function timeOf({ startedAt, endedAt }: { startedAt: string; endedAt: string }): string {
  return formatDuration(Date.parse(endedAt) - Date.parse(startedAt));
}

function goalOf({ description, expectedOutcome, assumptions = [] }: Plan): RootContent[] {
  return [
    ...(description?.trim() ? [paragraph(description)] : []),
    ...(expectedOutcome?.trim() ? [labelled(t("Expected outcome"), expectedOutcome)] : []),
    ...(assumptions.length > 0 ? [labelled(t("Assumptions"), ""), bullets(assumptions.map(paragraph))] : []),
  ];
}

function answerIn(state: PlanState): RootContent[] {
  const { plan } = state;
  const answer = answerOf(plan);
  if (answer === undefined) return [paragraph(t("There is no answer yet: the plan is not finished."))];
  const sources = sourcesOfAnswer(plan);
  return [
    ...caveatsIn(answerCaveats(plan)),
    ...(answer.trim()
      ? blocksOf(answer, 2, "answer", linkCheckForAnswer(state))
      : [paragraph(t("The last subtask has no written outcome."))]),
    ...(sources.length > 0 ? [heading(3, t("Sources read")), sourceList(sources)] : []),
  ];
}

function caveatsIn(caveats: readonly string[]): RootContent[] {
  return caveats.length > 0 ? [caveatQuote(caveats)] : [];
}

function failuresIn({ plan, run }: PlanState): RootContent[] {
  const failures = plan.subtasks.filter(hasFailed).map((failed) => {
    const blocked = plan.subtasks.filter(
      (other) => !hasFailed(other) && statusOf(plan, other).blockedBy?.id === failed.id,
    );
    const names = atMost(
      blocked.map((subtask) => quote(shownTitleOf(subtask))),
      8,
    );
    const blocks = blocked.length > 0 && t("It blocks {names}.", { names });
    return labelled(
      shownTitleOf(failed),
      joinTranslated([translate(failed.reason || "") || "No reason was recorded.", blocks], "\n"),
    );
  });
  if (run?.phase === "ended" && run.ending.why === "fault")
    failures.unshift(labelled(t("The run"), translate(run.ending.message)));
  return failures.length > 0 ? [bullets(failures)] : [];
}

function subtasksIn(state: PlanState): RootContent[] {
  const { plan } = state;
  const { order } = graphOf(plan);
  if (order.length === 0) return [];
  const numbers = new Map(order.map(({ id }, index) => [id, index + 1]));
  const overview = order.map((subtask) => [
    `${numbers.get(subtask.id)}`,
    shownTitleOf(subtask),
    statusText(plan, subtask),
    subtask.dependsOn
      .map((id) => numbers.get(id) ?? 0)
      .sort((a, b) => a - b)
      .join(", "),
  ]);
  return [
    table([[t("No."), t("Subtask"), t("State"), t("Depends on")], ...overview], ["right", "left", "left", "left"]),
    ...order.flatMap((subtask, index) => [
      heading(3, `${index + 1}. ${shownTitleOf(subtask)}`),
      factsOf(state, subtask),
      ...outcomeOf(state, subtask, `${index + 1}`),
      ...sourcesSection(subtask),
    ]),
  ];
}

function statusText(plan: Plan, subtask: Subtask): string {
  const { state, badge, plainBadge } = cardStatusOf(plan, subtask);
  if (!badge) return STATE_LABELS[state];
  const remark = plainBadge === "person" ? t("for a person") : badge.toLowerCase();
  return t("{state} ({remark})", { state: STATE_LABELS[state], remark });
}

function factsOf(planState: PlanState, subtask: Subtask): List {
  const { plan, executions } = planState;
  const { callCounts, problems } = toolUseOf(planState, subtask);
  const { group, description = "", state, pinned, sampleOutcome } = subtask;
  const last = state === "DONE" && !pinned && !sampleOutcome ? executions.get(subtask.id) : undefined;
  const spent = last?.endedAt && [
    timeOf({ ...last, endedAt: last.endedAt }),
    worksInRepository(subtask)
      ? costText(last.usage)
      : `${last.usage.estimated ? "~" : ""}${t("{count, plural, one {# token} other {# tokens}}", { count: last.usage.input + last.usage.output })}`,
    last.call?.model,
  ];
  const facts = {
    [t("State")]: [statusText(plan, subtask), pinned && state === "DONE" && t("pinned"), ...(spent || [])]
      .filter(Boolean)
      .join(" · "),
    [tc("noun", "Group")]: group?.join(" › ") ?? "",
    [t("About the group")]: enclosingGroupDetails(plan, subtask)
      .filter(({ path }) => groupsIn(plan.subtasks).get(groupKey(path))?.members[0]?.id === subtask.id)
      .map(describeGroup)
      .join("\n\n"),
    [t("Task")]: description,
    [t("Tool calls")]: joinTranslated([callCounts, ...problems.map(({ title }) => title)], "\n"),
    [t("Reason")]: state === "DONE" || state === "ABANDONED" ? translate(bareReason(subtask)) : "",
  };
  return bullets(Object.entries(facts).flatMap(([label, value]) => (value.trim() ? labelled(label, value) : [])));
}

function sourcesSection(subtask: Subtask): RootContent[] {
  const sources = subtask.state === "DONE" ? sourcesOf(subtask) : [];
  return sources.length > 0 ? [labelled(t("Sources read"), ""), sourceList(sources)] : [];
}

function outcomeOf(state: PlanState, subtask: Subtask, scope: string): RootContent[] {
  const { plan } = state;
  const outcome = labelledOutcome(subtask);
  const caveats = caveatsIn(caveatsOf(plan, subtask).texts);
  if (subtask.state !== "DONE" || !outcome?.trim()) return caveats;
  if (answerWriter(plan) === subtask && outcome === answerOf(plan))
    return [paragraph(t("Its outcome is the answer, above."))];
  return [...caveats, labelled(t("Outcome"), ""), ...blocksOf(outcome, 3, scope, linkCheckForOutcome(state, subtask))];
}

/** A revision's reason quotes the user's instruction, so only its effect is reported. */
function changesIn(state: PlanState): RootContent[] {
  const made = summariseRun(state)
    .modelChanges.filter(({ applied }) => applied)
    .map(({ cause, title, reason, effect }) =>
      labelled(translate(title), joinTranslated([cause !== "revision" && reason, effect], "\n")),
    );
  return made.length > 0 ? [bullets(made)] : [];
}

function costOf(state: PlanState): RootContent[] {
  const { rows, total } = spendingOf(state);
  if (rows.length === 0)
    return [paragraph(t("No model call is on record. A plan file or a link does not carry its cost."))];
  const cells = [...rows, ...(total ? [total] : [])].map(({ title, calls, input, output, cost = t("No price") }) => [
    title,
    calls,
    input,
    output,
    cost,
  ]);
  return [
    paragraph(t("Every call that this plan has taken, in all its runs.")),
    table([SPENDING_HEADINGS, ...cells], ["left", "right", "right", "right", "right"]),
    ...spendingNotes(state.usage).map((note) => paragraph(translate(note))),
  ];
}

function section(title: string, blocks: RootContent[]): RootContent[] {
  return blocks.length > 0 ? [heading(2, title), ...blocks] : [];
}

function oneLine(value: string): PhrasingContent[] {
  return [text(singleLine(value))];
}

function heading(depth: Heading["depth"], title: string): Heading {
  return { type: "heading", depth, children: oneLine(title) };
}

function paragraph(value: string): Paragraph {
  return { type: "paragraph", children: lines(value) };
}

function labelled(label: string, value: string): Paragraph {
  const rest = value.trim() ? [text(tc("after a label", ": ")), ...lines(value)] : [];
  return { type: "paragraph", children: [{ type: "strong", children: oneLine(label) }, ...rest] };
}

function bullets(items: Paragraph[]): List {
  return list(items.map(({ children }) => children));
}

function table(rows: string[][], align: Table["align"]): Table {
  return {
    type: "table",
    align,
    children: rows.map((cells) => ({
      type: "tableRow",
      children: cells.map((cell) => ({ type: "tableCell", children: oneLine(cell) })),
    })),
  };
}
