import { plan } from "../src/testing/build-plan";
import { EditorPage } from "../src/testing/editor-page";
import { OutsideAgent } from "../src/testing/outside-agent";
import { expect, expectAccessibleInEveryLook, expectStates, test } from "./fixtures";

const named = (name, drawing = "a>b") => ({ ...plan(drawing), name });
const notesOf = async (agent) => (await agent.supervision()).notes.map(({ text, subtask }) => [text, subtask]);
const expectVerdict = (agent, verdict) => expect.poll(async () => (await agent.supervision()).verdict).toBe(verdict);
const expectOpen = (editor, name) => expect(editor.field("Plan title")).toHaveValue(name);

test("a waiting plan opens at launch, goes back with edits and notes, and is watched to its end", async ({
  blank: closed,
  workspace,
  context,
}) => {
  const agent = await OutsideAgent.submit(workspace.home, "first", plan("a>b a>c"));
  const { url } = await workspace.serve();
  await closed.page.goto(url);
  await expect(closed.button("Undo")).toBeDisabled();
  await closed.select("a");
  await closed.field("Note to the agent").fill("Add a last check");
  await closed.field("Name").fill("Typed last");
  await closed.page.close({ runBeforeUnload: true });

  // The closed tab loses neither what was being typed nor the review.
  const page = await context.newPage();
  const editor = new EditorPage(page);
  await page.goto(url);
  await expect(editor.card("a")).toContainText("Typed last");
  await expect(editor.field("Note to the agent")).toHaveValue("Add a last check");
  await expectStates(editor, { a: "TODO", b: "TODO", c: "TODO" });
  await expect(page).toHaveTitle(/^Waiting for you/);

  await editor.select("b");
  for (const name of ["Approve", "Request changes"]) await expect(page.getByRole("button", { name })).toHaveCount(1);
  await editor.field("Note on this subtask").fill("Keep it short");
  await editor.field("Name").fill("Write it up");
  await editor.button("Request changes").click();
  await expectVerdict(agent, "changes-requested");
  expect(agent.live.state.plan.subtasks[1].name).toBe("Write it up");
  expect(await notesOf(agent)).toEqual([
    ["Keep it short", "b"],
    ["Add a last check", undefined],
  ]);
  await expect(editor.inspector).toContainText("Not delivered yet");
  await expectAccessibleInEveryLook(editor);
  await agent.hear();
  await expect(editor.inspector).toContainText("Delivered");

  const spots = agent.live.state.plan.subtasks.map(({ position }) => position);
  await agent.change({ type: "add-subtask", subtask: { id: "d", name: "Check", dependsOn: ["b"], state: "TODO" } });
  await agent.record({ type: "submitted", agent: "Robin" });
  await expect(page.getByText("changed the plan, and waits")).toBeVisible();
  await OutsideAgent.submit(workspace.home, "second", named("Second"), "Sam");
  await expect(editor.button("Open it")).toBeVisible();
  await editor.inspector.getByRole("button", { name: "Close" }).click();
  await expect(editor.inspector).toContainText("Add a last check");
  await expectAccessibleInEveryLook(editor);
  await editor.button("Approve").click();
  await expectVerdict(agent, "approved");
  await expect(editor.button("Pause")).toBeFocused();
  expect(agent.live.state.plan.subtasks.map(({ position }) => position)).toEqual([
    ...spots,
    { x: expect.any(Number), y: expect.any(Number) },
  ]);

  await agent.mark("a", { state: "DONE", outcome: "Found three" });
  await agent.mark("b", { state: "IN_PROGRESS" });
  await expectStates(editor, { a: "DONE", b: "IN_PROGRESS", c: "TODO", d: "TODO" });
  await editor.button("Pause").click();
  await page.reload();
  await expect(editor.card("a")).toContainText("Found three");
  expect((await agent.supervision()).paused).toBe(true);
  await editor.button("Resume").click();

  await agent.propose(
    "It needs a better name",
    { type: "set-plan", fields: { name: "Report" } },
    { type: "remove-subtask", id: "c" },
  );
  await expect(page.getByRole("complementary", { name: "Proposed change" })).toContainText("became Report");
  await editor.button("Accept").click();
  await expectOpen(editor, "Report");
  await expect(editor.card("c")).toBeHidden();

  await agent.finish("All **done**.");
  await expect(page.getByRole("complementary", { name: "Outcome" }).locator("strong")).toHaveText("done");
  await expectAccessibleInEveryLook(editor);
  await editor.goToLibrary();
  await expect(page.getByRole("region", { name: "Activity" })).toContainText("Needs you");
  await expectAccessibleInEveryLook(editor);
  expect(await page.pageErrors()).toEqual([]);
});
