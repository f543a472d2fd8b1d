import type { Decimal } from "decimal.js";
import { excerpt } from "../../../../../base/text";
import type { Column } from "./column";
import { InvalidCall } from "./invalid-call";
import { formatNumber } from "./numbers";
import { readFigure } from "./read-figure";

/** Whether a cell is a number, a date or a text depends on how the expression uses it. */
export class Cell {
  constructor(
    readonly column: Column,
    readonly row: number,
  ) {}
}

/** Undefined stands for a cell that could not be used, and spreads through a calculation as NULL does in SQL. */
export type Value = Decimal | Cell | string | boolean | undefined;

export function toNumber(value: Value): Decimal | undefined {
  if (value instanceof Cell) return value.column.numberAt(value.row);
  if (typeof value === "boolean") throw new InvalidCall("A test is not a number. Use count(test) or if(test, a, b).");
  if (typeof value !== "string") return value;
  const figure = readFigure(value);
  if (figure) return figure.value;
  throw new InvalidCall(`${JSON.stringify(excerpt(value, 60))} is not a number. A column's name goes in [brackets].`);
}

export function toText(value: Value): string {
  if (value instanceof Cell) return value.column.textAt(value.row);
  return typeof value === "object" ? formatNumber(value) : `${value ?? ""}`;
}

export function toTruth(value: Value): boolean | undefined {
  if (value === undefined || typeof value === "boolean") return value;
  throw new InvalidCall("A test must compare something, as in [Amount] > 0.");
}

/** Texts match whatever their letter case and spacing. */
export function fold(text: string): string {
  return text.trim().replace(/\s+/g, " ").toLowerCase();
}

const ORDERS = new Map<string, (order: number) => boolean>([
  ["<", (order) => order < 0],
  ["<=", (order) => order <= 0],
  [">", (order) => order > 0],
  [">=", (order) => order >= 0],
]);

export function compare(operator: string, left: Value, right: Value): boolean | undefined {
  const test = ORDERS.get(operator);
  if (!test) {
    const equal = areEqual(left, right);
    return equal === undefined ? undefined : equal === operator.startsWith("=");
  }
  const order = isDate(left) || isDate(right) ? compareDates(left, right) : compareNumbers(left, right);
  return order === undefined ? undefined : test(order);
}

function areEqual(left: Value, right: Value): boolean | undefined {
  if (left === undefined || right === undefined) return undefined;
  const isNumber = (value: Value) =>
    value instanceof Cell ? value.column.figureAt(value.row) : typeof value === "object";
  const isComputed = (value: Value) => typeof value === "object" && !(value instanceof Cell);
  const asNumbers = isComputed(left) || isComputed(right) || (isNumber(left) && isNumber(right));
  if (!asNumbers) return fold(toText(left)) === fold(toText(right));
  const order = compareNumbers(left, right);
  return order === undefined ? undefined : order === 0;
}

function compareNumbers(left: Value, right: Value): number | undefined {
  const [one, other] = [left, right].map(toNumber);
  return one && other && one.cmp(other);
}

function isDate(value: Value): boolean {
  return (typeof value === "string" || value instanceof Cell) && /^\d{4}-\d\d(?!\d)/.test(toText(value));
}

/** Compares as far as the shorter goes, so that any time on 31 March is still <= '2026-03-31'. */
function compareDates(left: Value, right: Value): number | undefined {
  const [one, other] = [left, right].map((value) => {
    if (value instanceof Cell) return value.column.dateAt(value.row);
    if (value === undefined || isDate(value)) return value && toText(value);
    throw new InvalidCall("Write a date in quotes, as '2026-03-31'.");
  });
  if (!one || !other) return undefined;
  return one.startsWith(other) || other.startsWith(one) ? 0 : one < other ? -1 : 1;
}
