import { describe, expect, test } from "vitest";
import { byUser, revisePlan, reviseSubtask, setSubtaskOp } from "../../plan/edits";
import { undoChange } from "../../plan/undo";
import { plan } from "../../testing/build-plan";
import { deterministicReply } from "../../testing/deterministic-reply";
import { parts, step } from "../../testing/replies";
import { TestEditor } from "../../testing/test-editor";
import { enterOutcome } from "../executors/person/person-executor";
import { earlierOutcomes } from "../journal/outcome-history";
import { answerOf } from "../status/answer";
import { whyRunIsStuck } from "../status/progress";
import { previewRun, previewText } from "../status/run-preview";
import { resumesUpTo } from "../status/scope";
import { statusOf } from "../status/subtask-status";
import { endRun, redo, widenRun } from "./actions";
import { pinOutcomes, restoreOutcome } from "./outcome-edits";

const NOW = "2030-01-01T00:00:00Z";
const reword = (id, description = "Another way") => reviseSubtask(id, { description });

/** Run once, on a model whose every reply follows from what it is given. */
async function finished(given) {
  const editor = await TestEditor.open(typeof given === "string" ? plan(given) : given);
  editor.model.on("*", (request) => deterministicReply(request));
  await editor.approveAndRun();
  editor.model.requests.length = 0;
  return editor;
}

const undo = (editor, step) => editor.edit((now) => undoChange(now, step));
const earlier = (editor, id) => earlierOutcomes(editor.live.state.outcomes, editor.subtask(id));

describe("what will run", () => {
  test("an edit is certain to run its own subtask, and may run those after it", async () => {
    const editor = await finished("a>b>c a>x");
    await editor.edit(reword("b"));
    expect(previewRun(editor.live.state)).toEqual({ certain: ["b"], possible: ["c"], reused: [], merges: true });
    expect(previewText(previewRun(editor.live.state))).toBe(
      "1 subtask will run, and up to 1 more if outcomes change. Writing the answer may take one more call.",
    );
  });

  test("an input reaches only the subtasks that consume it", async () => {
    const editor = await finished({ ...plan("a>c b>c", { b: { consumes: ["city"] } }), inputs: { city: "Oslo" } });
    await editor.edit(revisePlan({ inputs: { city: "Bergen" } }));
    expect(previewRun(editor.live.state)).toMatchObject({ certain: ["b"], possible: ["c"] });
  });
});

describe("nothing is paid for twice", () => {
  test("after Undo, every outcome and the merged answer come back with no call", async () => {
    const editor = await finished("a>b>c a>x");
    const answer = answerOf(editor.plan);
    const edit = await editor.edit(reword("a"));
    await editor.approveAndRun();
    expect(answerOf(editor.plan)).not.toBe(answer);

    await undo(editor, edit);
    expect(previewRun(editor.live.state)).toMatchObject({ certain: [], possible: [], merges: false });
    expect(await editor.approveAndRun()).toEqual({ why: "finished" });
    expect(answerOf(editor.plan)).toBe(answer);
    expect(editor.model.requests).toHaveLength(5);
  });

  test("so they do when one change puts the plan back as it was before it ever ran", async () => {
    const editor = await finished("a>b");
    const answer = answerOf(editor.plan);
    await editor.edit(() =>
      byUser("Restore", [
        setSubtaskOp("a", { state: "TODO", outcome: null, fingerprint: null }),
        { type: "remove-subtask", id: "b" },
        { type: "add-subtask", subtask: plan("a>b").subtasks[1] },
      ]),
    );
    await editor.approveAndRun();
    expect([answerOf(editor.plan), editor.model.order]).toEqual([answer, []]);
  });

  test("outcomes that came in a file are reused too, but not one that the file has set back to TODO", async () => {
    const { plan: done } = await finished("a>b");
    const editor = await TestEditor.open({
      ...done,
      subtasks: done.subtasks.with(1, { ...done.subtasks[1], state: "TODO" }),
    });
    const edit = await editor.edit(reword("a"));
    await editor.runUpTo("a");
    await undo(editor, edit);
    await editor.approveAndRun();
    expect([editor.subtask("a").outcome, editor.model.order]).toEqual([done.subtasks[0].outcome, ["a", "b"]]);
  });

  test("words that a person took back are not reused", async () => {
    const editor = await TestEditor.open(plan("a>b"));
    await undo(editor, await editor.edit(enterOutcome("a", "A guess", NOW)));
    await editor.approveAndRun();
    expect(editor.subtask("a").outcome).toBe("Outcome of a");
  });
});

describe("running part of a plan", () => {
  test("a run up to a subtask leaves the rest, approved or not, and waits for no other person", async () => {
    const editor = await TestEditor.open(plan("a>b>c x h", { h: { assignee: "human" } }));
    expect(await editor.runUpTo("b")).toEqual({ why: "unfinished" });
    expect(editor.model.order).toEqual(["a", "b"]);
    expect(whyRunIsStuck(editor.live.state)).toBe("The run went as far as “Step b”, as asked.");
  });

  test("it does not merge, nor go behind a pinned outcome", async () => {
    const editor = await finished("a>b>c x");
    await editor.edit(pinOutcomes(["b"], true));
    await editor.edit(reword("c"));
    await editor.runUpTo("c");
    await editor.edit(reword("a"));
    await editor.edit(reword("c", "A third way"));
    await editor.runUpTo("c");
    expect(editor.model.order).toEqual(["c", "c"]);
  });

  test("it can be widened, and after Stop remembers how far it was to go", async () => {
    const editor = await TestEditor.open(plan("a>b x y"));
    editor.model.hold("a");
    await editor.approve();
    await editor.start(["b"]);
    await widenRun(editor.live, ["x"]);
    await editor.clock.advance();
    await endRun(editor.live, "stopped");
    expect([editor.model.order, resumesUpTo(editor.live.state)]).toEqual([
      ["a", "x"],
      ["b", "x"],
    ]);
  });

  test("a subtask that is split on the way is followed into its parts", async () => {
    const editor = await TestEditor.with({ split: true, review: "never" }, plan("a>b"));
    editor.model.on("a", "Cannot complete: too large.").on("split", parts(step("p"), step("q", "p")));
    await editor.runUpTo("a");
    expect(editor.states).toEqual({ p: "DONE", q: "DONE", b: "TODO" });
  });
});

describe("redoing", () => {
  test("calls although nothing changed, with the feedback and the outcome that it is about, and only that once", async () => {
    const editor = await finished("a>b");
    const { outcome } = editor.subtask("a");
    await redo(editor.live, ["a"], "Shorter");
    await editor.runUpTo("a");
    expect(editor.model.requests[0].prompt).toContain(outcome);
    expect(editor.model.requests[0].prompt).toContain("as they ask: Shorter");
    expect(previewRun(editor.live.state).certain).toEqual(["b"]);

    await editor.edit(reword("a"));
    await editor.runUpTo("a");
    expect(editor.model.requests[1].prompt).not.toContain("Shorter");
    expect(earlier(editor, "a")).toMatchObject([{ feedback: "Shorter" }, { text: outcome }]);
  });

  test("the feedback outlasts a failure", async () => {
    const editor = await finished({ ...plan("a"), settings: { review: "never" } });
    editor.model.on("a", { status: 400 }, "Short");
    await redo(editor.live, ["a"], "Shorter");
    await editor.runUpTo("a");
    expect(editor.states.a).toBe("ABANDONED");
    await editor.resume();
    expect(editor.subtask("a").outcome).toBe("Short");
    expect(editor.model.requests.at(-1).prompt).toContain("Shorter");
  });
});

describe("pinning and restoring", () => {
  test("a pinned outcome goes stale and stays, until it is unpinned", async () => {
    const editor = await finished("a>b>c x");
    await editor.edit(pinOutcomes(["b"], true));
    await editor.edit(reword("a"));
    await editor.approveAndRun();
    expect(editor.model.order).toEqual(["a", "merge"]);
    expect(statusOf(editor.plan, editor.subtask("b")).stale).toBe(true);
    await editor.edit(pinOutcomes(["b"], false));
    expect(previewRun(editor.live.state)).toMatchObject({ certain: ["b"], possible: ["c"] });
  });

  test("one that came with no fingerprint also shows when it is out of date", async () => {
    const editor = await TestEditor.open(plan("a", { a: { state: "DONE", outcome: "Given" } }));
    await editor.edit(pinOutcomes(["a"], true));
    await editor.edit(reword("a"));
    expect(statusOf(editor.plan, editor.subtask("a"))).toMatchObject({ stale: true, open: false });
  });

  test("restoring an outcome brings back what followed from it, and pins it only if a run would replace it", async () => {
    const editor = await finished("a>b");
    const answer = answerOf(editor.plan);
    await redo(editor.live, ["a"], "Shorter");
    await editor.approveAndRun();
    await editor.edit(restoreOutcome("a", earlier(editor, "a")[0]));
    await editor.approveAndRun();
    expect([answerOf(editor.plan), editor.subtask("a").pinned]).toEqual([answer, undefined]);
    expect(editor.model.order).toEqual(["a", "b"]);

    await editor.edit(reword("a"));
    await editor.approveAndRun();
    await editor.edit(restoreOutcome("a", earlier(editor, "a")[0]));
    expect(editor.subtask("a").pinned).toBe(true);
  });
});
