import { plan } from "../../../testing/build-plan";
import { expect, expectArrows, skipUntil, test } from "../../../testing/dom/fixtures";
import { reply, revision, step } from "../../../testing/replies";

const proposal = ({ page }) => page.getByRole("complementary", { name: "Proposed change" });
const thread = ({ page }) => page.getByRole("list", { name: "Messages" });
const part = ({ page }, name) => page.getByRole("checkbox", { name });
const prompt = (editor) => editor.field("Talk to the plan");
const names = async (editor) => (await editor.export()).subtasks.map(({ name }) => name);

test("a reply with only the new subtask drops no step, and one Undo takes it back", async ({ editor, model }) => {
  model.on("revision", JSON.stringify({ name: "Budget", subtasks: [step("budget", "a")] }));
  await editor.import(plan("a>b>c"));
  await editor.select("b");
  await editor.field("Name").fill("Renamed by hand");
  await editor.say("Also add a budget step");
  await expect(proposal(editor)).toContainText("You asked: “Also add a budget step”");
  expect(model.requests[0].prompt).toContain("Renamed by hand");
  await expect(prompt(editor)).toHaveValue("");

  await editor.button("Accept").click();
  await expectArrows(editor, "a>b a>budget b>c");
  await thread(editor).getByText("Accepted").click();
  await expect(thread(editor)).toContainText("AddStep budget");
  await editor.button("Undo").click();
  await expectArrows(editor, "a>b b>c");
  await expect(thread(editor)).toContainText("Undone");
  expect(await names(editor)).toEqual(["Step a", "Renamed by hand", "Step c"]);
});

test("half of a patch is taken by keyboard, and is one Undo", async ({ editor, model }) => {
  model.on("revision", revision([step("x", "b"), step("y", "x"), { id: "a", name: "Better" }], ["c"]));
  await editor.import(plan("a>b>c"));
  const { keyboard } = editor.page;
  await keyboard.press("e");
  await expect(prompt(editor)).toBeFocused();
  await expect(prompt(editor)).toHaveAccessibleDescription("About the whole plan");
  await keyboard.type("Rework the end");
  await keyboard.press("Enter");
  await expect(proposal(editor).locator(":focus")).toContainText("Rework the end");

  for (const name of ["Remove: Step c", "Add: Step x"]) await part(editor, name).press("Space");
  await editor.button("Accept 2 of 4").press("Enter");
  await expectArrows(editor, "a>b b>c b>y");
  await expect(editor.card("a")).toContainText("Better");
  await keyboard.press("Control+z");
  await expectArrows(editor, "a>b b>c");
  await expect(editor.card("a")).toContainText("Step a");
});

test("a message that fails, is cancelled or is cut by a reload keeps its text and subject", async ({
  editor,
  model,
}) => {
  const alert = editor.page.getByRole("alert");
  model.on("revision", { status: 504, error: { message: "Gateway timeout" } });
  await editor.import(plan("a>b"));
  await editor.select("a");
  await editor.button("Approve").click();
  await editor.select("b");
  await editor.say("Split this by region");
  await skipUntil(editor, alert);
  await expect(alert).toContainText(/no reply.*Gateway timeout/);
  await expect(proposal(editor)).toHaveCount(0);

  model.hold("revision", "");
  const retry = async () => {
    const before = model.requests.length;
    await editor.button("Retry").click();
    await expect.poll(() => model.requests.length).toBe(before + 1);
  };
  await retry();
  await editor.button("Cancel").click();
  await expect.poll(() => model.requests.at(-1).aborted).toBe(true);
  await retry();
  await editor.page.reload();
  await expect(alert).toContainText("closed or reloaded");
  await expect(editor.card("a")).toContainText("Approved");

  model.on("revision", revision([step("north", "a"), step("south", "a")], ["b"]));
  await retry();
  await editor.button("Reject").click();
  await expect(thread(editor).getByRole("listitem")).toHaveText(/About “Step b”Split this by region.*Rejected/);
});

test("parts that would replace an edit made meanwhile, or leave the selection, start unticked", async ({
  editor,
  model,
}) => {
  const patch = [{ id: "a", name: "Strayed" }, { id: "b", name: "Theirs" }, step("x", "b")];
  const release = model.hold("revision", revision(patch));
  await editor.import(plan("a>b"));
  await editor.select("b");
  await expect(prompt(editor)).toHaveAccessibleDescription("About “Step b”");
  await editor.say("Add a check");
  await expect.poll(() => model.requests.length).toBe(1);
  await editor.field("Name").fill("Mine");
  release();

  await expect(editor.button("Show the change")).toBeVisible();
  await expect(editor.field("Name")).toBeFocused();
  await editor.button("Show the change").click();
  await expect(part(editor, "Change: Theirs")).toHaveAccessibleDescription(/would replace that edit/);
  await expect(part(editor, "Change: Strayed")).toHaveAccessibleDescription(/outside the selection/);
  await editor.button("Accept 1 of 3").click();
  expect(await names(editor)).toEqual(["Step a", "Mine", "Step x"]);
});

test("the notes that a file came with go as one message, and are cleared with its patch", async ({ editor, model }) => {
  model.on(
    "revision",
    revision([
      { id: "a", description: "Briefly" },
      { id: "c", description: "As a table" },
    ]),
  );
  await editor.import(plan("a>b>c", { a: { revisionNote: "Shorter" }, c: { revisionNote: "Use a table" } }));
  const marks = editor.cards.getByText("Note", { exact: true });
  await expect(editor.page.getByRole("region", { name: "Conversation" })).toContainText("“Step c”: Use a table");
  await expect(marks).toHaveCount(2);
  await editor.button("Send 2 notes").click();
  await editor.button("Accept").click();
  expect(model.requests).toMatchObject([{ prompt: expect.stringMatching(/Shorter.*Use a table/s) }]);
  await expect(marks).toHaveCount(0);
  await editor.button("Undo").click();
  await editor.button("Send 2 notes").waitFor();
  await editor.button("Discard").click();
  await expect(marks).toHaveCount(0);
});

test("an assumption is corrected by a message, or typed over with no call", async ({ editor, model }) => {
  const assumptions = [{ old: "Four guests", new: "Ten guests" }];
  model.on("revision", reply("For ten.", { upsert: [{ id: "a", description: "For ten" }], assumptions }));
  await editor.import({ ...plan("a>b"), assumptions: ["No nuts", "Four guests"] });
  await editor.inspector.getByText("Details and settings").click();
  await editor.button("Talk about assumption 2").click();
  await expect(prompt(editor)).toHaveAccessibleDescription("About the assumption “Four guests”");
  await editor.page.keyboard.type("Ten\n");
  await expect(proposal(editor)).toContainText("AssumptionFour Ten guests");
  expect((await editor.export()).assumptions).toEqual(["No nuts", "Four guests"]);
  await editor.button("Accept").click();
  await expect(prompt(editor)).toHaveAccessibleDescription("About the whole plan");

  await editor.button("Edit the goal and details").click();
  await editor.field("Assumption 1").fill("");
  expect(await editor.export()).toMatchObject({
    assumptions: ["Ten guests"],
    subtasks: [{ description: "For ten" }, {}],
  });
  expect(model.requests).toHaveLength(1);
});

test("with no model it offers the ways to one, and keeps the text", async ({ hosted }) => {
  await hosted.import(plan("a"));
  await hosted.say("Add a check");
  await expect(hosted.page.getByRole("dialog")).toContainText("Your plan is kept");
  await hosted.page.keyboard.press("Escape");
  await expect(prompt(hosted)).toHaveValue("Add a check");
  await expect(prompt(hosted)).toBeFocused();
});
