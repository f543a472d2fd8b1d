import { plan } from "../../../testing/build-plan";
import { expect, expectStates, test } from "../../../testing/dom/fixtures";
import { companies, companyIn, rowsPlan, sizeReply } from "../../../testing/rows";

const grid = ({ inspector }) => inspector.getByRole("table", { name: "Rows" });
const bodyRows = (editor) => grid(editor).locator("tbody tr");

test("a card is made to run for each row, tried on three, finished after a reload, and sorted", async ({
  editor,
  model,
}) => {
  model.on("item", sizeReply);
  const drawn = plan("each", { each: { tools: ["not_connected"] } });
  await editor.import({ ...drawn, attachedDocuments: [{ name: "companies.csv", text: companies(11) }] });
  await editor.select("each");
  await editor.inspector.getByLabel("Runs").selectOption("For each row of companies.csv (11 rows)");
  await expect(editor.inspector.getByRole("radiogroup", { name: "companies.csv" })).toHaveCount(0);
  await editor.field("New columns").fill("Size");
  await expect(editor.button("Try the first 3")).toBeVisible();
  await editor.card("each").press("Escape");
  await expect(editor.inspector).toContainText("Check a few results before you run it all.");
  await editor.button("Try the first 3").click();
  await expect(editor.card("each")).toContainText("3 of 11 rows done");
  await expect(editor.inspector).toContainText("the other 8 rows will take about 960 tokens");
  await expect(editor.page.getByText(/3 of 11 rows done. Resume runs the rest/).first()).toBeVisible();

  await editor.page.reload();
  await editor.button("Resume").click();
  await expect(editor.answer).toContainText("size of c11");
  expect(model.requests).toHaveLength(11);
  await expect(editor.card("each")).not.toContainText("tokens");

  await editor.select("each");
  await grid(editor).getByRole("button", { name: "Company" }).click();
  await grid(editor).getByRole("button", { name: "Company" }).click();
  await expect(bodyRows(editor).first()).toContainText("size of c11");
  await editor.button("Row 2 (c2): Done").click();
  const details = editor.inspector.getByRole("region", { name: "Row 2 (c2)" });
  await details.getByText("Prompt").click();
  const shown = details.locator("pre").elements();
  expect(shown.map(({ textContent }) => textContent).join("\n\n")).toBe(model.requests[1].prompt);
});

test("a failed row says why and is retried alone, and then the plan goes on", async ({ editor, model }) => {
  model.on("item", (request) => (companyIn(request) === "c2" ? "No idea" : sizeReply(request)));
  await editor.import(rowsPlan(3, "each>after"));
  await editor.button("Approve and run").click();
  await expect(editor.card("each")).toContainText("2 of 3 rows done, 1 failed");
  await expect(editor.card("each")).not.toContainText("Abandoned");
  await editor.button("Export").click();
  expect(await editor.download("Table so far as CSV")).toMatch(/c1,10,size of c1\s+c2,20,\s+c3,30,size of c3/);
  await editor.select("each");
  await expect(editor.inspector.getByRole("button", { name: /^(Split|Explore)$/ })).toHaveCount(0);
  await editor.button("Row 2 (c2): Failed").click();
  await expect(editor.inspector.getByRole("region", { name: "Row 2 (c2)" })).toContainText("No idea");

  model.requests.length = 0;
  model.on("item", sizeReply);
  await editor.button("Retry this row").click();
  await expectStates(editor, { each: "DONE", after: "DONE" });
  expect(model.order).toEqual(["item", "after"]);
});

test("a missing source is named on the card, and nothing is called", async ({ editor, model }) => {
  await editor.import({ ...rowsPlan(3, "first>each"), attachedDocuments: undefined });
  await expect(editor.card("each")).toContainText("“companies.csv”");
  await editor.button("Approve and run").click();
  await expect(editor.page.getByRole("alert")).toContainText("“companies.csv”, which is no attached file");
  expect(model.requests).toEqual([]);
});
