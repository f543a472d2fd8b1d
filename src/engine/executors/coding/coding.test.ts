import { describe, expect, test } from "vitest";
import { sleep } from "../../../base/clock";
import { Refusal } from "../../../base/refusal";
import { abandon, byUser, revisePlan, reviseSubtask } from "../../../plan/edits";
import { POLICIES } from "../../../planning/policies/policies";
import { plan } from "../../../testing/build-plan";
import { diligentAgent } from "../../../testing/memory-workspace";
import { TestEditor } from "../../../testing/test-editor";
import { allow, endRun, redo, redoAll } from "../../scheduler/actions";
import { acceptChange, answerRequest, tellAgent } from "../../scheduler/coding-actions";
import { runToEnd } from "../../scheduler/run-to-end";
import { answerOf } from "../../status/answer";
import { answerCaveats } from "../../status/caveats";
import { awaitsReview, needsGrant, requestsAwaitingUser } from "../../status/coding-status";
import { checkRemarkOf } from "../../status/shown-change";
import { isHeld } from "../../status/subtask-status";
import { enterOutcome } from "../person/person-executor";
import { jobOf } from "./job-of";

/** Every subtask is an agent's, unless `cards` says otherwise. */
async function open(drawing, settings = {}, cards = {}) {
  const drawn = plan(drawing);
  const subtasks = drawn.subtasks.map((one) => ({ ...one, name: one.id, assignee: "agent", ...cards[one.id] }));
  const editor = await TestEditor.open({ ...drawn, subtasks, settings: { agent: "coder", ...settings } });
  const workspace = await editor.allowCoding();
  const { repository } = workspace;
  return {
    editor,
    workspace,
    repository,
    turns: (about) => workspace.turns.filter((turn) => turn.about.startsWith(about)),
    delivered: () => repository.filesAt(editor.plan.branch),
    async begin(ms = 0) {
      await editor.approve();
      const run = await editor.start();
      await editor.clock.advance(ms);
      return run;
    },
  };
}

async function stop(editor, { ended }) {
  await endRun(editor.live, "stopped");
  await editor.clock.finish(ended.then(() => editor.coding.settled()));
}

const FINISHED = { why: "finished" };

describe("commits", () => {
  test("a diamond's last subtask starts from both sides, and the branch has all the work", async () => {
    const { editor, workspace, repository, delivered } = await open("a>b a>c b>d c>d", { check: "true" });
    const seen = {};
    workspace.script = (turn) => {
      seen[turn.about] = Object.keys(turn.files).sort();
      return diligentAgent(turn);
    };
    expect(await editor.approveAndRun()).toEqual(FINISHED);
    expect(seen.b).toEqual(["README.md", "a.txt"]);
    expect(seen.d).toEqual(["README.md", "a.txt", "b.txt", "c.txt"]);
    expect(Object.keys(delivered())).toHaveLength(5);
    expect(answerOf(editor.plan)).toContain(`Branch \`${editor.plan.branch}\`: 4 files`);
    expect([repository.worktrees.size, repository.progress.size, workspace.running.size]).toEqual([0, 0, 0]);
    expect(editor.model.requests).toEqual([]);
  });

  test("a model's subtask hands its dependencies' commits on", async () => {
    const { editor, turns } = await open("a>m m>b", {}, { m: { assignee: "model" } });
    await editor.approveAndRun();
    expect(turns("b")[0].files).toHaveProperty(["a.txt"]);
    expect(turns("b")[0].prompt).toContain("Outcome of m");
  });

  test("a subtask waits for the code behind a person's subtask that is done early, and goes stale with it", async () => {
    const { editor, turns } = await open("a>p p>b", {}, { p: { assignee: "human" } });
    await editor.edit(enterOutcome("p", "Fine", "2030-01-01T00:00:00.000Z"));
    await editor.approveAndRun();
    await tellAgent(editor.live, "a", "Do more");
    await editor.resume();
    expect(turns("b").map(({ files }) => files["a.txt"].includes("Do more"))).toEqual([false, true]);
  });

  test("a finished subtask that is given to a person keeps its code, until they enter their own outcome", async () => {
    const { editor, delivered } = await open("a b");
    await editor.approveAndRun();
    await editor.edit(reviseSubtask("b", { assignee: "human" }));
    await editor.approveAndRun();
    expect(delivered()).toHaveProperty(["b.txt"]);
    await editor.edit(enterOutcome("b", "I did it by hand.", "2030-01-01T00:00:00.000Z"));
    await editor.approveAndRun();
    expect(Object.keys(delivered()).sort()).toEqual(["README.md", "a.txt"]);
  });

  test("a command's changes are committed, and its exit status decides", async () => {
    const cards = {
      a: { assignee: "command", command: "touch made" },
      b: { assignee: "command", command: "test -f x" },
    };
    const { editor, repository } = await open("a>b", {}, cards);
    expect(await editor.approveAndRun()).toEqual({ why: "unfinished" });
    expect(repository.filesAt(editor.subtask("a").commit)).toHaveProperty("made");
    expect(editor.subtask("b").reason).toBe("“test -f x” exited with 1. It ended with:\nFailed on x");
  });

  test("three agents run at once, beside the model's own slots", async () => {
    const { editor, begin } = await open("a b c d m", {}, { m: { assignee: "model" } });
    await begin();
    expect(Object.keys(editor.states).filter((id) => editor.states[id] === "TODO")).toEqual(["d"]);
  });

  test("the base follows HEAD only until something is built on it", async () => {
    const { editor, repository, delivered } = await open("a>b");
    const moveHead = (name) => (repository.headCommit = repository.add({ [name]: "" }, [repository.headCommit]).commit);
    moveHead("first");
    await editor.runUpTo("a");
    moveHead("second");
    await editor.resume();
    expect(Object.keys(delivered()).sort()).toEqual(["a.txt", "b.txt", "first"]);
  });
});

describe("the check decides", () => {
  test("one that may fail is shown to the agent once, and must pass as soon as the code before it has", async () => {
    const early = { checkMayFail: true };
    const cards = { a: { check: "" }, b: early, c: early, d: early };
    const { editor, workspace, turns } = await open("a>b b>c c>d", { check: "test -f fix" }, cards);
    workspace.script = ({ about, files, number }) => {
      files[about] = "";
      if (about === "c" && number === 2) files.fix = "";
      if (about === "d") delete files.fix;
      return "Done";
    };
    expect(await editor.approveAndRun()).toEqual({ why: "unfinished" });
    expect(turns("b").map(({ prompt }) => /Failed on fix.*need not pass yet/s.test(prompt))).toEqual([false, true]);
    const checks = ["b", "c"].map((id) => editor.subtask(id).commitDetails).map((one) => [one.check, one.failedCheck]);
    expect(checks).toEqual([
      [undefined, "test -f fix"],
      ["test -f fix", undefined],
    ]);
    expect(["a", "b", "c"].map((id) => checkRemarkOf(editor.subtask(id)))).toEqual([
      "No check",
      "Check fails",
      undefined,
    ]);
    expect(editor.subtask("d").reason).toContain("The check still fails after 3 fixes");
  });

  test("its output goes back to the same session", async () => {
    const { editor, workspace, turns } = await open("a", { check: "test -f fix" });
    workspace.script = ({ files, number }) => {
      files[number === 1 ? "wrong" : "fix"] = "";
      return "All tests pass.";
    };
    expect(await editor.approveAndRun()).toEqual(FINISHED);
    expect(turns("a").map(({ session }) => session)).toEqual(["session 1", "session 1"]);
    expect(turns("a")[1].prompt).toContain("Failed on fix");
  });

  test("after three fixes the subtask fails, and a retry goes on in its worktree", async () => {
    const { editor, workspace, repository, turns } = await open("a>b", { check: "test -f fix" });
    editor.models = undefined;
    expect(await editor.approveAndRun()).toEqual({ why: "unfinished" });
    expect([editor.states, turns("a").length]).toEqual([{ a: "ABANDONED", b: "TODO" }, 4]);
    expect([repository.worktrees.size, repository.branches.size]).toEqual([1, 0]);
    [...repository.worktrees.values()][0].fix = "By hand";
    expect(await editor.resume()).toEqual(FINISHED);
    expect(workspace.turns[4]).toMatchObject({ session: "session 1", prompt: expect.stringContaining("check failed") });
  });

  test("a subtask's own check replaces the plan's, and an empty one means none", async () => {
    const { editor, workspace } = await open("a>b", { check: "all" }, { a: { check: "own" }, b: { check: "" } });
    await editor.approveAndRun();
    expect(workspace.commands).toEqual(["own", "all"]);
  });

  test.each([
    ["No change is needed, because it is there.", "DONE"],
    ["That is already implemented in app.js.", "DONE"],
    ["The file already contains that line, so I left it alone.", "DONE"],
    ["无需修改，因为该功能已经存在。", "DONE"],
    ["I am sorry, I cannot do this.", "ABANDONED"],
    ["I could not do it: a lock file already exists.", "ABANDONED"],
    ["I have already implemented it.", "ABANDONED"],
    ["", "ABANDONED"],
  ])("an agent that changes nothing and then says %j leaves its subtask %s", async (why, state) => {
    const { editor, workspace } = await open("a");
    editor.models = undefined;
    workspace.script = ({ number }) => (number === 1 ? "Done!" : why);
    await editor.approveAndRun();
    expect(editor.states.a).toBe(state);
    if (state !== "DONE") return;
    expect(answerCaveats(editor.plan)).toEqual([`“a”: The agent changed nothing: ${why}`]);
    expect(editor.plan.subtasks[0].outcome).toContain(`Done!\n\n${why}`);
  });

  test.each([
    [{ review: "always" }, ["“a”: No model is set, so the reviewer did not see it."]],
    [{}, []],
  ])("with no model and the settings %j, the caveats are %j", async (settings, caveats) => {
    const { editor } = await open("a", { check: "true", ...settings }, { a: { complexity: "high" } });
    editor.models = undefined;
    await editor.approveAndRun();
    expect(answerCaveats(editor.plan)).toEqual(caveats);
  });

  test("a subtask that starts over gets a new commit only if all that builds on it starts over too", async () => {
    const { editor } = await open("a>b b>c");
    await editor.approveAndRun();
    const commitsAnew = () => jobOf(editor.live.state, "a").commitsAnew;
    await redo(editor.live, ["a", "b"]);
    expect(commitsAnew()).toBe(false);
    await redoAll(editor.live);
    expect(commitsAnew()).toBe(true);
  });

  test("work that passes apart and fails together makes no branch", async () => {
    const { editor, workspace, repository } = await open("a b", { check: "both" });
    workspace.shell = async (_, files) => ({ exitCode: files["a.txt"] && files["b.txt"] ? 1 : 0, output: "Clash" });
    expect((await editor.approveAndRun()).message).toMatch(/^No branch was made\..*Clash$/s);
    expect([editor.states, repository.branches.size]).toEqual([{ a: "DONE", b: "DONE" }, 0]);
  });
});

describe("a conflict", () => {
  const clashing = (resolver) => async (turn) => {
    if (turn.about.startsWith("Resolve")) return resolver(turn);
    if ("ab".includes(turn.about)) turn.files["README.md"] = turn.about;
    return diligentAgent(turn);
  };

  test("is resolved once for all that need it", async () => {
    const { editor, workspace, turns, delivered } = await open("a>c b>c a>d b>d");
    workspace.script = clashing(diligentAgent);
    expect(await editor.approveAndRun()).toEqual(FINISHED);
    expect([turns("Resolve").length, delivered()["README.md"]]).toEqual([1, "a\nb\n"]);
  });

  test("passes to the plan's new agent when the old one is no longer allowed", async () => {
    const { editor, workspace, begin, turns } = await open("a b", {}, { a: { agent: "own" }, b: { agent: "own" } });
    workspace.script = clashing(diligentAgent);
    const { ended } = await begin(150);
    await editor.edit(revisePlan({ settings: { agent: "own" } }));
    await editor.allowCoding();
    expect([await editor.clock.finish(ended), turns("Resolve").length]).toEqual([FINISHED, 2]);
  });

  test("that the agent left as git had it is a caveat, even if the subtask is then stopped", async () => {
    const { editor, workspace, repository, begin } = await open("a>c b>c");
    const merge = repository.merge.bind(repository);
    repository.merge = async (ours, theirs) => {
      const merged = await merge(ours, theirs);
      const isNew = !workspace.turns.some(({ about }) => about.startsWith("Resolve"));
      return isNew ? { ...merged, conflict: { files: ["logo.png"], messages: "Binary" } } : merged;
    };
    await stop(editor, await begin(250));
    await editor.resume();
    expect(answerCaveats(editor.plan)).toContainEqual(expect.stringContaining("one side's change may be missing"));
  });

  test("in a binary file is a caveat, even if the agent resolves the text beside it", async () => {
    const { editor, workspace, repository } = await open("a b");
    workspace.script = clashing(diligentAgent);
    const merge = repository.merge.bind(repository);
    repository.merge = async (ours, theirs) => {
      const merged = await merge(ours, theirs);
      merged.conflict?.files.push("logo.png");
      return merged;
    };
    await editor.approveAndRun();
    expect(answerCaveats(editor.plan)).toContainEqual(expect.stringContaining(" in logo.png. The agent kept git's"));
  });

  test("fails the subtask, and names the files, if markers remain", async () => {
    const { editor, workspace, turns } = await open("a>c b>c");
    editor.models = undefined;
    workspace.script = clashing(() => "Resolved!");
    await editor.approveAndRun();
    expect(editor.subtask("c").reason).toContain("left conflict markers in README.md");
    expect(turns("c")).toEqual([]);
  });
});

describe("permission", () => {
  test("a command that the user has not been shown holds its subtask, however that was approved", async () => {
    const { editor, workspace } = await open("a");
    await editor.edit(reviseSubtask("a", { check: "unseen" }));
    expect(await editor.approveAndRun()).toEqual({ why: "unfinished" });
    expect([needsGrant(editor.live.state), isHeld(editor.live.state, editor.subtask("a"))]).toEqual([true, true]);
    expect([workspace.commands, workspace.turns]).toEqual([[], []]);
  });

  test("the plan's check does not run unseen when no subtask is left to approve", async () => {
    const { editor, workspace } = await open("a", {}, { a: { state: "DONE" } });
    await editor.edit(() => byUser("", [{ type: "set-plan", fields: { settings: { check: "unseen" } } }]));
    expect([await editor.approveAndRun(), workspace.commands]).toEqual([{ why: "unfinished" }, []]);
  });

  test("an agent that falls silent at a denial gets the user's note, and the denial is a caveat", async () => {
    const { editor, workspace, begin, turns } = await open("a", { check: "true" });
    workspace.script = async (turn) =>
      turn.number > 1 || (await turn.ask("execute", "rm x")) ? diligentAgent(turn) : "";
    const { ended } = await begin();
    await answerRequest(editor.live, requestsAwaitingUser(editor.live.state)[0], false, "Keep x");
    expect(await editor.clock.finish(ended)).toEqual(FINISHED);
    expect(turns("a")[1].prompt).toContain("Keep x");
    expect(answerCaveats(editor.plan)).toEqual(["“a”: The agent was not allowed to do this: rm x"]);
  });

  test("a denial's note reaches the agent at once, however many there are and whatever else the user says", async () => {
    const { editor, workspace, begin, turns } = await open("a");
    workspace.script = async (turn) => {
      if (turn.number <= 5) await turn.ask("execute", "rm x").then(() => turn.wait(3_600_000));
      return diligentAgent(turn);
    };
    const { ended } = await begin();
    for (const number of [1, 2, 3, 4, 5]) {
      const denied = answerRequest(editor.live, requestsAwaitingUser(editor.live.state)[0], false, `Note ${number}`);
      await denied.then(() => number === 5 && tellAgent(editor.live, "a", "Use tabs"));
      await editor.clock.advance();
      expect(turns("a")[number].prompt).toContain(`Note ${number}`);
    }
    expect(await editor.clock.finish(ended)).toEqual(FINISHED);
    expect(turns("a").at(-1).prompt).toContain("Use tabs");
  });

  test("allowing a kind answers the requests that wait", async () => {
    const { editor, workspace, begin } = await open("a b");
    workspace.script = async (turn) => ((await turn.ask("execute", "ls")) ? diligentAgent(turn) : "");
    const { ended } = await begin();
    expect(requestsAwaitingUser(editor.live.state)).toHaveLength(2);
    await editor.allowCoding(["execute"]);
    expect(await editor.clock.finish(ended)).toEqual(FINISHED);
  });
});

describe("steering", () => {
  test("a message interrupts the agent at work", async () => {
    const { editor, begin, turns } = await open("a");
    const { ended } = await begin(50);
    await tellAgent(editor.live, "a", "Use tabs");
    await editor.clock.finish(ended);
    expect(turns("a").map(({ prompt }) => prompt.includes("Use tabs"))).toEqual([false, true]);
  });

  test("a comment on finished work goes to its session, reruns only what follows, and moves the branch", async () => {
    const { editor, workspace, repository, delivered } = await open("a>b c");
    await editor.approveAndRun();
    const [{ session }] = workspace.turns.splice(0).filter(({ about }) => about === "a");
    await tellAgent(editor.live, "a", "Rename it");
    expect(await editor.resume()).toEqual(FINISHED);
    expect(workspace.turns).toMatchObject([{ about: "a", session }, { about: "b" }]);
    expect([delivered()["a.txt"].includes("Rename it"), repository.branches.size]).toEqual([true, 1]);
  });

  test("no outcome from before a message is restored in its place", async () => {
    const { editor, begin, turns } = await open("a");
    await editor.edit(reviseSubtask("a", { description: "First" }));
    await editor.approveAndRun();
    await editor.edit(reviseSubtask("a", { description: "Second" }));
    const run = await begin(50);
    await tellAgent(editor.live, "a", "Use tabs");
    await stop(editor, run);
    await editor.edit(reviseSubtask("a", { description: "First" }));
    await editor.approveAndRun();
    expect(turns("a").at(-1).prompt).toMatch(/First(?!.*Use tabs.*Use tabs).*Use tabs/s);
  });

  test("a redo starts over, in a new session and with none of the earlier files", async () => {
    const { editor, workspace } = await open("a");
    await editor.approveAndRun();
    await redo(editor.live, ["a"]);
    workspace.script = (turn) => ("a.txt" in turn.files ? "" : diligentAgent(turn));
    expect([await editor.resume(), workspace.turns[1].session]).toEqual([FINISHED, "session 2"]);
  });

  test("a subtask that waits for review holds no slot, takes comments, and is done once accepted", async () => {
    const { editor, begin, turns } = await open("a>b", {}, { a: { waitForReview: true } });
    const { ended } = await begin(1000);
    const commit = () => editor.live.state.executions.get("a").draft.change.commit;
    const first = commit();
    await tellAgent(editor.live, "a", "Shorter");
    await editor.clock.advance(1000);
    expect([awaitsReview(editor.live.state, "a"), turns("a").length, turns("b").length]).toEqual([true, 2, 0]);
    await expect(acceptChange(editor.live, "a", first)).rejects.toThrow("no longer waits");
    await acceptChange(editor.live, "a", commit());
    expect(await editor.clock.finish(ended)).toEqual(FINISHED);
  });
});

describe("interruptions", () => {
  test("Stop ends the agent, and Resume goes on in its session and worktree", async () => {
    const { editor, workspace, begin, delivered } = await open("a", { setup: "install" });
    workspace.script = (turn) => {
      turn.files[`turn ${turn.number}`] = "";
      return diligentAgent(turn);
    };
    const { ended } = await begin(50);
    await endRun(editor.live, "stopped");
    await Promise.all([ended, editor.coding.settled()]);
    expect(workspace.running.size).toBe(0);
    await editor.resume();
    expect(Object.keys(delivered())).toEqual(expect.arrayContaining(["turn 1", "turn 2"]));
    expect(workspace.commands).toEqual(["install"]);
  });

  test.each([
    ["a usage limit", { script: () => Promise.reject(new Refusal("At its limit.")) }, "At its limit."],
    ["a failing setup", { shell: async () => ({ exitCode: 1, output: "No npm" }) }, "No npm"],
  ])("%s pauses the run and fails no subtask", async (_, fault, message) => {
    const { editor, workspace } = await open("a b", { setup: "install" });
    const { script, shell } = workspace;
    Object.assign(workspace, fault);
    expect((await editor.approveAndRun()).message).toContain(message);
    expect(editor.states).toEqual({ a: "TODO", b: "TODO" });
    Object.assign(workspace, { script, shell });
    expect(await editor.resume()).toEqual(FINISHED);
  });

  test.each([
    ["its own next version", "a b", (editor) => editor.edit(reviseSubtask("a", { description: "Other" }))],
    ["a subtask that takes its slot", "a b c d", (editor) => editor.edit(abandon(["a"]))],
  ])("a stopped agent has ended before %s starts", async (_, drawing, edit) => {
    const { editor, workspace, begin } = await open(drawing);
    const { open: openSession } = workspace.agents;
    workspace.agents.open = async (request) => {
      const session = await openSession(request);
      return { ...session, close: () => sleep(editor.clock, 20, new AbortController().signal).then(session.close) };
    };
    await begin(10);
    const { length } = workspace.turns;
    await edit(editor);
    await editor.approve();
    expect(workspace.turns).toHaveLength(length);
    await editor.clock.advance(20);
    expect(workspace.turns).toHaveLength(length + 1);
  });

  test("a session that was stopped before its first prompt is told its task", async () => {
    const { editor, workspace, turns } = await open("a");
    const { open: openSession } = workspace.agents;
    workspace.agents.open = async (request) => {
      workspace.agents.open = openSession;
      const session = await openSession(request);
      await endRun(editor.live, "stopped");
      return session;
    };
    await tellAgent(editor.live, "a", "Use tabs");
    await editor.approveAndRun();
    await editor.resume();
    expect(turns("a")).toMatchObject([{ session: "session 1", prompt: expect.stringContaining("Use tabs") }]);
  });

  test("a worktree that could not be removed goes on Resume, and the agent is not asked again", async () => {
    const { editor, workspace, repository } = await open("a");
    const openWorktree = repository.openWorktree.bind(repository);
    repository.openWorktree = async (request) => {
      repository.openWorktree = openWorktree;
      return { ...(await openWorktree(request)), remove: () => Promise.reject(new Refusal("It is in use.")) };
    };
    expect((await editor.approveAndRun()).message).toBe("It is in use.");
    expect([await editor.resume(), repository.worktrees.size, workspace.turns.length]).toEqual([FINISHED, 0, 1]);
  });

  test("a result that no journal saw still has its session and its cost, for a later comment", async () => {
    const { editor, workspace, repository } = await open("a");
    workspace.script = ({ files, number, cost }) => {
      files[`turn ${number}`] = "";
      cost(number);
      return "Done.";
    };
    const unstarted = editor.plan;
    editor.coding.forget = () => {};
    await editor.approveAndRun();
    const next = await TestEditor.open(unstarted);
    next.coding = editor.coding;
    await next.allowCoding();
    await next.approveAndRun();
    repository.progress.clear();
    await tellAgent(next.live, "a", "Rename it");
    await next.resume();
    expect([workspace.turns.map(({ number }) => number), next.live.state.usage.cost]).toEqual([[1, 2], 1]);
  });

  test("a named branch that was made just as the run stopped is still the plan's to move", async () => {
    const { editor, repository, delivered } = await open("a", { branch: "named" });
    const deliver = repository.deliver.bind(repository);
    repository.deliver = (...call) => {
      repository.deliver = deliver;
      return deliver(...call).finally(() => endRun(editor.live, "stopped"));
    };
    await editor.approveAndRun();
    await tellAgent(editor.live, "a", "Rename it");
    expect([await editor.resume(), repository.branches.size]).toEqual([FINISHED, 1]);
    expect(delivered()["a.txt"]).toContain("Rename it");
  });

  test("work that the reviewer sent back goes on from the plan's file alone", async () => {
    const { editor, workspace, repository } = await open("a", { review: "always" });
    const { clock, models, model, coding: runner, live } = editor;
    const verdict = (action) => JSON.stringify({ action, reason: "So it is." });
    model.on("verdict", verdict("retry"), verdict("continue"));
    workspace.script = ({ files, number }) => {
      files[`turn ${number}`] = "";
      if (number === 2) throw new Refusal("At its limit.");
      return "Done.";
    };
    const files = [editor.plan];
    const options = { clock, models, policies: POLICIES, coding: { grant: live.state.grant, runner } };
    const run = () =>
      clock.finish(
        runToEnd(files.at(-1), {
          ...options,
          signal: new AbortController().signal,
          save: async (saved) => void files.push(saved),
        }),
      );
    await run();
    const { plan: finished } = await run();
    expect(Object.keys(repository.filesAt(finished.branch))).toEqual(["README.md", "turn 1", "turn 2", "turn 3"]);
  });

  test("an agent gets no prompt if the budget was spent while it started", async () => {
    const { editor, workspace, turns } = await open("a b");
    await allow(editor.live, { budget: { dollars: 1 } });
    const { open: openSession } = workspace.agents;
    workspace.agents.open = async (request) => {
      const session = await openSession(request);
      if (session.id === "session 2") await sleep(editor.clock, 20, request.signal);
      return session;
    };
    workspace.script = (turn) => turn.wait(10).then(() => `Cost ${turn.cost(2)}`);
    expect([await editor.approveAndRun(), turns("b")]).toEqual([{ why: "over-budget" }, []]);
  });

  test("the budget stops an agent in mid-turn, and its cost is counted once", async () => {
    const { editor, workspace } = await open("a");
    await allow(editor.live, { budget: { dollars: 1 } });
    workspace.script = (turn) => {
      turn.cost(2 * turn.number);
      return diligentAgent(turn);
    };
    expect(await editor.approveAndRun()).toEqual({ why: "over-budget" });
    await allow(editor.live, { budget: { dollars: 10 } });
    expect([await editor.resume(), editor.live.state.usage.cost]).toEqual([FINISHED, 4]);
  });
});
