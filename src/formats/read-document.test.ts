import { describe, expect, test } from "vitest";
import { searchDocuments } from "../engine/reading/search-documents";
import { loadPdfJs } from "../node/pdfjs";
import { applyChange } from "../plan/change";
import { blankPageWarnings } from "../plan/documents";
import { LIMITS } from "../plan/limits";
import { pdf } from "../testing/build-pdf";
import { plan } from "../testing/build-plan";
import { attachDocument, removeDocument } from "./document-edits";
import { writePlanJson } from "./plan-json";
import { readDocuments } from "./read-document";
import { readPlan } from "./read-plan";

const read = async (name, content) => (await readDocuments(name, Buffer.from(content), loadPdfJs))[0];
const NOTES = "# Café\n\n预算三千元";

test.each([
  ["UTF-8", NOTES],
  ["a byte order mark", `\ufeff${NOTES}`],
  ["Windows line ends", `${NOTES}\n`.replaceAll("\n", "\r\n")],
  ["UTF-16", Buffer.from(`\ufeff${NOTES}`, "utf16le")],
])("text saved with %s reads the same", async (_, content) => {
  expect(await read("notes.md", content)).toEqual({ name: "notes.md", text: NOTES });
});

test("a PDF is read page by page, Chinese included, whatever it is called", async () => {
  const builtIns = () => [JSON.parse, JSON.stringify, Array.prototype.push];
  const before = builtIns();
  const { text } = await read("download", pdf(["Rent is due monthly.", "", "第二天有暴雨。"]));
  expect(text).toBe("Rent is due monthly.\f\f第二天有暴雨。");
  // PDF.js brings slow polyfills for these.
  expect(builtIns()).toEqual(before);
});

test.each([
  [["Terms", "", "", ""], "pages 2 to 4"],
  [["", "Terms", "", "Fees"], "pages 1 and 3"],
  [["Terms", "- 2 -", "Scanned with CamScanner\nPage 3 of 3"], "pages 2 to 3"],
])("the pages of %j that have no text are named", async (pages, named) => {
  expect(blankPageWarnings([await read("lease.pdf", pdf(pages))])).toEqual([
    expect.stringContaining(`“lease.pdf” has no text on ${named}.`),
  ]);
});

test.each([
  [["On early termi-\nnation, pay"], "On early\ntermination, pay"],
  [["NO WARRAN-\nTIES"], "NO\nWARRANTIES"],
  [["On termi-", "nation, pay"], "On\ftermination, pay"],
  [
    ["Lease\nOn termi-\nAcme, p. 1", "Lease\nnation, pay\nAcme, p. 2"],
    "Lease\nOn\nAcme, p. 1\fLease\ntermination, pay\nAcme, p. 2",
  ],
  [["On termi-", "", "nation"], "On termi-\f\fnation"],
  [["Any third-\nparty claim"], "Any\nthird-party claim"],
  [["Rent-free, so rent-\nfree"], "Rent-free, so\nrent-free"],
  [["A state-of-the-\nart lift"], "A\nstate-of-the-art lift"],
  [["A 30-\nday rule"], "A\n30-day rule"],
  [["Maths B-\nArt 12-\n40"], "Maths B-\nArt 12-\n40"],
  [["12\n40"], "12\n40"],
  [["Both pre-\nand post-war"], "Both pre-\nand post-war"],
  [["Rent -\npaid monthly"], "Rent -\npaid monthly"],
])("a word that is broken as in %j reads as it was written", async (pages, text) => {
  expect((await read("a.pdf", pdf(pages))).text).toBe(text);
});

test.each([
  ["termi-\nnation", "termination"],
  ["ter\u00admi\u00ad\nnation", "termination"],
  ["con\ufb01dential", "confidential"],
  ["third-\nparty", "third-party"],
  ["rentfree", "rent-free"],
])("a document that holds %j is found by %j", (held, query) => {
  const documents = [{ name: "a.txt", text: `See ${held} here` }];
  expect(searchDocuments(documents, query, 1)).toHaveLength(1);
});

test("reading a PDF reports each page, and stops at the one that passes the limit", async () => {
  const full = Array(1400).fill("雨".repeat(400)).join("\n");
  const told = new Set();
  const onPage = (page, pages) => told.add(`${page} of ${pages}`);
  const reading = readDocuments("a.pdf", pdf(Array(5).fill(full)), loadPdfJs, onPage);
  await expect(reading).rejects.toThrow("more than 4 MB of text");
  expect([...told]).toEqual(["1 of 5", "2 of 5", "3 of 5"]);
});

test.each([
  ["a.txt", "", "It is empty."],
  ["a.pdf", "", "It is empty."],
  ["a.txt", " \r\n", "It is empty."],
  ["a.png", [0x89, 0x50, 0x4e, 0x47, 0, 0], "binary file"],
  ["a.txt", Buffer.from("Café", "latin1"), "Save it as UTF-8"],
  ["a.docx", "PK\x03\x04", "damaged"],
  ["a.xlsx", "<html>Sign in</html>", "not a Word or Excel file"],
  ["a.xlsx", [0xd0, 0xcf, 0x11, 0xe0, 0xa1], "encrypted"],
  ["a.doc", [0xd0, 0xcf, 0x11, 0xe0, 0xa1], "Save it as Word (.docx)"],
  ["a.xls", "<table>", "Save it as Excel (.xlsx)"],
  ["a.pdf", pdf(["Secret"], { encrypted: true }), "encrypted"],
  ["a.pdf", pdf(["Cut short"]).subarray(0, 200), "damaged"],
  ["a.pdf", "<html>Not found</html>", "not a PDF"],
  ["a.pdf", pdf(["", ""]), "may be a scan"],
])("%s that cannot be read is refused with the cause (%#)", async (name, content, cause) => {
  await expect(read(name, content)).rejects.toMatchObject({ name: "Refusal", message: expect.stringContaining(cause) });
});

describe("in a plan", () => {
  const edited = (start, ...edits) => edits.reduce((now, edit) => applyChange(now, edit(now)).plan, start);
  const notes = (text) => attachDocument({ name: "notes.md", text });

  test("a duplicate is ignored, and two documents with the same name are both saved", () => {
    const file = writePlanJson(edited(plan("a"), notes("One"), notes("One"), notes("Two")));
    expect(readPlan(Buffer.from(file), () => "id").plan.attachedDocuments).toEqual([
      { name: "notes.md", text: "One" },
      { name: "notes.md (2)", text: "Two" },
    ]);
  });

  test("removing the last one leaves no trace", () => {
    expect(edited(plan("a"), notes("One"), removeDocument({ name: "notes.md", text: "One" }))).toEqual(plan("a"));
  });

  test("they are limited together, by the bytes that they take in its file", () => {
    const one = edited(plan("a"), notes("雨".repeat(1e6)));
    expect(() => edited(one, notes("晴".repeat(5e5)))).toThrow("more than 4 MB of text");
  });

  test("one that would make its file too large to open is refused", () => {
    const full = plan("a", { a: { outcome: "x".repeat(LIMITS.bytes - 2000) } });
    expect(edited(full, notes("Short")).attachedDocuments).toHaveLength(1);
    expect(() => edited(full, notes("y".repeat(2000)))).toThrow("larger than 64 MB");
  });
});

test("a terminal's log is attached without its colour codes and padding", async () => {
  const log = Buffer.from("\u001b[31mFailed\u001b[0m\0\0\r\nRetried");
  expect((await read("build.log", log)).text).toBe("Failed\nRetried");
});
