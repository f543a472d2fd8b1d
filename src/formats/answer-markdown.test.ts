import { describe, expect, test } from "vitest";
import { descendantsOf, parseAnswer } from "./answer-markdown";

const formulasIn = (source: string) =>
  descendantsOf(parseAnswer(source)).flatMap((node) =>
    node.type === "math" ? `block ${node.value}` : node.type === "inlineMath" ? node.value : [],
  );

describe("formulas", () => {
  test.each([
    ["Let $x$ be $2^n$, and $a_1 * b_1 * c$.", ["x", "2^n", "a_1 * b_1 * c"]],
    ["So $ax + b$, $f'$, $Na^+$, $4ac$ and $O(n log n)$", ["ax + b", "f'", "Na^+", "4ac", "O(n log n)"]],
    ["It costs $5, so $p = 5$ and $ q $.", ["p = 5", "q"]],
    ["其中$x$是价格", ["x"]],
    ["$\\$5 \\times n$", ["\\$5 \\times n"]],
    ["Both \\(a_i\\) and \\[ b \\] and $$c$$.", ["a_i", "b", "c"]],
    ["$$E = mc^2$$  ", ["block E = mc^2"]],
    ["So:\n\\[\na\n=\nb\n- c\n\\]\nThen", ["block a\n=\nb\n- c"]],
    [
      "$$\\begin{aligned}\na \\\\[2pt]\n\nb = 1\n\\end{aligned}$$",
      ["block \\begin{aligned}\na \\\\[2pt]\n\nb = 1\n\\end{aligned}"],
    ],
    ["1. First\n   $$\n   x\n   $$\n2. Next\n\n> \\[\n> y^2\n> \\]", ["block y^2", "block x"]],
    ["| a |\n|-|\n| $P(A\\|B)$ |", ["P(A|B)"]],
    ["$$\nx = 1\n\nIt was never closed.\n\n$$\ny\n$$", ["block y"]],
    ["So\n\\begin{align*}\na\n\\end{align*}\nThen", ["block \\begin{align*}\na\n\\end{align*}"]],
    ["So $$\n\\begin{align}a\\end{align}\n$$.", ["\\begin{align}a\\end{align}"]],
    ["\uFEFF$x$\r\n\r\n$$\r\ny\r\n$$", ["block y", "x"]],
  ])("are read in %j", (source, formulas) => {
    expect(formulasIn(source)).toEqual(formulas);
  });

  test.each([
    "$5 and $10",
    "US$3 to $4",
    "$1.2M, up from $0.9M",
    "$5-$10, $5–$10 or $5/$10",
    "**$5** or **10$**",
    "5$ and 10$, or 5 $ and 10 $",
    "$5 a seat = 50 in US$.",
    "Price ($) and cost ($)",
    "价格$5，运费3$。",
    "| $5 | 6$ |\n|-|-|",
    "Rated $$ or $$$, and $$ to $$",
    "$$ Moderate\n$$$ Dear",
    "Set $HOME/$USER, $PATH:$(pwd), $API_KEY$ and $a=$b",
    "`$x$` and $5 for `y$`\n\n```\n$$x$$\n```",
    "\\$x\\$ and \\\\(y\\\\)",
    "As shown \\[1\\] \\[citation needed\\] \\(see the notes\\)",
  ])("are not read in %j", (source) => {
    expect(formulasIn(source)).toEqual([]);
  });
});

test("a line break in a cell may be written as a character reference", () => {
  const types = descendantsOf(parseAnswer("| a |\n|-|\n| one&#10;two |")).map(({ type }) => type);
  expect(types.slice(-3)).toEqual(["text", "break", "text"]);
});

test("figures in <sub> and <sup> are lowered and raised, and any other HTML stays", () => {
  const [{ children }] = parseAnswer("CO<sub>2</sub> 10<sup>-19</sup> <sup>a</sup>").children;
  expect(children.map(({ value }) => value).join("")).toBe("CO₂ 10⁻¹⁹ <sup>a</sup>");
});
