import { xlsx } from "../../../testing/build-office";
import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";

test("a workbook dropped anywhere on the start page is attached to the goal, a sheet at a time", async ({ hosted }) => {
  const book = xlsx({ Firms: [["Firm"], ["Acme"]], Rates: [["Rate"], [1]] });
  await hosted.dropFiles(hosted.page.getByRole("heading", { name: "Your plans" }), {
    "book.xlsx": book,
    "old.xls": "x",
  });
  const documents = hosted.page.getByRole("list", { name: "Documents" }).getByRole("listitem");
  await expect(documents).toHaveText([/book.xlsx: Firms/, /book.xlsx: Rates/]);
  await expect(hosted.page.getByRole("alert")).toContainText("Save it as Excel (.xlsx) first");
});

test("each table of an answer or an outcome can be saved, with the rows that are not on screen", async ({ hosted }) => {
  const long = `| N |\n|---|\n${"| a row of some length |\n".repeat(300)}`;
  const outcome = "| A |\n|----------------------|\n| =1 |\n\n> | B |\n> |---|\n> | x<br>y |";
  await hosted.import(plan("a>b", { a: { state: "DONE", outcome: long }, b: { state: "DONE", outcome } }));
  await hosted.button("Download").click();
  expect(await hosted.download("CSV of the first table")).toBe("A\r\n'=1\r\n");
  await hosted.button("Export").click();
  await expect(hosted.page.getByRole("menuitem")).toHaveText([
    ...["Table as Excel", "Table as CSV", "Plan JSON"],
    ...["Share as a link", "Report of the run", "Picture of the plan", "Other formats"],
  ]);
  await hosted.page.getByRole("menuitem", { name: "Other formats" }).press("ArrowRight");
  expect(await hosted.download("Subtask list as CSV")).toContain("Step a");
  await hosted.button("Save table").nth(1).click();
  expect(await hosted.download("CSV")).toBe('B\r\n"x\ny"\r\n');

  await hosted.select("a");
  await hosted.button("Save table").click();
  expect(await hosted.download("CSV")).toBe(`N\r\n${"a row of some length\r\n".repeat(300)}`);
});
