import * as z from "zod";
import { english } from "../../../../../base/format-message";
import { groupBy } from "../../../../../base/group-by";
import { Refusal } from "../../../../../base/refusal";
import { excerpt } from "../../../../../base/text";
import type { ToolResult } from "../tool";
import { evaluate, inRow, readsTable, type Scope } from "./evaluate";
import type { GivenTable } from "./given-tables";
import { InvalidCall } from "./invalid-call";
import { Exact } from "./numbers";
import { chooseTable, type OpenTable, openTable } from "./open-table";
import { type Expression, parseExpression, splitExpressions } from "./parse-expression";
import { fold, toText, toTruth, type Value } from "./values";

/** The most work in one call, which bounds how long a call can hold up the page. */
const MAX_STEPS = 3_000_000;
const MAX_EXPRESSIONS = 30;
/** Leaves room for the notes within the limit on a tool's result. */
const MAX_GROUPS_LENGTH = 10_000;

const texts = z.union([z.array(z.string()), z.string().transform((one) => [one])]);
const inputSchema = z.object({
  expression: z.union([z.number().transform((number) => [`${number}`]), texts]),
  table: z.string().nullish(),
  where: z.string().nullish(),
  group_by: texts.nullish(),
});

const NO_TABLE = openTable({ name: "", columns: [], rows: [] });

interface Formula {
  source: string;
  node: Expression;
}

interface Query {
  formulas: Formula[];
  where: string | undefined;
  groupings: string[];
}

/** Answers one call to the calculator. A mistake in the call is a failed result that says how to mend it. */
export function calculate(input: Record<string, unknown>, tables: readonly GivenTable[]): ToolResult {
  try {
    return answer(input, tables);
  } catch (error) {
    if (error instanceof Refusal) return { text: error.message, failed: true };
    if (error instanceof RangeError)
      return { text: "It is nested too deeply. For a long list, use sum().", failed: true };
    throw error;
  }
}

function answer(input: Record<string, unknown>, tables: readonly GivenTable[]): ToolResult {
  // A misspelt filter that was ignored would give a wrong total.
  const { data, error } = inputSchema.strict().safeParse(input);
  if (!data)
    throw new InvalidCall(`${excerpt(z.prettifyError(error), 300)}. Use only expression, table, where and group_by.`);
  const sources = splitExpressions(data.expression.join(";"));
  if (sources.length === 0 || sources.length > MAX_EXPRESSIONS) {
    throw new InvalidCall(`Give from 1 to ${MAX_EXPRESSIONS} expressions.`);
  }
  const formulas = sources.map((source) => ({ source: excerpt(source, 200), node: parseExpression(source) }));
  const where = data.where?.trim() || undefined;
  const groupings = data.group_by?.filter((grouping) => grouping.trim()) ?? [];
  if (where || groupings.length > 0 || formulas.some(({ node }) => readsTable(node))) {
    const table = openTable(chooseTable(tables, data.table ?? undefined));
    const text = queryTable(table, { formulas, where, groupings });
    return { text, caveats: table.caveats() };
  }
  const scope: Scope = { table: NO_TABLE, rows: [], known: new Map(), spend: stepCounter() };
  return { text: equations(formulas, scope).join("\n") };
}

function stepCounter(): Scope["spend"] {
  let spent = 0;
  return (steps) => {
    spent += steps;
    if (spent > MAX_STEPS)
      throw new InvalidCall("That is too much work for one call. Use fewer or simpler expressions.");
  };
}

function equations(formulas: readonly Formula[], scope: Scope): string[] {
  return formulas.map(({ source, node }) => {
    const result = resultText(evaluate(node, scope));
    return `${source} ${result.startsWith("≈") ? "" : "= "}${result}`;
  });
}

function resultText(value: Value): string {
  return value === undefined ? "no value" : excerpt(toText(value), 500);
}

function queryTable(table: OpenTable, { formulas, where, groupings }: Query): string {
  const spend = stepCounter();
  const over = (rows: readonly number[]): Scope => ({ table, rows, known: new Map(), spend });
  const filter = where && parseExpression(where);
  const whole = over(table.rows);
  const chosen = filter ? over(table.rows.filter((row) => toTruth(inRow(filter, whole, row)))) : whole;
  const results = equations(formulas, chosen);
  const groups = groupings.length > 0 ? groupLines(table, { formulas, groupings }, chosen) : [];
  const total = english("{count, plural, one {# data row} other {# data rows}}", { count: table.rows.length });
  const share = where ? `${chosen.rows.length.toLocaleString("en")} of ` : "all ";
  return [
    ...results,
    `From ${share}${total} of ${JSON.stringify(table.name)}${where ? `, where ${excerpt(where, 300)}` : ""}.`,
    ...(where && chosen.rows.length === 0 ? ["No row matches. To see a column's values, group by it."] : []),
    ...table.notes().map((note) => `- ${note}`),
    ...groups,
  ].join("\n");
}

function groupLines(table: OpenTable, { formulas, groupings }: Omit<Query, "where">, scope: Scope): string[] {
  const keys = groupings.map(
    (source): Expression => (table.findColumn(source) ? { type: "Identifier", name: source } : parseExpression(source)),
  );
  const labelsOf = (row: number) => keys.map((key) => toText(inRow(key, scope, row)));
  const groups = Array.from(groupBy(scope.rows, (row) => JSON.stringify(labelsOf(row).map(fold))).values(), (rows) => {
    const inGroup = { ...scope, rows, known: new Map() };
    const values = formulas.map(({ node }) => evaluate(node, inGroup));
    const labels = labelsOf(rows[0] as number).map((label) => excerpt(label, 80) || "(blank)");
    return { first: values[0], line: lineOf([...labels, ...values.map(resultText)]) };
  });
  const header = lineOf([...groupings.map((source) => excerpt(source, 80)), ...formulas.map(({ source }) => source)]);
  const amount = english("{count, plural, one {# group} other {# groups}}", { count: groups.length });
  const all = groups.map(({ line }) => line);
  if (all.join("\n").length <= MAX_GROUPS_LENGTH) return [`\n${amount}:`, header, ...all];

  const sizeOf = (value: Value) => (Exact.isDecimal(value) ? value.toNumber() : -Number.MAX_VALUE);
  const ranked = groups
    .map(({ first, line }) => ({ size: sizeOf(first), line }))
    .sort((one, other) => other.size - one.size);
  let length = 0;
  const shown = ranked
    .map(({ line }) => line)
    .filter((line) => {
      length += line.length + 1;
      return length <= MAX_GROUPS_LENGTH;
    });
  const title = `\n${amount}, of which only the ${shown.length} with the largest first result are shown. For others, use "where":`;
  return [title, header, ...shown];
}

function lineOf(cells: readonly string[]): string {
  return cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ");
}
