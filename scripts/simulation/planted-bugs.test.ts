import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PLANTED_BUGS } from "./planted-bugs";
import { PLANTED_CODING_BUGS } from "./planted-bugs-coding";

// Catching the bugs takes minutes, so `npm run simulate` does that. This notices when a rename has made one unplantable.
test.each([...PLANTED_BUGS, ...PLANTED_CODING_BUGS])("the code to change is there once: $bug", ({ file, from }) => {
  expect(readFileSync(file, "utf8").split(from)).toHaveLength(2);
});
