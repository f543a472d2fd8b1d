import { Decimal } from "decimal.js";
import { InvalidCall } from "./invalid-call";

/** Every whole number that is in range fits the precision. Both are bounded, so no single operation can take long. */
export const Exact = Decimal.clone({ precision: 100, maxE: 99, minE: -300, rounding: Decimal.ROUND_HALF_UP });

/** A result with more digits than this has been rounded along the way, as a third or a root has. */
const MAX_EXACT_DIGITS = 60;
const ROUNDED_DIGITS = 15;

export function finite(number: Decimal): Decimal {
  if (number.isNaN()) throw new InvalidCall("The result is not a real number.");
  if (!number.isFinite()) throw new InvalidCall("The result is infinite, or has more than 100 digits.");
  return number;
}

/** A number in full, or rounded and marked with "≈". */
export function formatNumber(number: Decimal): string {
  if (number.isInteger() || number.precision() <= MAX_EXACT_DIGITS) return number.toFixed();
  return `≈ ${number.toSignificantDigits(Math.max(ROUNDED_DIGITS, number.e + 5)).toFixed()}`;
}
