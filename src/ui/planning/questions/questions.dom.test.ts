import { expect, test } from "../../../testing/dom/fixtures";

const PLAN = {
  questions: [
    { question: "What are you launching?", options: ["An app", "A book", "A course"], assumed: "An app" },
    { question: "When?", options: ["This month", "Next year"], assumed: "This month" },
  ],
  subtasks: [
    { id: "a", name: "Step a", section: "Audience", description: "Search the web" },
    { id: "b", name: "Step b", section: "Schedule", consumes: ["dates"] },
  ],
};

const controlsIn = ({ inspector }) =>
  inspector
    .locator("button, input, select, textarea, summary, a[href]")
    .elements()
    .filter(({ classList }) => !classList.contains("md:hidden"));

test("answers replace what was assumed, survive a reload, and lead to one revision", async ({ editor, model }) => {
  model.on("plan", JSON.stringify(PLAN)).on("revision", '{"upsert":[{"id":"c","name":"Find reviewers"}]}');
  await editor.generate("Help me with my launch");
  await expect(editor.inspector).toContainText(/Question 1 of 2.*Help me with my launch.*problem.*cannot search/);
  expect(controlsIn(editor).length).toBeLessThanOrEqual(8);
  await editor.button("A book").click();
  await expect(editor.inspector).toContainText(/Question 2 of 2.*What are you launching\? A book/);
  await editor.button("Undo").click();
  await expect(editor.page.getByRole("region", { name: "Message" })).toContainText("Undid “Answer a question”.");
  await editor.button("Redo it").click();
  await expect(editor.inspector).toContainText("Question 2 of 2");
  await editor.button("Undo it").click();
  await expect(editor.inspector).toContainText("Question 1 of 2");
  await expect(editor.button("Revise the plan to match")).toBeHidden();

  await editor.button("A book").click();
  await editor.button("Next year").waitFor();
  await editor.field("Another answer").fill("In May");
  await editor.page.keyboard.press("Enter");
  await expect(editor.page.getByRole("heading", { name: "Your answers" })).toBeFocused();
  await editor.button("Back to the previous question").click();
  await expect(editor.button("In May")).toHaveAttribute("aria-pressed", "true");
  await editor.page.reload();
  await editor.button("Revise the plan to match").click();
  await editor.button("Accept").click();
  expect(model.requestsFor("revision").map(({ prompt }) => prompt)).toEqual([
    expect.stringMatching(/A book \(You assumed: An app\).*In May \(You assumed: This month\)/s),
  ]);
  expect(await editor.export()).not.toHaveProperty("questions");
});

test("the questions follow their assumptions, and stay until a revision has a reply", async ({ editor, model }) => {
  model.on("plan", JSON.stringify(PLAN)).on("revision", { status: 400 });
  await editor.generate("Help me with my launch");
  await editor.button("Edit the goal and details").click();
  await editor.field("Assumption 1").fill("What are you launching? A café");
  await editor.field("Assumption 2").fill("It is in May");
  await editor.field("Assumption 2").blur();
  await editor.button("Back to the previous question").click();
  await expect(editor.button("A café")).toHaveAttribute("aria-pressed", "true");
  await expect(editor.inspector).not.toContainText("of 2");
  await editor.button("Skip questions").click();

  await editor.button("Revise the plan to match").click();
  await editor.button("Retry").waitFor();
  await expect(editor.inspector).toContainText("Your answers");
  model.on("revision", '{"upsert":[{"id":"c","name":"Find a site"}]}');
  await editor.button("Retry").click();
  await editor.button("Accept").click();
  expect(await editor.export()).not.toHaveProperty("questions");
});

test("a long plan of sections is skipped past its questions, reordered and run", async ({ editor, model }) => {
  model.on("plan", JSON.stringify(PLAN));
  await editor.button("Length: Standard").click();
  await editor.page.getByRole("menuitemradio", { name: "Long" }).click();
  await editor.generate("Help me with my launch");
  await editor.button("Skip questions").click();
  await expect(editor.button("A book")).toBeHidden();
  await expect(editor.button("Turn on search")).toBeVisible();
  expect(controlsIn(editor).length).toBeLessThanOrEqual(8);
  await editor.button("Edit the goal and details").click();
  await expect(editor.field("Goal")).toBeFocused();
  await expect(editor.inspector.getByRole("radio", { name: "Long" })).toBeChecked();
  await editor.button("Move “Schedule” up").click();
  await expect(editor.card("b")).toContainText("Section 1");

  const release = model.hold("a");
  await editor.button("Approve and run").click();
  await editor.inspector.getByText("Answer so far").click();
  await expect(editor.inspector).toContainText(/Schedule\s*Outcome of b\s*Audience\s*Outcome of a/);
  release();
  await expect(editor.answer).toContainText(/Outcome of merge\s*Schedule\s*Outcome of b\s*Audience/);
  expect(model.requestsFor("a")[0].prompt).toMatch(/launching\? An app.*about 1000 words/s);

  model.on("revision", '{"order":["a","b"]}');
  await editor.say("Put the audience first");
  await expect(editor.page.getByRole("complementary", { name: "Proposed change" })).toContainText("Order of the");
  await editor.button("Accept").click();
  await expect(editor.answer).toContainText(/Audience\s*Outcome of a\s*Schedule/);

  model.on("revision", '{"redo":[{"id":"a","feedback":"For children"}]}').on("a", "Children");
  await editor.say("It is for children");
  await editor.button("Accept").click();
  await expect(editor.answer).toContainText(/Audience\s*Children\s*Schedule/);
});
