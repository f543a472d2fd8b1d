import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tableIn } from "../../formats/rows/tables";
import { estimateFor } from "../../insights/estimate/estimate";
import { forecastOf } from "../../insights/estimate/forecast";
import { roleModelsOf } from "../../insights/estimate/role-models";
import { estimateTokens } from "../../llm/prompt";
import { reviseSubtask } from "../../plan/edits";
import { askForCritique } from "../../planning/checks/critic";
import { exportedPlan } from "../../sharing/exported-plan";
import { plan } from "../../testing/build-plan";
import { contract, fact, factsIn, filler, repeatFacts } from "../../testing/planted-facts";
import { reply } from "../../testing/replies";
import { TestEditor } from "../../testing/test-editor";
import { allow, endRun, redo } from "../scheduler/actions";
import { answerOf, toFilePlan } from "../status/answer";
import { answerCaveats } from "../status/caveats";
import { partsOf } from "./parts";
import { totalTokens } from "./prompt-section";

const AT_8K = { contextTokens: 8192 };
const LEASE = { name: "lease.txt", text: contract(60, 850) };

async function opened(drawn, endpoint) {
  const editor = await TestEditor.open(drawn, endpoint);
  await allow(editor.live, { budget: { tokens: 1e8 } });
  editor.model.on("*", repeatFacts);
  return editor;
}
const reading = (document, endpoint, fields) =>
  opened({ ...plan("a", fields && { a: fields }), attachedDocuments: [document] }, endpoint);
const factsAnswered = (editor) => factsIn(answerOf(editor.plan) ?? "").length;
const noteCalls = (editor) => editor.model.requestsFor("notes").length;
const longestPrompt = ({ model }) => Math.max(...model.requests.map(({ prompt }) => estimateTokens(prompt)));

/** Leaves that are done, each with 2 kB around its fact, and the subtasks that are drawn after them. */
function leaves(amount, joinOf, rest = "") {
  const ids = Array.from({ length: amount }, (_, at) => `l${at}`);
  const done = ids.map((id, at) => [id, { state: "DONE", outcome: `${filler(1000)} ${fact(at)} ${filler(1000)}` }]);
  return plan(
    `${ids.map((id, at) => (joinOf ? `${id}>${joinOf(at)}` : id)).join(" ")} ${rest}`,
    Object.fromEntries(done),
  );
}

describe("a document", () => {
  test("that fits is given whole, in one call", async () => {
    const editor = await reading(LEASE, { contextTokens: 32_000 });
    await editor.approveAndRun();
    expect(editor.model.order).toEqual(["a"]);
    expect(editor.model.requests[0].prompt).toContain(LEASE.text);
  });

  test("of 4 MB is read at 8k of context, in calls that grow linearly and keep to the slots", async () => {
    const run = async (clauses) => {
      const editor = await reading({ name: "book.txt", text: contract(clauses, 8000) }, { ...AT_8K, slots: 3 });
      editor.model.on("notes", (request) => ({ text: repeatFacts(request), ms: 1000, pieces: 1 }));
      await editor.approveAndRun();
      expect(factsAnswered(editor)).toBe(clauses);
      expect(longestPrompt(editor)).toBeLessThan(8192 * 0.71);
      expect(editor.model.mostAtOnce).toBe(3);
      expect(answerCaveats(editor.plan)).toEqual([]);
      return noteCalls(editor);
    };
    const [tenth, whole] = [await run(50), await run(500)];
    expect(whole).toBeLessThanOrEqual(11 * tenth);
    expect(whole).toBeLessThan(330);
  });

  test("is read in parts when only the provider's refusal reports the context", async () => {
    const editor = await reading(LEASE);
    const error = { message: "This model's maximum context length is 8192 tokens." };
    editor.model.on("*", (request) => (request.prompt.length > 30_000 ? { status: 400, error } : repeatFacts(request)));
    await editor.approveAndRun();
    expect(factsAnswered(editor)).toBe(60);
  });

  test("is read by several subtasks within the slots, from prompts that begin alike", async () => {
    const editor = await opened(
      { ...plan("a b", { b: { persona: "A lawyer" } }), attachedDocuments: [LEASE] },
      { ...AT_8K, slots: 2 },
    );
    editor.model.on("notes", (request) => ({ text: repeatFacts(request), ms: 1000 }));
    await editor.approveAndRun();
    const starts = editor.model
      .requestsFor("notes")
      .map(({ prompt }) => prompt.slice(0, prompt.lastIndexOf("</document>")));
    expect(new Set(starts).size).toBe(starts.length / 2);
    expect(editor.model.mostAtOnce).toBe(2);
  });

  test("that fits comes before all that is a subtask's own, so that a provider can cache it", async () => {
    const editor = await opened({ ...plan("a>b", { b: { persona: "A lawyer" } }), attachedDocuments: [LEASE] });
    await editor.approveAndRun();
    const [a, b] = editor.model.requests.map(({ prompt }) => prompt.slice(0, prompt.lastIndexOf("</document>")));
    expect(a).toContain(LEASE.text);
    expect(b).toBe(a);
  });

  test("that is long and given whole is not stored again with each prompt", async () => {
    const editor = await reading({ name: "book.txt", text: contract(100, 8000) });
    await editor.approveAndRun();
    expect(factsAnswered(editor)).toBe(100);
    expect(JSON.stringify(await editor.live.entries(1)).length).toBeLessThan(10_000);
  });

  test("with pages that have no text says which", async () => {
    const editor = await reading({ name: "scan.pdf", text: "Cover\f\f\fEnd" });
    await editor.approveAndRun();
    expect(editor.model.requests[0].prompt).toContain("no text could be read from pages 2 to 3");
    expect(editor.model.requests[0].prompt).toContain("[Page 4]\nEnd");
  });

  test("that is a table is totalled from every row once, with its header over each part", async () => {
    const rows = Array.from({ length: 5000 }, (_, at) => `${at},"Shop ${at},\nLeeds",${at % 97}\r\n`);
    const editor = await reading(
      { name: "sales.csv", text: `Sales in May\r\nid,shop,amount\r\n${rows.join("")}` },
      AT_8K,
    );
    editor.model.on("*", ({ prompt }) => {
      const amounts = [...prompt.matchAll(/(?:Leeds",|Subtotal )(\d+)/g)].map(([, amount]) => Number(amount));
      return `Subtotal ${amounts.reduce((sum, amount) => sum + amount, 0)}`;
    });
    await editor.approveAndRun();
    expect(answerOf(editor.plan)).toBe(`Subtotal ${rows.reduce((sum, _, at) => sum + (at % 97), 0)}`);
    expect(editor.model.requestsFor("notes").length).toBeGreaterThan(1);
    expect(editor.model.requestsFor("notes").every(({ prompt }) => prompt.includes("id,shop,amount"))).toBe(true);
    expect(editor.model.requestsFor("a")[0].prompt).toContain(
      'a table of 5,000 rows and 3 columns: ["id","shop","amount"]',
    );
  });

  test.each([
    ["cuts it, with the size typed", 5000, AT_8K],
    ["cuts it, with the size unknown", 5000, {}],
    ["has no room left to reply", 870, AT_8K],
  ])("of figures that take a token each is totalled whole by a server that %s", async (_, amount, endpoint) => {
    const rows = Array.from({ length: amount }, (_, at) => `${10_000 + at},${10 + (at % 89)}\n`);
    const editor = await reading({ name: "sales.csv", text: `id,amount\n${rows.join("")}` }, endpoint);
    editor.model.on("*", ({ prompt }) => {
      const figures = prompt.match(/^\d+,\d+\n/gm) ?? [];
      const frame = estimateTokens(prompt.replace(/^\d+,\d+\n/gm, ""));
      const input = Math.min(8192, frame + figures.join("").length);
      const read = figures.slice(0, (input - frame) / 9).join("");
      const amounts = [...read.matchAll(/,(\d+)/g), ...prompt.matchAll(/Subtotal (\d+)/g)];
      const text = `Subtotal ${amounts.reduce((sum, [, one]) => sum + Number(one), 0)}`;
      const isCut = input < 8192 && input + 200 > 8192;
      const usage = { prompt_tokens: input, completion_tokens: isCut ? 8192 - input : 200 };
      return isCut ? { text: "Sub", finish: "length", usage } : { text, usage };
    });
    await editor.approveAndRun();
    expect(answerOf(editor.plan)).toBe(`Subtotal ${rows.reduce((sum, _, at) => sum + 10 + (at % 89), 0)}`);
  });

  test("is searched or left out only where the subtask says so, and a change of that holds it", async () => {
    const rules = { name: "rules.txt", text: `${contract(60, 850)}\n\nThe deposit is 900 pounds.` };
    const editor = await reading(rules, undefined, {
      description: "Find the deposit",
      documentUse: { "rules.txt": "search" },
    });
    const next = async (documentUse) => {
      await editor.edit(reviseSubtask("a", { documentUse }));
      expect(answerOf(editor.plan)).toBeUndefined();
      await editor.approveAndRun();
    };
    await editor.approveAndRun();
    await next({ "rules.txt": "none" });
    await next(null);
    const [searched, unread, whole] = editor.model.requests.map(({ prompt }) => prompt);
    expect([searched, unread, whole].map((prompt) => prompt.includes("900 pounds"))).toEqual([true, false, true]);
    expect(factsIn(searched).length).toBeLessThan(10);
    expect(searched).toContain("only the passages that best match");
    expect(unread).toContain('You are not given "rules.txt"');
    expect(factsIn(whole)).toHaveLength(60);
  });
});

describe("outcomes", () => {
  test.each([
    ["a subtask", leaves(1000, () => "join")],
    ["the merge", leaves(1000)],
  ])("a thousand reach %s at 8k of context", async (_, drawn) => {
    const editor = await opened(drawn, AT_8K);
    await editor.approveAndRun();
    expect(factsAnswered(editor)).toBe(1000);
    expect(noteCalls(editor)).toBeLessThan(160);
    expect(longestPrompt(editor)).toBeLessThan(8192 * 0.71);
  });

  test("are condensed in further stages when the notes are long too", async () => {
    const editor = await opened(
      leaves(200, () => "join"),
      AT_8K,
    );
    editor.model.on("notes", (request) => `${repeatFacts(request)} ${filler(3000)}`);
    await editor.approveAndRun();
    expect(factsAnswered(editor)).toBe(200);
    expect(
      editor.model.requestsFor("notes").filter(({ prompt }) => prompt.includes("<notes name")).length,
    ).toBeGreaterThan(1);
  });

  test("that the answer depends on directly come first and whole, and those behind them use what is left", async () => {
    const editor = await opened(
      leaves(250, (at) => `s${at % 4}`, "s0>report s1>report s2>report s3>report"),
      AT_8K,
    );
    const summary = (request) => `${repeatFacts(request)} ${filler(3000)} The end of ${request.about}.`;
    for (const id of ["s0", "s1", "s2", "s3"]) editor.model.on(id, summary);
    await editor.approveAndRun();
    const [{ prompt }] = editor.model.requestsFor("report");
    const shown = prompt.match(/(?<=<outcome name="Step )\w+/g);
    expect(shown.slice(0, 4)).toEqual(["s0", "s1", "s2", "s3"]);
    for (const id of shown) expect(prompt).toContain(editor.subtask(id).outcome);
    expect(prompt).toContain(`no room for ${254 - shown.length} earlier outcomes`);
    expect(prompt).not.toContain("<notes name");
    expect(factsAnswered(editor)).toBe(250);
  });

  test("behind an abandoned subtask all reach the answer, since nothing else speaks for them", async () => {
    const drawn = leaves(50, () => "summary", "summary>report");
    const editor = await opened(drawn, AT_8K);
    await editor.edit(reviseSubtask("summary", { state: "ABANDONED" }));
    await editor.approveAndRun();
    expect(factsAnswered(editor)).toBe(50);
  });

  test("stay whole beside a document that does not", async () => {
    const editor = await opened({ ...leaves(4, () => "join"), attachedDocuments: [LEASE] }, AT_8K);
    await editor.approveAndRun();
    const [{ prompt }] = editor.model.requestsFor("join");
    for (const id of ["l0", "l1", "l2", "l3"]) expect(prompt).toContain(editor.subtask(id).outcome);
  });

  test("all inform a question about the results", async () => {
    const editor = await opened(leaves(100), AT_8K);
    editor.model.on("revision", reply("", { read: ["outcomes"] }), (request) => reply(repeatFacts(request)));
    expect(factsIn((await editor.say("Which?")).reason)).toHaveLength(100);
  });
});

describe("a plan that is too large for the context", () => {
  function wide(amount, description) {
    const drawn = leaves(amount, () => "join");
    const subtasks = drawn.subtasks.map((subtask) => ({ ...subtask, description, complexity: "high" }));
    return { ...drawn, subtasks, settings: { coverage: true } };
  }

  test.each([
    [1000, undefined],
    [30, "调查这个题目并写出结果。".repeat(15)],
  ])("is reviewed and judged for coverage, with %d outcomes at its join", async (amount, description) => {
    const editor = await opened(wide(amount, description), AT_8K);
    editor.model.on("coverage", '{"coverage":1}');
    await editor.approveAndRun();
    expect(editor.model.requestsFor("verdict join")[0].prompt).toContain(
      `${editor.subtask("join").outcome}\n</outcome>`,
    );
    expect(editor.plan.coverageRounds).toMatchObject([{ coverage: 1 }]);
    expect(longestPrompt(editor)).toBeLessThan(8192 * 0.71);
  });

  test("keeps the dependencies of a join that the reviewer rewrites without having seen them", async () => {
    const editor = await opened({ ...wide(1000), settings: {} }, AT_8K);
    await allow(editor.live, { autoAccept: true });
    const upsert = [{ id: "join", description: "Make a table", dependsOn: ["l999"] }];
    editor.model.on("verdict", JSON.stringify({ action: "replan", upsert }), '{"action":"continue"}');
    await editor.approveAndRun();
    expect(editor.subtask("join").description).toBe("Make a table");
    expect(factsAnswered(editor)).toBe(1000);
  });

  test("reaches the critic with every subtask", async () => {
    const drawn = leaves(200);
    const subtasks = drawn.subtasks.map((subtask, at) => ({ ...subtask, description: `${filler(300)} ${fact(at)}` }));
    const editor = await opened({ ...drawn, subtasks }, AT_8K);
    editor.model.on("critique", '{"findings":[]}');
    const asking = { model: editor.models.reviewer, signal: new AbortController().signal, now: 0 };
    await editor.clock.finish(askForCritique(editor.plan, asking));
    expect(factsIn(editor.model.requestsFor("critique")[0].prompt)).toHaveLength(200);
    expect(longestPrompt(editor)).toBeLessThan(8192 * 0.71);
  });
});

test("the reviewer is told all that the executor was, and when it has only notes on the outcome", async () => {
  const groupDetails = [{ path: ["API"], description: "Use REST" }];
  const editor = await opened({ ...plan("a", { a: { group: ["API"], complexity: "high" } }), groupDetails }, AT_8K);
  editor.model.on("a", "Short", contract(20, 1000));
  await editor.approveAndRun();
  await redo(editor.live, ["a"], "Make it longer.");
  await editor.resume();
  const [first, second] = editor.model.requestsFor("verdict a").map(({ prompt }) => prompt);
  expect(first).toMatch(/Use REST.*Its outcome is the one named/s);
  expect(second).toMatch(/Make it longer\..*is among the notes/s);
});

describe("notes", () => {
  const BOOK = { name: "book.txt", text: contract(40, 8000) };
  async function stoppedHalfway() {
    const editor = await reading(BOOK, { ...AT_8K, slots: 1 });
    editor.model.on("notes", (request) => ({ text: repeatFacts(request), ms: 1000, pieces: 1 }));
    await editor.approve();
    await editor.start();
    await editor.clock.advance(10_500);
    await endRun(editor.live, "stopped");
    return editor;
  }
  async function callsForAll() {
    const editor = await reading(BOOK, AT_8K);
    await editor.approveAndRun();
    return noteCalls(editor);
  }

  test("are not paid for again after Stop", async () => {
    const editor = await stoppedHalfway();
    await editor.resume();
    expect(noteCalls(editor)).toBe((await callsForAll()) + 1);
    expect(factsAnswered(editor)).toBe(40);
  });

  test("go into the plan's file until there is an outcome, and the file alone goes on from them", async () => {
    const editor = await opened(JSON.parse(JSON.stringify(toFilePlan((await stoppedHalfway()).live.state))), AT_8K);
    await editor.approveAndRun();
    expect(noteCalls(editor)).toBe((await callsForAll()) - 10);
    expect(factsAnswered(editor)).toBe(40);
    expect(JSON.stringify(toFilePlan(editor.live.state))).not.toContain("notesSoFar");
  });

  test("are taken by a small model on short parts, which are quoted and cannot close their quotes", async () => {
    const editor = await reading({ name: "lease.txt", text: `"""\n${LEASE.text}` }, { preset: "builtin" });
    await editor.approveAndRun();
    for (const { prompt } of editor.model.requestsFor("notes")) {
      expect([estimateTokens(prompt) < 1200, prompt.match(/"""/g).length]).toEqual([true, 2]);
    }
    expect(noteCalls(editor)).toBeGreaterThan(10);
    expect(factsAnswered(editor)).toBe(60);
  });

  test("on a document that was removed since do not go into the file", async () => {
    const editor = await stoppedHalfway();
    await editor.edit(() => ({
      author: "user",
      reason: "",
      ops: [{ type: "set-plan", fields: { attachedDocuments: null } }],
    }));
    expect(factsIn(JSON.stringify(exportedPlan(toFilePlan(editor.live.state))))).toEqual([]);
  });

  test("count against the budget, and the run goes on from them when it is raised", async () => {
    const editor = await reading(BOOK, { ...AT_8K, slots: 1 });
    editor.model.on("*", (request) => ({ text: repeatFacts(request), noUsage: true }));
    await allow(editor.live, { budget: { tokens: 30_000 } });
    expect(await editor.approveAndRun()).toEqual({ why: "over-budget" });
    expect(noteCalls(editor)).toBeLessThan(9);
    await allow(editor.live, { budget: { tokens: 1e6 } });
    await editor.resume();
    expect([noteCalls(editor), factsAnswered(editor)]).toEqual([await callsForAll(), 40]);
  });

  test("are taken again only on the part that an edit changed", async () => {
    const editor = await opened(
      leaves(100, () => "join"),
      AT_8K,
    );
    await editor.approveAndRun();
    const before = noteCalls(editor);
    await editor.edit(reviseSubtask("l50", { outcome: `${filler(1000)} ${fact(777)} ${filler(1000)}` }));
    await editor.approveAndRun();
    expect(noteCalls(editor)).toBe(before + 1);
    expect(answerOf(editor.plan)).toContain(fact(777));
  });

  test("serve the reviewer too, and are taken again for what the reviewer or the user asks", async () => {
    const editor = await reading(LEASE, AT_8K, { complexity: "high" });
    editor.model.on("verdict", JSON.stringify({ action: "retry", reason: "Give the dates." }), '{"action":"continue"}');
    await editor.approveAndRun();
    await redo(editor.live, ["a"], "Give the sums.");
    await editor.resume();
    const asked = editor.model
      .requestsFor("notes")
      .map(({ prompt }) => /Give the (\w+)\./.exec(prompt)?.[1] ?? "first");
    expect(asked).toEqual(["first", "dates", "sums"].flatMap((what) => Array(asked.length / 3).fill(what)));
    expect(editor.model.requestsFor("verdict a")[0].prompt.match(/<notes name/g)).toHaveLength(asked.length / 3);
  });

  test("that are cut off are taken again on halves", async () => {
    const editor = await reading(LEASE, AT_8K);
    editor.model.on("notes", (request) =>
      request.prompt.length > 13_000 ? { text: "F0Z", finish: "length" } : repeatFacts(request),
    );
    await editor.approveAndRun();
    expect(factsAnswered(editor)).toBe(60);
  });

  test.each([
    "Left out: clauses 10 to 17",
    "- **Left out**: clauses 10 to 17",
    "Left out: nothing\nClause 9.\nLeft out:\nclauses 10 to 17",
    "遗漏：无\n遗漏：clauses 10 to 17",
  ])("that admit %j give the answer a caveat", async (admission) => {
    const editor = await reading(LEASE, AT_8K);
    editor.model.on("notes", `Clauses 1 to 9.\n${admission}`, repeatFacts);
    await editor.approveAndRun();
    expect(answerCaveats(editor.plan)).toEqual([expect.stringMatching(/left this out: clauses 10 to 17$/)]);
  });

  test.each([
    ["are empty", () => ({ text: "" }), "were empty"],
    ["never get shorter", ({ prompt }) => prompt.slice(prompt.indexOf("# Goal")), "even as notes"],
  ])("that %s fail the subtask, with the cause", async (_, script, cause) => {
    const editor = await reading(LEASE, AT_8K);
    editor.model.on("notes", script);
    await editor.approveAndRun();
    expect(editor.subtask("a")).toMatchObject({ state: "ABANDONED", reason: expect.stringContaining(cause) });
    expect(editor.model.requestsFor("a")).toEqual([]);
  });

  test("are in the estimate", async () => {
    const editor = await reading({ name: "book.txt", text: contract(100, 8000) }, AT_8K);
    const roleModels = roleModelsOf({
      baseUrl: "http://model.test/v1",
      plannerModel: "big",
      executorModel: "small",
      ...AT_8K,
    });
    const { calls, tokens, readers } = estimateFor(editor.plan, forecastOf(roleModels, []));
    editor.model.on("*", (request) => ({ text: `${repeatFacts(request)} ${filler(1200)}`, noUsage: true }));
    await editor.approveAndRun();
    const { input, output } = editor.live.state.usage;
    for (const [{ low, high }, actual] of [
      [calls, editor.model.requests.length],
      [tokens, input + output],
    ]) {
      expect(actual).toBeGreaterThanOrEqual(low);
      expect(actual).toBeLessThanOrEqual(high);
      expect(high / low).toBeLessThan(3);
    }
    expect(readers).toBe(1);
  });
});

test("a goal that alone fills the context is refused by name, before any call", async () => {
  const editor = await opened({ ...plan("a"), description: filler(40_000), attachedDocuments: [LEASE] }, AT_8K);
  await editor.edit(() => ({
    author: "user",
    reason: "",
    ops: [{ type: "set-plan", fields: { settings: { review: "never" } } }],
  }));
  await editor.approveAndRun();
  expect(editor.subtask("a").reason).toContain("Attach long text as a document");
  expect(editor.model.requests).toEqual([]);
});

describe("parts", () => {
  test("hold all of any text, in order, and none is too long", () => {
    const run = fc.tuple(fc.constantFrom("word ", "x", "雨", "😀", "。", "\n", "\n# ", ". "), fc.nat(2000));
    const text = fc
      .array(run, { maxLength: 6 })
      .map((runs) => runs.map(([piece, times]) => piece.repeat(times)).join(""));
    fc.assert(
      fc.property(fc.array(text, { maxLength: 6 }), fc.integer({ min: 200, max: 2000 }), (texts, tokens) => {
        const parts = partsOf(
          texts.map((text) => ({ tag: "input", title: "名".repeat(200), text })),
          tokens,
        );
        expect(parts.flatMap((part) => part.map(({ text }) => text)).join("")).toBe(texts.join(""));
        expect(parts.filter((part) => totalTokens(part) > tokens)).toEqual([]);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test("of a table with no header offer its first row to be counted only once", () => {
    const text = Array.from({ length: 900 }, (_, at) => `${at},Leeds,7\n`).join("");
    const parts = partsOf([{ tag: "document", title: "sales.csv", text }], 1000).flat();
    expect(parts.length).toBeGreaterThan(3);
    expect(parts.map((part) => part.text.split("Count only the rows below.]\n").at(-1)).join("")).toBe(text);
  });

  test("of a Markdown table each have its header", () => {
    const text = `Prices\n\n| Item | Price |\n| --- | ---: |\n${"| Tea | 3 |\n".repeat(900)}`;
    const parts = partsOf([{ tag: "outcome", title: "Prices", text }], 1000).flat();
    expect(parts.length).toBeGreaterThan(3);
    expect(parts.every((part) => part.text.includes("| Item | Price |"))).toBe(true);
    expect(parts.flatMap((part) => part.text.match(/Tea/g))).toHaveLength(900);
  });
});

test.each([
  ["data.csv", "a;b\n1,5;2\n\n3;4\n", ["a", "b"], 2],
  ["data.tsv", "Title\t\n\t\na\tb\n1\t2", ["a", "b"], 1],
  ["names.csv", "name\nAda\nBo\n", ["name"], 2],
  ["book.xlsx", "Title,\na,b\n1,2", ["a", "b"], 1],
  ["book.xlsx: Q1 (2)", "tags; notes\nred; new\nblue; old", ["tags; notes"], 2],
  ["input", `a,b\n${"1,2\n".repeat(9)}`, ["a", "b"], 9],
  ["letter.txt", "Dear Ada, hello.\nYours, Bo\n", undefined, undefined],
])("the columns and rows of %s", (name, text, columns, rows) => {
  const table = tableIn(name, text);
  expect([table?.columns, table?.rows.length]).toEqual([columns, rows]);
});
