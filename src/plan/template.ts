import { joinMessages, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { quote } from "../base/text";
import { byUser, type Edit, setSubtaskOp } from "./edits";
import { forEachOf, itemSourceOf } from "./for-each";
import { visibleDetails } from "./group-details";
import { without } from "./records";
import type { GroupDetails, Plan, Subtask } from "./schema";
import { variableKey, variablesIn, variablesInProse, variablesInTemplate, withValues } from "./variables";

const PLAN_TEXTS = ["name", "description", "expectedOutcome", "summary", "assumptions"] as const;
const SUBTASK_TEXTS = [
  "name",
  "description",
  "expectedOutcome",
  "persona",
  "section",
  "inScope",
  "outOfScope",
  "mustInclude",
  "group",
] as const;
const GROUP_TEXTS = ["path", "description", "expectedOutcome"] as const;

/** A value to supply: a `{{variable}}`, which is substituted into the plan's text, or an input, which is passed whole. */
export interface Placeholder {
  name: string;
  input: boolean;
  /** The default value. If it is empty, a value is required. */
  preset: string;
}

export type TemplateValues = ReadonlyMap<string, string>;

export function isTemplate({ settings }: Plan): boolean {
  return settings?.template === true;
}

function isFilled({ settings }: Plan): boolean {
  return settings?.template === false;
}

/** Names in braces that are literal text: they were inside a value, were escaped, or the user chose to keep them. */
function literalsOf({ settings }: Plan): Set<string> {
  const names = settings?.literalBraces;
  return new Set(Array.isArray(names) ? names.map((name) => variableKey(String(name))) : []);
}

/** Marks the braces now in the plan as literal text. Braces that are typed later are variables again. */
function markedFilled(plan: Plan): Plan {
  const literalBraces = distinct(textsOf(plan).flatMap(variablesInProse));
  const settings = { ...without(plan.settings ?? {}, ["literalBraces"]), template: false };
  return { ...plan, settings: { ...settings, ...(literalBraces.length > 0 && { literalBraces }) } };
}

function textsOf(plan: Plan): string[] {
  return [
    ...PLAN_TEXTS.flatMap((field) => plan[field] ?? []),
    ...visibleDetails(plan).flatMap((details) => GROUP_TEXTS.flatMap((field) => details[field] ?? [])),
    ...plan.subtasks.flatMap((subtask) => SUBTASK_TEXTS.flatMap((field) => subtask[field] ?? [])),
    ...plan.subtasks.flatMap((subtask) => forEachOf(subtask)?.columns ?? []),
  ].filter((text): text is string => typeof text === "string" && /[{｛]/.test(text));
}

/** Removes duplicate variables, keeping the first spelling of each. */
function distinct(names: readonly string[]): string[] {
  const seen = new Set<string>();
  return names.filter((name) => !seen.has(variableKey(name)) && seen.add(variableKey(name)));
}

/** The variables that must have a value before the plan runs. */
export function variablesOf(plan: Plan): string[] {
  if (isTemplate(plan)) return distinct(textsOf(plan).flatMap(variablesInTemplate));
  const literals = literalsOf(plan);
  return distinct(textsOf(plan).flatMap(variablesInProse)).filter((name) => !literals.has(variableKey(name)));
}

/** Also includes variables that appear only in code. These are optional, and only until the plan is filled in. */
function fillableIn(plan: Plan): string[] {
  return isFilled(plan) ? variablesOf(plan) : distinct(textsOf(plan).flatMap(variablesIn));
}

/** Finds `name` in `names`, preferring an exact match and otherwise ignoring case. */
function matchName(name: string, names: readonly string[]): string | undefined {
  return names.includes(name) ? name : names.find((other) => variableKey(other) === variableKey(name));
}

export function placeholdersOf(plan: Plan): Placeholder[] {
  const inputs = new Map(Object.entries(plan.inputs ?? {}));
  const inputNames = [...inputs.keys()];
  const names = new Set([...variablesOf(plan).map((name) => matchName(name, inputNames) ?? name), ...inputNames]);
  return Array.from(names, (name) => ({ name, input: inputs.has(name), preset: inputs.get(name) ?? "" }));
}

function inputNamesOf(plan: Plan): string[] {
  return [...new Set([...Object.keys(plan.inputs ?? {}), ...unproducedNames(plan), ...missingItemSources(plan)])];
}

/** Rewrites the keys of `values` to the plan's own spelling. */
function normalizeNames(plan: Plan, values: TemplateValues): TemplateValues {
  const names = [...placeholdersOf(plan).map(({ name }) => name), ...inputNamesOf(plan), ...fillableIn(plan)];
  return new Map(Array.from(values, ([name, value]) => [matchName(name, names) ?? name, value]));
}

export function unfilledPlaceholders(plan: Plan, given: TemplateValues): Placeholder[] {
  const values = normalizeNames(plan, given);
  return placeholdersOf(plan).filter(({ name, preset }) => (values.get(name) ?? preset).trim() === "");
}

export function titleOfPlaceholder({ name, input }: Pick<Placeholder, "name" | "input">): string {
  return input ? msg("the input {name}", { name: quote(name) }) : `{{${name}}}`;
}

/** Fills in every variable and input. Throws a `Refusal` for an unknown name or a missing value. */
export function fillTemplate(plan: Plan, given: TemplateValues): Plan {
  const values = normalizeNames(plan, given);
  const problems = problemsWith(plan, given);
  if (problems.length > 0) throw new Refusal(joinMessages(problems));

  const inputNames = inputNamesOf(plan);
  const inputs = [...values].filter(([name]) => inputNames.includes(name));
  const supplied = inputs.length > 0 ? { ...plan, inputs: { ...plan.inputs, ...Object.fromEntries(inputs) } } : plan;
  const available = new Map([...Object.entries(plan.inputs ?? {}), ...values]);
  const texts = new Map(
    fillableIn(plan).flatMap((variable) => {
      const value = available.get(matchName(variable, [...available.keys()]) ?? variable);
      return value === undefined ? [] : [[variableKey(variable), value] as const];
    }),
  );
  if (!isTemplate(plan) && texts.size === 0) return supplied;

  const fill = (text: string) => withValues(text, texts);
  return markedFilled({
    ...rewritten(supplied, PLAN_TEXTS, fill),
    ...(plan.groupDetails && { groupDetails: plan.groupDetails.map((one) => rewritten(one, GROUP_TEXTS, fill)) }),
    subtasks: plan.subtasks.map((subtask) => withColumnsRewritten(rewritten(subtask, SUBTASK_TEXTS, fill), fill)),
  });
}

function problemsWith(plan: Plan, given: TemplateValues): string[] {
  const values = normalizeNames(plan, given);
  const known = [...new Set([...placeholdersOf(plan).map(({ name }) => name), ...inputNamesOf(plan)])];
  const unknown = [...values.keys()].filter((name) => !known.includes(name) && !fillableIn(plan).includes(name));
  const missing = unfilledPlaceholders(plan, given);
  const [twice] = [...given].find(([name, value]) => values.get(matchName(name, known) ?? name) !== value) ?? [];
  return [
    missing.length > 0 && msg("The plan needs a value for {names}.", { names: missing.map(titleOfPlaceholder) }),
    twice !== undefined &&
      msg("{name} is given two values. Letter case does not tell variables apart.", { name: quote(twice) }),
    unknown.length > 0 &&
      msg("The plan has no variable or input named {unknown}. It has {count, plural, =0 {none} other {{known}}}.", {
        unknown: unknown.map(quote),
        count: known.length,
        known: known.map(quote),
      }),
    unknown.length > 0 &&
      isFilled(plan) &&
      msg("Its variables are already filled in: to change one, start from the template."),
  ].flatMap((problem) => problem || []);
}

export function fillIn(values: TemplateValues): Edit {
  return (plan) => {
    const after = fillTemplate(plan, values);
    const changed = <Item extends object>(was: Item | undefined, is: Item) =>
      Object.fromEntries(
        Object.entries(is).filter(([field, value]) => field !== "subtasks" && value !== Reflect.get(was ?? {}, field)),
      );
    return byUser(msg("Fill in the variables"), [
      { type: "set-plan", fields: changed(plan, after) },
      ...after.subtasks.flatMap((subtask, place) => {
        const fields = changed(plan.subtasks[place], subtask);
        return Object.keys(fields).length > 0 ? setSubtaskOp(subtask.id, fields) : [];
      }),
    ]);
  };
}

export const keepBraces: Edit = (plan) =>
  byUser(msg("Keep the braces as text"), [{ type: "set-plan", fields: { settings: markedFilled(plan).settings } }]);

/** Prepares a plan for an unattended run. Throws a `Refusal` if a variable has no value. */
export function readyToRun(plan: Plan, values: TemplateValues): Plan {
  return values.size > 0 || isTemplate(plan) || variablesOf(plan).length > 0 ? fillTemplate(plan, values) : plan;
}

function unproducedNames({ subtasks }: Plan): string[] {
  const produced = new Set(subtasks.flatMap(({ produces = [] }) => produces));
  return subtasks.flatMap(({ consumes = [] }) => consumes).filter((name) => !produced.has(name));
}

function missingItemSources(plan: Plan): string[] {
  return plan.subtasks.flatMap((subtask) => (!itemSourceOf(plan, subtask) && forEachOf(subtask)?.of) || []);
}

function withColumnsRewritten(subtask: Subtask, rewrite: (text: string) => string): Subtask {
  const forEach = forEachOf(subtask);
  if (!forEach?.columns.some((name) => rewrite(name) !== name)) return subtask;
  return { ...subtask, forEach: { ...forEach, columns: forEach.columns.map(rewrite) } };
}

function rewritten<Item extends Plan | Subtask | GroupDetails>(
  item: Item,
  fields: readonly (keyof Item)[],
  rewrite: (text: string) => string,
): Item {
  const texts = fields.flatMap((field): [keyof Item, string | string[]][] => {
    const value = item[field];
    if (typeof value === "string") return [[field, rewrite(value)]];
    return Array.isArray(value) && field !== "section" ? [[field, value.map(rewrite)]] : [];
  });
  return { ...item, ...Object.fromEntries(texts) };
}
