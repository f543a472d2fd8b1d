import { t, tc, translate } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import { atMost } from "../../../base/messages";
import { excerpt } from "../../../base/text";
import { type Decision, decisionText } from "../../../engine/journal/decisions";
import type { Finding } from "../../../engine/journal/finding";
import type { PlanState } from "../../../engine/journal/state";
import { caveatsOf, hasOwnLabel } from "../../../engine/status/caveats";
import { currentExecution } from "../../../engine/status/current-execution";
import { hasFailed, statusOf } from "../../../engine/status/subtask-status";
import type { Cause } from "../../../plan/provenance";
import type { Subtask } from "../../../plan/schema";
import { type AnswerPart, joinedParts, sectionOf } from "../../../plan/sections";

/** The small marks on a card's upper edge. Each is a word or a count, with the full text as its tooltip. */
export type Marks = {
  section?: string;
  sectionTitle?: string;
  origin?: string;
  originTitle?: string;
  verdict?: string;
  verdictTitle?: string;
  verdictFlagged?: boolean;
  note?: string;
  caveats?: number;
  caveatsTitle?: string;
  /** All the caveats come from upstream subtasks. */
  caveatsInherited?: boolean;
  /** The name of the worker that does it or did it, or how many there are. */
  workers?: string;
  workersTitle?: string;
  findings?: number;
  findingsTitle?: string;
};

const MAX_TITLE_LENGTH = 400;

const ORIGINS: Record<Cause, string> = {
  replan: t("Replanned"),
  final: t("Replanned"),
  coverage: t("Fills a gap"),
  split: tc("origin", "Split"),
  explore: t("Explored"),
  fix: t("From a fix"),
  revision: t("Requested"),
};

const latestByTarget = memo(
  (decisions: readonly Decision[]) => new Map(decisions.map((decision) => [decision.target, decision])),
);

/** The verdict on the subtask's latest attempt. An earlier attempt's verdict would mislead. */
function verdictOn(state: PlanState, subtask: Subtask): Decision | undefined {
  const execution = currentExecution(state, subtask);
  // During a retry, show the verdict that caused it, until the new attempt has its own.
  const isRetrying = subtask.state === "IN_PROGRESS" && execution?.sentBackBy.includes("reviewer");
  return execution?.decisions.at(-1) ?? (isRetrying ? latestByTarget(state.decisions).get(subtask.id) : undefined);
}

function caveatMark({ plan }: PlanState, subtask: Subtask): Marks | undefined {
  const { own, texts } = caveatsOf(plan, subtask);
  if (texts.length <= own.filter(hasOwnLabel).length) return undefined;
  return {
    caveats: texts.length,
    caveatsTitle: texts.slice(0, 5).map(translate).join("\n"),
    caveatsInherited: own.length === 0,
  };
}

const placesOf = memo(
  (parts: readonly AnswerPart[]) => new Map(parts.map(({ subtask }, index) => [subtask.id, index + 1])),
);

function sectionMark({ plan }: PlanState, subtask: Subtask): Marks | undefined {
  const place = placesOf(joinedParts(plan)).get(subtask.id);
  if (place === undefined) return undefined;
  return {
    section: t("Section {number}", { number: place }),
    sectionTitle: excerpt(sectionOf(subtask) ?? subtask.name, MAX_TITLE_LENGTH),
  };
}

function workerMark(state: PlanState, subtask: Subtask): Marks | undefined {
  const names = currentExecution(state, subtask)?.workers;
  return names && describeWorkers(names);
}

const describeWorkers = memo((names: readonly string[]): Marks => {
  const count = names.length;
  return {
    workers: count === 1 ? names[0] : t("{count, plural, =0 {No workers} one {# worker} other {# workers}}", { count }),
    workersTitle: t("On {count, plural, one {the worker} other {the workers}} {names}", {
      count,
      names: atMost(names, 6),
    }),
  };
});

export function marksOf(state: PlanState, subtask: Subtask): Marks {
  const { supervision } = state;
  const { id, addedBecause, revisionNote } = subtask;
  const decision = verdictOn(state, subtask);
  const note = supervision?.notes.findLast(({ subtask }) => subtask === id)?.text ?? revisionNote;
  return {
    ...(addedBecause && {
      origin: originOf(addedBecause),
      originTitle: excerpt(translate(addedBecause.reason), MAX_TITLE_LENGTH),
    }),
    ...(note?.trim() && { note: excerpt(note, MAX_TITLE_LENGTH) }),
    ...sectionMark(state, subtask),
    ...caveatMark(state, subtask),
    ...workerMark(state, subtask),
    ...(decision && {
      verdict: verdictOf(decision),
      verdictTitle: verdictTitleOf(decision),
      verdictFlagged: decision.warning !== undefined,
    }),
  };
}

const verdictTitleOf = memo((decision: Decision) => excerpt(translate(decisionText(decision)), MAX_TITLE_LENGTH));

function originOf({ cause, round }: NonNullable<Subtask["addedBecause"]>): string {
  if (round === undefined) return ORIGINS[cause];
  const inRound = t("Round {round}", { round });
  return cause === "coverage" ? inRound : `${inRound} · ${ORIGINS[cause]}`;
}

const VERDICTS: Record<Decision["action"], string> = {
  continue: t("Reviewed"),
  retry: t("Sent back"),
  replan: t("Suggests a change"),
  final: t("Goal met"),
  review: t("Off track"),
  split: t("Too hard"),
  "best-effort": t("Too hard"),
};
const NO_VERDICT_LABELS: Record<Decision["by"], string> = {
  review: t("Not reviewed"),
  drift: t("Not compared"),
  split: t("Not split"),
};

function verdictOf({ by, action, warning, overruled, proposal }: Decision): string {
  if (warning !== undefined) return NO_VERDICT_LABELS[by];
  if (by === "review") return overruled && !proposal ? t("Overruled") : VERDICTS[action];
  if (by === "split") return VERDICTS.split;
  return action === "continue" ? t("On track") : VERDICTS[action];
}

const messagesById = memo((findings: readonly Finding[]) => {
  const messages = new Map<string, string[]>();
  for (const { ids, message } of findings) {
    for (const id of ids) messages.set(id, [...(messages.get(id) ?? []), message]);
  }
  return messages;
});

/** Findings are advice on work that is still to do, so finished work carries none. */
export function findingsOn({ plan }: PlanState, subtask: Subtask, findings: readonly Finding[]): Marks | undefined {
  const messages = messagesById(findings).get(subtask.id);
  if (!messages || !(statusOf(plan, subtask).open || hasFailed(subtask))) return undefined;
  return { findings: messages.length, findingsTitle: messages.map(translate).join("\n") };
}

export function caveatsText(count: number): string {
  return t("{count, plural, one {# caveat} other {# caveats}}", { count });
}

/** Leaves out the tooltips. They are free text, which could make a card's accessible name match a button's. */
export function markLabels({ section, origin, verdict, verdictFlagged, note, caveats, findings }: Marks): string[] {
  return [
    section,
    origin,
    verdict && verdictFlagged ? t("Warning: {warning}", { warning: verdict }) : verdict,
    note && t("Has a note"),
    caveats && caveatsText(caveats),
    findings && t("{count, plural, one {# problem} other {# problems}}", { count: findings }),
  ].flatMap((words) => words || []);
}
