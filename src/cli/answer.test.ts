import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generatePlan, readDocuments, runPlan, writeAnswer } from "../api/index";
import { docx, partsOf, xlsx } from "../testing/build-office";
import { plan } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";

freshForEachTest();

const ANSWER = "## Zips\n\n| City | Zip |\n|---|---|\n| Boston | 02134 |\n\n| Other |\n|---|\n| 1 |";
const done = (outcome, fields) =>
  plan("a>b", { a: { state: "DONE", outcome: "Notes" }, b: { state: "DONE", outcome, ...fields } });
const answer = (source, ...flags) => workspace.start(["answer", "-", ...flags], {}, JSON.stringify(source)).ended;
const textOf = async (...args) => Buffer.from((await writeAnswer(...args)).bytes).toString();

test("the answer alone goes to standard output, and its caveats to standard error", async () => {
  expect(await answer(done(ANSWER, { caveats: ["One city is missing."] }))).toEqual({
    code: 0,
    stdout: `${ANSWER}\n`,
    stderr: expect.stringMatching(/^Caveats:\n.*One city is missing\.\n$/),
  });
});

test("the name of -o chooses the format, and Word has a diagram as a picture", async () => {
  const { code } = await answer(done("$$x^2$$\n\n```mermaid\nflowchart LR\n  A --> B\n```"), "-o", "out.DOCX");
  const parts = partsOf(readFileSync(join(workspace.dir, "out.DOCX")));
  expect(code).toBe(0);
  expect(parts["word/document.xml"]).toContain("<m:sSup>");
  expect(Object.entries(parts).find(([path]) => path.endsWith(".png"))[1]).toContain("IDAT");
});

test("a format that it does not write is refused, and so is writing over the plan", async () => {
  expect(await answer(done(ANSWER), "-o", "out.pdf")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(".pdf"),
  });
  writeFileSync(join(workspace.dir, "plan.json"), JSON.stringify(done(ANSWER)));
  const { code } = await workspace.start(["answer", "plan.json", "--to", "csv", "-o", "plan.json"]).ended;
  expect([code, JSON.parse(readFileSync(join(workspace.dir, "plan.json"), "utf8")).subtasks.length]).toEqual([2, 2]);
});

test("CSV is the first table, and says that there are more", async () => {
  expect(await textOf(done(ANSWER), { to: "csv" })).toBe("City,Zip\r\nBoston,02134\r\n");
  expect((await writeAnswer(done(ANSWER), { to: "csv" })).caveats).toEqual([
    expect.stringContaining("first of 2 tables"),
  ]);
});

test.each(["markdown", "html", "docx", "xlsx"])("a sample is labelled in %s", async (to) => {
  const { bytes } = await writeAnswer(done(ANSWER, { sampleOutcome: true }), { to, subtask: "b" });
  const documents = await readDocuments("answer", bytes);
  expect(documents.map(({ text }) => text).join()).toContain("did not come from a run");
});

test("what is missing or out of date is refused", async () => {
  const { plan: finished } = await runPlan(plan("a>b"), { baseUrl: model.url, model: "big" });
  expect(await textOf(finished, { subtask: "a" })).toBe("Outcome of a\n");
  await expect(writeAnswer(finished, { to: "xlsx" })).rejects.toThrow("no table");
  await expect(writeAnswer(finished, { subtask: "z" })).rejects.toThrow("no subtask with the id “z”");
  await expect(writeAnswer(finished, { to: "pdf" })).rejects.toThrow("must be one of");
  await expect(writeAnswer(plan("a"))).rejects.toThrow("no answer yet");
  await expect(writeAnswer(plan("a"), { subtask: "a" })).rejects.toThrow("no outcome yet");
  const failed = plan("a", { a: { state: "ABANDONED", abandonedBy: "failure" } });
  await expect(writeAnswer(failed, { subtask: "a" })).rejects.toThrow("failed, so it has no outcome");
  await expect(writeAnswer({ ...plan("a"), previousAnswer: { text: "Old" } })).rejects.toThrow("no new answer yet");
  finished.subtasks[0].description = "Changed";
  await expect(writeAnswer(finished)).rejects.toThrow("out of date");
  await expect(writeAnswer(finished, { subtask: "b" })).rejects.toThrow("out of date");
});

test("a workbook's sheets reach the planner, and a Word file fills an input", async () => {
  const documents = await readDocuments(
    "book.xlsx",
    xlsx({
      Firms: [
        ["Firm", "City"],
        ["Acme", "Oslo"],
      ],
      Rates: [["Rate"], [1]],
    }),
  );
  model.on("plan", JSON.stringify(plan("a")));
  const planned = await generatePlan("Rank the firms", { baseUrl: model.url, model: "big", documents });
  expect(model.requests[0].prompt).toMatch(/"book.xlsx: Firms".*a table of 1 row and 2 columns/);
  expect(planned.plan.attachedDocuments).toEqual(documents);

  writeFileSync(join(workspace.dir, "draft.docx"), docx("<w:p><w:r><w:t>Dear Ada</w:t></w:r></w:p>"));
  const source = JSON.stringify({ ...plan("a", { a: { consumes: ["draft"] } }), inputs: { draft: "" } });
  await workspace.start(["run", "-", "--input", "draft=@draft.docx"], model.env, source).ended;
  expect(model.requestsFor("a")[0].prompt).toContain("Dear Ada");
});
