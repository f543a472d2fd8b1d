import type { Decimal } from "decimal.js";
import type jsep from "jsep";
import { memo } from "../../../../../base/memo";
import { excerpt } from "../../../../../base/text";
import { InvalidCall } from "./invalid-call";
import { Exact, finite } from "./numbers";
import type { OpenTable } from "./open-table";
import { AGGREGATES, BINARY_OPERATORS, costOf, FUNCTIONS, type Operation, UNARY_OPERATORS } from "./operations";
import type { Expression } from "./parse-expression";
import { Cell, compare, fold, toNumber, toText, toTruth, type Value } from "./values";

export interface Scope {
  table: OpenTable;
  /** The rows that sum() and the like run over. */
  rows: readonly number[];
  /** The row that a column's name refers to. Absent outside an aggregate, a filter or a grouping. */
  row?: number;
  /** The aggregates that are already known for these rows, so that one inside another is not quadratic. */
  known: Map<Expression, Value>;
  /** Throws an `InvalidCall` once the call has done too much work. */
  spend(steps: number): void;
}

/** One step is about the time that it takes to scan this many characters. */
const CHARACTERS_PER_STEP = 20;

/** Walks a syntax tree. Only the operators and functions in this folder's tables exist, so no code can run. */
export function evaluate(node: Expression, scope: Scope): Value {
  scope.spend(1);
  switch (node.type) {
    case "Literal":
      return literalValue(node);
    case "Identifier":
      return cellOf(node.name, scope);
    case "UnaryExpression":
      return apply(UNARY_OPERATORS.get(node.operator) as Operation, operandsOf(node), scope);
    case "BinaryExpression":
      return binaryValue(node, scope);
    case "CallExpression":
      return callValue(node, scope);
    default:
      throw new InvalidCall("That is not a formula. Join numbers with + - * / ^, and list them as in sum(1, 2, 3).");
  }
}

const literalValue = memo(({ value, raw }: jsep.Literal) =>
  typeof value === "string" ? value : finite(new Exact(raw)),
);

function operandsOf(node: Expression): Expression[] {
  if (node.type === "UnaryExpression") return [node.argument as Expression];
  if (node.type === "BinaryExpression") return [node.left, node.right] as Expression[];
  return node.type === "CallExpression" ? (node.arguments as Expression[]) : [];
}

/** Whether an expression names a column, or has a call with no operands, as count() is. */
export const readsTable: (node: Expression) => boolean = memo((node) => {
  const operands = operandsOf(node);
  if (node.type === "CallExpression" && operands.length === 0) return true;
  return node.type === "Identifier" || operands.some((operand) => readsTable(operand));
});

function cellOf(name: string, scope: Scope): Cell {
  const column = scope.table.column(name);
  if (scope.row === undefined) {
    throw new InvalidCall(
      `Put [${excerpt(name, 80)}] alone inside sum(), count(), average(), median(), min() or max().`,
    );
  }
  scope.spend(column.textAt(scope.row).length / CHARACTERS_PER_STEP);
  return new Cell(column, scope.row);
}

function apply(operation: Operation, operands: readonly Expression[], scope: Scope): Decimal | undefined {
  const numbers = operands.map((operand) => toNumber(evaluate(operand, scope)));
  const [first, second] = numbers;
  if (!first || numbers.includes(undefined)) return undefined;
  scope.spend(costOf(operation, second));
  return finite(operation.apply(first, second));
}

function binaryValue(node: jsep.BinaryExpression, scope: Scope): Value {
  const operands = operandsOf(node);
  const operation = BINARY_OPERATORS.get(node.operator);
  if (operation) return apply(operation, operands, scope);
  const [left, right] = operands as [Expression, Expression];
  const isOr = ["or", "OR", "||"].includes(node.operator);
  if (isOr || ["and", "AND", "&&"].includes(node.operator)) {
    const first = toTruth(evaluate(left, scope));
    if (first === isOr) return isOr;
    const second = toTruth(evaluate(right, scope));
    return second === isOr || first !== undefined ? second : undefined;
  }
  if (scope.row !== undefined && left.type === "Literal" && right.type === "Literal") {
    throw new InvalidCall("That test names no column. A column's name goes in [brackets], not in quotes.");
  }
  const values = [evaluate(left, scope), evaluate(right, scope)] as const;
  for (const value of values) if (typeof value === "string") scope.spend(value.length / CHARACTERS_PER_STEP);
  return compare(node.operator, ...values);
}

function callValue(node: jsep.CallExpression, scope: Scope): Value {
  const callee = node.callee as Expression;
  const name = callee.type === "Identifier" ? callee.name.toLowerCase() : "";
  const operands = operandsOf(node);
  if (name === "count" || AGGREGATES.has(name)) return aggregateValue(name, node, scope);
  const operation = FUNCTIONS.get(name);
  const special = SPECIAL_FUNCTIONS.get(name);
  const [fewest, most] = operation?.takes ?? (special ? [special.takes, special.takes] : []);
  if (fewest === undefined || most === undefined) {
    const names = ["count", ...AGGREGATES.keys(), ...FUNCTIONS.keys(), ...SPECIAL_FUNCTIONS.keys()].join(", ");
    throw new InvalidCall(
      name ? `There is no function ${excerpt(name, 40)}(). There are: ${names}.` : "Write * to multiply.",
    );
  }
  if (operands.length < fewest || operands.length > most) {
    throw new InvalidCall(`${name}() takes ${fewest === most ? most : `${fewest} or ${most}`} arguments.`);
  }
  if (operation) return apply(operation, operands, scope);
  return special?.apply((index) => evaluate(operands[index] as Expression, scope));
}

/** The functions on texts and tests. Each evaluates only the operands that it needs. */
const SPECIAL_FUNCTIONS = new Map<string, { takes: number; apply(operand: (index: number) => Value): Value }>([
  ["if", { takes: 3, apply: (operand) => ifKnown(toTruth(operand(0)), (test) => operand(test ? 1 : 2)) }],
  ["not", { takes: 1, apply: (operand) => ifKnown(toTruth(operand(0)), (test) => !test) }],
  ["contains", { takes: 2, apply: (operand) => fold(toText(operand(0))).includes(fold(toText(operand(1)))) }],
  ["left", { takes: 2, apply: (operand) => toText(operand(0)).slice(0, toNumber(operand(1))?.toNumber() ?? 0) }],
  ["unit", { takes: 1, apply: (operand) => unitOf(operand(0)) }],
]);

function ifKnown(test: boolean | undefined, then: (test: boolean) => Value): Value {
  return test === undefined ? undefined : then(test);
}

function unitOf(value: Value): string {
  return (value instanceof Cell && value.column.figureAt(value.row)?.unit) || "";
}

/** With one operand that names a column, an aggregate runs over the rows. With several, it runs over its operands. */
function aggregateValue(name: string, node: jsep.CallExpression, scope: Scope): Value {
  const operands = operandsOf(node);
  const [only] = operands;
  if (!only) {
    if (name === "count") return new Exact(scope.rows.length);
    throw new InvalidCall(`${name}() needs a [column] or some numbers.`);
  }
  if (operands.length > 1 || !readsTable(only)) {
    return aggregate(
      name,
      operands.map((operand) => evaluate(operand, scope)),
      scope,
    );
  }
  if (!scope.known.has(node)) {
    const values = scope.rows.map((row) => inRow(only, scope, row));
    scope.known.set(node, aggregate(name, values, scope));
  }
  return scope.known.get(node);
}

/** The value of an expression for one row. */
export function inRow(node: Expression, scope: Scope, row: number): Value {
  return evaluate(node, { ...scope, row });
}

function aggregate(name: string, values: readonly Value[], scope: Scope): Decimal | undefined {
  scope.spend(values.length * (name === "median" ? 10 : 1));
  const combine = AGGREGATES.get(name);
  if (!combine) return new Exact(values.filter(isCounted).length);
  const numbers = values.flatMap((value) => toNumber(value) ?? []);
  return numbers.length > 0 ? finite(combine(numbers)) : undefined;
}

/** count() counts the cells that are filled, and the tests that hold. */
function isCounted(value: Value): boolean {
  if (value instanceof Cell && toText(value) === "") value.column.skipBlank(value.row);
  return value !== false && toText(value) !== "";
}
