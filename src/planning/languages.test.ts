import { afterEach, expect, test } from "vitest";
import { currentLanguage, setLanguage, translate } from "../base/i18n";
import { addMessages, messageFor } from "../base/messages";
import { LivePlan } from "../engine/journal/live-plan";
import { fromPlainSnapshot, toPlainSnapshot } from "../engine/journal/snapshot";
import { allow } from "../engine/scheduler/actions";
import { toFilePlan } from "../engine/status/answer";
import { budgetLimitMessage } from "../engine/status/budget";
import { caveatsOf, withCaveats } from "../engine/status/caveats";
import { verdict } from "../testing/replies";
import { scriptedModels, TestEditor } from "../testing/test-editor";
import { makePlan } from "./make-plan";

/** A catalogue that has every message, between brackets. */
class Marking extends Map {
  size = 1;
  get(message) {
    return `⟪${message}⟫`;
  }
}

const ENGLISH = currentLanguage();
const MARKED = { tag: "en", catalogue: new Marking() };
afterEach(() => setLanguage(ENGLISH));

const LONG_REASON = `Thin. ${"More is needed. ".repeat(40)}`.trim();
const SUBTASKS = [
  { id: "a", name: "Step a", complexity: "high" },
  { id: "b", name: "Step b", dependsOn: ["a"] },
  { id: "c", name: "Step c", dependsOn: ["b"] },
  { id: "d", name: "Step d" },
];

/** A busy provider, a review that is never satisfied, a missing tool, a refusal and a budget that runs out. */
async function planAndRun(language) {
  setLanguage(language);
  const { clock, model, models } = scriptedModels();
  model.on("plan", "No JSON", JSON.stringify({ name: "Test", subtasks: SUBTASKS }));
  const options = { models, clock, newId: () => "id", signal: new AbortController().signal };
  const { plan } = await clock.finish(makePlan("Reach the goal", options));
  plan.subtasks[1].tools = ["mail"];

  const editor = await TestEditor.with({ split: false }, plan, { slots: 1 });
  editor.model.on("a", { status: 503 }, "Outcome of a").on("d", "Cannot complete: no data.");
  editor.model.on("verdict a", verdict("retry", { reason: LONG_REASON })).on("verdict d", "No JSON");
  await allow(editor.live, { budget: { tokens: 200 } });
  const endings = [await editor.approveAndRun()];
  const stopped = editor.live.state;
  await allow(editor.live, { budget: {} });
  endings.push(await editor.resume());

  const prompts = [...model.requests, ...editor.model.requests].map(({ body }) => body);
  const file = withCaveats(toFilePlan(editor.live.state));
  return { editor, stopped, record: { endings, prompts, file, entries: await editor.live.entries() } };
}

/** The sentences that users read in an entry. The reviewer's own reason is not one of Planvas's. */
function sentencesIn({ message, reason, caveat, failure, draft, decision }) {
  const all = [message, reason, caveat, failure?.reason, decision?.overruled, decision?.warning, draft?.caveats];
  return all.flat().filter(Boolean);
}

test("a run stores and sends the same in every language, and is read in the reader's", async () => {
  const english = await planAndRun(ENGLISH);
  const { editor, stopped, record } = await planAndRun(MARKED);
  expect(record.endings.map(({ why }) => why)).toEqual(["over-budget", "unfinished"]);
  expect(record).toEqual(english.record);
  expect(JSON.stringify(record)).not.toContain("⟪");
  const kinds = record.entries.filter((entry) => sentencesIn(entry).length > 0).map(({ type }) => type);
  expect(new Set(kinds)).toEqual(
    new Set(["set-back", "sent-back", "decided", "accepted", "drafted", "faltered", "failed"]),
  );

  // Forget each sentence's code and values, as a page that has just opened would not know them.
  addMessages(record.entries.flatMap(sentencesIn).map((code) => ({ code })));
  const snapshot = fromPlainSnapshot(JSON.parse(JSON.stringify(toPlainSnapshot(editor.live))));
  const read = async (length) => ({ ...(length === 0 && { snapshot }), entries: [] });
  const { state } = await LivePlan.open({ read, subscribe: () => () => {} }, editor.clock);

  for (const entry of record.entries) {
    for (const sentence of sentencesIn(entry)) {
      expect(entry.messages, sentence).toContainEqual(messageFor(sentence));
      expect(translate(sentence)).toMatch(/^⟪/);
    }
  }
  expect(caveatsOf(state.plan, state.plan.subtasks[1]).texts).toEqual([
    "⟪The tool “mail” was not available.⟫",
    expect.stringMatching(/^⟪“Step a”: ⟪Best effort\.⟫ ⟪?Thin\..*…⟫$/),
  ]);
  expect(budgetLimitMessage(stopped)).toBe("⟪The budget of ⟪200 tokens⟫ is spent.⟫");
  // A file that was written in English gains no caveat and loses none.
  expect(withCaveats(english.record.file)).toEqual(english.record.file);
});
