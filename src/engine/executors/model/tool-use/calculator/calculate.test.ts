import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { calculate } from "./calculate";

const table = (columns, ...rows) => ({ name: "sales.csv", columns, rows });
const ask = (input, ...tables) => calculate(typeof input === "string" ? { expression: input } : input, tables).text;
const sumOf = (...cells) => ask("sum([Amount])", table(["Item", "Amount"], ...cells.map((cell) => ["thing", cell])));

describe("arithmetic", () => {
  test.each([
    ["0.1 + 0.2", "= 0.3"],
    ["9007199254740993 + 2", "= 9007199254740995"],
    ["1200.5 * (1 + 7%) ^ 3", "= 1470.6641215"],
    ["-2 ^ 2", "= -4"],
    ["(-2) ** 2", "= 4"],
    ["2 ^ 3 ^ 2", "= 512"],
    ["2 ^ -1", "= 0.5"],
    ["10 − 6 ÷ 4 × 2", "= 7"],
    ["round(2.675, 2)", "= 2.68"],
    ["round(-1250, -2)", "= -1300"],
    ["2 / 3", "≈ 0.666666666666667"],
    ["sqrt(2)", "≈ 1.4142135623731"],
    ["median(1, 10, 3, 4)", "= 3.5"],
    ["if(2 > 1 and not(1 = 2), mod(17, 5), 1 / 0)", "= 2"],
  ])("%s %s", (expression, result) => expect(ask(expression)).toBe(`${expression} ${result}`));

  test.each([
    ["1,200.50 + 3", "without thousands separators"],
    ["sum(1 200, 3)", "without thousands separators"],
    ["10 % 3", "mod(a, b)"],
    ["(2)(3)", "Write * to multiply"],
    ["1 / (2 - 2)", "divides by zero"],
    ["sqrt(-1)", "not a real number"],
    ["9 ^ 9 ^ 9 ^ 9", "more than 100 digits"],
    ["mod(1e999999999, 7)", "more than 100 digits"],
    ["round(1, 1e9)", "whole number of places"],
    ["(".repeat(3999), "nested too deeply"],
    ["2 +", "Cannot read"],
    ["1+".repeat(3000), "4000 characters"],
    ["constructor(1)", "There is no function constructor()"],
    ["price * 2", "You were given no table"],
  ])("refuses mistake %#, and says why", (expression, why) => {
    expect(calculate({ expression }, [])).toEqual({ failed: true, text: expect.stringContaining(why) });
  });

  test("any text gets a result or a refusal, and never an exception", () => {
    const token = fc.constantFrom(
      ...`1 0 .5 1e99 [A] B 'x' sum( count( if( left( round( ( ) , ; + - * / ^ % = < . ? : [ ]`.split(" "),
      " and ",
    );
    const text = fc.array(token, { maxLength: 8 }).map((tokens) => tokens.join(""));
    const given = [table(["A", "B"], ["1", "x"], ["", "2"])];
    fc.assert(
      fc.property(text, fc.option(text), (expression, where) => {
        expect(calculate({ expression, where }, given).text).not.toBe("");
      }),
      { numRuns: 300 },
    );
  });
});

describe("cells", () => {
  test.each([
    [["$1,200.50", "($300)", "$(0.50)", "-$100", "$−1", "5-"], "794"],
    [["1.234,50", "1.000", "0,5"], "2235"],
    [["1,234.50", "1.000"], "1235.5"],
    [["1 234,5 €", "1'000", "EUR 2"], "2236.5"],
    [["Rs. 1,00,000", "1.5E+3"], "101500"],
    [["12%", "(2.5%)"], "0.095"],
    [["$1.2M", "3k", "$2m", "1 billion"], "1003203000"],
    [["5 m", "7m"], "12"],
  ])("%j add up to %s", (cells, total) => {
    expect(sumOf(...cells).split("\n")[0]).toBe(`sum([Amount]) = ${total}`);
    expect(sumOf(...cells)).not.toContain("left out");
  });

  test.each(["n/a", "-", "10-20", "2026-01-05", "1.2.3", "12,34,5", "<5", "~5", "Q3", "5 or 6", "(5", "3/4", "10+"])(
    "%j is reported, and counts in no average",
    (cell) => {
      const text = ask("average([A])", table(["Item", "A"], ["x", "4"], ["y", cell], ["z", ""]));
      expect(text).toMatch(/^average\(\[A\]\) = 4\n/);
      expect(text).toContain(`left out 1 cell with no number (row 2 ${JSON.stringify(cell)})`);
      expect(text).toContain("left out 1 blank cell (row 3)");
    },
  );

  test("a guess and a mix of units are reported", () => {
    expect(sumOf("1,200", "5")).toMatch(/= 1205\n.*assumed that "\." is the decimal mark/s);
    expect(sumOf("$5", "€7")).toContain("MIXED UNITS, not converted: 1 cell in $ and 1 cell in €");
    expect(sumOf("n/a")).toContain("sum([Amount]) = no value");
  });
});

describe("rows", () => {
  const totalOf = (rows) =>
    ask("sum([Amount]); count()", table(["Name", "Amount"], ...rows.split("; ").map((row) => row.split("="))));

  test.each([
    ["a=1; b=2; Total=3", 3, 2],
    ["a=1; b=2; TOTAL:=99; Average=1.5", 3, 2],
    ["a=1; b=2; West total=3; c=4; d=5; East total=9; Grand total=12", 12, 4],
    ["a=10; b=20; Subtotal=30; Tax=3; Total=33", 33, 3],
    ["a=1; b=2; c=4; =7", 7, 3],
  ])("totals are left out of %s, and said to be", (rows, sum, count) => {
    expect(totalOf(rows)).toContain(`sum([Amount]) = ${sum}\ncount() = ${count}\n`);
    expect(totalOf(rows)).toMatch(/Left out \d rows? of totals/);
  });

  test("a company called Total is counted, with a word of doubt", () => {
    expect(totalOf("Shell=5; Total=7; BP=1; Total Wine=2")).toMatch(/= 15\n.*Counted 2 rows labelled like a total/s);
  });

  test("a running number that happens to add up makes no total", () => {
    const firms = table(
      ["#", "Name", "N"],
      ["1", "Shell", "5"],
      ["2", "BP", "3"],
      ["3", "Total", "7"],
      ["4", "Eni", "1"],
    );
    expect(ask("sum(N)", firms)).toContain("sum(N) = 16");
  });

  test("a row that a stray comma has shifted is reported", () => {
    const text = ask("sum([B])", table(["A", "B", "Column 3"], ["x", "1", "200"], ["y", "5", ""]));
    expect(text).toContain('more cells than the header, so a stray comma may have split a value: row 1 "x | 1 | 200"');
  });
});

describe("queries", () => {
  const sales = table(
    ["Region", "Date", "Units", "Price [net]"],
    ["West", "2026-01-31 10:00", "2", "$1.10"],
    ["east", "2026-02-01", "3", "$2.00"],
    ["West ", "2026-02-02", "n/a", "$5.00"],
    ["East", "3 Feb", "1", "$0.25"],
  );

  test("a formula is totalled for each group", () => {
    const text = ask({ expression: "sum(Units * [Price [net]]); count(*)", group_by: "Region" }, sales);
    expect(text).toContain("= 8.45\n");
    expect(text).toMatch(/2 groups:\n.*\nWest \| 2\.2 \| 2\neast \| 6\.25 \| 2$/);
  });

  test.each([
    ["[region] = 'WEST' AND [Units] >= 2", 1, 'row 3 "n/a"'],
    ["[Date] <= '2026-01-31'", 1, 'no date as YYYY-MM-DD (row 4 "3 Feb")'],
    ["contains([Date], 'feb') or [Units] = max([Units])", 2, "From 2 of 4 data rows"],
    ["[Region] = 'North'", 0, "No row matches"],
  ])("where %s", (where, count, note) => {
    const text = ask({ expression: "count()", where }, sales);
    expect(text).toContain(`count() = ${count}\n`);
    expect(text).toContain(note);
  });

  test.each([
    [{ expression: "sum([Cost])" }, 'It has ["Region","Date"'],
    [{ expression: "[Units] * 2" }, "inside sum()"],
    [{ expression: "count()", filter: "[Units] > 1" }, "Use only expression, table, where and group_by"],
    [{ expression: "count()", where: `"Region" = 'West'` }, "goes in [brackets]"],
    [{ expression: "count()", table: "other.csv" }, '- "sales.csv", 4 rows'],
  ])("%j is refused with the way out", (input, hint) => {
    expect(calculate(input, [sales])).toEqual({ failed: true, text: expect.stringContaining(hint) });
  });

  test("10,000 groups are cut to the largest, and endless work is refused", () => {
    const large = table(["Id", "N"], ...Array.from({ length: 10_000 }, (_, index) => [`id${index}`, `${index}.1`]));
    const text = ask({ expression: "sum([N])", group_by: ["Id"] }, large);
    expect(text).toMatch(/^sum\(\[N\]\) = 49996000\n.*10,000 groups, of which only.*\nid9999 \| 9999\.1\n/s);
    expect(text.length).toBeLessThan(16_000);
    expect(ask("sum([N] + 1 ^ 0.5)", large)).toContain("too much work");
  });
});
