import { plan } from "../../../testing/build-plan";
import { expect, expectStates, test } from "../../../testing/dom/fixtures";

test("a finished plan becomes a template, which makes new plans with no planner", async ({ editor, model }) => {
  const { page } = editor;
  await editor.import(plan("a>b", { a: { state: "DONE", outcome: "Old findings" } }));
  await editor.inspector.getByText("Details and settings").click();
  await editor.button("New input").click();
  await page.keyboard.type("code\n");
  await editor.field("Input: code").fill("old code");
  await editor.choose("Save as template");
  await editor.field("Template title").fill("Review");
  await editor.button("Save template").click();

  await expect(page.getByText("asks for the input “code”")).toBeVisible();
  await expect(editor.button("Approve and run")).toBeHidden();
  await editor.button("Edit the goal and details").click();
  await editor.field("Goal").fill("Review this {{language}} change");
  await expect(page.getByText("asks for {{language}} and the input “code”")).toBeVisible();
  await editor.goToLibrary();
  await editor.button("Review").click();
  await editor.button("Create plan").click();
  await expect(page.getByRole("alert")).toHaveText("It needs a value for {{language}} and the input “code”.");
  await page.keyboard.type("Go");
  await editor.pickFiles("From a file: code", { "main.go": "x := 1" });
  await expect(editor.field("code")).toHaveValue("x := 1");
  await editor.button("Create plan").click();

  await expectStates(editor, { a: "TODO", b: "TODO" });
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE", b: "DONE" });
  expect(model.order).toEqual(["a", "b"]);
  expect(model.requests[0].prompt).toMatch(/Review this Go change.*x := 1/s);
});

test("a plan with a variable left asks for it before any call, and Undo brings the braces back", async ({
  editor,
  model,
}) => {
  await editor.import({ ...plan("a"), description: "Visit {{city}}" });
  await expect(editor.page.getByText("The plan needs a value for {{city}}.")).toBeVisible();
  await editor.button("Approve and run").click();
  await editor.field("city").fill("Oslo");
  await editor.page.keyboard.press("Enter");
  await expect(editor.inspector).toContainText("Visit Oslo");
  expect(model.order).toEqual([]);

  await editor.button("Undo").click();
  await editor.button("Fill in").click();
  await editor.button("They are just text").click();
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE" });
  expect(model.requests[0].prompt).toContain("Visit {{city}}");
});
