import { expect, test } from "vitest";
import { acceptChange, allowKind, askAgainFor } from "../engine/scheduler/coding-actions";
import { requestsAwaitingUser } from "../engine/status/coding-status";
import { plan } from "../testing/build-plan";
import { diligentAgent } from "../testing/memory-workspace";
import { TestEditor } from "../testing/test-editor";
import { newsOf } from "./run-news";

test("an agent's request and a change that waits for review need the user, until they are dealt with", async () => {
  const editor = await TestEditor.open(plan("a", { a: { assignee: "agent", agent: "any", waitForReview: true } }));
  const { live, clock } = editor;
  const workspace = await editor.allowCoding();
  workspace.script = (turn) => turn.ask("execute", "ls\u202e").then(() => diligentAgent(turn));
  const needs = () => newsOf(live.state).flatMap(({ kind, detail }) => (kind === "needs-you" ? detail : []));
  await editor.approve();
  const { ended } = await editor.start();
  expect(needs()).toEqual(["“Step a” asks to run a command: ls⟨U+202E⟩"]);

  const [request] = requestsAwaitingUser(live.state);
  await allowKind(live, request);
  await askAgainFor(live, "execute");
  await expect(allowKind(live, request)).rejects.toThrow("no longer waits");
  expect(live.state.grant.kinds).toEqual([]);
  await clock.advance(1000);
  expect(needs()).toEqual(["“Step a” is waiting for your review."]);

  await acceptChange(live, "a", live.state.executions.get("a").draft.change.commit);
  await clock.finish(ended);
  expect(needs()).toEqual([]);
});
