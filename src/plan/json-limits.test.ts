import { expect, test } from "vitest";
import { checkJsonLimits } from "./json-limits";

const check = (text) => () => checkJsonLimits(text, { nesting: 2, values: 100 });

test.each(["", "a", '"', "\\", '\\"', '"\\\\'])("brackets count after the string %j, and not inside it", (text) => {
  expect(check(JSON.stringify([`${text}[[[`]))).not.toThrow();
  expect(check(JSON.stringify([text, [[]]]))).toThrow("nesting");
});
