import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";
import { contract, factsIn, repeatFacts } from "../../../testing/planted-facts";

const PLAN = JSON.stringify(plan("a>b"));
const documents = ({ page }) => page.getByRole("list", { name: "Documents" }).getByRole("listitem");
const memory = ({ page }) => page.getByRole("checkbox", { name: "Learn from earlier plans" });

test("documents outlast a failed planning and a reload, and then inform the plan and its run", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  await editor.pickFiles("Attach", {
    "天气.txt": "第二天有暴雨。",
    "letter.docx": "PK",
    "resume.md": "<img src=x onerror=alert(1)> Ten years of hiking",
  });
  await expect(documents(editor)).toHaveText([/天气.txt/, /resume.md/]);
  await expect(page.getByRole("alert")).toContainText(/“letter.docx”.*Word/);
  await expect(page.locator("input[type=file]")).toHaveCount(1);
  await expect(page.getByRole("button", { name: "Resume" })).toHaveCount(0);

  model.on("plan", { status: 401 }, PLAN);
  await editor.generate("避开暴雨");
  await expect(editor.button("Open Settings")).toBeVisible();
  await expect(documents(editor)).toHaveCount(2);
  await page.reload();
  await expect(documents(editor)).toHaveCount(2);
  await editor.button("Generate plan").click();

  await expect(editor.inspector).toContainText("天气.txt");
  expect(model.requests.at(-1).prompt).toContain("第二天有暴雨。");
  await editor.button("Approve and run").click();
  await expect(editor.answer).toBeVisible();
  expect(model.requestsFor("a")[0].prompt).toContain("Ten years of hiking");

  await editor.goToLibrary();
  await expect(editor.field("Goal")).toHaveValue("");
  await expect(documents(editor)).toHaveCount(0);
});

test("a document longer than the context is read in parts, which a reload does not pay for again", async ({
  editor,
  model,
}) => {
  const attachedDocuments = [{ name: "lease.txt", text: contract(60, 850) }];
  await editor.import({ ...plan("a>b"), attachedDocuments });
  await editor.select("b");
  await editor.inspector.getByRole("radiogroup", { name: "lease.txt" }).getByRole("radio", { name: "None" }).check();

  const tooLong = { status: 400, error: { message: "This model's maximum context length is 4096 tokens." } };
  const within = (request) => (request.prompt.length > 16_000 ? tooLong : repeatFacts(request));
  model.on("*", within).on("notes", within, within, { text: "", until: new Promise(() => {}) });
  await editor.button("Approve and run").click();
  await expect(editor.card("a")).toContainText(/Reading.*2 of \d+/);
  const answered = model.requestsFor("notes").slice(0, 2);
  await editor.page.reload();
  model.on("notes", within);
  await editor.button("Resume").click();

  await expect(editor.answer).toBeVisible();
  expect(factsIn(editor.answer.locator("article").element().textContent)).toHaveLength(60);
  for (const { prompt } of answered) expect(model.requests.filter((sent) => sent.prompt === prompt)).toHaveLength(1);
  expect(model.requestsFor("b")[0].prompt).toContain('You are not given "lease.txt"');
  await editor.select("a");
  await editor.inspector.getByText("Notes on long material").click();
  await expect(editor.inspector).toContainText(/lease.txt, .*F0Z/);
});

test("on a plain web host, documents are dropped, attached to an open plan, removed and brought back", async ({
  hosted: editor,
}) => {
  await editor.dropFiles(editor.field("Goal"), { "notes.md": "Two nights" });
  await editor.dropFiles(editor.field("Goal"), { "wrong.txt": "Not this" });
  await documents(editor).filter({ hasText: "wrong.txt" }).getByRole("button").click();
  await editor.button("Start blank").click();
  await expect(editor.inspector).toContainText("notes.md");

  await editor.inspector.getByText("Details and settings").click();
  await editor.pickFiles("Attach", { "规则.txt": "禁止生火。", "empty.txt": "" });
  await expect(editor.inspector.getByRole("alert")).toContainText("“empty.txt” could not be attached. It is empty.");
  await documents(editor).first().getByRole("button").click();
  await expect(documents(editor)).toHaveText([/规则.txt/]);
  await expect(editor.button("Attach")).toBeFocused();
  await editor.button("Undo").click();
  await expect(documents(editor)).toHaveCount(2);
  expect((await editor.export()).attachedDocuments).toEqual([
    { name: "notes.md", text: "Two nights" },
    { name: "规则.txt", text: "禁止生火。" },
  ]);
});

test("earlier plans go to the planner only once that is turned on, and only those that are like the goal", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  await expect(page.getByText("Plans save themselves")).toBeVisible();
  await expect(memory(editor)).toBeHidden();
  const failed = { a: { state: "ABANDONED", abandonedBy: "failure", reason: "The benchmark timed out." } };
  for (const [name, description] of [
    ["Kept", "Benchmark vector databases"],
    ["Deleted", "Host vector databases"],
    ["Unlike", "File a tax return"],
  ]) {
    await editor.import({ ...plan("a", failed), name, description, settings: { memory: true } });
    await editor.goToLibrary();
  }
  await page.getByRole("listitem").filter({ hasText: "Deleted" }).getByRole("button").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await page.getByText("More examples").click();
  await page.getByRole("button", { name: /Compare vector databases/ }).click();
  await editor.goToLibrary();

  model.on("plan", { status: 401 }, PLAN);
  await expect(memory(editor)).not.toBeChecked();
  await editor.generate("Compare vector databases");
  await expect(editor.button("Open Settings")).toBeVisible();
  expect(model.requests[0].prompt).not.toContain("<plan");

  await memory(editor).check();
  await page.reload();
  await expect(memory(editor)).toBeChecked();
  await editor.button("Generate plan").click();
  await editor.inspector.getByText("Details and settings").click();
  await editor.inspector.getByText("Used in planning").click();
  await expect(editor.inspector).toContainText(/Earlier plan: Kept.*“Step a” failed. The benchmark timed out./s);
  expect(model.requests[1].prompt.match(/<plan name=.*/g)).toEqual(['<plan name="Kept">']);

  expect(JSON.stringify(await editor.export())).not.toMatch(/Kept|timed out/);
  await editor.button("Remove this text").click();
  await expect(editor.inspector).not.toContainText("Used in planning");
});
