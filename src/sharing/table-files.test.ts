import { describe, expect, test } from "vitest";
import { readOffice } from "../formats/office/read-office";
import { typedCells } from "../formats/office/typed-cells";
import { markdownTable } from "../formats/rows/markdown-cells";
import { markdownTables } from "../formats/rows/markdown-tables";
import { rowsIn } from "../formats/rows/rows";
import { partsOf, xlsx } from "../testing/build-office";
import { csvFile, excelFile } from "./table-files";

const sheetsIn = (file) => readOffice("out.xlsx", file).map(({ name, text }) => ({ name, ...rowsIn(name, text) }));

test("a text's tables are found in lists and quotes but not in code, and their cells read as they are shown", () => {
  const markdown = [
    "````md\n```\n| no | table |\n|---|---|\n````",
    "## The **costs**\nItem | Cost\n:--|--:\n**Tea** \\| cake | one<br>two&#10;three | extra\n| short |\n## Next",
    "- Item\n\n  > | [Site](https://a.test) |\n  > | - |\n  > | `x` |",
    "Title | not a table\n---",
  ].join("\n\n");
  expect(markdownTables(markdown)).toEqual([
    {
      name: "The costs",
      rows: [
        ["Item", "Cost"],
        ["Tea | cake", "one\ntwo\nthree"],
        ["short", ""],
      ],
    },
    { name: "Next", rows: [["Site (https://a.test)"], ["x"]] },
  ]);
});

describe("in Excel", () => {
  test.each([
    ["Amount", ["12", "-3.5", "0", "25000000000", "1234567890123"], [12, -3.5, 0, 25e9, 1234567890123]],
    ["Price", ["$1,200.50", "(1,200)", "−5 €", "12.5%", "+3%", "1.10"], [1200.5, -1200, -5, 0.125, 0.03, 1.1]],
    ["Signed", ["2024-03-04", "soon", ""], [45_355, undefined, undefined]],
    ["Day first", ["04/03/2024", "13/03/2024"], [45_355, 45_364]],
    ["Month first", ["3/4/2024 12:00", "3/13/2024 0:00"], [45_355.5, 45_364]],
    ["日期", ["2024年3月4日"], [45_355]],
    ["Words", ["May 4, 2024", "March 4, 2024"], [45_416, 45_355]],
  ])("the column %s holds numbers or dates", (header, cells, values) => {
    expect(typedCells(header, cells).map((cell) => cell?.value)).toEqual(values);
  });

  test.each([
    ["Area", ["00123", "10001"]],
    ["Card", ["110101199003071234"]],
    ["Contact", ["13800138000", "13912345678"]],
    ["Contact", ["+442079460000", "555-0100", "(415) 555-0100"]],
    ["Phone", ["5550100", "20794600"]],
    ["March or April", ["03/04/2024", "05/04/2024"]],
    ["Both orders", ["13/04/2024", "04/13/2024", "03/04/2024"]],
    ["Other", ["2024-02-30", "1850-01-01", "1e5", "1,23", "(1)", "3-4", "1/2", "1.2.3", "0.12345678901234567", "-0"]],
  ])("the column %s stays text: %j", (header, cells) => {
    expect(typedCells(header, cells).filter(Boolean)).toEqual([]);
  });

  test("a sheet that goes through a Markdown table looks the same, and gains no formula", () => {
    const row = (n) => [
      [123 + n, "00000"],
      [45_355 + 9 * n, "dd/mm/yyyy"],
      [0.125, "0.0%"],
      [-1200.5, '"$"#,##0.00_);("$"#,##0.00)'],
      "a | *b*\n_x005F_x0041_ &lt;c>",
    ];
    const [before] = sheetsIn(xlsx({ Only: [["Zip", "Day", "Share", "Cost", "Note"], row(0), row(1)] }));
    const added = ['=HYPERLINK("https://a.test")', "@SUM(A1)\u0000"];
    const outcome = markdownTable([[...before.columns, "New"], ...before.rows.map((cells, n) => [...cells, added[n]])]);
    const file = excelFile(markdownTables(outcome), []);

    expect(sheetsIn(file)[0].rows).toEqual([
      ["00123", "04/03/2024", "12.5%", "($1,200.50)", "a | *b*\n_x0041_ <c>", added[0]],
      [...before.rows[1], "@SUM(A1)"],
    ]);
    const sheet = partsOf(file)["xl/worksheets/sheet1.xml"];
    expect(Array.from(sheet.matchAll(/<v>(.*?)</g), ([, value]) => Number(value))).toEqual([
      45_355, 0.125, -1200.5, 45_364, 0.125, -1200.5,
    ]);
    expect(sheet).toContain('state="frozen"');
    expect(sheet).not.toContain("<f");
  });

  test("each table has a sheet with a name that Excel accepts, and the caveats have the last", () => {
    const tables = [undefined, "'Q1/Q2: [a]'", "x".repeat(40), "X".repeat(40)].map((name) => ({ name, rows: [["a"]] }));
    const sheets = sheetsIn(excelFile(tables, ["One row failed."]));
    expect(sheets.map(({ name }) => name.replace("out.xlsx: ", ""))).toEqual([
      "Table 1",
      "Q1 Q2 a",
      "x".repeat(31),
      `${"X".repeat(27)} (2)`,
      "Caveats",
    ]);
    expect(sheets.at(-1).rows).toEqual([["One row failed."]]);
  });

  test("a cell that Excel cannot hold is refused, not cut", () => {
    expect(() => excelFile([{ rows: [["a"], ["x".repeat(40_000)]] }], [])).toThrow("Cell A2 has more than 32,767");
  });
});

test("in CSV a formula is escaped, a negative number is not, and Chinese is marked as UTF-8", () => {
  const file = csvFile({ rows: [["名", "=1+1", "-2+3", "@x", "-5", "-$1,200.50", "-", "a\nb"]] });
  expect(Buffer.from(file).toString()).toBe(`\ufeff名,'=1+1,'-2+3,'@x,-5,"-$1,200.50",-,"a\nb"\r\n`);
});
