import { expect, test } from "vitest";
import { abandon, addDependencies, moveSubtasks, removeSubtasks, reviseSubtask, setSubtaskOp } from "../../plan/edits";
import { proposalFor } from "../../plan/proposal";
import { plan } from "../../testing/build-plan";
import { TestEditor } from "../../testing/test-editor";
import { enterOutcome } from "../executors/person/person-executor";
import { allow } from "../scheduler/actions";
import { choosePart } from "../scheduler/proposal-actions";
import { autoResolveProposal, currentParts, propose } from "../status/proposals";
import { choiceOn, untickedAmong } from "./part-ticks";

/** A proposal that rewrites a and b, removes c, and only adds an arrow into d. */
async function proposed(requested = true) {
  const editor = await TestEditor.open(plan("a b c d e"));
  const { live } = editor;
  const ops = [
    ...["a", "b"].map((id) => setSubtaskOp(id, { description: "Theirs" })),
    ...removeSubtasks(["c"])(editor.plan).ops,
    setSubtaskOp("d", { dependsOn: ["a"] }),
  ];
  const change = { author: "model", reason: "Better", ops };
  await live.transact((it) => propose(it, proposalFor(editor.plan, { cause: "revision", requested, change })));
  const [proposal, parts] = [() => live.state.proposals[0], () => currentParts(editor.plan, proposal())];
  const choice = (part, ticked) =>
    choiceOn(
      proposal(),
      parts().find(({ id }) => id === part),
      ticked,
    );
  return {
    editor,
    choice,
    choose: (part, ticked) => choosePart(live, "1", choice(part, ticked)),
    unticked: () => untickedAmong(parts(), proposal()).join(""),
  };
}

const written = (id) => enterOutcome(id, "Mine", "2026-01-01T00:00:00.000Z");

test.each([
  ["the field that it would replace", "b", reviseSubtask("b", { description: "Mine" })],
  ["another field", "b", reviseSubtask("b", { name: "Mine" })],
  ["an outcome", "b", written("b")],
  ["abandoning", "b", abandon(["b"])],
  ["a list, on a card to be removed", "c", reviseSubtask("c", { mustInclude: ["Mine"] })],
  ["a note, on a card to be removed", "c", reviseSubtask("c", { revisionNote: "Mine" })],
  ["an outcome, on a card to be removed", "c", written("c")],
  ["an arrow into a card to be removed", "c", addDependencies([{ from: "e", to: "c" }])],
  ["an outcome, on a card that only gains an arrow", "d", written("d")],
])("after one part is unticked, an edit unticks its own and outlasts Accept: %s", async (_, id, edit) => {
  const { editor, choose, unticked } = await proposed();
  await choose("a", false);
  await editor.edit(edit);
  const mine = editor.subtask(id);
  expect(unticked()).toBe(`a${id}`);
  await editor.accept();
  expect(editor.subtask(id)).toEqual(mine);
  expect(editor.subtask("a").description).toBeUndefined();
});

test("moving a card, or rewording one that only gains an arrow, unticks nothing and loses nothing", async () => {
  const { editor, unticked } = await proposed();
  await editor.edit(moveSubtasks(new Map([["b", { x: 5, y: 5 }]])));
  await editor.edit(reviseSubtask("d", { description: "Mine" }));
  expect(unticked()).toBe("");
  await editor.accept();
  expect(editor.subtask("d")).toMatchObject({ description: "Mine", dependsOn: ["a"] });
});

test("a tick holds for the edit that the user saw, and for no later one", async () => {
  const { editor, choose, choice, unticked } = await proposed();
  await editor.edit(reviseSubtask("b", { description: "Mine" }));
  const inSlowTab = choice("b", true);
  await choose("b", true);
  expect(unticked()).toBe("");
  await editor.edit(reviseSubtask("b", { description: "Mine again" }));
  expect(unticked()).toBe("b");
  await choosePart(editor.live, "1", inSlowTab);
  expect(unticked()).toBe("b");
  await choose("b", true);
  await editor.accept();
  expect(editor.subtask("b").description).toBe("Theirs");
});

test("no rule accepts a proposal while a part of it is unticked", async () => {
  const { editor, choose } = await proposed(false);
  await choose("a", false);
  await allow(editor.live, { autoAccept: true });
  expect(autoResolveProposal(editor.live.state, true)).toEqual([]);
  await choose("a", true);
  expect(autoResolveProposal(editor.live.state, true)[0].type).toBe("changed");
});
