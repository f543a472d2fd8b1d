import { formatTime } from "../base/format";
import { firstLines, quote } from "../base/text";
import type { EndedRun } from "../engine/scheduler/run-to-end";
import { keptOutcomesText } from "../engine/status/fresh-run";
import { changesOfRun, wroteNewAnswer } from "../insights/answer-changes/answer-changes";
import { describeSection } from "../insights/answer-changes/describe-changes";
import type { Plan } from "../plan/schema";

// What `planvas run` says about an answer's age, and about the answer before it.

const MAX_SECTIONS = 10;

export function freshRunLine(plan: Plan): string {
  return `Running everything again. ${keptOutcomesText(plan) ?? ""}`.trim();
}

export function answerLines(ended: EndedRun, fresh = false): string[] {
  const { plan, ending } = ended;
  if (ending.why !== "finished") {
    if (!plan.previousAnswer) return [];
    return [
      `The previous answer${from(plan.previousAnswer)} is kept as the plan's "previousAnswer". To go on with this run, leave out --fresh, which would start it over.`,
    ];
  }
  if (!wroteNewAnswer(ended)) {
    if (fresh) return ["The answer is pinned or a person's, so it stays as it was."];
    const time = formatTime(plan.finishedAt, "en");
    return [`This answer was made ${time ? `on ${time}` : "by an earlier run"}. To run everything again, add --fresh.`];
  }
  const changes = changesOfRun(ended);
  if (!changes) return [];
  const sections = changes.sections.flatMap((section) =>
    section.heading ? `  ${quote(section.heading)}: ${describeSection(section)}` : [],
  );
  return [
    `Since the previous answer${from(changes.previous)}: ${changes.summary}.`,
    ...firstLines(sections, MAX_SECTIONS, (rest) => `  and ${rest.toLocaleString("en")} more`),
  ];
}

function from({ finishedAt }: { finishedAt?: string }): string {
  const time = formatTime(finishedAt, "en");
  return time ? ` (${time})` : "";
}
