import { afterEach, expect, test } from "vitest";
import { english } from "./format-message";
import { currentLanguage, formatList, setLanguage, t, tc, translate } from "./i18n";
import { addMessages, atMost, joinMessages, messagesIn, msg } from "./messages";

const ENGLISH = currentLanguage();
const ROWS = "{count, plural, one {# row} other {# rows}} failed in {name}.";

function readInChinese() {
  const catalogue = {
    [ROWS]: "{name}中有 {count, number} 行失败。",
    "Cannot read it. {cause}": "无法读取。{cause}",
    "Waits for {names}.": "等待{names}。",
    "{count, number} more": "另外 {count, number} 个",
    "Try again.": "请重试。",
    "state|Open": "未解决",
  };
  setLanguage({ tag: "zh-CN", catalogue: new Map(Object.entries(catalogue)) });
}

afterEach(() => setLanguage(ENGLISH));

test("a message follows its language's plurals, numbers and lists", () => {
  expect([t(ROWS, { count: 1, name: "A" }), t(ROWS, { count: 1200, name: "A" })]).toEqual([
    "1 row failed in A.",
    "1,200 rows failed in A.",
  ]);
  expect([formatList(["a", "b", "c"]), tc("state", "Open")]).toEqual(["a, b and c", "Open"]);
  readInChinese();
  expect(t(ROWS, { count: 1200, name: "A" })).toBe("A中有 1,200 行失败。");
  expect([formatList(["a", "b", "c"]), tc("state", "Open")]).toEqual(["a、b 和 c", "未解决"]);
});

test("a value stays text", () => {
  const name = String.raw`C:\u0041 {count} # <b> '{' $&`;
  expect(t(ROWS, { count: 2, name })).toBe(`2 rows failed in ${name}.`);
});

test("what is stored is English in every language, and is translated with all that it holds", () => {
  readInChinese();
  const cause = msg("Waits for {names}.", { names: atMost(["a", "b", "c", "d", "e"], 3) });
  const text = joinMessages([msg("Cannot read it. {cause}", { cause }), undefined, msg("Try again."), "HTTP 500"]);
  expect(text).toBe("Cannot read it. Waits for a, b and 3 more. Try again. HTTP 500");
  expect(translate(text)).toBe("无法读取。等待a、b 和另外 3 个。请重试。HTTP 500");
  expect(english(ROWS, { count: 1, name: "A" })).toBe("1 row failed in A.");
});

test("text from elsewhere is translated once its code and values have come, and stays English until then", () => {
  readInChinese();
  const text = "7 rows failed in Elsewhere.";
  expect(translate(text)).toBe(text);
  addMessages([
    { code: "{broken", values: {} },
    { code: ROWS, values: { count: 7, name: "Elsewhere" } },
  ]);
  expect(translate(text)).toBe("Elsewhere中有 7 行失败。");
  expect(messagesIn({ failure: { reason: text }, other: "7 rows" })).toEqual([
    { code: ROWS, values: { count: 7, name: "Elsewhere" } },
  ]);
});

test("a message that holds itself is shown as it is", () => {
  readInChinese();
  addMessages([{ code: "joined", values: { parts: ["Loop"], separator: " " } }]);
  expect(translate("Loop")).toBe("Loop");
});
