import { describe, expect, test } from "vitest";
import { attachDocument } from "../../../formats/document-edits";
import { rowsIn } from "../../../formats/rows/rows";
import { applyChange } from "../../../plan/change";
import { asInputText } from "../../../plan/documents";
import { insertSubtask } from "../../../plan/edits";
import { readyToRun } from "../../../plan/template";
import { mergeSubtasks } from "../../../planning/checks/merge-subtasks";
import { replaceWithParts } from "../../../planning/planner/parts";
import { withSources } from "../../../planning/replies/answer-fields";
import { splitInTwo } from "../../../planning/revising/split-on-request";
import { plan } from "../../../testing/build-plan";
import { companies, companyIn, rowsPlan, sizeReply } from "../../../testing/rows";
import { TestEditor } from "../../../testing/test-editor";
import { caveatsOf } from "../../status/caveats";
import { itemListOf, itemSourceProblems } from "../../status/item-list";
import { unpricedLimit } from "../../status/unpriced-limit";

const each = (of, ...columns) => ({ forEach: { of, columns } });
const edited = (given, edit) => applyChange(given, edit(given)).plan;
const withInput = (text) => ({ ...plan("each", { each: each("list", "Size") }), inputs: { list: text } });
const withSheet = (text) => ({ ...rowsPlan(1), attachedDocuments: [{ name: "companies.csv", text }] });
const cellsOf = (given) => itemListOf(given, given.subtasks[0]).items.map(({ cells }) => cells.join("|"));

async function ran(given, prepare = () => {}) {
  const editor = await TestEditor.open(given);
  prepare(editor.model.on("item", sizeReply));
  await editor.approveAndRun();
  return editor;
}

describe("no item is lost", () => {
  test.each([
    ["a line that starts like a list item", ["Too slow", "- rude staff", "Fine", "Late again", "Good"]],
    ["a comma with no space in its first line", ["Good,but slow", "Fine", "Late"]],
    ["a line that ends in a colon or starts with #", ["Fine", "My problem is this:", "# 1 shop in town"]],
  ])("from an input with %s", (_, lines) => {
    expect(cellsOf(withInput(lines.join("\n")))).toEqual(lines);
  });

  test.each([
    ['Name,Notes\nAcme,"Called:\n- no reply"\nBolt,Paid', ["Acme|Called:\n- no reply", "Bolt|Paid"]],
    ["Name,2024,2025\nAcme,1,2", ["Acme|1|2"]],
    ["Customers,\nName,City\nAcme,Oslo", ["Acme|Oslo"]],
  ])("from the table %j as an input", (text, rows) => {
    expect(cellsOf(withInput(text))).toEqual(rows);
  });

  test("from a file whose rows end in a comma that the header lacks", () => {
    expect(cellsOf(withSheet("Name,City\nAcme,Oslo,\nBolt,Rome,"))).toEqual(["Acme|Oslo", "Bolt|Rome"]);
  });

  test("to a quotation mark that would join rows, or to a workbook of several sheets as one input", () => {
    expect(itemSourceProblems(withSheet('Name,City\nAcme,Oslo\n"Best" Tools,Rome\nBolt,Bern'))).toEqual([
      expect.stringContaining("in row 2, a cell that opens a quotation mark"),
    ]);
    const sheets = ["One", "Two"].map((name) => ({ name: `book.xlsx: ${name}`, text: companies(2) }));
    expect(itemSourceProblems(withInput(asInputText(sheets)))).toEqual([expect.stringContaining("several sheets")]);
  });

  test("from an outcome with a second table, without a caveat", async () => {
    const tables = "Company | City\n--|--\na | 1\nb | 2\n\nAlso:\n\nCompany | Town\n--|--\nc | 3";
    const editor = await ran(plan("list>each", { each: each("list", "Size") }), (model) => model.on("list", tables));
    expect(caveatsOf(editor.plan, editor.subtask("each")).texts).toEqual([
      "The source also has 1 row or item in another table or list, which was not used.",
    ]);
  });
});

test("a column that the sheet has left empty is filled in, and not added beside it", async () => {
  const editor = await ran(withSheet("Company,size,Staff\nc1,,10\nc2,,20"));
  expect(rowsIn("", editor.subtask("each").outcome)).toMatchObject({
    columns: ["Company", "Staff", "Size"],
    rows: [["c1", "10", "size of c1"], expect.anything()],
  });
});

test("attaching a changed sheet again replaces it, and only its new rows are paid for", async () => {
  const editor = await ran(rowsPlan(3));
  await editor.edit(attachDocument({ name: "companies.csv", text: companies(4) }));
  await editor.approveAndRun();
  expect(editor.plan.attachedDocuments).toEqual([{ name: "companies.csv", text: companies(4) }]);
  expect(editor.model.requests.map(companyIn)).toEqual(["c1", "c2", "c3", "c4"]);
});

test("the limit for unpriced models allows for the other documents, which every row reads", () => {
  const given = rowsPlan(200);
  const prices = { name: "prices.txt", text: "price ".repeat(10_000) };
  const attachedDocuments = [...given.attachedDocuments, prices];
  expect(unpricedLimit({ ...given, attachedDocuments })).toBeGreaterThan(200 * 12_000);
});

test("a source that only `forEach` names can be given as an input, and a column can have a variable", () => {
  const given = plan("each", { each: each("list", "Name in {{language}}") });
  const ready = readyToRun(given, new Map(Object.entries({ list: "a\nb", language: "French" })));
  expect(itemListOf(ready, ready.subtasks[0])).toMatchObject({ addedColumns: ["Name in French"], items: [{}, {}] });
});

test("the planner may name a sheet that is called as its workbook is", () => {
  const attachedDocuments = ["Firms", "Rates"].map((name) => ({ name: `firms.xlsx: ${name}`, text: companies(2) }));
  const { value } = withSources(plan("each", { each: each("Firms", "Size") }).subtasks, { attachedDocuments });
  expect(value[0].forEach.of).toBe("firms.xlsx: Firms");
});

describe("the items follow their source", () => {
  const given = plan("first>list>each", { each: each("list", "Size") });
  const sourceOf = ({ subtasks }) => subtasks.find(({ id }) => id === "each").forEach.of;

  test.each([
    ["merged", mergeSubtasks(["first", "list"]), "first"],
    ["split", splitInTwo("list", ["one", "two"]), "two"],
    ["followed by a new step", insertSubtask(plan("filter").subtasks[0], { from: "list", to: "each" }), "filter"],
  ])("when it is %s", (_, edit, source) => {
    const after = edited(given, edit);
    expect([sourceOf(after), itemSourceProblems(after)]).toEqual([source, []]);
  });

  test("which cannot be split into parts that each hold some of the list", () => {
    expect(() => replaceWithParts(given, given.subtasks[1], plan("x y").subtasks)).toThrow("one last part");
  });
});

describe("merging cards that run for each row", () => {
  test("of one table gives one card with all their columns, which has yet to run", async () => {
    const drawn = rowsPlan(2, "each other");
    drawn.subtasks[1] = { ...drawn.subtasks[1], ...each("companies.csv", "Age") };
    const editor = await ran(drawn, (model) => model.on("item", '{"Size": 1, "Age": 2}'));
    await editor.edit(mergeSubtasks(["each", "other"]));
    expect(editor.plan.subtasks).toMatchObject([{ state: "TODO", ...each("companies.csv", "Size", "Age") }]);
  });

  test.each(["each>other", "other>each"])("with one that runs once is refused: %s", (drawing) => {
    expect(() => mergeSubtasks(["each", "other"])(rowsPlan(2, drawing))).toThrow("“Step each” runs for each row");
  });
});
