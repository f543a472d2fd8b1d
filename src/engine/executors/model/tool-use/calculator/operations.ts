import type { Decimal } from "decimal.js";
import { InvalidCall } from "./invalid-call";
import { Exact } from "./numbers";

export interface Operation {
  /** The fewest and the most operands. */
  takes: [number, number];
  /** Its work, in steps of about one addition. */
  cost?: number;
  apply(first: Decimal, second: Decimal | undefined): Decimal;
}

const MAX_PLACES = 50;
/** Logarithms and fractional powers are summed as long series. */
const SERIES_COST = 10_000;

const unary = (apply: (number: Decimal) => Decimal, cost?: number): Operation => ({ takes: [1, 1], cost, apply });
const binary = (apply: (left: Decimal, right: Decimal) => Decimal, cost?: number): Operation => ({
  takes: [2, 2],
  cost,
  apply: (left, right) => apply(left, right as Decimal),
});

function divisor(number: Decimal): Decimal {
  if (number.isZero()) throw new InvalidCall("It divides by zero.");
  return number;
}

function round(number: Decimal, places: Decimal = new Exact(0)): Decimal {
  if (!places.isInteger() || places.abs().gt(MAX_PLACES)) {
    throw new InvalidCall(`round() takes a whole number of places, up to ${MAX_PLACES}.`);
  }
  return number.toNearest(`1e${places.neg().toFixed()}`);
}

const minus = binary((left, right) => left.minus(right));
const times = binary((left, right) => left.times(right), 3);
const over = binary((left, right) => left.div(divisor(right)), 15);
const power = binary((left, right) => left.pow(right), SERIES_COST);
const negate = unary((number) => number.neg());

export const UNARY_OPERATORS = new Map([
  ["+", unary((number) => number)],
  ["-", negate],
  ["−", negate],
  ["%", unary((number) => number.times("0.01"), 3)],
]);

export const BINARY_OPERATORS = new Map([
  ["+", binary((left, right) => left.plus(right))],
  ["-", minus],
  ["−", minus],
  ["*", times],
  ["×", times],
  ["/", over],
  ["÷", over],
  ["^", power],
]);

export const FUNCTIONS = new Map<string, Operation>([
  ["round", { takes: [1, 2], cost: 15, apply: round }],
  ["floor", unary((number) => number.floor())],
  ["ceil", unary((number) => number.ceil())],
  ["abs", unary((number) => number.abs())],
  ["mod", binary((left, right) => left.mod(divisor(right)), 100)],
  ["sqrt", unary((number) => number.sqrt(), 250)],
  ["pow", power],
  ["ln", unary((number) => number.ln(), SERIES_COST)],
  ["exp", unary((number) => number.exp(), SERIES_COST)],
]);

/** A small whole power is only a few multiplications, so it is cheap enough to take in every row. */
export function costOf(operation: Operation, second: Decimal | undefined): number {
  return operation === power && second?.isInteger() && second.abs().lte(1000) ? 100 : (operation.cost ?? 1);
}

function sum(numbers: Decimal[]): Decimal {
  return numbers.reduce((total, number) => total.plus(number));
}

function average(numbers: Decimal[]): Decimal {
  return sum(numbers).div(numbers.length);
}

function median(numbers: Decimal[]): Decimal {
  const middle = (numbers.length - 1) / 2;
  return average(numbers.toSorted((a, b) => a.cmp(b)).slice(Math.floor(middle), Math.ceil(middle) + 1));
}

/** Each takes at least one number. */
export const AGGREGATES = new Map<string, (numbers: Decimal[]) => Decimal>([
  ["sum", sum],
  ["average", average],
  ["avg", average],
  ["mean", average],
  ["median", median],
  ["min", (numbers) => numbers.reduce((least, number) => (number.lt(least) ? number : least))],
  ["max", (numbers) => numbers.reduce((most, number) => (number.gt(most) ? number : most))],
]);
