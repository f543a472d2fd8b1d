import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { allow } from "../../engine/scheduler/actions";
import { acceptProposal, rejectProposal } from "../../engine/scheduler/proposal-actions";
import { answerOf, lastSubtasks } from "../../engine/status/answer";
import { readPlanJson, writePlanJson } from "../../formats/plan-json";
import { removeSubtasks } from "../../plan/edits";
import { graphProblems } from "../../plan/problems";
import { takenPath, thoughtPathsOf } from "../../plan/thought-paths";
import { callsToExplore, explorationFrom } from "../../plan/thoughts";
import { arrows, plan } from "../../testing/build-plan";
import { placeIn, scriptExplorer } from "../../testing/scripted-explorer";
import { scriptedModels, TestEditor } from "../../testing/test-editor";
import { explorePlan, exploreSubtask } from "./explore";
import { takePath } from "./take-path";

const json = JSON.stringify;

function explorer(script = {}, endpoint = {}) {
  const { clock, model, models } = scriptedModels(endpoint);
  scriptExplorer(model, script);
  const { signal } = new AbortController();
  const explore = async (exploration = {}, options = {}) => {
    const exploring = { models, clock, signal, newId: () => "id", exploration: explorationFrom(exploration) };
    const made = await clock.finish(explorePlan("Cross the river", { ...exploring, ...options }));
    const [tree] = made.thoughtTrees;
    const thought = (id) => tree.thoughts.find((other) => other.id === id);
    return { plan: made, tree, thought, names: made.subtasks.map(({ name }) => name) };
  };
  return { model, clock, explore };
}

describe("exploring a goal", () => {
  test.each([false, true])("goes on from any point with only the missing calls (screening: %s)", async (screen) => {
    const script = { scores: { 1: 0.9, 3: 0.4, 1.1: "No idea" } };
    const stored = [];
    const onProgress = (progress) => stored.push(JSON.parse(json(progress)));
    const whole = await explorer(script, { slots: 1 }).explore({ screen }, { onProgress });

    for (const paid of [1, 5, 13, stored.length]) {
      const { model, explore } = explorer(script);
      const { tree, names } = await explore({ screen }, { progress: stored[paid - 1] });
      expect(model.requests).toHaveLength(stored.length - paid);
      expect([names, tree.calls]).toEqual([whole.names, whole.tree.calls]);
    }
  });

  test("prunes, follows the best two, and plans the path with the highest sum, which runs to an answer", async () => {
    const scores = { 1: 0.9, 2: 0.8, 3: 0.4, 1.1: 0.7, 1.2: 0.49, 2.1: 0.9, "2.1.3": 0.8, "2.1.1": 0.1 };
    const { model, explore } = explorer({ scores });
    const { plan, tree, thought, names } = await explore();

    expect(names).toEqual(["Step 2", "Step 2.1", "Step 2.1.3", "Write the answer"]);
    expect(takenPath(plan, tree).sum).toBe(2.5);
    expect(model.requestsFor("thoughts").map(placeIn)).toEqual(["", "1", "2", "2.1", "1.1"]);
    expect(["3", "1.2", "1.3", "1.1"].map((id) => thought(id).cut)).toEqual([
      "pruned",
      "pruned",
      "outranked",
      undefined,
    ]);
    expect(tree.calls).toEqual({ made: 20, most: 20, repairs: 0 });
    expect(readPlanJson(writePlanJson(plan), () => "new")).toEqual(plan);

    const editor = await TestEditor.open(plan);
    await editor.approveAndRun();
    expect(answerOf(editor.plan)).toBe("Outcome of Write the answer");
    expect(editor.model.requests.at(-1).prompt).toMatch(/Outcome of 2\n[\s\S]*complete answer to the goal/);
  });

  test("code weighs the ratings, however they are written, and not the model", async () => {
    const scores = {
      1: `Sure: ${json({ Progress: "80%", feasibility: "5/10", risk: 0.9, score: 1, reason: "Bold" })}`,
    };
    const { thought } = await explorer({ scores }).explore({ depth: 1 });
    expect(thought("1")).toMatchObject({ score: 0.57, reason: "Bold" });
  });

  test("every prompt has the goal and what was recalled", async () => {
    const { model, explore } = explorer();
    await explore({}, { recalled: [{ from: "document", title: "Map", text: "The ford is north" }] });
    expect(model.requests.filter(({ prompt }) => /Cross the river[\s\S]*ford is north/.test(prompt))).toHaveLength(20);
  });

  test.each([1, 4])("asks siblings side by side, within %i slots, and shows the tree growing", async (slots) => {
    const { model, explore } = explorer({ ms: 100 }, { slots });
    const sizes = new Set();
    await explore({}, { onPreview: ({ thoughtTrees }) => sizes.add(thoughtTrees[0].thoughts.length) });
    expect(model.mostAtOnce).toBe(slots);
    expect([...sizes]).toEqual([0, 3, 6, 9, 12, 15]);
  });

  test.each([
    [{ branches: 2, keep: 3, depth: 4 }, 27],
    [{ branches: 5, keep: 1, depth: 2, screen: true }, 22],
  ])("a full tree takes just the calls that were announced: %o", async (settings, calls) => {
    const { model, explore } = explorer({ branches: 9 });
    await explore(settings);
    expect([model.requests.length, callsToExplore(explorationFrom(settings))]).toEqual([calls, calls]);
  });

  test("the planner scores only what the executor's model lets through", async () => {
    const { model, explore } = explorer({ scores: { 1: 0.2, 2: "Hm" } });
    const { thought } = await explore({ screen: true, depth: 1 });
    const ratedBy = (name) => model.requestsFor("score").flatMap((it) => (it.model === name ? placeIn(it) : []));
    expect([ratedBy("small"), ratedBy("big").sort()]).toEqual([
      ["1", "2", "3"],
      ["2", "3"],
    ]);
    expect(thought("1").cut).toBe("screened");
  });

  test.each([
    ["prose", "Looks good", /not JSON/],
    ["a rating with no scale", json({ progress: 7, feasibility: 1, risk: 0 }), /no progress/],
    ["a failed call", { status: 503 }, /Scripted failure/],
  ])("%s for a score counts as 0.5, is flagged and is never pruned", async (_, reply, flag) => {
    const { thought, names } = await explorer({ scores: { 1: reply, "1.1": 0.9 } }).explore({ pruneBelow: 0.7 });
    expect(thought("1")).toMatchObject({ score: 0.5, flag: expect.stringMatching(flag) });
    expect(names).toEqual(["Step 1", "Step 1.1", "Write the answer"]);
  });

  test.each(["Score: 8/10", json({ score: 0.8 })])("%s is taken as the whole score", async (reply) => {
    const { thought } = await explorer({ scores: { 1: reply } }).explore();
    expect([thought("1").score, thought("1").flag]).toEqual([0.8, undefined]);
  });

  test("a branch that cannot be followed says why, and the others go on", async () => {
    const { thought, names, tree } = await explorer({ scores: { 1: 0.9 }, next: { 1: "No idea" } }).explore();
    expect(thought("1").deadEnd).toMatch(/could not be followed.*not JSON/);
    expect([names[2], tree.calls.repairs]).toEqual(["Step 2.1.1", 2]);
  });

  test("when everything is pruned, the best first step is kept and the tree says so", async () => {
    const { names, tree } = await explorer({ scores: { 2: 0.7 } }).explore({ pruneBelow: 0.9 });
    expect(names).toEqual(["Step 2", "Write the answer"]);
    expect(tree.notes.join()).toMatch(/Every first step scored under 0.90.*kept.*Every idea for step 2/);
  });

  test("reads a bare list, drops repeats, and takes the names that the model gives", async () => {
    const next = {
      "": json({ title: "过河", closing: "写出答案", Thoughts: ["Step 1", "step 1"] }),
      1: '["Step 1", "Swim"]',
    };
    const { plan, tree, names } = await explorer({ next }).explore({ depth: 2 });
    expect([plan.name, names, tree.thoughts.length]).toEqual(["过河", ["Step 1", "Swim", "写出答案"], 2]);
  });

  test("with room for one subtask, that one writes the answer", async () => {
    const { plan, tree } = await explorer().explore({}, { maxSubtasks: 1 });
    expect(plan.subtasks).toMatchObject([
      { description: expect.stringMatching(/^Do 1\nThen give the complete answer/) },
    ]);
    expect(tree.notes).toEqual(["The limit of 1 subtask leaves room for 1 level."]);
  });

  test("a bad key, or no first thought, ends it with the reason and leaves no call running", async () => {
    const { model, clock, explore } = explorer({ scores: { 1: { fault: "stall" }, 2: { status: 401 } } });
    await expect(explore()).rejects.toThrow("Fix the key.");
    await clock.advance();
    expect(model.requestsFor("score")[0].aborted).toBe(true);
    await expect(explorer({ next: { "": json({ thoughts: [] }) } }).explore()).rejects.toThrow(
      "no thought with a name",
    );
  });
});

test("whatever the model answers, a search ends within its limits, and each of its paths makes a valid plan", async () => {
  const idea = fc.oneof(fc.record({ name: fc.string({ maxLength: 4 }) }), fc.jsonValue({ maxDepth: 1 }));
  const rating = fc.oneof({ weight: 6, arbitrary: fc.nat(10).map((tenths) => tenths / 10) }, fc.double(), fc.string());
  const sensible = fc.record({ thoughts: fc.array(idea), progress: rating, feasibility: rating, risk: rating });
  const reply = fc.oneof(
    { weight: 8, arbitrary: sensible.map(json) },
    fc.json(),
    fc.string(),
    fc.constantFrom({ status: 503 }, { text: '{"thoughts":[{"na', finish: "length" }),
  );
  const settings = fc.record({
    branches: fc.integer({ min: 2, max: 4 }),
    keep: fc.integer({ min: 1, max: 3 }),
    depth: fc.integer({ min: 1, max: 5 }),
    pruneBelow: fc.constantFrom(0, 0.5, 1),
    screen: fc.boolean(),
  });
  const limits = fc.record({ slots: fc.integer({ min: 1, max: 4 }), maxSubtasks: fc.integer({ min: 1, max: 7 }) });
  await fc.assert(
    fc.asyncProperty(fc.array(reply, { minLength: 4 }), settings, limits, async (replies, exploration, limit) => {
      const { model, explore } = explorer({}, { slots: limit.slots });
      const anything = () => replies[model.requests.length % replies.length];
      model.on("score", anything).on("thoughts", json({ thoughts: ["One", "Two", "Three"] }), anything);
      const { plan, tree } = await explore(exploration, { maxSubtasks: limit.maxSubtasks });

      expect(tree.calls.made).toBeLessThanOrEqual(callsToExplore(explorationFrom(exploration)));
      expect(model.mostAtOnce).toBeLessThanOrEqual(limit.slots);
      expect(tree.thoughts.filter(({ score }) => !(score >= 0 && score <= 1))).toEqual([]);
      expect(takenPath(plan, tree)).toBe(thoughtPathsOf(tree).ranked[0]);
      expect(thoughtPathsOf(tree).all).toHaveLength(tree.thoughts.length);
      const editor = await TestEditor.open(plan);
      for (const path of thoughtPathsOf(tree).all) {
        await editor.edit(takePath(tree, path));
        expect(takenPath(editor.plan, tree)).toBe(path);
        expect(editor.plan.subtasks.length).toBeLessThanOrEqual(limit.maxSubtasks);
        expect([graphProblems(editor.plan.subtasks), lastSubtasks(editor.plan).length]).toEqual([[], 1]);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

describe("exploring a subtask", () => {
  async function opened(script = {}) {
    const fields = { a: { state: "DONE", outcome: "It rains" }, b: { mustInclude: ["Outcome"], persona: "A guide" } };
    const editor = await TestEditor.open(plan("a>b>c", fields));
    scriptExplorer(editor.model, { scores: { 2: 0.9 }, ...script });
    const controller = new AbortController();
    const searching = { models: editor.models, exploration: explorationFrom({ depth: 2 }), signal: controller.signal };
    const start = () => exploreSubtask(editor.live, editor.subtask("b"), searching);
    const pathTo = (id) => thoughtPathsOf(editor.plan.thoughtTrees[0]).all.find(({ end }) => end.id === id);
    const take = (id) => editor.edit(takePath(editor.plan.thoughtTrees[0], pathTo(id)));
    return { editor, controller, start, take, explore: () => editor.clock.finish(start()) };
  }
  const short = (made) => arrows(made).replaceAll("b-path-", "");

  test("proposes the best path in its place, and that runs", async () => {
    const { editor, explore } = await opened();
    await explore();
    const { proposals, spending } = editor.live.state;
    expect(proposals).toMatchObject([{ cause: "explore", about: "b", requested: true }]);
    expect(proposals[0].change.reason).toBe(
      "“Step b” was explored, and this is the best of 7 paths, which scores 1.50.",
    );
    expect([arrows(editor.plan), spending.planner.calls]).toEqual(["a>b b>c", 12]);
    expect(editor.model.requests[0].prompt).toMatch(/test goal[\s\S]*It rains[\s\S]*# Subtask to explore\nStep b/);

    await acceptProposal(editor.live, proposals[0].id);
    expect(short(editor.plan)).toBe("a>2 a>answer 2.1>answer 2>2.1 2>answer answer>c");
    expect(editor.subtask("b-path-answer")).toMatchObject({ mustInclude: ["Outcome"], group: ["Step b"] });
    expect(await editor.approveAndRun()).toEqual({ why: "finished" });
  });

  test("another path can be taken, whether the proposal was accepted or not", async () => {
    const [accepted, rejected] = [await opened(), await opened()];
    for (const [{ editor, explore, take }, decide] of [
      [accepted, acceptProposal],
      [rejected, rejectProposal],
    ]) {
      await explore();
      await decide(editor.live, "1");
      await take("1.3");
      expect(short(editor.plan)).toBe("a>1 a>answer 1.3>answer 1>1.3 1>answer answer>c");
    }
    expect(accepted.editor.subtask("b-path-1.3")).toEqual(rejected.editor.subtask("b-path-1.3"));
    expect(accepted.editor.subtask("b-path-1")).toMatchObject({
      persona: "A guide",
      addedBecause: { cause: "explore" },
    });
  });

  test("exploring it again replaces a tree of which nothing was taken", async () => {
    const { editor, explore } = await opened();
    await explore();
    await rejectProposal(editor.live, "1");
    const id = await explore();
    expect(editor.plan.thoughtTrees).toMatchObject([{ id }]);
  });

  test("when the budget runs out, what was paid for is proposed, and no more is begun", async () => {
    const { editor, explore } = await opened({ ms: 10 });
    await allow(editor.live, { budget: { tokens: 400 } });
    await explore();
    expect(editor.model.requests).toHaveLength(4);
    expect(editor.plan.thoughtTrees[0].thoughts[1].deadEnd).toMatch(/budget of 400 tokens is spent/);
    expect(editor.live.state.proposals).toHaveLength(1);
    await expect(explore()).rejects.toThrow("Raise it");
  });

  test("cancelled, or with its subtask deleted, it proposes nothing", async () => {
    for (const [interrupt, message] of [
      [({ controller }) => controller.abort(), /aborted/],
      [({ editor }) => editor.edit(removeSubtasks(["b"])), /left the plan/],
    ]) {
      const search = await opened({ ms: 100 });
      const { editor, start } = search;
      const refused = expect(start()).rejects.toThrow(message);
      await editor.clock.advance(150);
      await interrupt(search);
      await editor.clock.finish(refused);
      expect([editor.live.state.proposals, editor.plan.thoughtTrees]).toEqual([[], undefined]);
    }
  });
});
