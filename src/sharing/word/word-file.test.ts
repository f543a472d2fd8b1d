import { expect, test } from "vitest";
import { readOffice } from "../../formats/office/read-office";
import { partsOf } from "../../testing/build-office";
import { wordFile } from "./word-file";

const PICTURE = { png: new Uint8Array([1, 2, 3]), width: 4000, height: 1000 };
const draw = async (source) => (source.startsWith("pie") ? PICTURE : undefined);
const write = (text, fields) =>
  wordFile({ title: "Plan", text, caveats: [], sources: [], check: () => false, ...fields }, draw);
const linesOf = (file) => readOffice("a.docx", file)[0].text.split(/\n+/);

test("a report keeps its structure, with its caveats first and its sources last", async () => {
  const text = [
    "# 报告\n\n## Costs\n\nSee [this](https://a.test/x), [that](https://made.up/) and [no](javascript:alert(1)).[^n] <b>\u0007",
    "3. Three\n   - Inner\n4. Four\n\nThen\n\n1. One\n\nAnd\n\n1. Again",
    "| A | B |\n|---|---|\n| 1<br>2&#10;3 | **4** |",
    "[^n]: A [note](https://b.test/).",
  ].join("\n\n");
  const file = await write(text, {
    caveats: ["A step *failed*."],
    sources: [{ title: "Site", url: "https://a.test/x" }],
    check: (url) => url.includes("made.up"),
  });
  expect(linesOf(file)).toEqual([
    ...["# 报告", "Caveats", "A step *failed*.", "# Costs"],
    "See [this](https://a.test/x), [that](https://made.up/) (unverified) and no.[^1] <b>",
    ...["3. Three", "    - Inner", "4. Four", "Then", "1. One", "And", "1. Again"],
    ...["| A | B |", "| --- | --- |", "| 1<br>2<br>3 | 4 |"],
    ...["# Sources read", "1. [Site](https://a.test/x)", "[^1]: A [note](https://b.test/)."],
  ]);
  expect(partsOf(file)["word/document.xml"].match(/<w:tblHeader\/>/g)).toHaveLength(1);
});

test("a table too long to parse at once keeps its rows, its links and its place", async () => {
  const rows = Array.from(
    { length: 400 },
    (_, index) => `| Row ${index} | ${index === 390 ? "[it][site]" : "plain"} |`,
  );
  const lines = linesOf(
    await write(`Before\n\n| A | B |\n|---|---|\n${rows.join("\n")}\n\nAfter\n\n[site]: https://a.test/`),
  );
  expect(lines.slice(4)).toEqual([...rows.with(390, "| Row 390 | [it](https://a.test/) |"), "After"]);
});

test.each([
  ["(1+r)^t", "<m:sSup><m:sSupPr/><m:e><m:d>"],
  ["\\begin{aligned} a &= b \\\\ &= c \\end{aligned}", "<m:m>"],
  ["\\begin{array}{c|c} a & b \\end{array}", "<m:m>"],
  ["\\begin{aligned} a &= b & c &= z \\end{aligned}", "=z<"],
  ["\\begin{aligned} a &= b \\tag{7} \\end{aligned}", "<m:eqArr>"],
  ["P(A|B)", "∣"],
])("%s keeps its parts, in a form that LibreOffice can draw where there is one", async (tex, xml) => {
  expect(partsOf(await write(`$$\n${tex}\n$$`))["word/document.xml"]).toContain(xml);
});

test.each(["$$\n30% + z\n$$", "```math\na + z\n```", "\\begin{align*}\na &= b \\\\\n&= z\n\\end{align*}"])(
  "%j is an equation to its end, as on the page",
  async (text) => expect(partsOf(await write(text))["word/document.xml"]).toMatch(/z<\/m:t>/),
);

test("formulas are equations and diagrams are pictures, and what is broken shows its source", async () => {
  const file = await write(
    "For $5, $x^2$.\n\n$$\n\\frac{a}{b}\n$$\n\n$$\n\\nosuch{a}\n$$\n\n```mermaid\npie\n```\n\n```mermaid\nbroken\n```",
  );
  expect(linesOf(file)).toEqual([
    ...["# Plan", "For $5, $$x^{2}$$.", "$$\\frac{a}{b}$$", "\\nosuch{a}"],
    ...["[A picture, not read: pie]", "broken"],
  ]);
  const [, width] = /<wp:extent cx="(\d+)"/.exec(partsOf(file)["word/document.xml"]);
  const centimetres = width / 360_000;
  expect(centimetres).toBeCloseTo(16.4, 1);
});
