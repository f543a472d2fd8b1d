import jsep from "jsep";
import { excerpt, messageOf } from "../../../../../base/text";
import { InvalidCall } from "./invalid-call";

// jsep only builds a syntax tree. It is set up here to read formulas as a spreadsheet does, and not as JavaScript.

export type Expression = jsep.CoreExpression;

const MAX_LENGTH = 4000;
const PRECEDENCE = [
  ["or", "OR", "||"],
  ["and", "AND", "&&"],
  ["=", "==", "!=", "<>", "<", "<=", ">", ">="],
  ["+", "-", "−"],
  ["*", "×", "/", "÷"],
];
/** A column's name may itself hold brackets, as in [Weight [kg]]. */
const COLUMN = /\[(?:[^[\]]|\[[^[\]]*\])*\]/;
const COLUMN_AT_START = new RegExp(`^${COLUMN.source}`);
const QUOTED = new RegExp(`"[^"]*"|'[^']*'|${COLUMN.source}`, "g");

jsep.removeAllBinaryOps();
jsep.removeAllUnaryOps();
jsep.removeAllLiterals();
for (const [level, operators] of PRECEDENCE.entries()) for (const one of operators) jsep.addBinaryOp(one, level + 1);
for (const operator of ["+", "-", "−"]) jsep.addUnaryOp(operator);

jsep.hooks.add("gobble-token", function (token) {
  const [column] = (this.char === "[" && COLUMN_AT_START.exec(this.expr.slice(this.index))) || [];
  if (column) {
    this.index += column.length;
    token.node = { type: "Identifier", name: column.slice(1, -1) };
  }
  // jsep skips the next hook for a number that it reads itself.
  else if (/[\d.]/.test(this.char)) token.node = this.gobbleNumericLiteral();
});

// As ordinary operators, these would bind less tightly than a sign, and -2 ^ 2 would be 4.
jsep.hooks.add("after-token", function (token) {
  if (!token.node) return;
  this.gobbleSpaces();
  if (this.char === "%") {
    this.index++;
    this.gobbleSpaces();
    if (/[\d.([]/.test(this.char)) this.throwError("% means per cent, so write mod(a, b) for a remainder");
    token.node = { type: "UnaryExpression", operator: "%", argument: token.node };
  }
  const power = ["^", "**"].find((operator) => this.expr.startsWith(operator, this.index));
  if (!power) return;
  this.index += power.length;
  const right = this.gobbleToken() || this.throwError(`Expected an exponent after ${power}`);
  token.node = { type: "BinaryExpression", operator: "^", left: token.node, right };
});

/** Blanks out strings and column names, keeping every offset. */
function masked(source: string): string {
  return source.replace(QUOTED, (quoted) => "_".repeat(quoted.length));
}

/** The expressions in a text that separates them with semicolons. */
export function splitExpressions(source: string): string[] {
  requireShort(source);
  const parts = masked(source).matchAll(/[^;]+/g);
  return Array.from(parts, ({ 0: { length }, index }) => source.slice(index, index + length).trim()).filter(Boolean);
}

export function parseExpression(source: string): Expression {
  requireShort(source);
  if (/\d(?:,\d{3}(?!\d)|\s+\d)/.test(masked(source))) {
    throw new InvalidCall("Write numbers without thousands separators, and put a comma and a space between arguments.");
  }
  try {
    return jsep(source.replace(/^\s*=/, "").replace(/\bcount\(\*\)/gi, "count()")) as Expression;
  } catch (error) {
    if (error instanceof RangeError) throw error;
    throw new InvalidCall(`Cannot read ${JSON.stringify(excerpt(source, 80))}. ${excerpt(messageOf(error), 200)}.`);
  }
}

function requireShort(source: string): void {
  if (source.length > MAX_LENGTH)
    throw new InvalidCall(`An expression may have ${MAX_LENGTH} characters. Split it up.`);
}
