import { joinTranslated, t, translate } from "../../base/i18n";
import { atMost } from "../../base/messages";
import { quote } from "../../base/text";
import { withEngineTools } from "../../engine/executors/model/tool-use/engine-tools";
import { findingKey, type Rule, type RuleFinding } from "../../engine/journal/finding";
import { isDropped } from "../../engine/journal/fingerprint";
import { lastSubtasks } from "../../engine/status/answer";
import { blankPageWarnings, documentsAndInputsOf } from "../../plan/documents";
import { duplicatesAmong } from "../../plan/duplicates";
import { addDependencies, type Edit, reviseSubtask } from "../../plan/edits";
import { graphOf } from "../../plan/graph";
import { DEFAULT_MAX_SUBTASKS } from "../../plan/limits";
import { normalizeKey, type Plan, type Subtask, titleOf } from "../../plan/schema";
import { joinedParts } from "../../plan/sections";
import { callsModel, isManual } from "../../plan/subtask-kind";
import { mergeSubtasks } from "./merge-subtasks";

/** A new card's name until the user types one. */
export const NEW_SUBTASK_NAME = t("New subtask");

/** A card may have been added while the page was in English. */
const UNTYPED_NAMES = [NEW_SUBTASK_NAME, "New subtask"];

export const NO_TOOLS: readonly string[] = [];

export function hasWorkLeft(subtask: Subtask): boolean {
  return subtask.state !== "DONE" && !isDropped(subtask);
}

function isBlank({ name, description }: Subtask): boolean {
  return !description && (UNTYPED_NAMES.includes(name) || name.trim() === "");
}

function lacksExpectedOutcome({ expectedOutcome }: Subtask): boolean {
  return !expectedOutcome?.trim();
}

/** Runs the rule checks, and returns their findings, most serious first. Finished and blank subtasks are skipped. */
export function runRuleChecks(plan: Plan, knownTools: readonly string[]): RuleFinding[] {
  const open = plan.subtasks.filter((subtask) => hasWorkLeft(subtask) && !isBlank(subtask));
  // A person needs no tool from here, judges their own work, and may do it for its own sake.
  const forModels = open.filter(callsModel);
  return [
    ...pagesWithoutText(plan),
    ...neverProduced(plan, open),
    ...unknownTools(forModels, [...knownTools, ...withEngineTools(plan).map(({ name }) => name)]),
    ...duplicates(plan, open),
    ...looseEnds(plan, forModels),
    ...neverConsumed(plan, forModels),
    ...noExpectedOutcome(plan, forModels),
    ...tooMany(plan, open),
  ];
}

const CHECKED_FIELDS = [
  "id",
  "name",
  "dependsOn",
  "tools",
  "produces",
  "consumes",
  "group",
  "inScope",
  "assignee",
  "section",
] as const;
const CHECKED_PREDICATES = [hasWorkLeft, isDropped, isBlank, lacksExpectedOutcome];

/** Whether both plans would get the same findings. A drag and most run events change nothing that the rules read. */
export function haveSameFindings(one: Plan, other: Plan): boolean {
  const alike = (subtask: Subtask, index: number) => {
    const was = other.subtasks[index];
    if (!was || was === subtask) return was === subtask;
    return (
      CHECKED_FIELDS.every((field) => was[field] === subtask[field]) &&
      CHECKED_PREDICATES.every((is) => is(was) === is(subtask))
    );
  };
  return (
    one.inputs === other.inputs &&
    one.attachedDocuments === other.attachedDocuments &&
    one.settings === other.settings &&
    one.subtasks.length === other.subtasks.length &&
    one.subtasks.every(alike)
  );
}

function makeFinding(check: Rule, particulars: string[], rest: Omit<RuleFinding, "key" | "check">): RuleFinding {
  return { key: findingKey(check, ...particulars), check, ...rest };
}

/** An edit that replaces items in a list field, or removes them if there is no `replacement`. */
function replaceItems(
  id: string,
  field: "tools" | "produces" | "consumes",
  items: readonly string[],
  replacement?: string,
): Edit {
  return (plan) => {
    const list = (graphOf(plan).get(id)?.[field] ?? []).flatMap((item) =>
      items.includes(item) ? (replacement ?? []) : item,
    );
    return reviseSubtask(id, { [field]: list.length > 0 ? [...new Set(list)] : null })(plan);
  };
}

function pagesWithoutText(plan: Plan): RuleFinding[] {
  return blankPageWarnings(documentsAndInputsOf(plan)).map((message) =>
    makeFinding("pages-without-text", [message], { ids: [], message: translate(message) }),
  );
}

function neverProduced(plan: Plan, open: readonly Subtask[]): RuleFinding[] {
  const available = new Set([
    ...Object.keys(plan.inputs ?? {}),
    ...plan.subtasks.flatMap(({ produces = [] }) => produces),
  ]);
  const wanting = open.filter(({ consumes }) => consumes?.some((name) => !available.has(name)));
  if (wanting.length === 0) return [];
  const bySpelling = new Map(Array.from(available, (name) => [normalizeKey(name), name]));
  return wanting.flatMap(({ id, consumes = [] }) =>
    [...new Set(consumes)]
      .filter((name) => !available.has(name))
      .map((name) => {
        const meant = bySpelling.get(normalizeKey(name));
        return makeFinding("never-produced", [id, name], {
          ids: [id],
          message: joinTranslated([
            t("It consumes {name}, which no subtask produces and no input supplies.", { name: quote(name) }),
            meant && t("Did you mean {name}?", { name: quote(meant) }),
          ]),
          fix: {
            label: meant ? t("Use that spelling") : t("Do without it"),
            edit: replaceItems(id, "consumes", [name], meant),
          },
        });
      }),
  );
}

function unknownTools(subtasks: readonly Subtask[], known: readonly string[]): RuleFinding[] {
  return subtasks.flatMap(({ id, tools = [] }) => {
    const unknown = [...new Set(tools)].filter((tool) => !known.includes(tool));
    if (unknown.length === 0) return [];
    const count = unknown.length;
    return makeFinding("unknown-tool", [id, ...unknown.toSorted()], {
      ids: [id],
      message: t(
        "{count, plural, one {It asks for the tool {tools}, which is not connected.} other {It asks for the tools {tools}, which are not connected.}}",
        { count, tools: atMost(unknown.map(quote)) },
      ),
      fix: {
        label: t("{count, plural, one {Remove the tool} other {Remove the tools}}", { count }),
        edit: replaceItems(id, "tools", unknown),
      },
    });
  });
}

function duplicates(plan: Plan, open: readonly Subtask[]): RuleFinding[] {
  return duplicatesAmong(plan, open).map((twins) => {
    const ids = twins.map(({ id }) => id);
    return makeFinding("duplicate", ids.toSorted(), {
      ids,
      message: t("{count, number} subtasks seem to do the same work.", { count: twins.length }),
      fix: { label: t("Merge them"), edit: mergeSubtasks(ids) },
    });
  });
}

/** The final subtask that the plan builds up to. A plan of equal branches has none: their outcomes are merged. */
function conclusionOf(plan: Plan): Subtask | undefined {
  if (joinedParts(plan).length > 0) return undefined;
  const depthOf = ({ id }: Subtask) => graphOf(plan).depthOf(id);
  const [deepest, rival] = lastSubtasks(plan).toSorted((a, b) => depthOf(b) - depthOf(a));
  if (!deepest || !rival || depthOf(rival) === depthOf(deepest)) return undefined;
  const gathersMost = graphOf(plan).upstreamOf(deepest.id).size * 2 >= plan.subtasks.length - 1;
  return gathersMost || deepest === plan.subtasks.at(-1) ? deepest : undefined;
}

function looseEnds(plan: Plan, subtasks: readonly Subtask[]): RuleFinding[] {
  const conclusion = conclusionOf(plan);
  if (!conclusion || !subtasks.includes(conclusion)) return [];
  const last = new Set(lastSubtasks(plan));
  const ids = subtasks.filter((subtask) => last.has(subtask) && subtask !== conclusion).map(({ id }) => id);
  if (ids.length === 0) return [];
  const count = ids.length;
  return [
    makeFinding("unused", [conclusion.id], {
      ids,
      message: t(
        "{count, plural, one {No subtask uses its outcome, so {name} is done without it.} other {No subtask uses the outcomes of these #, so {name} is done without them.}}",
        { count, name: quote(titleOf(conclusion)) },
      ),
      fix: {
        label: t("{count, plural, one {Connect it} other {Connect them}}", { count }),
        edit: addDependencies(ids.map((from) => ({ from, to: conclusion.id }))),
      },
    }),
  ];
}

/** Dependents receive the whole outcome, so a product is unused only if every dependent declares what it consumes. */
function neverConsumed(plan: Plan, subtasks: readonly Subtask[]): RuleFinding[] {
  const consumed = new Set(plan.subtasks.flatMap(({ consumes = [] }) => consumes));
  // A misspelt name is reported by `neverProduced` instead.
  const spelt = new Set(Array.from(consumed, normalizeKey));
  const namesWhatItTakes = ({ consumes = [] }: Subtask) =>
    consumes.some((name) => !Object.hasOwn(plan.inputs ?? {}, name));
  return subtasks.flatMap(({ id, produces = [] }) => {
    const unused = [...new Set(produces)].filter((name) => !consumed.has(name) && !spelt.has(normalizeKey(name)));
    const dependents = unused.length > 0 ? graphOf(plan).dependentsOf(id) : [];
    if (dependents.length === 0 || !dependents.every(namesWhatItTakes)) return [];
    // No fix: only the user knows whether the work is needless, or some subtask should consume it.
    return makeFinding("unused", [id, ...unused.toSorted()], {
      ids: [id],
      message: t("It produces {names}, which no subtask consumes.", { names: atMost(unused.map(quote)) }),
    });
  });
}

function noExpectedOutcome(plan: Plan, subtasks: readonly Subtask[]): RuleFinding[] {
  const lacking = subtasks.filter(lacksExpectedOutcome);
  // Small models and checklists give no expected outcomes, and a warning on every card would hide the other warnings.
  // Finished cards count here, or per-card warnings would appear near the end of a run.
  const written = plan.subtasks.filter((subtask) => !isManual(subtask) && !isBlank(subtask));
  const without = written.filter(lacksExpectedOutcome).length;
  if (lacking.length > 0 && without > 1 && without * 2 > written.length) {
    const message = t("{count, number} subtasks have no expected outcome to tell when they are done.", {
      count: without,
    });
    return [makeFinding("no-expected-outcome", [], { ids: [], message })];
  }
  const message = t("It has no expected outcome to tell when it is done.");
  return lacking.map(({ id }) => makeFinding("no-expected-outcome", [id], { ids: [id], message }));
}

function tooMany({ subtasks, settings }: Plan, open: readonly Subtask[]): RuleFinding[] {
  const limit = typeof settings?.maxSubtasks === "number" ? settings.maxSubtasks : DEFAULT_MAX_SUBTASKS;
  if (open.length <= limit || subtasks.some(({ state }) => state === "DONE")) return [];
  const message = t(
    "The plan has {count, plural, one {# subtask} other {# subtasks}}, and more than {limit} are hard to review. Merge the small ones, or plan each phase by itself.",
    { count: open.length, limit },
  );
  return [makeFinding("too-many", [], { ids: [], message })];
}
