import { memo } from "../base/memo";
import { withoutGeneratedCaveats } from "./caveat-fields";
import { storedChangeOf } from "./code-change";
import { isCodingPlan } from "./coding";
import { omitUndefined } from "./records";
import type { Plan, Subtask } from "./schema";

// Every field belongs to one part of a plan, and a file, a link, a template or a copied card is built from a list of
// parts. A field that is added to the schema does not compile until it has been given a part here.

export type Part =
  /** The plan's name and id. */
  | "title"
  | "goal"
  | "assumptions"
  | "approach"
  /** The subtasks' instructions and dependencies. */
  | "subtasks"
  | "inputs"
  | "settings"
  | "documents"
  /** What the user wants the next revision to change. */
  | "notes"
  /** The results of runs. */
  | "outcomes"
  /** Intermediate work that was paid for, saved so that a resumed run does not repeat it. */
  | "unfinished"
  /** How the plan was made. */
  | "history"
  /** Fields that Planvas does not know. */
  | "unknown";

const SHARED_FIELD_PARTS = {
  state: "outcomes",
  outcome: "outcomes",
  finishedAt: "outcomes",
  fingerprint: "outcomes",
  caveats: "outcomes",
  generatedCaveats: "outcomes",
  recordedCaveats: "outcomes",
  commit: "outcomes",
  commitDetails: "outcomes",
  rejectedReply: "unfinished",
  notesSoFar: "unfinished",
} as const;

export const PLAN_PARTS = {
  ...SHARED_FIELD_PARTS,
  id: "title",
  name: "title",
  createdAt: "title",
  description: "goal",
  expectedOutcome: "goal",
  assumptions: "assumptions",
  questions: "assumptions",
  summary: "approach",
  complexityScore: "approach",
  subtasks: "subtasks",
  groupDetails: "subtasks",
  inputs: "inputs",
  settings: "settings",
  attachedDocuments: "documents",
  baseCommit: "outcomes",
  branch: "outcomes",
  coverageRounds: "outcomes",
  previousAnswer: "unfinished",
  recalledForPlanning: "history",
  thoughtTrees: "history",
  notes: "history",
} as const satisfies Record<keyof Plan, Part>;

export const SUBTASK_PARTS = {
  ...SHARED_FIELD_PARTS,
  id: "subtasks",
  name: "subtasks",
  description: "subtasks",
  expectedOutcome: "subtasks",
  dependsOn: "subtasks",
  group: "subtasks",
  complexity: "subtasks",
  produces: "subtasks",
  consumes: "subtasks",
  inScope: "subtasks",
  outOfScope: "subtasks",
  tools: "subtasks",
  documentUse: "subtasks",
  persona: "subtasks",
  mustInclude: "subtasks",
  section: "subtasks",
  forEach: "subtasks",
  assignee: "subtasks",
  agent: "subtasks",
  command: "subtasks",
  check: "subtasks",
  checkMayFail: "subtasks",
  waitForReview: "subtasks",
  position: "subtasks",
  partOfAnswer: "subtasks",
  revisionNote: "notes",
  pinned: "outcomes",
  sampleOutcome: "outcomes",
  abandonedBy: "outcomes",
  reason: "outcomes",
  addedBecause: "outcomes",
  sources: "outcomes",
  draftOutcome: "unfinished",
  toolCallsSoFar: "unfinished",
  itemResults: "unfinished",
  createdAt: "history",
} as const satisfies Record<keyof Subtask, Part>;

/** A plan may use these names for fields of its own, which are not the results of a run. */
function isCustom(item: Plan | Subtask, field: string): boolean {
  if (field === "baseCommit") return !("subtasks" in item && Array.isArray(item.subtasks) && isCodingPlan(item));
  return (field === "commit" || field === "commitDetails" || field === "branch") && !storedChangeOf(item);
}

function pick<Item extends Plan | Subtask>(item: Item, table: Record<string, Part>, parts: readonly Part[]): Item {
  const partOf = (field: string) =>
    (Object.hasOwn(table, field) && !isCustom(item, field) && table[field]) || "unknown";
  const fields = Object.entries(item).filter(([field]) => parts.includes(partOf(field)));
  // Handwritten `caveats` count as a custom field, so they stay even when outcomes are left out.
  if (parts.includes("unknown") && !parts.includes("outcomes"))
    fields.push(["caveats", withoutGeneratedCaveats(item).caveats]);
  return omitUndefined(Object.fromEntries(fields)) as Item;
}

/** Abandoning a subtask by hand is an edit to the plan, not a result of a run. */
function isAbandonedByUser({ state, abandonedBy = "user" }: Subtask): boolean {
  return state === "ABANDONED" && abandonedBy === "user";
}

// Cached to keep object identity: a run saves after every outcome, and only new subtask objects are serialized.
const pickerFor = memo((parts: readonly Part[]) =>
  memo((subtask: Subtask): Subtask => {
    const picked = pick(subtask, SUBTASK_PARTS, parts);
    return parts.includes("outcomes")
      ? picked
      : { ...picked, state: isAbandonedByUser(subtask) ? "ABANDONED" : "TODO" };
  }),
);

export function subtaskWithOnly(subtask: Subtask, parts: readonly Part[]): Subtask {
  return pickerFor(parts)(subtask);
}

/** The plan with only these parts. Without "outcomes", its states are reset. */
export function planWithOnly(plan: Plan, parts: readonly ["title", "subtasks", ...Part[]]): Plan {
  return {
    ...pick(plan, PLAN_PARTS, parts),
    state: parts.includes("outcomes") ? plan.state : "TODO",
    subtasks: plan.subtasks.map(pickerFor(parts)),
  };
}
