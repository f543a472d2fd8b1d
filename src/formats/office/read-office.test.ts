import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { asInputText } from "../../plan/documents";
import { docx, xlsx } from "../../testing/build-office";
import { rowsIn } from "../rows/rows";
import { tableIn } from "../rows/tables";
import { readOffice } from "./read-office";

describe("a workbook", () => {
  const csv = (sheet, properties) => readOffice("book.xlsx", xlsx({ Only: sheet }, properties))[0].text;

  test("gives a document for each visible sheet with text, named as the file if there is one", () => {
    const hidden = { rows: [["secret"]], state: "hidden" };
    expect(readOffice("book.xlsx", xlsx({ Empty: [[" "]], One: [["a"], [1]], hidden }))).toEqual([
      { name: "book.xlsx", text: "a\n1" },
    ]);
    const warnings = [];
    readOffice("book.xlsx", xlsx({ One: [["a"]], Rates: hidden }), (warning) => warnings.push(warning));
    expect(warnings).toEqual([expect.stringContaining("Hidden sheets of “book.xlsx” were left out: “Rates”.")]);
    const sheets = readOffice("book.xlsx", xlsx({ One: Array(40).fill(["a", "b"]), 客户: [["c"]] }));
    expect(sheets.map(({ name }) => name)).toEqual(["book.xlsx: One", "book.xlsx: 客户"]);
    expect(asInputText(sheets)).toContain("a,b\n\n# book.xlsx: 客户\n\nc");
    expect([tableIn, rowsIn].map((read) => read("input", asInputText(sheets)))).toEqual([undefined, undefined]);
  });

  test.each([
    [[123, "00000"], "00123"],
    [[0.125, "0.0%"], "12.5%"],
    [[-1200.5, '"$"#,##0.00'], '"-$1,200.50"'],
    [[0.0025, "0.0%"], "0.25%"],
    [[0.25, "0%"], "25%"],
    [[-1234.567, '"$"#,##0.00;("$"#,##0.00)'], '"($1,234.567)"'],
    [[19.5, '_("$"* #,##0_);_("$"* (#,##0);_("$"* "-"??_)'], "$19.5"],
    [[0.1 + 0.2, "0.00"], "0.30"],
    [[2.25, '0.0" m0"'], "2.25 m0"],
    [[5_551_234, "000-0000"], "555-1234"],
    [[1_234_567, '0.0,,"M"'], "1234567"],
    [[0.3, "# ?/?"], "0.3"],
    [[45_355, 14], "2024-03-04"],
    [[45_355.5, 22], "2024-03-04 12:00"],
    [[45_355, "dd/mm/yyyy"], "04/03/2024"],
    [[45_355, 'yyyy"年"m"月"d"日"'], "2024年3月4日"],
    [[1.5, "no such format ["], "1.5"],
    [123_456_789_012_345, "123456789012345"],
    [["110101199003071234", 0], "110101199003071234"],
    [0.1 + 0.2, "0.3"],
    [100.1 - 100, "0.1"],
    [51.507350912, "51.507350912"],
    [{ xml: "<c><f>1+1</f><v>2</v></c>" }, "2"],
    [{ xml: "<c><f>A1*2</f><v/></c>" }, "=A1*2"],
    [{ xml: '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>' }, "#DIV/0!"],
    [{ xml: '<c t="b"><v>0</v></c>' }, "FALSE"],
    [{ xml: '<c t="inlineStr"><is><r><t>東</t></r><r><t>京</t></r><rPh><t>とう</t></rPh></is></c>' }, "東京"],
    ["a_x000D_\nb &amp; &#x1F600;", '"a\nb & 😀"'],
  ])("shows the cell %j as %s", (cell, shown) => {
    expect(csv([["Head"], [cell]])).toBe(`Head\n${shown}`);
  });

  test("may count its dates from 1904", () => {
    expect(
      csv(
        [
          [
            [0, 14],
            [0.5, "h:mm"],
          ],
        ],
        'date1904="1"',
      ),
    ).toBe("1904-01-01,12:00");
  });

  test.each([
    [
      "titles and a label above the header",
      {
        rows: [[null, "Sales"], [null, "By:", "Ada"], [], [null, "a", "b", null, "d"], [null, 1, 2, 3, 4]],
        merges: ["B1:E1"],
      },
      "Sales,,,\nBy: Ada,,,\na,b,Column D,d\n1,2,3,4",
    ],
    [
      "a blank corner",
      [
        [null, "b"],
        [1, 2],
      ],
      "Column A,b\n1,2",
    ],
    [
      "a header with few names",
      [
        ["a", "b"],
        [1, 2, 3, 4],
      ],
      "a,b,Column C,Column D\n1,2,3,4",
    ],
    [
      "a header over two columns",
      {
        rows: [
          ["Id", "Name"],
          [1, "Ada", "King"],
          [2, "Bo", "Li"],
        ],
        merges: ["B1:C1"],
      },
      "Id,Name,Name (2)\n1,Ada,King\n2,Bo,Li",
    ],
    [
      "a heading over each column",
      {
        rows: [
          ["Who", null, "Pay"],
          ["First", "Last", "Net"],
          ["Ada", "King", 3],
        ],
        merges: ["A1:B1"],
      },
      "Who First,Who Last,Pay Net\nAda,King,3",
    ],
    [
      "a header in two rows, and a cell merged down",
      {
        rows: [
          ["Region", "2025"],
          [null, "In", "Out"],
          ["North", 1, 2],
          [null, 3, 4],
        ],
        merges: ["A1:A2", "B1:C1", "A3:A4"],
      },
      "Region,2025 In,2025 Out\nNorth,1,2\nNorth,3,4",
    ],
    ["a stray cell in the last column", [["a", "b"], [{ xml: '<c r="XFD2"><v>1</v></c>' }]], "a,b,Column XFD\n,,1"],
  ])("with %s becomes a plain table", (_, sheet, text) => {
    expect(csv(sheet)).toBe(text);
  });
});

describe("a Word file", () => {
  const textOf = (...args) => readOffice("a.docx", docx(...args))[0].text;
  const run = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
  const paragraph = (text, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${run(text)}</w:p>`;
  const inList = (id, level) => `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${id}"/></w:numPr>`;
  const level = ([format, text], index) =>
    `<w:lvl w:ilvl="${index}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;

  test("keeps its headings, and the numbers that Word shows", () => {
    const levels = [
      ["upperRoman", "Article %1"],
      ["decimal", "%1.%2"],
      ["lowerLetter", "(%3)"],
      ["chineseCounting", "%4、"],
      ["bullet", "o"],
    ];
    const numbering = `<w:abstractNum w:abstractNumId="0">${levels.map(level).join("")}</w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
      <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>`;
    const styles = `<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/><w:pPr>${inList(1, 0)}</w:pPr></w:style>`;
    const heading = paragraph("Terms", '<w:pStyle w:val="berschrift2"/>');
    const items = (id, ...depths) => depths.map((depth) => paragraph("x", inList(id, depth))).join("");
    const body = heading + items(1, 1, 2, 2) + paragraph("Aside") + items(1, 1, 2, 3, 4) + heading + items(2, 0, 0);
    expect(textOf(body, { numbering, styles }).split(/\n+ */)).toEqual([
      ...["## Article I Terms", "I.1 x", "(a) x", "(b) x", "Aside", "I.2 x", "(a) x", "一、 x", "- x"],
      ...["## Article II Terms", "Article IX x", "Article X x"],
    ]);
  });

  const field = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
  const instruction = '<w:r><w:instrText> HYPERLINK "https://b.test" </w:instrText></w:r>';
  const box = `<w:txbxContent>${paragraph("Boxed")}</w:txbxContent>`;
  test.each([
    [`<w:hyperlink r:id="site">${run("a")}${run("b")}</w:hyperlink>`, "[ab](https://example.test/)"],
    [field("begin") + instruction + field("separate") + run("b") + field("end"), "[b](https://b.test)"],
    [`<w:del>${run("30")}</w:del><w:ins>${run("60")}</w:ins>${run("hidden", "<w:vanish/>")}`, "60"],
    [run("a", "<w:strike/>") + run("b", "<w:strike/>") + run("c", '<w:strike w:val="0"/>'), "~~ab~~c"],
    [run("10") + run("6", '<w:vertAlign w:val="superscript"/>'), "10^6"],
    [run("10") + run("6", '<w:position w:val="8"/>') + run(" 7") + run("0", '<w:position w:val="1"/>'), "10^6 70"],
    [`${run("5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>${run("g")}`, "5 μg"],
    ["<m:oMath><m:f><m:num><m:t>a</m:t></m:num><m:den><m:t>b</m:t></m:den></m:f></m:oMath>", "$$\\frac{a}{b}$$"],
    [`<mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback>`, "Boxed"],
    [
      '<wp:inline><wp:docPr descr="A map"/><a:graphic><a:graphicData uri="urn:/picture"/></a:graphic></wp:inline>',
      "[A picture, not read: A map]",
    ],
  ])("reads a paragraph as it is shown (%#)", (runs, text) => {
    expect(textOf(`<w:sdt><w:sdtContent><w:p>${runs}</w:p></w:sdtContent></w:sdt>`)).toBe(text);
  });

  test("keeps tables, footnotes and comments", () => {
    const cell = (content, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${content}</w:tc>`;
    const rows = [
      cell(paragraph("a|b"), '<w:gridSpan w:val="2"/>'),
      cell(paragraph("c"), '<w:vMerge w:val="restart"/>') + cell(paragraph("d") + paragraph("e")),
      cell("", "<w:vMerge/>") + cell('<w:p><w:footnoteReference w:id="7"/><w:commentReference w:id="7"/></w:p>'),
    ];
    const notes = {
      footnotes: `<w:footnote w:id="0">${paragraph("Unused")}</w:footnote><w:footnote w:id="7">${paragraph("Net")}</w:footnote>`,
      comments: `<w:comment w:id="7" w:author="Bo">${paragraph("Why?")}</w:comment>`,
    };
    expect(textOf(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`, notes)).toBe(
      "| a\\|b |  |\n| --- | --- |\n| c | d<br>e |\n| c | [^1][^comment-1] |\n\n[^1]: Net\n\n[^comment-1]: Bo: Why?",
    );
  });
});

/** Rewrites the size that the archive's directory gives for its last part. */
function declaring(size, file) {
  file.writeUInt32LE(size, file.lastIndexOf("PK\x01\x02") + 24);
  return file;
}

test.each([
  ["has no text", docx("<w:p/>"), "no text"],
  ["is cut short", xlsx({ One: [["a"]] }).subarray(0, 300), "damaged"],
  ["has broken XML", docx("<w:p>"), "damaged"],
  ["unpacks to 120 MB", declaring(12e7, xlsx({ One: [[randomBytes(2e5).toString("hex")]] })), "unpacks to more"],
  ["unpacks to more than it says", declaring(20, xlsx({ One: [["a"]] })), "damaged"],
  ["nests without end", docx("<w:sdt>".repeat(1000)), "unpacks to more"],
  [
    "repeats a long cell",
    xlsx({ One: { rows: [["a", "b"], ["x".repeat(1e5), 1], ...Array(50).fill([null, 1])], merges: ["A2:A99"] } }),
    "4 MB",
  ],
])("a file that %s is refused with the cause", (_, file, cause) => {
  expect(() => readOffice("file", file)).toThrow(
    expect.objectContaining({ name: "Refusal", message: expect.stringContaining(cause) }),
  );
});
