import { expect, test } from "vitest";
import { browserLanguage } from "./language";

test.each([
  [["zh"], "zh-CN"],
  [["zh-CN"], "zh-CN"],
  [["zh-SG"], "zh-CN"],
  [["zh-TW"], "en"],
  [["zh-TW", "zh"], "zh-CN"],
  [["en-GB", "zh"], "en"],
  [["fr", "zh"], "zh-CN"],
  [["en-US@posix", "zh"], "en"],
  [[], "en"],
])("a browser that asks for %j gets %s", (names, tag) => {
  expect(browserLanguage(names)).toBe(tag);
});
