import { expect, test } from "vitest";
import { initialState } from "../../../engine/journal/state";
import { plan } from "../../../testing/build-plan";
import { searchNeedOf } from "./search-need";

const needOf = (fields: object, assumptions: string[] = []) =>
  searchNeedOf(initialState({ ...plan("a", { a: fields }), assumptions }));

test("a plan needs search only if a subtask has the tool, or the plan's words call for it", () => {
  expect(needOf({ name: "Research the history of web design" })).toBeUndefined();
  expect(needOf({ tools: ["web_search"] })).toBe("tool");
  expect(needOf({ description: "Search the web for fares" })).toBe("words");
  expect(needOf({}, ["There is no internet access, so prices are from memory"])).toBe("words");
  expect(needOf({}, ["无法联网，价格仅供参考"])).toBe("words");
});
