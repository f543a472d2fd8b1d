import { expect, test } from "vitest";
import { problemsOf, readCatalogues } from "./check";
import { extract, extractAll } from "./extract";

test("every message is translated into every language. `npm run messages` adds the new ones", () => {
  const [extracted, catalogues] = [extractAll(), readCatalogues()];
  expect(extracted.messages.map(({ text }) => text)).toContain("Approve and run");
  expect([...catalogues.keys()]).toContain("zh-CN");
  expect(problemsOf(extracted, catalogues)).toEqual([]);
});

const problems = (path, code, catalogue = {}) => problemsOf(extract(path, code), new Map([["zh-CN", catalogue]]));

test.each([
  ["ui/A.tsx", "<p>Hello</p>"],
  ["ui/A.tsx", '<p>{done ? "Done" : name}</p>'],
  ["ui/A.tsx", '<input aria-label="Name" />'],
  ["ui/a.ts", 'const command = { label: "Copy" };'],
  ["ui/a.ts", 'showToast("The plan was saved.");'],
  ["ui/a.ts", "t(label);"],
  ["plan/a.ts", 'throw new Refusal("Too large");'],
  ["llm/a.ts", 'throw new ModelFault("key", "Refused");'],
])("words that no catalogue could have are caught: %s, %s", (path, code) => {
  expect(problems(path, code)).toEqual([expect.stringContaining("cannot be translated")]);
});

test.each([
  ['t("Stop")', {}, "has no translation"],
  ['const mark = { section: t("Stop") }', {}, "has no translation"],
  ['t("Stop")', { Stop: "" }, "has no translation"],
  ['t("Stop the run")', { "Stop the run": "Stop the run" }, "is not translated"],
  ['t("Stop {name}", { name })', { "Stop {name}": "停止" }, "without {name}"],
  ['t("Stop {name}", { name })', { "Stop {name}": "停止{name}{what}" }, "unknown {what}"],
  ['t("Stop {name}", { name })', { "Stop {name}": "停止{name" }, "not a valid ICU message"],
  ['t("Stop {name}")', { "Stop {name}": "停止{name}" }, "is given no values"],
  ['msg("Stop {name}", { name, key })', { "Stop {name}": "停止{name}" }, "does not use {key}"],
  ["", { Stop: "停止" }, "is not used"],
])("a faulty message is caught: %s, %o", (code, catalogue, problem) => {
  expect(problems("ui/a.ts", code, catalogue)).toEqual([expect.stringContaining(problem)]);
});
