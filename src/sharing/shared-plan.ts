import { msg } from "../base/messages";
import { withDerivedState } from "../engine/status/answer";
import { isCoverageCurrent } from "../engine/status/caveats";
import { handwrittenCaveats } from "../plan/caveat-fields";
import { storedChangeOf } from "../plan/code-change";
import { codingSettingsOf, isCodingPlan } from "../plan/coding";
import { withProgressOf } from "../plan/compare-fields";
import { forEachOf, itemSourceOf } from "../plan/for-each";
import { type Part, planWithOnly } from "../plan/parts";
import { questionsOf } from "../plan/questions";
import { omitUndefined, without } from "../plan/records";
import type { Plan, Subtask } from "../plan/schema";
import { sourcesOf } from "../plan/sources";
import { strategyOf } from "../plan/strategy";
import { worksInRepository } from "../plan/subtask-kind";
import { variablesOf } from "../plan/template";
import { variableKey } from "../plan/variables";
import { exportedPlan } from "./exported-plan";
import { type Filters, filtered } from "./filters";

// What a link holds. The share dialog is written from these two lists.

export const REQUIRED_LINK_PARTS = [
  "title",
  "subtasks",
  "goal",
  "assumptions",
  "approach",
  "inputs",
  "settings",
] as const satisfies Part[];

export const OPTIONAL_LINK_PARTS = ["outcomes", "notes", "documents"] as const satisfies Part[];

/** The optional parts that the sender has switched on. */
export type LinkOptions = Partial<Record<(typeof OPTIONAL_LINK_PARTS)[number], boolean>>;

const CAVEAT_FILTERS = {
  // Generated caveats are left out, since the recipient's editor derives them again.
  caveats(_: unknown, item: Plan | Subtask) {
    const texts = handwrittenCaveats(item);
    return item.state === "DONE" && texts.length > 0 ? texts : undefined;
  },
  generatedCaveats: () => undefined,
  recordedCaveats: whenDone,
};

// Outside work in a repository, a field with one of these names is the user's own, and a link carries none of those.
const ifCommitted = (value: unknown, item: Plan | Subtask) => (storedChangeOf(item) ? value : undefined);
const ifInRepository = (value: unknown, subtask: Subtask) =>
  worksInRepository(subtask) && typeof value !== "object" ? value : undefined;

const PLAN_FILTERS: Filters<Plan> = {
  commit: ifCommitted,
  branch: (_, plan) => storedChangeOf(plan)?.branch,
  ...CAVEAT_FILTERS,
  questions: (_, plan) => (questionsOf(plan).length > 0 ? questionsOf(plan) : undefined),
  inputs: (_, plan) => usedInputs(plan),
  settings: (_, plan) => knownSettings(plan),
  coverageRounds: (rounds, plan) => (isCoverageCurrent(plan) ? rounds : undefined),
};

const SUBTASK_FILTERS: Filters<Subtask> = {
  ...CAVEAT_FILTERS,
  commit: ifCommitted,
  agent: ifInRepository,
  command: ifInRepository,
  check: ifInRepository,
  checkMayFail: ifInRepository,
  waitForReview: ifInRepository,
  state: (state) => (state === "IN_PROGRESS" ? "TODO" : state),
  outcome: whenDone,
  fingerprint: whenDone,
  position: ({ x, y }) => ({ x, y }),
  sources: (_, subtask) => (subtask.outcome ? whenDone(sourcesOf(subtask), subtask) : undefined),
  forEach: (_, subtask) => forEachOf(subtask),
  addedBecause: (because) => ({ ...because, reason: "" }),
  // An error message can name a private host or an account.
  reason: (reason, { abandonedBy }) => (abandonedBy === "failure" ? msg("It failed in the sender's run.") : reason),
};

const WITHOUT_DOCUMENT_NAMES: Filters<Subtask> = {
  documentUse: () => undefined,
  forEach: (_, subtask, plan) =>
    itemSourceOf(plan, subtask)?.kind === "document" ? { ...forEachOf(subtask), of: "" } : forEachOf(subtask),
};

/** Whether the subtask's outcome repeats every row of an attached document, or of a source that has been removed. */
export function repeatsDocument(plan: Plan, subtask: Subtask): boolean {
  if (!subtask.outcome || !forEachOf(subtask)) return false;
  const source = itemSourceOf(plan, subtask);
  return source?.kind === "dependency" ? repeatsDocument(plan, source.subtask) : source?.kind !== "input";
}

/** Those tables, and the answer that code may have joined from them, would give away a document that was left out. */
function withoutTablesOfDocuments(plan: Plan): Plan {
  if (!plan.subtasks.some((subtask) => repeatsDocument(plan, subtask))) return plan;
  const subtasks = plan.subtasks.map((subtask) =>
    repeatsDocument(plan, subtask)
      ? withProgressOf(subtask, { id: subtask.id, name: "", dependsOn: [], state: "TODO" })
      : subtask,
  );
  return withDerivedState({ ...without(plan, ["outcome", "fingerprint", "recordedCaveats"]), subtasks });
}

/** Reduces a plan to what a link may carry. */
export function sharedPlan(whole: Plan, options: LinkOptions): Plan {
  const plan = exportedPlan(options.documents ? whole : withoutTablesOfDocuments(whole));
  const filters = { ...SUBTASK_FILTERS, ...(!options.documents && WITHOUT_DOCUMENT_NAMES) };
  const subtasks = plan.subtasks.map((subtask) => filtered(subtask, filters, plan));
  const chosen = OPTIONAL_LINK_PARTS.filter((part) => options[part]);
  return planWithOnly({ ...filtered(plan, PLAN_FILTERS, plan), subtasks }, [...REQUIRED_LINK_PARTS, ...chosen]);
}

/** Sanitizes a plan that came from a link, since anyone can write a link. */
export function receivedPlan(plan: Plan): Plan {
  const { state, reason } = SUBTASK_FILTERS;
  const subtasks = plan.subtasks.map((subtask) => filtered(subtask, { state, reason }, plan));
  return planWithOnly({ ...plan, settings: knownSettings(plan), subtasks }, [
    ...REQUIRED_LINK_PARTS,
    ...OPTIONAL_LINK_PARTS,
  ]);
}

function whenDone<Value>(value: Value, { state }: Plan | Subtask): Value | undefined {
  return state === "DONE" ? value : undefined;
}

/** The inputs that a subtask consumes or that fill a `{{variable}}`. */
function usedInputs(plan: Plan): Plan["inputs"] {
  const read = plan.subtasks.flatMap((subtask) => [subtask.consumes ?? [], forEachOf(subtask)?.of ?? []].flat());
  const used = new Set([...read, ...variablesOf(plan)].map(variableKey));
  const inputs = Object.entries(plan.inputs ?? {}).filter(([name]) => used.has(variableKey(name)));
  return inputs.length > 0 ? Object.fromEntries(inputs) : undefined;
}

/** None of these settings grants a permission: a budget can only lower the default, and a command waits for the user. */
function knownSettings(plan: Plan): Plan["settings"] {
  const { settings, ...rest } = plan;
  if (!settings) return undefined;
  const strategy = Object.entries(strategyOf(plan)).filter(([name, value]) => settings[name] === value);
  const { budgetTokens, maxSubtasks, template, literalBraces } = settings;
  const ifOfType = (type: string, value: unknown) => (typeof value === type ? value : undefined);
  return omitUndefined({
    ...Object.fromEntries(strategy),
    ...(isCodingPlan(plan) && codingSettingsOf(plan)),
    budgetTokens: ifOfType("number", budgetTokens),
    maxSubtasks: ifOfType("number", maxSubtasks),
    template: ifOfType("boolean", template),
    literalBraces: Array.isArray(literalBraces) ? foundIn(JSON.stringify(rest), literalBraces) : undefined,
  });
}

function foundIn(text: string, names: readonly unknown[]): unknown[] {
  const lowerCase = text.toLowerCase();
  return names.filter((name) => typeof name === "string" && lowerCase.includes(name.toLowerCase()));
}
