import fc from "fast-check";
import { toHtml } from "hast-util-to-html";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { initialState } from "../engine/journal/state";
import { drawFigure } from "../figures/draw-figure";
import { definitionsFor, type Pieces, piecesOf } from "../formats/answer-pieces";
import { plan } from "../testing/build-plan";
import { hastOf } from "./answer-hast";
import { answerPage } from "./answer-page";
import { shownAnswerToSave } from "./answer-to-save";

const WORDS = "Some words that fill a paragraph. ".repeat(32).trim();

async function pageOf(outcome: string) {
  const state = initialState(plan("a", { a: { state: "DONE", outcome } }));
  return parseHTML(await answerPage({ ...shownAnswerToSave(state), title: "</title><b>" }, { draw: drawFigure }))
    .document;
}
const textsOf = (page, selector: string) => [...page.querySelectorAll(selector)].map((each) => each.textContent);

test("a saved page has its formulas, diagrams and code, and needs no script and no other file", async () => {
  const page = await pageOf(
    "$x^2$ and $\\frac{a$ <script>alert(1)</script> ![a](https://a.test/a.png) [b](javascript:alert(1))\n\n" +
      "```mermaid\nflowchart LR\nA --> B\n```\n\n```mermaid\nA -->\n```\n\n```sql\nSELECT 1\n```",
  );
  expect(textsOf(page, "math msup")).toEqual(["x2"]);
  expect(page.querySelector("p").textContent).toContain("$\\frac{a$ <script>alert(1)</script> Image: a b");
  expect(textsOf(page, ".prose > pre")).toEqual(["A -->", "SELECT 1"]);
  expect(textsOf(page, "pre span")).toContain("SELECT");
  expect(page.querySelectorAll("script, link, b")).toHaveLength(0);
  const addresses = [...page.toString().matchAll(/(?:src="|srcset="|url\()(.{5})/g)].map(([, start]) => start);
  expect(addresses.length).toBeGreaterThan(10);
  expect(new Set(addresses)).toEqual(new Set(["data:"]));
});

test("a long answer has contents after its title, which lead to its headings", async () => {
  const sections = ["## One *1*", "### Part", "## Two", "```\n## Code\n```", "## Two", "#### Detail"];
  const page = await pageOf(["# Title", ...sections].join(`\n\n${WORDS}\n\n`));
  const links = [...page.querySelectorAll("h1 + nav a")];
  expect(links.map((link) => link.textContent)).toEqual(["One 1", "Part", "Two", "Two"]);
  expect(links.map((link) => page.querySelector(link.getAttribute("href")))).toEqual([
    ...page.querySelectorAll("h2, h3"),
  ]);
  expect((await pageOf(sections.join("\n\n"))).querySelector("nav")).toBeNull();
});

test("a table, a list, a line and code that are too long to parse at once are whole", async () => {
  const numbers = Array.from({ length: 450 }, (_, index) => String(index + 1));
  const line = "word ".repeat(5000);
  const code = "let a;\n\n".repeat(3000);
  const page = await pageOf(
    `| n | b |\n|-:|-|\n${numbers.map((n) => `| ${n} | [x][r]&#10;y |\n`).join("")}\n` +
      `${numbers.map((n) => `1. Item number ${n}\n`).join("")}\n${line}\n\n\`\`\`js\n${code}\`\`\`\n\n[r]: https://r.test`,
  );
  expect(textsOf(page, 'table td[align="right"]')).toEqual(numbers);
  expect(page.querySelectorAll("td:has(a):has(br)")).toHaveLength(450);
  const lists = [...page.querySelectorAll("ol")];
  expect(lists.length).toBeGreaterThan(1);
  for (const list of lists) expect(list.children[0].textContent).toBe(`Item number ${list.getAttribute("start") ?? 1}`);
  expect(textsOf(page, "li")).toHaveLength(450);
  expect(textsOf(page, ".unparsed")).toEqual([`${line}\n`]);
  expect(textsOf(page, "pre")).toEqual([code]);
});

const BLOCKS = [
  WORDS,
  "## Heading",
  "Title\n===",
  "- a\n\n  more\n- b",
  "3. c\n   ```\n   # x\n\n   ```",
  "- ```\n  open",
  "````md\n```\n\n# In code\n```\n````",
  "~~~\n\ntext\n~~~",
  "    indented\n\n    code\n\nAfter it.",
  "> quote\n>\n> more",
  "| a | b |\n|-|-|\n| 1 | 2 |\n",
  "$$\na = 1\n\nb = 2\n$$",
  "See [this][r] and a note[^1].",
  "\n[r]: https://r.test",
  "\n[^1]: The note.",
];
const block = fc.tuple(fc.oneof(fc.constant(WORDS), fc.constantFrom(...BLOCKS)), fc.constantFrom("\n\n", "\n\n", "\n"));

test("a text reads the same in pieces as it does whole", () => {
  const htmlOf = (source: string, before = "") => toHtml(hastOf(source, { before })).replaceAll("\n", "");
  fc.assert(
    fc.property(fc.array(block, { minLength: 4, maxLength: 7 }), fc.boolean(), (parts, crlf) => {
      const text = parts
        .flat()
        .join("")
        .replaceAll("\n", crlf ? "\r\n" : "\n");
      const { pieces, definitions } = piecesOf(text);
      expect(
        pieces
          .map(({ source }) => htmlOf(source, definitionsFor(source, definitions)))
          .join("")
          .replaceAll("\r", ""),
      ).toBe(htmlOf(text).replaceAll("\r", ""));
    }),
    { numRuns: 50 },
  );
});

test("a text is cut the same way whether it is read at once or as it grows", () => {
  fc.assert(
    fc.property(fc.array(block, { minLength: 6, maxLength: 12 }), fc.integer({ min: 3, max: 60 }), (parts, step) => {
      const text = parts.flat().join("");
      let found: Pieces | undefined;
      for (let end = 0; end < text.length; end += step) found = piecesOf(text.slice(0, end), found);
      expect({ ...piecesOf(text, found), settled: undefined }).toEqual({ ...piecesOf(text), settled: undefined });
    }),
    { numRuns: 100 },
  );
  expect(piecesOf("Other", piecesOf(`${WORDS}\n\n${WORDS}\n`)).pieces).toMatchObject([{ source: "Other" }]);
});
