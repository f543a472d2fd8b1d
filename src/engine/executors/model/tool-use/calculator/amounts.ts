import { english } from "../../../../../base/format-message";

// How the calculator's results count things for the model.

export function rowsText(count: number): string {
  return english("{count, plural, one {# row} other {# rows}}", { count });
}

export function cellsText(count: number): string {
  return english("{count, plural, one {# cell} other {# cells}}", { count });
}
