import fc from "fast-check";
import { expect, test } from "vitest";
import { markdownTable } from "../../formats/rows/markdown-cells";
import { align } from "./align";
import { compareAnswers } from "./compare-answers";
import { describeChanges } from "./describe-changes";

const table = (...rows) => markdownTable(rows.map((row) => row.split(",")));

test("sections are matched by heading, and only the passages that differ are listed", () => {
  const before = "Hello.\n# Week 51\n- Sales were 10.\n- Costs held.\n# Risks\nNone.\n# Same\n```\n# code\n```";
  const after =
    "Hello.\n# Week 52\n- A new shop opened.\n- Sales were 12.\n- Costs held.\n# Same\n```\n# code\n```\n# Plans\nGrow.";
  const sections = compareAnswers(before, after);
  expect(sections.map(({ heading, kind, passages }) => [heading, kind, passages])).toEqual([
    [
      "Week 52",
      "changed",
      [
        { before: "Week 51", after: "Week 52" },
        { after: "- A new shop opened." },
        { before: "- Sales were 10.", after: "- Sales were 12." },
      ],
    ],
    ["Risks", "removed", [{ before: "None." }]],
    ["Plans", "added", [{ after: "Grow." }]],
  ]);
  expect(describeChanges(sections)).toBe("1 section changed, 1 section added, 1 section removed");
  expect(describeChanges(compareAnswers(before, before))).toBe("Nothing changed");
});

test("rows are matched by name and not by rank, over the columns that both tables have", () => {
  const before = table("#,Name,Price,Old", "1,Tea,2,x", "2,Cake,4,x", "3,Jam,3,x");
  const after = table("#,Name,New,Price", "1,Tea,y,2", "2,Jam,y,5", "3,Bun,y,1");
  expect(compareAnswers(before, after)[0].tables).toEqual([
    {
      columns: ["#", "Name", "Price"],
      addedColumns: ["New"],
      removedColumns: ["Old"],
      rows: [
        { before: ["2", "Cake", "4"] },
        { before: ["3", "Jam", "3"], after: ["2", "Jam", "5"] },
        { after: ["3", "Bun", "1"] },
      ],
    },
  ]);
});

test.each([
  [table("A", "x", "y"), table("A", "y", "x"), "order changed"],
  [`${"One more sentence. ".repeat(500)}End 1.`, `${"One more sentence. ".repeat(500)}End 2.`, "1 passage changed"],
  [
    table("Id,N", ...Array.from({ length: 10_000 }, (_, id) => `r${id},1`)),
    table("Id,N", ...Array.from({ length: 10_000 }, (_, id) => `r${id + 1},2`)),
    "9,999 rows changed, 1 row added, 1 row removed",
  ],
])("summary %#", (before, after, summary) => expect(describeChanges(compareAnswers(before, after))).toBe(summary));

test("aligning loses and repeats no item", () => {
  const items = fc.array(fc.constantFrom(..."abcde"));
  fc.assert(
    fc.property(items, items, fc.boolean(), (before, after, byPlace) => {
      const pairs = align(before, after, { keys: [(item) => item], byPlace });
      expect(pairs.flatMap((pair) => pair.after ?? [])).toEqual(after);
      expect(pairs.flatMap((pair) => pair.before ?? []).sort()).toEqual(before.toSorted());
    }),
  );
});
