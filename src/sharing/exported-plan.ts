import { english } from "../base/format-message";
import { answerFingerprint, isFingerprintCurrent } from "../engine/journal/fingerprint";
import { hasUnknownEffect } from "../engine/journal/tool-calls/calls";
import { answerLacksAssumptions, answerOf, withDerivedState } from "../engine/status/answer";
import { isCoverageCurrent, withCaveats } from "../engine/status/caveats";
import { itemListOf } from "../engine/status/item-list";
import { statusOf } from "../engine/status/subtask-status";
import type { RecalledPassage } from "../plan/background";
import { withoutGeneratedCaveats } from "../plan/caveat-fields";
import { documentModeOf, documentUseFor } from "../plan/document-use";
import { graphOf } from "../plan/graph";
import { visibleDetails } from "../plan/group-details";
import type { ItemResult } from "../plan/item-results";
import { type PLAN_PARTS, planWithOnly, type SUBTASK_PARTS } from "../plan/parts";
import { withoutInstruction } from "../plan/provenance";
import { without } from "../plan/records";
import type { SavedToolCalls } from "../plan/saved-tool-calls";
import type { Plan, Subtask } from "../plan/schema";
import { isManual } from "../plan/subtask-kind";
import { closingId, takenPath } from "../plan/thought-paths";
import type { ThoughtTree } from "../plan/thoughts";
import { type Filters, filtered } from "./filters";

/** A plan file must resume a run and keep other programs' fields, so it has every part. */
const FILE_PARTS = [
  "title",
  "subtasks",
  "goal",
  "assumptions",
  "approach",
  "inputs",
  "settings",
  "documents",
  "notes",
  "outcomes",
  "unfinished",
  "history",
  "unknown",
] as const;

/** Unfinished work can quote a card or a document that has since been removed, so each such field needs a filter. */
type Unfinished<Table> = { [Field in keyof Table]: Table[Field] extends "unfinished" ? Field : never }[keyof Table];

const PLAN_FILTERS: Filters<Plan, Unfinished<typeof PLAN_PARTS>> = {
  rejectedReply: (reply, plan) => (reply.fingerprint === answerFingerprint(plan) ? reply : undefined),
  notesSoFar: (notes, plan) => (notes.fingerprint === answerFingerprint(plan) ? notes : undefined),
  previousAnswer: (answer, plan) => (answer.withheld || answerOf(plan) !== undefined ? undefined : answer),
  coverageRounds: (rounds, plan) => (isCoverageCurrent(plan) || rounds.at(-1)?.goesOn ? rounds : undefined),
  groupDetails: (_, plan) => nonEmpty(visibleDetails(plan)),
  recalledForPlanning: (recalled, plan) => nonEmpty(recalled.filter((one) => isAttached(one, plan))),
  thoughtTrees: (trees, plan) => nonEmpty(trees.filter((tree) => hasSubject(tree, plan))),
};

const SUBTASK_FILTERS: Filters<Subtask, Unfinished<typeof SUBTASK_PARTS>> = {
  rejectedReply: ifCurrent,
  notesSoFar: ifCurrent,
  documentUse: (_, subtask, plan) =>
    documentUseFor(plan.attachedDocuments ?? [], (name) => documentModeOf(subtask, name)),
  draftOutcome: (draft, subtask, plan) =>
    statusOf(plan, subtask).open && !isManual(subtask) ? ifCurrent(draft, subtask, plan) : undefined,
  toolCallsSoFar: (saved, subtask, plan) => ifCurrent(saved, subtask, plan) ?? unrepeatableCalls(saved),
  itemResults: currentItemResults,
  addedBecause: withoutInstruction,
  reason: (reason, { state }) => (state === "DONE" || state === "ABANDONED" ? reason : undefined),
};

/**
 * The plan without private data. Every file, link and copy is made from this. It has nothing from other plans, no
 * revision instructions, and no work on content that has since been removed.
 */
export function exportedPlan(whole: Plan): Plan {
  const plan = withCaveats(hasOutdatedAnswer(whole) ? withoutAnswer(whole) : whole);
  const subtasks = plan.subtasks.map((subtask) => filtered(subtask, SUBTASK_FILTERS, whole));
  return planWithOnly({ ...filtered(plan, PLAN_FILTERS, whole), subtasks }, FILE_PARTS);
}

/** Phrases for the terminal that say which of a file's contents an export leaves out. */
export function notExported(plan: Plan): string[] {
  const recalled = plan.recalledForPlanning?.filter((one) => !isAttached(one, plan)) ?? [];
  const plans = recalled.filter(({ from }) => from === "plan").length;
  const revised = plan.subtasks.filter(({ addedBecause }) => addedBecause?.cause === "revision" && addedBecause.reason);
  return [
    hasOutdatedAnswer(plan) && "an answer that is out of date",
    plans > 0 && english("{plans, plural, one {# recalled plan} other {# recalled plans}}", { plans }),
    revised.length > 0 && "the instructions of earlier revisions",
  ].flatMap((phrase) => phrase || []);
}

/** An agent may close a plan that it did not finish. Its answer stays valid until an outcome changes. */
function hasOutdatedAnswer(plan: Plan): boolean {
  if (plan.outcome === undefined || plan.fingerprint === undefined) return false;
  // An answer that only lacked the assumptions is stale, but safe to export: all its inputs are in the file.
  if (answerLacksAssumptions(plan)) return false;
  const mayChange = (subtask: Subtask) => subtask.outcome !== undefined && !statusOf(plan, subtask).settled;
  return plan.fingerprint !== answerFingerprint(plan) || plan.subtasks.some(mayChange);
}

function withoutAnswer(plan: Plan): Plan {
  return withDerivedState(without(withoutGeneratedCaveats(plan), ["outcome", "fingerprint", "recordedCaveats"]));
}

function ifCurrent<Work extends { fingerprint: string }>(work: Work, subtask: Subtask, plan: Plan) {
  return isFingerprintCurrent(plan, subtask, work.fingerprint) ? work : undefined;
}

/** From an outdated attempt, keep only the calls that must not be repeated. None of them has a tool's result. */
function unrepeatableCalls({ fingerprint, calls }: SavedToolCalls): SavedToolCalls | undefined {
  const exportedCalls = calls.filter((call) => hasUnknownEffect(call) || call.status === "denied");
  if (exportedCalls.length === 0) return undefined;
  return { fingerprint, rounds: 0, calls: exportedCalls.map((call) => without(call, ["said", "echo"])) };
}

/** The results for rows that were since removed or changed could quote them. */
function currentItemResults(results: ItemResult[], subtask: Subtask, plan: Plan): ItemResult[] | undefined {
  const list = itemListOf(plan, subtask);
  return nonEmpty(
    results.flatMap((result) => {
      if (list?.byKey.has(result.key)) return result;
      const toolCallsSoFar = result.toolCallsSoFar && unrepeatableCalls(result.toolCallsSoFar);
      return toolCallsSoFar ? { key: result.key, toolCallsSoFar } : [];
    }),
  );
}

function isAttached({ from, text }: RecalledPassage, { attachedDocuments = [] }: Plan): boolean {
  return from === "document" && attachedDocuments.some((document) => document.text.includes(text));
}

/** Whether the plan still has the explored subtask, or a path that replaced it. */
function hasSubject(tree: ThoughtTree, plan: Plan): boolean {
  if (!tree.subtask || takenPath(plan, tree)) return true;
  return [tree.subtask.id, closingId(tree)].some((id) => graphOf(plan).get(id));
}

function nonEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
