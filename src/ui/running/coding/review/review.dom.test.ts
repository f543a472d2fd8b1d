import { expect, expectStates, runCoding, test } from "../../../../testing/dom/coding-fixtures";

const SLOW = { timeout: 30_000 };

test("a review outlasts Stop and a reload, and a comment stays with the commit that it was written on", async ({
  coding,
}) => {
  const turns = ["one", "two", "three"].map((word) => [{ write: { "a.txt": `${word}\r\n` }, say: `Wrote ${word}.` }]);
  const { editor, repository, agent } = await coding({ script: { cards: { Write: turns } } });
  const { page } = editor;
  const subtasks = [{ id: "a", name: "Write", assignee: "agent", waitForReview: true }];
  const summary = (text: string) => expect.poll(() => editor.inspector.element().textContent, SLOW).toContain(text);
  const waitsWith = async (word: string) => {
    await summary(`Wrote ${word}.`);
    await summary("Change, waiting for your review");
  };
  await runCoding(editor, { name: "Notes", subtasks });
  await editor.select("a");
  await waitsWith("one");
  await expect(editor.inspector).toContainText("No check ran");

  await editor.button("Review").click();
  await editor.button("Comment on added line 1").click();
  await editor.field("Your comment on added line 1").fill("Too few");
  await expect(page.getByRole("dialog")).toContainText("Its lines end in CRLF.");
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await editor.field("Message to the agent").fill("Go on");
  await page.keyboard.press("Enter");
  await waitsWith("two");

  await editor.button("Review the diff (1 unsent comment)").click();
  await expect(page.getByRole("dialog")).toContainText("Unsent comments on an earlier commit");
  await expect(editor.button("Send comments")).toBeDisabled();
  await page.getByRole("checkbox", { name: "Send it anyway" }).click();
  await editor.button("Send 1 comment").click();
  await waitsWith("three");
  expect(agent.prompts()[2].text).toContain('On "a.txt", added line 1:\n```\none\n```\nToo few');

  await editor.button("Stop").click();
  await editor.button("Resume").waitFor();
  await page.reload();
  await editor.button("Review").click();
  await page.getByRole("dialog").getByRole("button", { name: "Accept and resume" }).click();
  await expectStates(editor, { a: "DONE" });
  await expect.poll(() => repository.branches(), SLOW).toEqual(["main", "planvas/notes"]);
  expect([repository.show("planvas/notes", "a.txt"), agent.prompts().length]).toEqual(["three", 3]);

  await editor.button("Merge into main").waitFor();
  repository.git("branch", "-D", "planvas/notes");
  repository.write({ "mine.txt": "" });
  await page.locator("body").dispatchEvent("focus");
  await expect(editor.answer).toContainText("The branch has been deleted.");
  await expect(editor.answer).toContainText("uncommitted changes in 1 file");
});
