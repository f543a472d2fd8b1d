import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { diagramSvg } from "./diagram-svg";
import { drawFigure } from "./draw-figure";

const ELSEWHERE = "https://elsewhere.test/a";
const bodyOf = (html: string) => parseHTML(`<html><body>${html}</body></html>`).document.body;

describe("a diagram", () => {
  test.each([
    "flowchart LR\n  A[Label (net)] --> B[(Store)]",
    "sequenceDiagram\n  A->>B: Label",
    "stateDiagram-v2\n  [*] --> Label",
    "classDiagram\n  Label <|-- B",
    "erDiagram\n  Label ||--o{ B : has",
    "gantt\n  dateFormat YYYY-MM-DD\n  Label :2027-01-04, 10d",
    'pie\n  "Label" : 4\n  "B" : 6',
    "mindmap\n  root\n    Label",
    "timeline\n  2020 : Label",
    "xychart-beta\n  x-axis [Label, B]\n  bar [1, 2]",
    "quadrantChart\n  Label: [0.3, 0.6]",
  ])("%j is drawn as plain SVG, in either theme", async (source) => {
    const { svg, width, height } = await diagramSvg(source, "light");
    expect(svg).toMatch(/>Label[^<]*<\/t(ext|span)>/);
    expect(svg).toContain(`width="${width}" height="${height}"`);
    expect(svg).not.toMatch(/foreignObject|var\(/);
    expect((await diagramSvg(source, "dark")).svg).not.toBe(svg);
  });

  test.each([
    ["graph TD\n  A --> B{Grant (30%)?}", "Grant (30%)?"],
    ["graph TD\n  A -->|Yes (June)| B((Live))", "Yes (June)"],
    ["graph TD\n  A --> B(Lease (PPA)) --> C[(Store)]", "Lease (PPA)"],
    ["graph TD\n  subgraph Build (May)\n  A\n  end", "Build (May)"],
    ['graph TD\n  甲[Say "yes" (now)]', 'Say "yes" (now)'],
    ["pie title Costs\n  Labour (net) : 45\n  Panels: 55%", "Labour (net)"],
  ])("%j is drawn, though a label lacks its quotes", async (source, label) => {
    expect(bodyOf((await diagramSvg(source, "light")).svg).textContent).toContain(label);
  });

  test("is the same with or without a model's settings, and has no links", async () => {
    const { svg } = await diagramSvg("flowchart TD\n  A --> B", "light");
    const settings = `{"theme": "forest", "themeCSS": "@import url(${ELSEWHERE});"}`;
    for (const before of [`%%{init: ${settings}}%%`, `---\nconfig: ${settings}\n---`]) {
      expect((await diagramSvg(`${before}\nflowchart TD\n  A --> B`, "light")).svg).toBe(svg);
    }
    const active = `flowchart TD\n  A --> B\n  click A "${ELSEWHERE}"\n  click B call alert(1)`;
    expect((await diagramSvg(active, "light")).svg).not.toMatch(/elsewhere|alert/);
  });

  test("labels only as many dates as fit", async () => {
    const { svg } = await diagramSvg("gantt\n  dateFormat YYYY-MM-DD\n  A :2027-01-04, 38d", "light");
    expect(svg.match(/>2027-/g)).toHaveLength(5);
  });

  test.each([
    ["broken", "flowchart TD\n  A -->"],
    ["showing an image", `flowchart TD\n  A --> B@{ img: "${ELSEWHERE}" }`],
    ["of another kind", "gitGraph\n  commit"],
    ["too large", `flowchart TD\n${Array.from({ length: 400 }, (_, n) => `n${n} --> n${n + 1}`).join("\n")}`],
  ])("that is %s is not drawn", async (_, source) => {
    expect(await drawFigure({ kind: "diagram", source })).toBeUndefined();
  });
});

describe("a formula", () => {
  const draw = (source: string) => drawFigure({ kind: "formula", source, display: true });

  test("has MathML, and keeps what follows a percentage", async () => {
    const math = bodyOf(await draw("\\frac{a}{b} = 5% + c")).querySelector("math mrow");
    expect(math.querySelector("mfrac").textContent).toBe("ab");
    expect(math.textContent).toBe("ab=5%+c");
  });

  test("may have prices, punctuation in its words, and a label", async () => {
    const html = await draw("\\text{R&D(%)} = $2,000 + \\$1 + \\text{if$1<x$} \\label{eq:a}");
    expect(bodyOf(html).querySelector("math mrow").textContent).toBe("R&D(%)=$2,000+$1+if1<x");
    expect(bodyOf(html).querySelector(".mord > .mpunct").textContent).toBe(",");
  });

  test.each([
    "\\frac{a",
    `\\href{${ELSEWHERE}}{a}`,
    `\\includegraphics{${ELSEWHERE}}`,
    "\\htmlStyle{position:fixed}{a}",
    "\\def\\a{\\a\\a}\\a",
    "x+".repeat(2000),
  ])("%# is not drawn", async (source) => expect(await draw(source)).toBeUndefined());
});

test("code is coloured and stays text", async () => {
  const source = 'def f():\n\n    return "</code><img src=x>"';
  const code = bodyOf(await drawFigure({ kind: "code", source, language: "py" }));
  expect(code.textContent).toBe(source);
  expect(code.querySelector(":not(span)")).toBeNull();
  expect(new Set([...code.children].map((span) => span.getAttribute("style"))).size).toBeGreaterThan(2);
});
