import { expect, test } from "vitest";
import { readPlanJson, writePlanJson } from "../formats/plan-json";
import { plan } from "../testing/build-plan";
import { asTemplate } from "./as-template";
import { applyChange } from "./change";
import { addInput, removeInput, setInputConsumer } from "./input-edits";
import { fillIn, fillTemplate, isTemplate, keepBraces, placeholdersOf, readyToRun, variablesOf } from "./template";

const values = (given) => new Map(Object.entries(given));
const review = {
  ...plan("a>b", {
    a: { name: "Read the {{ language }}", consumes: ["code", "rules"], mustInclude: ["{{target city}}"] },
    b: { description: "Write for {{读者}}, not \\{{others}} or `{{ user.name }}`" },
  }),
  description: "Review {{language}} code",
  inputs: { code: "", rules: "Use {{braces}} well" },
};
const all = { language: "Go", "target city": "Oslo", 读者: "新人", code: "x := 1" };

test.each(["v1.2", "a".repeat(40), { x: 1 }, 5])("custom fields named like coding's, set to %j, are kept", (value) => {
  const names = ["agent", "command", "check", "commit", "commitDetails", "branch", "baseCommit"];
  const custom = Object.fromEntries(names.map((name) => [name, value]));
  const file = { ...custom, subtasks: [{ name: "a", ...custom }] };
  const read = readPlanJson(JSON.stringify(file), () => "id");
  expect(JSON.parse(writePlanJson(read))).toMatchObject(file);
  expect(asTemplate(read, [])).toMatchObject(file);
});

test("asks for variables wherever they are written, and for inputs, but not for braces in an input", () => {
  expect(placeholdersOf(review).map(({ name }) => name)).toEqual(["language", "target city", "读者", "code", "rules"]);
  const { description, inputs, subtasks } = fillTemplate(review, values(all));
  expect([description, subtasks[0].name, subtasks[0].mustInclude, subtasks[1].description]).toEqual([
    "Review Go code",
    "Read the Go",
    ["Oslo"],
    "Write for 新人, not {{others}} or `{{ user.name }}`",
  ]);
  expect(inputs).toEqual({ code: "x := 1", rules: "Use {{braces}} well" });
});

test("a value stays text, now and when the plan is run again", () => {
  const once = fillTemplate(review, values({ ...all, language: "{{code}} $& $1" }));
  expect(once.description).toBe("Review {{code}} $& $1 code");
  expect(variablesOf(once)).toEqual([]);
  expect(readyToRun(once, values({ code: "y" }))).toEqual({ ...once, inputs: { ...once.inputs, code: "y" } });
});

test.each([
  "2nd date",
  "hotel.name",
  "client's name",
  "budget (€)",
  "check-in/out",
  "# of guests",
  "date: YYYY-MM-DD",
  "1",
  "城市、国家",
])("{{%s}} is asked for, in a plan that Planvas made too", (name) => {
  const given = { ...plan("a"), createdAt: "2026-01-01T00:00:00Z", assumptions: [`It is {{ ${name} }}.`] };
  expect(() => readyToRun(given, new Map())).toThrow(`needs a value for {{${name}}}.`);
  expect(readyToRun(given, values({ [name]: "so" })).assumptions).toEqual(["It is so."]);
});

test("spellings that differ in letter case or spaces are one variable, and one with an input's name is that input", () => {
  const given = {
    ...plan("a"),
    description: "{{Home City}}, {{home  city}}, ｛｛HOME CITY｝｝: {{Code}}",
    inputs: { code: "" },
  };
  expect(placeholdersOf(given).map(({ name }) => name)).toEqual(["Home City", "code"]);
  expect(fillTemplate(given, values({ "home city": "Oslo", CODE: "x" }))).toMatchObject({
    description: "Oslo, Oslo, Oslo: x",
    inputs: { code: "x" },
  });
  expect(() => fillTemplate(given, values({ "home city": "Oslo", "Home City": "Rome", code: "x" }))).toThrow(
    "two values",
  );
});

test("a variable that is typed into a filled plan is asked for, and the braces that were text stay text", () => {
  const once = fillTemplate(review, values({ ...all, language: "{{x}}" }));
  const edited = { ...once, assumptions: ["It is {{genre}}"] };
  expect(() => readyToRun(edited, new Map())).toThrow("needs a value for {{genre}}.");
  expect(readyToRun(edited, values({ genre: "noir" }))).toEqual({ ...once, assumptions: ["It is noir"] });

  const kept = applyChange(edited, keepBraces(edited)).plan;
  expect([variablesOf(kept), variablesOf({ ...kept, name: "{{mood}}" })]).toEqual([[], ["mood"]]);
});

test("code asks for nothing, except for a plain name in a saved template", () => {
  const given = { ...plan("a"), description: "In {{city}}, run `ls {{city}} {{folder}} {{ env.HOME }}`" };
  expect(fillTemplate(given, values({ city: "Oslo" })).description).toBe(
    "In Oslo, run `ls Oslo {{folder}} {{ env.HOME }}`",
  );
  expect(variablesOf(asTemplate(given, []))).toEqual(["city", "folder"]);
});

test("names everything that is missing or unknown at once", () => {
  expect(() => fillTemplate(review, values({ langauge: "Go", 读者: " ", "target city": "Oslo" }))).toThrow(
    "The plan needs a value for {{language}}, {{读者}} and the input “code”. The plan has no variable or input named “langauge”.",
  );
});

test("a variable may share a name with a property of every object", () => {
  const odd = { ...plan("a"), description: "{{constructor}} {{__proto__}}" };
  expect(() => fillTemplate(odd, new Map())).toThrow("{{constructor}} and {{__proto__}}");
  const given = new Map([
    ["constructor", "x"],
    ["__proto__", "y"],
  ]);
  expect(fillTemplate(odd, given).description).toBe("x y");
});

test.each([
  ["with JSON and block tags", { description: 'Send {{"a": 1}} and {{}}, then explain {{#each}} and {{/each}}' }],
  ["with braces only in code", { description: "Explain `{{name}}` and\n```\n{{item}}\n```" }],
  ["with an empty input", { inputs: { code: "" } }],
])("a plan %s runs as it is written", (_, fields) => {
  const given = { ...plan("a"), ...fields };
  expect(readyToRun(given, new Map())).toBe(given);
});

test("filling in is one change that can be undone", () => {
  const { plan: after, inverse } = applyChange(review, fillIn(values(all))(review));
  expect(after).toEqual(fillTemplate(review, values(all)));
  expect(applyChange(after, { ops: inverse }).plan).toEqual(review);
});

test("a template keeps the process and drops the results", () => {
  const ran = {
    ...plan("a>b>c", {
      a: { state: "DONE", outcome: "Secret", pinned: true, fingerprint: "f", position: { x: 1, y: 2 }, mine: 1 },
      b: { state: "ABANDONED", abandonedBy: "failure", reason: "Secret" },
      c: { state: "ABANDONED", abandonedBy: "user" },
    }),
    outcome: "Secret",
    inputs: { code: "Secret", rules: "Be kind" },
    settings: { review: "never", template: false },
  };
  const template = asTemplate(ran, ["code"]);
  expect(JSON.stringify(template)).not.toContain("Secret");
  expect(isTemplate(template)).toBe(true);
  expect(template).toMatchObject({ inputs: { code: "", rules: "Be kind" }, settings: { review: "never" } });
  expect(template.subtasks).toMatchObject([
    { state: "TODO", position: { x: 1, y: 2 }, mine: 1 },
    { state: "TODO" },
    { state: "ABANDONED" },
  ]);
});

test("a new input goes to the first subtasks, and leaves no trace when removed", () => {
  const apply = (before, edit) => applyChange(before, edit(before)).plan;
  const start = plan("a>c b>c", { a: { produces: ["notes"] } });
  const added = apply(apply(start, addInput("code")), setInputConsumer("code", "c", true));
  expect(added.subtasks.map(({ consumes }) => consumes)).toEqual([["code"], ["code"], ["code"]]);
  expect(() => apply(added, addInput("code"))).toThrow("already an input");
  expect(() => apply(added, addInput("notes"))).toThrow("already produces");
  expect(apply(added, removeInput("code"))).toEqual(start);
});
