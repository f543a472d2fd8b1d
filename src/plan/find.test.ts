import { expect, test } from "vitest";
import { plan } from "../testing/build-plan";
import { findSubtasks, matches, rangeOf } from "./find";
import { searchTermsIn } from "./terms";

const { subtasks } = plan("a b c d", {
  a: { name: "Book a table", description: "At the café by the lake" },
  b: { name: "Visit the Café (İzmir)" },
  c: { name: "比较酒店", outcome: `${"Nothing of note. ".repeat(40)}The lake hotel costs $120.` },
});
const ids = (query: string) => findSubtasks(subtasks, query).map(({ subtask }) => subtask.id);

test("a match in the name comes first, in any case and with or without accents", () => {
  for (const query of ["CAFE", "café", "cafe\u0301"]) expect(ids(query)).toEqual(["b", "a"]);
  expect(ids("izmir")).toEqual(["b"]);
  expect(ids("酒店")).toEqual(["c"]);
});

test("every word must be there, in any field, and signs are only text", () => {
  expect(ids("lake book")).toEqual(["a"]);
  expect(ids("$120")).toEqual(["c"]);
  expect(ids(".*")).toEqual([]);
  expect(ids("  ")).toEqual(["a", "b", "c", "d"]);
});

test("a match deep in an outcome comes with the words around it", () => {
  expect(findSubtasks(subtasks, "hotel")[0]?.passage).toEqual({
    field: "outcome",
    text: "…of note. The lake hotel costs $120.",
  });
});

test("letters with no plain form in Unicode are found, and other scripts keep their marks", () => {
  const text = "Łódź STRAẞE Søren Đà Æsir ＡＰＩ１ ｶﾞｽ ΟΔΟΣ it’s 한국 कुल";
  expect(matches("lodz strasse soren da aesir api1 ガス οδος it's 한국 कुल", text)).toBe(true);
  expect(matches("한국 ガス", "한국 ガス".normalize("NFD"))).toBe(true);
  for (const query of ["カス", "하", "कल"]) expect(matches(query, text), query).toBe(false);
  expect(searchTermsIn("Łódź cafés")).toEqual(searchTermsIn("lodz cafe"));
});

test("a word is placed in the text as it was written, though folding changes lengths", () => {
  const text = `${"ß😀e\u0301ｶﾞ".repeat(400)} Straße Cafe\u0301 end`;
  const found = (word: string) => text.slice(rangeOf(text, word)?.start, rangeOf(text, word)?.end);
  expect(["strasse", "cafe", "end", "ガ"].map(found)).toEqual(["Straße", "Cafe\u0301", "end", "ｶﾞ"]);
});

test("an imported task is found by its own id, ahead of those that mention it", () => {
  const tasks = plan("T0251 T025 x", { T0251: { name: "After" }, T025: { name: "Test" } }).subtasks;
  expect(findSubtasks(tasks, "t025").map(({ subtask }) => subtask.id)).toEqual(["T025", "T0251"]);
});
