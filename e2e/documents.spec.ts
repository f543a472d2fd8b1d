import { xlsx } from "../src/testing/build-office";
import { pdf } from "../src/testing/build-pdf";
import { plan } from "../src/testing/build-plan";
import { companyIn, sizeReply } from "../src/testing/rows";
import { expect, expectAccessible, expectAccessibleInEveryLook, test } from "./fixtures";

const documents = ({ page }) => page.getByRole("list", { name: "Documents" }).getByRole("listitem");

async function attach(editor, files) {
  const choosing = editor.page.waitForEvent("filechooser");
  await editor.button("Attach").click();
  const chosen = Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) }));
  await (await choosing).setFiles(chosen);
}

test("documents are read in the page, planning waits for them, and the rows of a sheet show in a grid", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  const hosts = new Set();
  page.context().on("request", (request) => hosts.add(new URL(request.url()).host));
  let release = () => {};
  const held = new Promise((resolve) => (release = resolve));
  await page.route(/read-document/, (route) => held.then(() => route.continue()));
  await attach(editor, { "scan.pdf": pdf([""]) });
  await editor.generate("避开暴雨");
  await expect(editor.button("Cancel")).toBeVisible();
  release();
  await expect(page.getByRole("alert")).toHaveText([/may be a scan/, /No plan was made/]);
  expect(model.requests).toEqual([]);

  await attach(editor, {
    "locked.pdf": pdf(["Secret"], { encrypted: true }),
    "天气.pdf": pdf(["Forecast", "第二天有暴雨。"]),
    "resume.md": "<img src=x onerror=alert(1)> Ten years of hiking",
    "companies.xlsx": xlsx({ All: [["Company"], ["c1"], ["c2"]], Rates: { rows: [[1]], state: "hidden" } }),
  });
  await expect(documents(editor)).toHaveText([/天气.pdf2 pages/, /resume.md/, /companies.xlsx2 rows/]);
  await expect(page.getByText(/Hidden sheets .* “Rates”/)).toBeVisible();
  await expect(page.getByRole("alert").first()).toContainText(/“locked.pdf”.*encrypted/);
  await expectAccessible(editor);

  model.on("plan", JSON.stringify(plan("a>b", { b: { forEach: { of: "companies.xlsx", columns: ["Size"] } } })));
  await editor.button("Generate plan").click();
  await expect(editor.inspector).toContainText("天气.pdf");
  expect(model.requests[0].prompt).toContain("第二天有暴雨。");
  await expectAccessible(editor);
  await editor.select("b");
  await editor.inspector.getByRole("radiogroup", { name: "天气.pdf" }).getByRole("radio", { name: "None" }).check();

  model.on("item", (request) => (companyIn(request) === "c2" ? "No idea" : sizeReply(request)));
  await editor.button("Approve and run").click();
  await expect(editor.card("b")).toContainText("1 failed");
  await editor.select("b");
  await editor.button("Row 2 (c2): Failed").click();
  await expectAccessible(editor);
  await editor.button("Show all columns").click();
  await expectAccessibleInEveryLook(editor);
  expect([...hosts]).toEqual([new URL(page.url()).host]);
});
