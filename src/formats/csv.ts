import { t } from "../base/i18n";
import { atMost, msg } from "../base/messages";
import { Refusal } from "../base/refusal";
import { excerpt, quote } from "../base/text";
import { uniqueNamer } from "../base/unique-namer";
import { caveatLinesOf, readCaveatLines } from "../plan/caveat-fields";
import { slug } from "../plan/ids";
import { checkCountLimit } from "../plan/limits";
import { COMPLEXITIES, type Plan, type State, titleOf } from "../plan/schema";
import { type Columns, columnsFor, type Role } from "./csv-columns";
import { References, withoutLinks } from "./csv-references";
import { findHeader, type Header, type Row, rowsUnder, writeRows } from "./csv-table";
import { isTodoist, todoistTasks } from "./csv-todoist";
import type { Draft, Format, Item, Source, Written } from "./format";
import { unfenced } from "./json-text";
import { unsupportedContent } from "./losses";
import { nest } from "./nest";
import { linkInSequence } from "./order";
import { StateReader, stateOf } from "./state-words";

const GROUP_SEPARATOR = " › ";
const STATE_WORDS: Record<State, string> = {
  TODO: "To do",
  IN_PROGRESS: "In progress",
  DONE: "Done",
  ABANDONED: "Abandoned",
};
/** An id that is safe in a comma-separated list. */
const PLAIN_ID = /^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u;

/** A spreadsheet or a tracker's export, with commas, semicolons or tabs. */
export const csv: Format = {
  name: "csv",
  title: "CSV",
  recognises: ({ text, json }) => json === undefined && findHeader(unfenced(text)) !== undefined,
  read,
  write,
};

interface Entry extends Row {
  item: Item & { id: string; dependsOn: string[] };
}

function read(source: Source): Draft {
  const text = unfenced(source.text);
  const header = findHeader(text) ?? findHeader(text, true);
  if (!header)
    throw new Refusal(msg("No row near its top is a header with a column such as Task, Name, Title or Summary."));
  const under = rowsUnder(header, text);
  const columns = columnsFor(header.cells, under);
  const all = isTodoist(header) ? todoistTasks(header, under) : under;
  const isNamed = (row: Row) => cellsOf(row, [...columns.name, ...columns.subtask]).length > 0;
  const states = new StateReader();
  const rows = all.filter(isNamed);

  const ids = columns.id.map((at) => rows.map(({ cells }) => cells[at] ?? "")).filter((column) => column.some(Boolean));
  const makeId = uniqueNamer(new Set(ids[0]), (id, number) => `${id}-${number}`);
  const entries = rows.map((row, at): Entry => {
    const item = itemOf(row, columns, states);
    return { ...row, item: { ...item, id: ids[0]?.[at] || makeId(slug(item.name, "subtask")), dependsOn: [] } };
  });
  const list = entries.map(({ item }) => item);
  const rowNumbers = all.flatMap((row, at) => (isNamed(row) ? `${at + 1}` : []));
  const references = new References(list, ids.length > 0 ? ids : [rowNumbers]);

  const unmatched = link(entries, columns, references);
  const { items, leftOut } = nest(list, parentsOf(entries, columns, references));
  // An empty column of dependencies states that there are none.
  const ordered = columns.waitsFor.length + columns.blocks.length > 0;
  if (!ordered) linkInSequence(items);

  const nameless = all.filter((row) => !isNamed(row)).map(({ lines }) => `${lines[0]}`);
  return {
    plan: { name: excerpt(header.above[0]?.cells.find(Boolean)?.replace(/^#+ /, "") ?? "", 120) },
    items,
    impliedBy: ordered ? undefined : msg("the order of its rows, one after another"),
    leftOut: [
      ...(nameless.length > 0
        ? [
            msg("{count, plural, one {# row} other {# rows}} with no name: line {lines}.", {
              count: nameless.length,
              lines: atMost(nameless, 6),
            }),
          ]
        : []),
      ...(unmatched.length > 0
        ? [msg("Blocked tasks that are not in the table: {names}.", { names: atMost(unmatched) })]
        : []),
      ...(all.length < under.length
        ? [
            msg("{count, plural, one {# row} other {# rows}} for comments and settings.", {
              count: under.length - all.length,
            }),
          ]
        : []),
      ...references.leftOut,
      ...leftOut,
      ...otherColumns(header, columns, rows),
      ...states.leftOut,
    ],
  };
}

function cellsOf({ cells }: Row, indexes: readonly number[]): string[] {
  return indexes.flatMap((at) => cells[at] || []);
}

function itemOf(row: Row, columns: Columns, states: StateReader): Item {
  const first = (role: Role) => cellsOf(row, columns[role])[0] ?? "";
  const words = cellsOf(row, columns.state);
  const stated = words.map(stateOf).find(Boolean) ?? (first("done") ? undefined : states.read(words[0] ?? ""));
  const state = stated && stated !== "TODO" ? stated : progressOf(first("done"));
  return {
    name: first("subtask") || first("name"),
    description: cellsOf(row, columns.description).join("\n\n"),
    expectedOutcome: first("expectedOutcome"),
    outcome: first("outcome"),
    ...readCaveatLines(first("caveats"), state),
    state,
    complexity: COMPLEXITIES.find((word) => word === first("complexity").toLowerCase()),
    group: [...withoutLinks(first("group")).split(GROUP_SEPARATOR), first("subtask") && first("name")].filter(Boolean),
    lines: row.lines,
  };
}

/** Parses a tick, a percentage or a completion date. MS Project writes 100% as 1, and other tools as 100. */
function progressOf(cell: string): State {
  const [, amount, percent] = /^(\d+(?:[.,]\d+)?) ?(%?)$/.exec(cell) ?? [];
  if (amount === undefined) return stateOf(cell) ?? (/\d/.test(cell) || /^y$/i.test(cell) ? "DONE" : "TODO");
  const share = Number(amount.replace(",", "."));
  return share >= 100 || (share === 1 && !percent) ? "DONE" : share > 0 ? "IN_PROGRESS" : "TODO";
}

/** Fills in the dependencies, and returns the entries of "Blocks" columns that match no row. */
function link(entries: readonly Entry[], columns: Columns, references: References): string[] {
  const own = new Map<Item, Entry["item"]>(entries.map(({ item }) => [item, item]));
  const unmatched: string[] = [];
  let links = 0;
  for (const entry of entries) {
    const [line] = entry.lines;
    const listed = (role: Role) => cellsOf(entry, columns[role]).flatMap((cell) => references.listIn(cell, line));
    for (const other of listed("waitsFor")) {
      entry.item.dependsOn.push(typeof other === "string" ? other : (other.id ?? ""));
      checkCountLimit("dependencies", ++links);
    }
    for (const other of listed("blocks")) {
      if (typeof other === "string") unmatched.push(msg("{text} on line {line}", { text: quote(other), line }));
      else own.get(other)?.dependsOn.push(entry.item.id);
    }
  }
  return unmatched;
}

function parentsOf(entries: readonly Entry[], columns: Columns, references: References): Map<Item, Item> {
  const parents = new Map<Item, Item>();
  const outline: { level: number; item: Item }[] = [];
  const byNumber = new Map<string, Item>();
  let lastTask: Item | undefined;
  for (const [at, entry] of entries.entries()) {
    const { item, lines } = entry;
    const [task, subtask] = [cellsOf(entry, columns.name)[0], cellsOf(entry, columns.subtask)[0]];
    const heading = subtask && (task === undefined || task === lastTask?.name) ? lastTask : undefined;
    // The Task cell of later subtasks is often blank, or merged with the one above.
    if (subtask && task === undefined && !heading) item.group = entries[at - 1]?.item.group;
    lastTask = subtask ? heading : item;
    const [number = ""] = cellsOf(entry, columns.wbs);
    byNumber.set(number, item);
    const numbered = number.includes(".") ? byNumber.get(number.replace(/\.[^.]*$/, "") || ".") : undefined;
    const level = Number(cellsOf(entry, columns.level)[0]);
    while (outline.length > 0 && !((outline.at(-1)?.level ?? 0) < level)) outline.pop();
    const named = cellsOf(entry, columns.parent);
    const parent =
      named.map((cell) => references.parentIn(cell, lines[0])).find(Boolean) ??
      outline.at(-1)?.item ??
      numbered ??
      heading;
    outline.push({ level, item });
    if (parent) {
      parents.set(item, parent);
      // The item inherits its parent's group.
      item.group = undefined;
    } else if (named.length > 0) {
      // The parent is not in the table, so it becomes a group. The last parent column is the likeliest to be its name.
      item.group = [...(item.group ?? []), withoutLinks(named.at(-1) ?? "")];
    }
  }
  return parents;
}

function otherColumns(header: Header, { other: _other, ...read }: Columns, rows: readonly Row[]): string[] {
  const used = new Set([...Object.values({ ...read, group: [] }).flat(), read.group[0]]);
  const filled = new Set<number>();
  for (const { cells } of rows) for (const [at, cell] of cells.entries()) if (cell && !used.has(at)) filled.add(at);
  const names = new Set(
    [...filled]
      .sort((a, b) => a - b)
      .map((at) => excerpt(header.cells[at] || msg("number {column}", { column: at + 1 }), 40)),
  );
  return names.size > 0
    ? [
        msg("The {count, plural, one {column} other {columns}} {names}.", {
          count: names.size,
          names: atMost([...names], 12),
        }),
      ]
    : [];
}

function write(plan: Plan): Written {
  const keepsIds = plan.subtasks.every(({ id }) => PLAIN_ID.test(id));
  const ids = new Map(plan.subtasks.map(({ id }, at) => [id, keepsIds ? id : `${at + 1}`]));
  const hasCaveats = plan.subtasks.some((subtask) => caveatLinesOf(subtask) !== "");
  const rows = plan.subtasks.map((subtask) => [
    ids.get(subtask.id) ?? "",
    titleOf(subtask),
    STATE_WORDS[subtask.state],
    subtask.dependsOn.map((id) => ids.get(id)).join(", "),
    subtask.group?.join(GROUP_SEPARATOR) ?? "",
    subtask.description ?? "",
    subtask.expectedOutcome ?? "",
    subtask.complexity ?? "",
    subtask.outcome ?? "",
    ...(hasCaveats ? [caveatLinesOf(subtask)] : []),
  ]);
  const header = [
    "Id",
    "Name",
    "Status",
    "Depends on",
    "Group",
    "Description",
    "Expected outcome",
    "Complexity",
    "Outcome",
    ...(hasCaveats ? ["Caveats"] : []),
  ];
  return {
    text: writeRows([header, ...rows]),
    lost: [
      ...unsupportedContent(plan, {
        subtasks: ["dependencies", "states", "groups", "descriptions", "expected outcomes", "complexity", "outcomes"],
        plan: [],
      }),
      ...(keepsIds
        ? []
        : [t("the ids of {count, plural, one {# subtask} other {# subtasks}}", { count: rows.length })]),
    ],
  };
}
