import { expect, test } from "vitest";
import { enterOutcome } from "../engine/executors/person/person-executor";
import { initialState } from "../engine/journal/state";
import { toFilePlan } from "../engine/status/answer";
import { plan } from "../testing/build-plan";
import { TestEditor } from "../testing/test-editor";
import { citedAnswer } from "./cited-answer";
import { runReport } from "./run-report";

const FOUND = "https://found.test/Bridge_(tall)";
const LIST = `## Sources read\n\n1. [Tall \\[bridges\\]](https://found.test/Bridge_\\(tall\\))`;

async function answered(answer: string, fields = {}, result = {}) {
  const editor = await TestEditor.open({ ...plan("a>b", { a: { tools: ["look"] } }), ...fields });
  const sources = [{ title: "Tall [bridges]", url: FOUND }];
  const call = async ({ url }) => ({ text: "See also https://named.test/page.", sources, ...(url && result) });
  const look = { name: "look", description: "Looks.", parameters: {}, provider: "Test", harmless: true, call };
  editor.registry = { tools: () => [look], allows: () => true };
  // The second call always returns, since a subtask whose calls all fail has failed.
  const calls = [{ url: "https://guessed.test/" }, ...(result.failed ? [{}] : [])].map((input) => ({
    name: "look",
    input,
  }));
  editor.model.on("a", { calls }, "Notes").on("b", answer);
  await editor.approveAndRun();
  return editor;
}

test("the answer keeps its own layout, marks what no tool returned, and ends with its sources", async () => {
  const text = (mark: string) =>
    `* [One](${FOUND}#height), https://named.test/page, [two](https://no.test/a)${mark}, [three][3]${mark}\n` +
    `* https://no.test/b${mark}. ![Map](https://no.test/m.png)${mark} \`https://code.test\`\n\n[3]: https://no.test/c`;
  const { live } = await answered(text(""));
  expect(citedAnswer(live.state)).toBe(`${text(" (unverified)")}\n\n${LIST}`);

  const report = runReport(live.state);
  expect(report.match(/\(unverified\)/g)).toHaveLength(4);
  expect(report).toContain("### Sources read\n\n1. [Tall");
  expect(report).toContain("**Sources read**\n\n1. [Tall");
  expect(report).toContain("**Tool calls**: look");
});

test("an address that a tool only repeats, or fails on, stays unverified", async () => {
  for (const failed of [false, true]) {
    const { live } = await answered("[It](https://guessed.test/)", {}, { text: "https://guessed.test/", failed });
    expect(citedAnswer(live.state)).toContain("[It](https://guessed.test/) (unverified)");
  }
});

test("links from the goal, an input or a document are the user's own", async () => {
  const { live } = await answered("https://goal.test https://input.test https://paper.test https://other.test", {
    description: "Read https://goal.test.",
    inputs: { site: "https://input.test" },
    attachedDocuments: [{ name: "paper", text: "From (https://paper.test)" }],
  });
  expect(citedAnswer(live.state).match(/\S+ \(unverified\)/g)).toEqual(["https://other.test (unverified)"]);
});

test("what a person wrote or supplied is not marked, also after an export, and a run's answer still is", async () => {
  const editor = await answered("<https://no.test/>");
  const reopened = () => initialState(toFilePlan(editor.live.state));
  expect(citedAnswer(reopened())).toContain("(unverified)");
  await editor.edit(enterOutcome("b", "See www.mine.test and https://mine.test/b", "2030-01-01T00:00:00Z"));
  for (const state of [editor.live.state, reopened()]) expect(citedAnswer(state)).not.toContain("unverified");
  const supplied = initialState(plan("a", { a: { state: "DONE", outcome: "https://mine.test" } }));
  expect(citedAnswer(supplied)).toBe("https://mine.test");
});

test("a fence that the answer leaves open does not swallow its sources", async () => {
  const { live } = await answered("Run:\n\n```sh\nls");
  expect(citedAnswer(live.state)).toBe(`Run:\n\n\`\`\`sh\nls\n\`\`\`\n\n${LIST}`);
});

test("a file's source becomes a link only if it is on the web", () => {
  const sources = [{ title: "<b>Notes</b>", url: "javascript:alert(1)" }];
  const state = initialState(plan("a", { a: { state: "DONE", outcome: "Yes", sources } }));
  expect(citedAnswer(state)).toBe("Yes\n\n## Sources read\n\n1. \\<b>Notes\\</b> `javascript:alert(1)`");
});

test("formulas and prices are exported as they were written", async () => {
  const text = "At $5, \\(a_1 * b\\) is $x_i$.\n\n$$\n\\frac{a_1}{b_2}\n$$\n\n| a |\n| - |\n| $P(A\\|B)$ |";
  const { live } = await answered(text);
  expect(citedAnswer(live.state)).toContain(text);
  expect(runReport(live.state)).toContain(text);
});

test("each unverified link of a long table is marked once, where it is", async () => {
  const text = (mark: string) =>
    `| [Name](https://no.test/h)${mark} |\n|-|\n${`| [a][r]${mark}, [b](${FOUND}) |\n`.repeat(150)}\n[r]: https://no.test/r`;
  const { live } = await answered(text(""));
  expect(citedAnswer(live.state)).toBe(`${text(" (unverified)")}\n\n${LIST}`);
});
