import { plan } from "../../../testing/build-plan";
import { expect, expectStates, test } from "../../../testing/dom/fixtures";

test("the plan on screen is the plan that runs", async ({ editor, model }) => {
  await editor.import(plan("a", { a: { description: "Write in French" } }));
  await editor.select("a");
  await editor.button("Approve").click();
  await expect(editor.card("a")).toContainText("Approved");
  await editor.button("Add a subtask after this").click();
  await expect(editor.cards).toHaveCount(2);
  await editor.select("a");
  await editor.field("Description").fill("Write in Welsh");
  // Without moving the focus, so that neither blur nor a pause has saved the text.
  await editor.button("Run approved").dispatchEvent("click");
  await expect(editor.card("a")).toContainText("Held");
  await expect(editor.page.getByText("2 subtasks are held")).toBeVisible();
  expect(model.requests).toEqual([]);

  await editor.field("Description").fill("Write in Welsh, briefly");
  await editor.button("Approve and run").dispatchEvent("click");
  await editor.button("Answer").waitFor();
  expect(model.order).toEqual(["a", "New subtask"]);
  expect(model.requests[0].prompt).toContain("Welsh, briefly");
  expect(model.requests[0].prompt).not.toContain("French");
});

test("some cards are approved and run, and an edit afterwards reruns only what it reaches", async ({
  editor,
  model,
}) => {
  await editor.import(plan("a>c b>c"));
  await editor.select("a", "b");
  await editor.button("Approve").click();
  await editor.button("Run approved").click();
  await expectStates(editor, { a: "DONE", b: "DONE", c: "TODO" });
  await editor.button("Approve and run").click();
  await expect(editor.answer).toBeVisible();

  await editor.select("a");
  await editor.field("Description").fill("Try harder");
  await expect(editor.card("a")).toContainText("Out of date");
  model.on("a", "Better").on("c", "A better answer");
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("A better answer");
  expect(model.order.slice(3)).toEqual(["a", "c"]);
});

test("Stop means stop, Pause lets work finish, and Resume goes on", async ({ editor, model }) => {
  await editor.import(plan("a>c b>c"));
  const finishA = model.hold("a");
  model.on("b", { status: 429, headers: { "retry-after": "30" } }, "Fine");
  await editor.button("Approve and run").click();
  await expect(editor.card("b")).toContainText("Retrying");
  await expect(editor.card("a")).toContainText("Outcome of a");
  await editor.button("Stop").click();
  await expectStates(editor, { a: "TODO", b: "TODO", c: "TODO" });
  await expect.poll(() => model.requestsFor("a")[0].aborted).toBe(true);
  expect(model.requests).toHaveLength(2);

  await editor.button("Resume").click();
  await editor.button("Pause").click();
  await editor.button("Pausing…").waitFor();
  finishA();
  await editor.button("Resume").waitFor();
  await expectStates(editor, { a: "DONE", b: "DONE", c: "TODO" });
  await editor.button("Resume").click();
  await expect(editor.answer).toBeVisible();
});

test("a failure shows on its card and on those it blocks, and can be retried alone or abandoned", async ({
  editor,
  model,
}) => {
  await editor.import(plan("a>c>join b>join"));
  model.on("a", { status: 400, error: { message: "Bad luck" } }, "Second wind").on("b", { status: 400 });
  await editor.button("Approve and run").click();
  await expect(editor.page.getByRole("alert")).toContainText("not finished");
  await expect(editor.card("a")).toContainText("Bad luck");
  await expect(editor.card("c")).toContainText("Blocked by “Step a”");

  await editor.select("a");
  await editor.button("Retry").click();
  await expectStates(editor, { a: "DONE", b: "ABANDONED", c: "DONE", join: "TODO" });
  await editor.select("b");
  await editor.button("Abandon").click();
  await editor.button("Resume").click();
  await expect(editor.answer).toContainText("Outcome of join");
  expect(model.requestsFor("b")).toHaveLength(1);
});

test("abandoning offers to abandon the dependents too, as one step to undo", async ({ editor }) => {
  await editor.import(plan("a>b>c x"));
  await editor.select("a");
  await editor.button("Abandon").click();
  await editor.button("Abandon them too").click();
  await expectStates(editor, { a: "ABANDONED", b: "ABANDONED", c: "ABANDONED", x: "TODO" });
  await editor.button("Undo").click();
  await expectStates(editor, { a: "TODO", b: "TODO", c: "TODO", x: "TODO" });
});

test("a subtask given to a person waits for their outcome, with no model at all", async ({ hosted }) => {
  await hosted.import(plan("a"));
  await hosted.select("a");
  await hosted.page.getByLabel("Person", { exact: true }).click();
  await hosted.button("Approve and run").click();
  await expect(hosted.page.getByText("is waiting for you")).toBeVisible();
  await hosted.field("Your outcome").fill("The van is booked");
  await hosted.button("Mark done").click();
  await expect(hosted.answer).toContainText("The van is booked");
});

test("an outcome can be rewritten, and running it again does not lose the words", async ({ editor }) => {
  await editor.import(plan("a>b", { a: { state: "DONE", outcome: "Given" } }));
  await editor.select("a");
  await editor.button("Edit").click();
  await editor.field("Your outcome").fill("My own words");
  await editor.button("Finish editing").click();
  await editor.button("Run this subtask").click();
  await expect(editor.card("a")).toContainText("Outcome of a");
  await editor.inspector.getByText("Earlier outcomes").click();
  await editor.button("Restore this outcome").click();
  await expect(editor.card("a")).toContainText("My own words");
});

test("in a run, the first keystroke in a card holds it", async ({ editor, model }) => {
  await editor.import(plan("a>b"));
  model.hold("a");
  await editor.button("Approve and run").click();
  await editor.button("Stop").waitFor();
  await editor.select("b");
  // With no timers, no pause can be what saves the text.
  editor.page.profile.stopClock();
  await editor.field("Description").press("x");
  await expect(editor.card("b")).toContainText("Held");
});

test("a double click on Stop does not approve what was held back", async ({ editor, model }) => {
  await editor.import(plan("a b"));
  model.hold("a");
  await editor.select("a");
  await editor.button("Approve").click();
  await editor.button("Run approved").click();
  await editor.button("Stop").click();
  await editor.button("Approve and run").dispatchEvent("click", { detail: 2 });
  await editor.export();
  await expect(editor.card("b")).toContainText("Held");
});

test("a reload in mid-run keeps what is done and approved, and sends nothing until Resume", async ({
  editor,
  model,
}) => {
  await editor.import(plan("a>b>c"));
  const finishB = model.hold("b");
  await editor.button("Approve and run").click();
  await expect(editor.card("b")).toContainText("Outcome of b");
  await editor.page.reload();
  await expect(editor.page.getByText("The run was interrupted")).toBeVisible();
  await expectStates(editor, { a: "DONE", b: "TODO", c: "TODO" });
  await expect(editor.card("a")).toContainText("Outcome of a");
  await expect(editor.card("c")).toContainText("Approved");
  expect(model.order).toEqual(["a", "b"]);

  finishB();
  await editor.button("Resume").click();
  await expect(editor.answer).toBeVisible();
  expect(model.order).toEqual(["a", "b", "b", "c"]);
});

test("another tab follows a run, can stop it, and offers Resume when the runner closes", async ({ editor, model }) => {
  await editor.import(plan("a>b"));
  const follower = await editor.secondTab();
  await follower.card("a").waitFor();
  const finishA = model.hold("a");
  await editor.button("Approve and run").click();
  await expect(follower.card("a")).toContainText("Outcome of a");
  await follower.button("Stop").click();
  await expect.poll(() => model.requests[0].aborted).toBe(true);

  await editor.button("Resume").click();
  await expect.poll(() => model.order).toEqual(["a", "a"]);
  await editor.page.close();
  await follower.page.getByText("The run was interrupted").waitFor();
  finishA();
  await follower.button("Resume").click();
  await expect(follower.answer).toBeVisible();
  expect(model.order).toEqual(["a", "a", "a", "b"]);
});

test("closing the tab asks first while a run is on, even one that only waits for the user", async ({ editor }) => {
  const asks = () =>
    !editor.page.window.dispatchEvent(new editor.page.window.Event("beforeunload", { cancelable: true }));
  await editor.import(plan("a>b", { b: { assignee: "human" } }));
  expect(asks()).toBe(false);
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE", b: "TODO" });
  expect(asks()).toBe(true);
  await editor.button("Stop").click();
  await expect.poll(asks).toBe(false);
});

test("a run goes on while the user is in another plan", async ({ editor, model }) => {
  await editor.import(plan("a>b"));
  const finishA = model.hold("a");
  await editor.button("Approve and run").click();
  await expect.poll(() => model.order).toEqual(["a"]);
  await editor.goToLibrary();
  await editor.import(plan("x"));
  finishA();
  await editor.goToLibrary();
  await expect(editor.page.getByText("2 of 2 done")).toBeVisible();
});
