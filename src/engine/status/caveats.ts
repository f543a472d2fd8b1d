import { groupBy } from "../../base/group-by";
import { joinTranslated, t, translate } from "../../base/i18n";
import { memo } from "../../base/memo";
import { atMost, msg } from "../../base/messages";
import { excerpt, quote } from "../../base/text";
import { handwrittenCaveats, withGeneratedCaveats } from "../../plan/caveat-fields";
import { changeOf } from "../../plan/code-change";
import { deriveIncrementally } from "../../plan/derive-incrementally";
import { graphOf } from "../../plan/graph";
import { isLabelledAsSample } from "../../plan/sample";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { worksInRepository } from "../../plan/subtask-kind";
import { bestEffort } from "../journal/decisions";
import { answerFingerprint, contextOf, isDropped, wroteAnswer } from "../journal/fingerprint";
import { answerLacksAssumptions, answerOf, writesAnswer } from "./answer";
import { hasFixedOutcome, statusOf } from "./subtask-status";

// A caveat says what a result lacks. Caveats are derived from the plan, so each disappears with its cause. What only
// the run could know, such as a denied tool call, is stored beside the outcome as `recordedCaveats`.

interface Wording {
  /** In the reader's language. */
  text: string;
  /** In English. Files hold this, and it tells caveats apart, so that they are the same in every language. */
  stored: string;
}

function worded(stored: string): Wording {
  return { stored, text: translate(stored) };
}

/** The user's own words are never translated. */
function verbatim(text: string): Wording {
  return { stored: text, text };
}

function distinct(wordings: readonly Wording[]): Wording[] {
  return [...new Map(wordings.map((wording) => [wording.stored, wording])).values()];
}

interface Caveat extends Wording {
  kind: "abandoned" | "best-effort" | "stale" | "sample" | "no-commit" | "recorded" | "handwritten";

  /** The subtask that the caveat originates in. */
  subtask: Pick<Subtask, "id" | "name">;
}

/** Cards and the inspector have their own labels for these kinds, so their lists of caveats skip them. */
export function hasOwnLabel({ kind }: Caveat): boolean {
  return kind === "best-effort" || kind === "stale" || kind === "sample";
}

/** The most caveats that a subtask inherits. Without a limit, a long chain would take quadratic time. */
const MAX_INHERITED = 20;
const MORE_TEXT = msg("…and more, in the subtasks that it builds on.");
const MAX_NAMES = 10;
const MAX_REASON_LENGTH = 400;

export function isBestEffort({ state, reason }: Subtask): boolean {
  return state === "DONE" && Boolean(reason);
}

/** A subtask's `reason` without the label that a run prefixes, for use under a heading that says the same. */
export function bareReason(subtask: Subtask): string {
  return translate(storedBareReason(subtask));
}

function storedBareReason({ reason = "" }: Subtask): string {
  return reason.replace(/^(Best effort|Not needed)\.\s*/, "");
}

/** Whether the last coverage round judged the answer that the plan has now. */
export function isCoverageCurrent(plan: Plan): boolean {
  return plan.coverageRounds?.at(-1)?.fingerprint === answerFingerprint(plan);
}

function bestEffortText(subtask: Subtask): string {
  return bestEffort(excerpt(storedBareReason(subtask), MAX_REASON_LENGTH));
}

/** A reason that is cut short can no longer be translated, so the reader's version is cut on its own. */
function bestEffortWording(subtask: Subtask): Wording {
  const text = joinTranslated([bestEffort(""), excerpt(bareReason(subtask), MAX_REASON_LENGTH)]);
  return { stored: bestEffortText(subtask), text };
}

/** A task that was only ticked in its file has no outcome. Its code is in the commit that the plan starts from. */
function lacksItsCode(subtask: Subtask): boolean {
  return worksInRepository(subtask) && !changeOf(subtask) && Boolean(subtask.outcome);
}

function ownCaveats(plan: Plan, subtask: Subtask): Caveat[] {
  const of = (kind: Caveat["kind"]) => (stored: string) => ({ kind, ...worded(stored), subtask });
  if (isDropped(subtask)) {
    const name = quote(titleOf(subtask));
    const stored =
      subtask.abandonedBy === "reviewer"
        ? msg("{name} was abandoned by the reviewer, as not needed, so its result is missing.", { name })
        : msg("{name} was abandoned, so its result is missing.", { name });
    return [of("abandoned")(stored)];
  }
  if (subtask.state !== "DONE") return [];
  const stale = hasFixedOutcome(subtask) && statusOf(plan, subtask).stale;
  return [
    isBestEffort(subtask) ? { kind: "best-effort" as const, ...bestEffortWording(subtask), subtask } : [],
    stale ? of("stale")(msg("The outcome is out of date: it was kept, though what it was made from has changed.")) : [],
    subtask.sampleOutcome ? of("sample")(msg("The outcome is a sample, and did not come from a run.")) : [],
    lacksItsCode(subtask) ? of("no-commit")(msg("It has no commit, so the branch gets no code from it.")) : [],
    (subtask.recordedCaveats ?? []).map(of("recorded")),
    handwrittenCaveats(subtask).map((text): Caveat => ({ kind: "handwritten", ...verbatim(text), subtask })),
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
  return one.subtask.id === other?.subtask.id && one.stored === other.stored && one.subtask.name === other.subtask.name;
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
function attributed(caveats: readonly Caveat[]): Wording[] {
  const byText = groupBy(caveats, ({ stored }) => stored);
  return Array.from(byText.values(), (same) => {
    const { kind, text, stored } = same[0] as Caveat;
    if (kind === "abandoned") return { text, stored };
    const names = atMost([...new Set(same.map(({ subtask }) => quote(titleOf(subtask))))], MAX_NAMES);
    return { text: t("{names}: {text}", { names, text }), stored: msg("{names}: {text}", { names, text: stored }) };
  });
}

interface SubtaskCaveats {
  own: readonly Caveat[];
  /** The subtask's own caveats, followed by the inherited ones with the names of their subtasks. */
  texts: readonly string[];
  /** The same, as a file holds them. */
  stored: readonly string[];
}

const NO_CAVEATS: SubtaskCaveats = { own: [], texts: [], stored: [] };

function formatCaveats(own: readonly Caveat[], inherited: readonly Caveat[], more: string[] = []): SubtaskCaveats {
  const known = new Set(own.map(({ stored }) => stored));
  const all = [
    ...distinct(own),
    ...attributed(inherited.filter(({ stored }) => !known.has(stored))),
    ...more.map(worded),
  ];
  return { own, texts: all.map(({ text }) => text), stored: all.map(({ stored }) => stored) };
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
  return (gaps ?? []).map((gap) => msg("A critical gap remains: {gap}", { gap: excerpt(gap, 400) }));
}

const answerWordings = memo((plan: Plan): Wording[] => {
  const { recordedCaveats = [] } = plan;
  const own = [
    ...(recordedCaveats.length > 0 && plan.fingerprint === answerFingerprint(plan) ? recordedCaveats : []),
    ...(answerLacksAssumptions(plan)
      ? [msg("The answer is out of date: it was written without the assumptions.")]
      : []),
    ...openGaps(plan),
  ];
  return distinct([
    ...own.map(worded),
    ...allAttributed(caveatsByIndex(plan)),
    ...handwrittenCaveats(plan).map(verbatim),
  ]);
});

/** What the answer lacks, or would lack if it were written from the outcomes as they are. */
export const answerCaveats = memo((plan: Plan): string[] => answerWordings(plan).map(({ text }) => text));

/** The answer's caveats, less what its own text says: a sample starts with its label. */
export const caveatsBesideAnswer = memo((plan: Plan): string[] => {
  const samples = allOwnCaveats(caveatsByIndex(plan)).filter(({ kind }) => kind === "sample");
  if (samples.length === 0 || !isLabelledAsSample(answerOf(plan))) return answerCaveats(plan);
  const said = attributed(samples).map(({ text }) => text);
  return answerCaveats(plan).filter((text) => !said.includes(text));
});

/** The answer's caveats, for a file or a journal. */
export function storedAnswerCaveats(plan: Plan): string[] {
  return answerWordings(plan).map(({ stored }) => stored);
}

// Cached: a run saves its plan after every outcome, and the file writer encodes only subtasks that are new objects.
const withCaveatsCached = memo((subtask: Subtask) =>
  memo(({ stored }: SubtaskCaveats) => withGeneratedCaveats(subtask, stored)),
);

/** The plan with the `caveats` fields that a file should have. */
export function withCaveats(plan: Plan): Plan {
  const subtasks = plan.subtasks.map((subtask) => withCaveatsCached(subtask)(caveatsOf(plan, subtask)));
  const changed = subtasks.some((subtask, index) => subtask !== plan.subtasks[index]);
  const texts = (answerOf(plan) ?? plan.outcome) === undefined ? [] : storedAnswerCaveats(plan);
  return withGeneratedCaveats(changed ? { ...plan, subtasks } : plan, texts);
}
