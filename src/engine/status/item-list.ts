import { translate } from "../../base/i18n";
import { memo } from "../../base/memo";
import { atMost, joinMessages, msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { sum } from "../../base/statistics";
import { excerpt, quote } from "../../base/text";
import { type Rows, rowsIn, rowsInList } from "../../formats/rows/rows";
import { SEVERAL_SHEETS } from "../../formats/rows/tables";
import { columnsToFill, type ForEach, forEachOf, type ItemSource, itemSourceOf, MAX_ITEMS } from "../../plan/for-each";
import { graphOf } from "../../plan/graph";
import { without } from "../../plan/records";
import { normalizeKey, type Plan, type Subtask, titleOf } from "../../plan/schema";
import { digest, fingerprintOf, hashOf, isDropped } from "../journal/fingerprint";
import { statusOf } from "./subtask-status";

export interface Item {
  /** A digest of its cells and of all else in its prompt. Identical rows share a key, and so a result. */
  key: string;
  index: number;
  cells: readonly string[];
}

/** The items of a `forEach` subtask, as its source has them now. */
export interface ItemList {
  noun: "row" | "item";
  sourceColumns: readonly string[];
  addedColumns: readonly string[];
  items: readonly Item[];
  /** The first item with each key. */
  byKey: ReadonlyMap<string, Item>;
  /** How many rows and items the source has in its other tables and lists. */
  leftOut?: number;
}

/** The column that best tells the items apart: the first with words in it, as opposed to numbers or dates. */
export function labelColumnOf({ items: [first] }: ItemList): number {
  return Math.max(0, first?.cells.findIndex((cell) => /\p{L}/u.test(cell)) ?? 0);
}

/** For example "Row 3 (Acme)". */
export function itemLabel(list: ItemList, item: Item): string {
  return translate(storedItemLabel(list, item));
}

export function storedItemLabel(list: ItemList, { index, cells }: Item): string {
  const name = excerpt(cells[labelColumnOf(list)] ?? "", 40);
  const place = { noun: list.noun, number: index + 1 };
  return name
    ? msg("{noun, select, row {Row} other {Item}} {number} ({name})", { ...place, name })
    : msg("{noun, select, row {Row} other {Item}} {number}", place);
}

export const rowsOfDocument = memo(({ name, text }: { name: string; text: string }) => rowsIn(name, text));
const rowsOfOutcome = memo(({ outcome = "" }: Subtask) => rowsIn("", outcome));
const rowsOfInputs = memo((_: object) => new Map<string, Rows | undefined>());

function rowsOf({ inputs = {} }: Plan, source: ItemSource): Rows | undefined {
  if (source.kind === "document") return rowsOfDocument(source.document);
  if (source.kind === "dependency") return isDropped(source.subtask) ? undefined : rowsOfOutcome(source.subtask);
  const { name, text } = source;
  const cache = rowsOfInputs(inputs);
  if (!cache.has(name)) cache.set(name, rowsInList(name, text));
  return cache.get(name);
}

function sourceTitle(source: ItemSource): string {
  if (source.kind === "dependency") return titleOf(source.subtask);
  return source.kind === "document" ? source.document.name : source.name;
}

/** Why a `forEach` subtask cannot run. A dependency's outcome is judged only once it is settled. */
export function itemSourceProblem(plan: Plan, subtask: Subtask): string | undefined {
  const problem = storedSourceProblem(plan, subtask);
  return problem && translate(problem);
}

/** The same, for an error or a journal. */
export function storedSourceProblem(plan: Plan, subtask: Subtask): string | undefined {
  const forEach = forEachOf(subtask);
  if (!forEach) return undefined;
  const source = itemSourceOf(plan, subtask);
  if (!source) return missingSourceText(plan, subtask, forEach);
  if (source.kind === "dependency" && !statusOf(plan, source.subtask).settled) return undefined;
  const { rows, brokenRow } = rowsOf(plan, source) ?? {};
  const length = rows?.length;
  const names = { subtask: quote(titleOf(subtask)), source: quote(sourceTitle(source)) };
  if (source.kind === "input" && SEVERAL_SHEETS.test(source.text))
    return msg(
      "{subtask} runs for each item of {source}, which holds several sheets. Give it a workbook of one sheet, or attach the workbook and choose a sheet.",
      names,
    );
  if (brokenRow) {
    return msg(
      "{subtask} runs for each item of {source}, which has, in row {row}, a cell that opens a quotation mark and runs on into the next rows. Double a mark that is part of the text, and put the cell in quotation marks.",
      { ...names, row: brokenRow },
    );
  }
  if (length === undefined) {
    return joinMessages([
      msg("{subtask} runs for each item of {source}, which has no table or list in it.", names),
      source.kind === "dependency" && msg("Run that subtask again, or edit its outcome."),
    ]);
  }
  if (length === 0) return msg("{subtask} runs for each item of {source}, which has no items.", names);
  if (length <= MAX_ITEMS) return undefined;
  return msg(
    "{subtask} runs for each item of {source}, which has {length, number} items. The limit is {limit, number}, so split it into parts.",
    { ...names, length, limit: MAX_ITEMS },
  );
}

function missingSourceText(plan: Plan, subtask: Subtask, { of }: ForEach): string {
  const name = quote(titleOf(subtask));
  const other = graphOf(plan).get(of);
  if (other)
    return msg("{name} runs for each item of {source}, but does not depend on it. Add that dependency.", {
      name,
      source: quote(titleOf(other)),
    });
  const names = [...(plan.attachedDocuments ?? []).map(({ name }) => name), ...Object.keys(plan.inputs ?? {})];
  const choices = [...names, ...subtask.dependsOn].map(quote);
  return joinMessages([
    of
      ? msg("{name} runs for each item of {source}, which is no attached file, input or dependency.", {
          name,
          source: quote(of),
        })
      : msg("{name} runs for each item of a source that it does not name.", { name }),
    choices.length > 0
      ? msg("It could use {choices}.", { choices: atMost(choices, 6) })
      : msg("Attach a table, or add a dependency."),
  ]);
}

/** The problems with the sources of those subtasks that are due to run. */
export function itemSourceProblems(plan: Plan, subtasks: readonly Subtask[] = plan.subtasks): string[] {
  const due = subtasks.filter((subtask) => forEachOf(subtask) && !statusOf(plan, subtask).settled);
  return due.flatMap((subtask) => storedSourceProblem(plan, subtask) ?? []);
}

/** Throws a `Refusal`, before anything is paid for, if a subtask that is due to run has an unusable source. */
export function checkItemSources(plan: Plan, subtasks?: readonly Subtask[]): void {
  const problems = itemSourceProblems(plan, subtasks);
  if (problems.length > 0) throw new Refusal(joinMessages(problems));
}

/** The names of the document or input that a subtask's rows came from, through any chain of `forEach` subtasks. */
export function originOf(plan: Plan, subtask: Subtask): string | undefined {
  const source = itemSourceOf(plan, subtask);
  return source?.kind === "dependency" ? originOf(plan, source.subtask) : source && sourceTitle(source);
}

/**
 * What all of a subtask's items are given: the plan and the subtask without the source. An item's prompt and its key are
 * both made from this, so a change to one row leaves the results of the others valid.
 */
export const sharedByItems = memo((whole: Plan) =>
  memo((card: Subtask): { plan: Plan; subtask: Subtask } => {
    const source = itemSourceOf(whole, card);
    const origin = originOf(whole, card);
    const dependencies = graphOf(whole)
      .dependenciesOf(card.id)
      .filter((other) => source?.kind !== "dependency" || other !== source.subtask)
      .map((other) => ({ ...without(other, ["forEach"]), dependsOn: [] }));
    const subtask = {
      ...without(card, ["forEach", "section", "mustInclude"]),
      dependsOn: dependencies.map(({ id }) => id),
      consumes: card.consumes?.filter((name) => name !== origin),
    };
    const attachedDocuments = whole.attachedDocuments?.filter(({ name }) => name !== origin);
    const plan = { ...without(whole, ["settings"]), attachedDocuments, subtasks: [...dependencies, subtask] };
    return { plan, subtask };
  }),
);

const rowDigests = memo(({ rows }: Rows) => rows.map((cells) => hashOf(JSON.stringify(cells), 16)));

/** The latest list for each source. The scheduler asks for it after every event, and it is costly to make. */
const latestLists = memo((_: Rows) => new Map<string, { fingerprint: string; list: ItemList }>());

/** Undefined unless the subtask has a `forEach` whose source has a usable number of items. */
export function itemListOf(plan: Plan, subtask: Subtask): ItemList | undefined {
  const forEach = forEachOf(subtask);
  const source = forEach && itemSourceOf(plan, subtask);
  const rows = source && rowsOf(plan, source);
  if (!forEach || !rows || rows.brokenRow || rows.rows.length === 0 || rows.rows.length > MAX_ITEMS) return undefined;
  const fingerprint = fingerprintOf(plan, subtask, false);
  const latest = latestLists(rows).get(subtask.id);
  if (latest?.fingerprint === fingerprint) return latest.list;

  const shared = sharedByItems(plan)(subtask);
  const addedColumns = columnsToFill(forEach);
  const prefix = digest([fingerprintOf(shared.plan, shared.subtask, false), rows.columns, addedColumns]).slice(0, 10);
  const digests = rowDigests(rows);
  const withoutBlanks = blankColumnRemover(rows, addedColumns);
  const items = rows.rows.map((cells, index) => ({
    key: `${prefix}${digests[index]}`,
    index,
    cells: withoutBlanks(cells),
  }));
  const list: ItemList = {
    noun: rows.isList ? "item" : "row",
    sourceColumns: withoutBlanks(rows.columns),
    leftOut: rows.leftOut,
    addedColumns,
    items,
    byKey: new Map(items.toReversed().map((item) => [item.key, item])),
  };
  latestLists(rows).set(subtask.id, { fingerprint, list });
  return list;
}

/** A sheet often has the new columns already, with nothing in them. The filled ones replace those. */
function blankColumnRemover({ columns, rows }: Rows, addedColumns: readonly string[]) {
  const added = addedColumns.map(normalizeKey);
  const isBlank = columns.map(
    (name, index) => added.includes(normalizeKey(name)) && rows.every((cells) => !cells[index]?.trim()),
  );
  return (cells: readonly string[]) => (isBlank.includes(true) ? cells.filter((_, index) => !isBlank[index]) : cells);
}

/** How many items the plan's subtasks are known to have. */
export const itemCountOf = memo((plan: Plan) =>
  sum(plan.subtasks.map((subtask) => itemListOf(plan, subtask)?.items.length ?? 0)),
);
