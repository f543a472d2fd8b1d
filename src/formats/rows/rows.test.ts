import fc from "fast-check";
import { toString as textOf } from "mdast-util-to-string";
import { expect, test } from "vitest";
import { parseAnswer } from "../answer-markdown";
import { markdownTable } from "./markdown-cells";
import { rowsIn } from "./rows";

const cellsOf = (name, text) => {
  const found = rowsIn(name, text);
  return found && [found.columns, ...found.rows];
};

test.each([
  ["a.csv", 'Name,Note\r\nAcme,"Line 1\nLine, 2"\r\n\r\nBolt\r\n', "Name|Note/Acme|Line 1\nLine, 2/Bolt|"],
  ["a.csv", "Customers of 2030\n\nName;;City\nAcme;1;Oslo\nBolt;2;Rome", "Name|Column 2|City/Acme|1|Oslo/Bolt|2|Rome"],
  ["book.xlsx: Sheet 2", "Name\nAcme; Sons", "Name/Acme; Sons"],
  ["", "Name,City\nAcme,Oslo", "Name|City/Acme|Oslo"],
  ["", "Name\tCity\nAcme\tOslo", "Name|City/Acme|Oslo"],
  ["", "Here:\n\n```csv\nName,City\nAcme,Oslo\n```", "Name|City/Acme|Oslo"],
  ["", '[{"name": "Acme", "tags": ["a", "b"]}, {"size": 3}]', "name|tags|size/Acme|a, b|/||3"],
  [
    "",
    "| Name | Site |\n|:--|--:|\n| **Acme** | [Home](https://a.test/x_y) |",
    "Name|Site/Acme|Home (https://a.test/x_y)",
  ],
  ["", "## A\nN | C\n--|--\na | 1\n\n## B\nN | C\n--|--\nb | 2\n\n- One remark", "N|C/a|1/b|2"],
])("a table is read from %j: %j", (name, text, expected) => {
  expect(cellsOf(name, text)).toEqual(expected.split(/(?<![:/]|test)\//).map((row) => row.split("|")));
});

test.each([
  ["The three are:\n\n1. **Acme**: tools\n2) Bolt\n\n3. snake_case_name", ["Acme: tools", "Bolt", "snake_case_name"]],
  ["## Europe\n- Acme\n  - Oslo\n\n## Asia\n* Bolt\n\n**Sources:**\n- A report", ["Acme\n- Oslo", "Bolt"]],
  ["1、阿里巴巴\n2、腾讯", ["阿里巴巴", "腾讯"]],
  ["Paris, France\r\nOslo, Norway\r\n", ["Paris, France", "Oslo, Norway"]],
  ["Companies:\nAcme\n\nBolt", ["Acme", "Bolt"]],
  ["Acme, Bolt; Crane", ["Acme", "Bolt", "Crane"]],
  ['```json\n{"companies": ["Acme", 3]}\n```', ["Acme", "3"]],
])("a list is read from %j", (text, items) => {
  expect(rowsIn("", text)).toEqual({ columns: ["Item"], rows: items.map((item) => [item]), isList: true });
});

test.each(["", "Acme", "I found none, sorry.", `${"Long prose. ".repeat(30)}\n\nMore prose.`])(
  "%j has no rows",
  (text) => {
    expect(rowsIn("", text)).toBeUndefined();
  },
);

test("any text in a cell is shown, and read back, as it was written", () => {
  const pieces = [..."|*_`~$<>&[]()\\!#\n a1中", "&amp;", "<br>", " https://a.test/x_y_z ", "[^1]", "\\(", "\\["];
  const cell = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((all) => `x${all.join("")}x`);
  const shown = (node) =>
    node.type === "break"
      ? "\n"
      : (node.children?.map(shown).join("") ?? `${node.type === "text" ? textOf(node) : "?"}`);
  fc.assert(
    fc.property(cell, cell, (one, other) => {
      const cells = [
        ["A", "B"],
        [one, other],
      ];
      const markdown = markdownTable(cells);
      expect(cellsOf("", markdown)).toEqual(cells);
      const unspaced = (text) => text.replace(/ *\n\s*/g, "\n");
      const drawn = parseAnswer(markdown).children[0].children[1].children.map(shown);
      expect(drawn.map(unspaced)).toEqual([one, other].map(unspaced));
    }),
    { seed: 1, numRuns: 300 },
  );
});
