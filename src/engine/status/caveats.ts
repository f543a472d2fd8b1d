import { groupBy } from "../../base/group-by";
import { memo } from "../../base/memo";
import { excerpt, listOf, quote } from "../../base/text";
import { handwrittenCaveats, withGeneratedCaveats } from "../../plan/caveat-fields";
import { changeOf } from "../../plan/code-change";
import { deriveIncrementally } from "../../plan/derive-incrementally";
import { graphOf } from "../../plan/graph";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { worksInRepository } from "../../plan/subtask-kind";
import { bestEffort } from "../journal/decisions";
import { answerFingerprint, contextOf, isDropped, wroteAnswer } from "../journal/fingerprint";
import { answerLacksAssumptions, answerOf, writesAnswer } from "./answer";
import { hasFixedOutcome, statusOf } from "./subtask-status";

// A caveat says what a result lacks. Caveats are derived from the plan, so each disappears with its cause. What only
// the run could know, such as a denied tool call, is stored beside the outcome as `recordedCaveats`.

interface Caveat {
  kind: "abandoned" | "best-effort" | "stale" | "sample" | "no-commit" | "recorded" | "handwritten";
  text: string;
  /** The subtask that the caveat originates in. */
  subtask: Pick<Subtask, "id" | "name">;
}

/** Cards and the inspector have their own labels for these kinds, so their lists of caveats skip them. */
export function hasOwnLabel({ kind }: Caveat): boolean {
  return kind === "best-effort" || kind === "stale" || kind === "sample";
}

/** The most caveats that a subtask inherits. Without a limit, a long chain would take quadratic time. */
const MAX_INHERITED = 20;
const MORE_TEXT = "…and more, in the subtasks that it builds on.";
const MAX_NAMES = 10;

export function isBestEffort({ state, reason }: Subtask): boolean {
  return state === "DONE" && Boolean(reason);
}

/** A subtask's `reason` without the label that a run prefixes, for use under a heading that says the same. */
export function bareReason({ reason = "" }: Subtask): string {
  return reason.replace(/^(Best effort|Not needed)\.\s*/, "");
}

/** Whether the last coverage round judged the answer that the plan has now. */
export function isCoverageCurrent(plan: Plan): boolean {
  return plan.coverageRounds?.at(-1)?.fingerprint === answerFingerprint(plan);
}

function bestEffortText(subtask: Subtask): string {
  return bestEffort(excerpt(bareReason(subtask), 400));
}

/** A task that was only ticked in its file has no outcome. Its code is in the commit that the plan starts from. */
function lacksItsCode(subtask: Subtask): boolean {
  return worksInRepository(subtask) && !changeOf(subtask) && Boolean(subtask.outcome);
}

function ownCaveats(plan: Plan, subtask: Subtask): Caveat[] {
  const of = (kind: Caveat["kind"]) => (text: string) => ({ kind, text, subtask });
  if (isDropped(subtask)) {
    const by = subtask.abandonedBy === "reviewer" ? " by the reviewer, as not needed" : "";
    return [of("abandoned")(`${quote(titleOf(subtask))} was abandoned${by}, so its result is missing.`)];
  }
  if (subtask.state !== "DONE") return [];
  const stale = hasFixedOutcome(subtask) && statusOf(plan, subtask).stale;
  return [
    isBestEffort(subtask) ? of("best-effort")(bestEffortText(subtask)) : [],
    stale ? of("stale")("The outcome is stale: it was kept, though what it was made from has changed.") : [],
    subtask.sampleOutcome ? of("sample")("The outcome is a sample, and did not come from a run.") : [],
    lacksItsCode(subtask) ? of("no-commit")("It has no commit, so the branch gets no code from it.") : [],
    (subtask.recordedCaveats ?? []).map(of("recorded")),
    handwrittenCaveats(subtask).map(of("handwritten")),
  ].flat();
}

interface Caveats {
  own: readonly Caveat[];
  /** The first of the upstream caveats. It holds one more than is shown, to detect that there are more. */
  inherited: readonly Caveat[];
}

const NONE: Caveats = { own: [], inherited: [] };

const caveatsByIndex = deriveIncrementally<Caveats>({
  from: "dependencies",
  context: contextOf,
  // Whether a fixed outcome is stale depends on upstream outcomes, which can change while their caveats stay the same.
  isVolatile: (subtask) => hasFixedOutcome(subtask) && subtask.fingerprint !== undefined,
  equals: (one, other) => areSame(one.own, other.own) && areSame(one.inherited, other.inherited),
  valueFor(subtask, dependencies, plan) {
    const own = ownCaveats(plan, subtask);
    const inherited = subtask.state === "DONE" ? inheritedFrom(dependencies) : [];
    return own.length + inherited.length === 0 ? NONE : { own, inherited };
  },
});

function isSame(one: Caveat, other: Caveat | undefined): boolean {
  return one.subtask.id === other?.subtask.id && one.text === other.text && one.subtask.name === other.subtask.name;
}

function areSame(caveats: readonly Caveat[], others: readonly Caveat[]): boolean {
  return caveats.length === others.length && caveats.every((caveat, index) => isSame(caveat, others[index]));
}

function inheritedFrom(dependencies: readonly Caveats[]): Caveat[] {
  const found: Caveat[] = [];
  for (const { own, inherited } of dependencies) {
    for (const caveat of [...inherited, ...own]) {
      if (!found.some((other) => isSame(caveat, other))) found.push(caveat);
      if (found.length > MAX_INHERITED) return found;
    }
  }
  return found;
}

/** Each distinct caveat's text, prefixed with the names of the subtasks that it originates in. */
function attributed(caveats: readonly Caveat[]): string[] {
  const byText = groupBy(caveats, ({ text }) => text);
  return Array.from(byText, ([text, same]) => {
    if (same[0]?.kind === "abandoned") return text;
    const names = same.map(({ subtask }) => quote(titleOf(subtask)));
    return `${listOf([...new Set(names)], MAX_NAMES)}: ${text}`;
  });
}

interface SubtaskCaveats {
  own: readonly Caveat[];
  /** The subtask's own caveats, followed by the inherited ones with the names of their subtasks. */
  texts: readonly string[];
}

const NO_CAVEATS: SubtaskCaveats = { own: [], texts: [] };

function formatCaveats(own: readonly Caveat[], inherited: readonly Caveat[], more: string[] = []): SubtaskCaveats {
  const texts = new Set(own.map(({ text }) => text));
  return { own, texts: [...texts, ...attributed(inherited.filter(({ text }) => !texts.has(text))), ...more] };
}

const formatCaveatsCached = memo(({ own, inherited }: Caveats) =>
  formatCaveats(own, inherited.slice(0, MAX_INHERITED), inherited.length > MAX_INHERITED ? [MORE_TEXT] : []),
);

/** The answer's writer inherits every upstream caveat, since it reads outcomes even beyond an abandoned subtask. */
const writerCaveats = memo((plan: Plan) =>
  memo((writer: Subtask) => {
    const upstream = new Set(Array.from(graphOf(plan).upstreamOf(writer.id), ({ id }) => id));
    const inherited = allOwnCaveats(caveatsByIndex(plan)).filter(({ subtask }) => upstream.has(subtask.id));
    return formatCaveats(ownCaveats(plan, writer), inherited, openGaps(plan));
  }),
);

/** What a subtask's outcome lacks. One that is not done has no outcome, and so no caveats. */
export function caveatsOf(plan: Plan, subtask: Subtask): SubtaskCaveats {
  if (subtask.state !== "DONE") return NO_CAVEATS;
  const caveats = graphOf(plan).at(caveatsByIndex(plan), subtask.id) ?? NONE;
  if (caveats.own.length === 0 && !subtask.outcome) return NO_CAVEATS;
  const sawEverything = wroteAnswer(subtask.fingerprint ?? "") && writesAnswer(plan, subtask);
  return sawEverything ? writerCaveats(plan)(subtask) : formatCaveatsCached(caveats);
}

/** The caveats stored with the outcome. Derived ones can change without the fingerprint, so prompts must omit them. */
export function storedCaveats(subtask: Subtask): string[] {
  return [...(isBestEffort(subtask) ? [bestEffortText(subtask)] : []), ...(subtask.recordedCaveats ?? [])];
}

const allOwnCaveats = memo((all: readonly Caveats[]) => all.flatMap(({ own }) => own));
const allAttributed = memo((all: readonly Caveats[]) => attributed(allOwnCaveats(all)));

function openGaps(plan: Plan): string[] {
  const gaps = plan.coverageRounds && isCoverageCurrent(plan) ? plan.coverageRounds.at(-1)?.criticalGaps : undefined;
  return (gaps ?? []).map((gap) => `A critical gap remains: ${excerpt(gap, 400)}`);
}

/** What the answer lacks, or would lack if it were written from the outcomes as they are. */
export const answerCaveats = memo((plan: Plan): string[] => {
  const { recordedCaveats = [] } = plan;
  return [
    ...new Set([
      ...(recordedCaveats.length > 0 && plan.fingerprint === answerFingerprint(plan) ? recordedCaveats : []),
      ...(answerLacksAssumptions(plan) ? ["The answer is stale: it was written without the assumptions."] : []),
      ...openGaps(plan),
      ...allAttributed(caveatsByIndex(plan)),
      ...handwrittenCaveats(plan),
    ]),
  ];
});

// Cached: a run saves its plan after every outcome, and the file writer encodes only subtasks that are new objects.
const withCaveatsCached = memo((subtask: Subtask) =>
  memo(({ texts }: SubtaskCaveats) => withGeneratedCaveats(subtask, texts)),
);

/** The plan with the `caveats` fields that a file should have. */
export function withCaveats(plan: Plan): Plan {
  const subtasks = plan.subtasks.map((subtask) => withCaveatsCached(subtask)(caveatsOf(plan, subtask)));
  const changed = subtasks.some((subtask, index) => subtask !== plan.subtasks[index]);
  const texts = (answerOf(plan) ?? plan.outcome) === undefined ? [] : answerCaveats(plan);
  return withGeneratedCaveats(changed ? { ...plan, subtasks } : plan, texts);
}
