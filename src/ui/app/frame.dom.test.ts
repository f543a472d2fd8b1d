import { plan } from "../../testing/build-plan";
import { expect, expectStates, test } from "../../testing/dom/fixtures";

const WITH_QUESTION = {
  questions: [{ question: "Where?", options: ["Here", "There"], assumed: "Here" }],
  assumptions: ["Where? Here"],
};

test("the frame is small, a double click is one click, and shortcuts work off the canvas", async ({ hosted }) => {
  const { page } = hosted;
  await hosted.import({ ...plan("T001>b c d e f g"), ...WITH_QUESTION });
  await hosted.button("1 question").waitFor();
  await hosted.button("Rehearse").waitFor();
  const controls = page.locator(":is(a, button, input, textarea)").elements();
  const inFrame = controls.filter((control) => !control.closest("aside, .react-flow, .md\\:hidden"));
  expect(inFrame.length).toBeLessThanOrEqual(12);

  await hosted.button("Add subtask").dblclick();
  await expect(hosted.field("Name")).toBeFocused();
  await expect(hosted.cards).toHaveCount(8);

  await hosted.button("More").dispatchEvent("keydown", { key: "n", keyCode: 229 });
  await hosted.button("More").focus();
  await page.keyboard.type("/");
  await page.getByRole("combobox").fill("t001");
  await expect(page.getByRole("option")).toContainText("T001Step T001");
  await page.keyboard.press("Enter");
  await hosted.button("More").press("Control+k");
  await page.getByRole("combobox").fill("step");
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("7 subtasks");
  await page.keyboard.press("Escape");

  await hosted.button("More").press("Delete");
  await expect(hosted.cards).toHaveCount(7);
  await page.keyboard.press("F8");
  await expect(hosted.button("Restore")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(hosted.cards).toHaveCount(8);

  await hosted.choose("Keyboard shortcuts");
  await page.getByRole("switch").uncheck();
  await page.keyboard.press("Escape");
  await hosted.button("More").press("n");
  await expect(hosted.cards).toHaveCount(8);
});

test("the most urgent notice shows first, and a wait for a person hides no failure", async ({ editor, model }) => {
  const { page } = editor;
  model.on("a", { status: 400 });
  // The dependency on nothing is repaired, which gives the import a notice.
  await editor.import(plan("a p", { p: { assignee: "human", dependsOn: ["gone"] } }));
  const imported = page.locator("[data-urgency=warning]");
  await expect(imported).toBeVisible();
  await editor.button("Approve and run").click();
  await expect(page.getByRole("alert")).toContainText(
    "“Step p” is waiting for you to enter its outcome. “Step a” failed.",
  );
  await expect(imported).not.toBeVisible();
  await editor.button("1 more").click();
  await expect(imported).toBeVisible();
});

test("in the answer, Select all takes its text, and a widened answer shuts out the canvas", async ({ editor }) => {
  const { page } = editor;
  await editor.import(plan("a"));
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE" });
  await editor.button("Widen to a page").click();
  await page.keyboard.press("Control+a");
  expect(`${page.window.getSelection()}`).toBe(editor.answer.locator("article").element().textContent);
  await expect(page.locator("[inert] .react-flow")).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(page.locator("[inert]")).toHaveCount(0);
});
