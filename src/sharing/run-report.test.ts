import fc from "fast-check";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { expect, test } from "vitest";
import { initialState } from "../engine/journal/state";
import { plan } from "../testing/build-plan";
import { TestEditor } from "../testing/test-editor";
import { runReport } from "./run-report";

const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)];
const read = (report: string) => nodesIn(unified().use(remarkParse).use(remarkGfm).parse(report));
const wordsIn = (node) =>
  nodesIn(node)
    .map(({ value = "" }) => value)
    .join("");
const sections = (nodes) => nodes.filter(({ type, depth }) => type === "heading" && depth <= 2).map(wordsIn);
const done = (outcome: string) => ({ state: "DONE" as const, outcome });
const reportOf = (...args: Parameters<typeof plan>) => runReport(initialState(plan(...args)));

test("a finished run gives its goal, its answer once, each outcome and its cost", async () => {
  const editor = await TestEditor.open(plan("a>b"), { prices: { small: { input: 1000, output: 1000 } } });
  editor.model.on("b", "# Verdict\n\nTake the **second**.");
  await editor.approveAndRun();
  const report = runReport(editor.live.state);
  expect(sections(read(report))).toEqual(["Test plan", "Goal", "Answer", "Subtasks", "Cost"]);
  expect(report).toContain("2 of 2 subtasks done.");
  expect(report).toContain("## Goal\n\nReach the test goal");
  expect(report).toContain("## Answer\n\n### Verdict\n\nTake the **second**.");
  expect(report.match(/Take the/g)).toHaveLength(1);
  expect(report).toMatch(/### 1\. Step a\n\n- \*\*State\*\*: Done · .* · 120 tokens · small\n\n.*\n\nOutcome of a/);
  expect(report).toContain("| Doing subtasks | 1 | 100 | 20 | $0.12 |");
  expect(report).toContain("| In all | 2 | 200 | 40 | $0.12+ |");
});

test("a run that failed says what, why and what that blocks, and claims no answer", async () => {
  const editor = await TestEditor.open(plan("a>b>c d"));
  editor.model.on("a", { status: 400, error: { message: "The prompt was refused" } });
  await editor.approveAndRun();
  const report = runReport(editor.live.state);
  expect(report).toContain("1 of 4 subtasks done, 1 failed.");
  expect(report).toContain("There is no answer yet");
  expect(report).toMatch(
    /## What failed\n\n- \*\*Step a\*\*: .*The prompt was refused.*\n {2}It blocks “Step b” and “Step c”/,
  );
  expect(report).toContain("| Step b | To do (blocked) | 1 |");
});

test("an outcome that no longer holds is called stale", () => {
  const report = reportOf("a", { a: { ...done("Old"), fingerprint: "of something else" } });
  expect(report).toContain("0 of 1 subtask done, 1 stale.");
  expect(report).toContain("There is no answer yet");
});

test("each outcome keeps its own links and footnotes, and loads no image", () => {
  const cited = (site: string) =>
    done(`[See][1][^n] ![chart](https://${site}/c.png)\n\n[1]: https://${site}\n\n[^n]: On ${site}`);
  const nodes = read(reportOf("a>c b>c", { a: cited("a.test"), b: cited("b.test") }));
  const of = (wanted: string) => nodes.filter(({ type }) => type === wanted);
  expect(of("link").map(({ url }) => url)).toEqual([
    "https://a.test",
    "https://a.test/c.png",
    "https://b.test",
    "https://b.test/c.png",
  ]);
  expect(of("footnoteReference").map(({ identifier }) => identifier)).toEqual(["1-n", "2-n"]);
  expect(of("footnoteDefinition").map(({ identifier }) => identifier)).toEqual(["1-n", "2-n"]);
});

test("an outcome nested absurdly deep is kept as it is", () => {
  for (const deep of [`${">".repeat(20_000)} word`, `${"*a ".repeat(100)}word${" a*".repeat(100)}`]) {
    expect(read(reportOf("a>b", { a: done(deep) })).find(({ type }) => type === "code").value).toBe(deep);
  }
});

test("no text changes the report's sections or table, or brings in HTML, an image or a script link", () => {
  const pieces = [
    "```",
    "~~~",
    "\n",
    "\n\n",
    "\r",
    "# ",
    "## Cost",
    "===",
    "---",
    "|",
    "\\",
    "<!--",
    "<script>",
    "<b>",
    "![x](http://x.test)",
    "[x](javascript:x)",
    "[x]: y",
    "[^1]",
    "> ",
    "- ",
    "    ",
    "*",
    "`",
    "word",
    "字",
    "!",
    "<",
    "&lt;",
    "www.x.test",
  ];
  const awkward = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 10 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(awkward, awkward, (words, outcome) => {
      const failed = { name: words, state: "ABANDONED", abandonedBy: "failure", reason: words } as const;
      const subject = plan("a>b", {
        a: { name: words, description: words, group: [words], ...done(outcome) },
        b: failed,
      });
      const nodes = read(
        runReport(initialState({ ...subject, name: words, description: words, assumptions: [words] })),
      );
      expect(sections(nodes).slice(1)).toEqual(["Goal", "Answer", "What failed", "Subtasks", "Cost"]);
      expect(nodes.filter(({ type, depth }) => type === "heading" && depth === 3)).toHaveLength(2);
      expect(nodes.find(({ type }) => type === "table").children.map(({ children }) => children.length)).toEqual([
        4, 4, 4,
      ]);
      expect(nodes.filter(({ type, url }) => /html|image|^definition/.test(type) || /^javascript/.test(url))).toEqual(
        [],
      );
    }),
    { seed: 9, numRuns: 100 },
  );
});
