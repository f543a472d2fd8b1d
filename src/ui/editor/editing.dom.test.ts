import { arrows, plan } from "../../testing/build-plan";
import { expect, expectArrows, expectStates, test } from "../../testing/dom/fixtures";

test("every field can be revised", async ({ editor }) => {
  await editor.import(plan("a b", { a: { produces: ["menu"] } }));
  await editor.field("Plan title").fill("Dinner");
  await editor.button("Edit the goal and details").click();
  await editor.field("Goal").fill("Cook dinner");
  await editor.field("Add an assumption").fill("Four guests\nNo nuts");
  await editor.select("b");
  await editor.inspector.getByText("More fields").click();
  const typed = {
    Name: "Cook",
    Description: "Slowly",
    "Expected outcome": "A meal",
    Tools: "oven\n pan \n",
    Persona: "A chef",
    "In scope": "Soup, with bread",
    "Out of scope": "Dessert",
    "Must include": "salt",
    Produces: "meal",
    Consumes: "menu",
    Group: "Evening",
  };
  for (const [label, text] of Object.entries(typed)) await editor.field(label).fill(text);
  await editor.page.getByLabel("High").click();

  const exported = await editor.export();
  expect(exported).toMatchObject({
    name: "Dinner",
    description: "Cook dinner",
    assumptions: ["Four guests", "No nuts"],
  });
  expect(exported.subtasks[1]).toMatchObject({
    name: "Cook",
    description: "Slowly",
    expectedOutcome: "A meal",
    tools: ["oven", "pan"],
    persona: "A chef",
    inScope: ["Soup, with bread"],
    outOfScope: ["Dessert"],
    mustInclude: ["salt"],
    produces: ["meal"],
    consumes: ["menu"],
    dependsOn: ["a"],
    group: ["Evening"],
    complexity: "high",
  });
});

test("deleting several leaves no hidden edges, and offers to keep the chain joined", async ({ editor }) => {
  await editor.import(plan("a>b>d a>c>d"));
  await editor.select("b", "c");
  await editor.page.keyboard.press("Backspace");
  await expectStates(editor, { a: "TODO", d: "TODO" });
  expect(arrows(await editor.export())).toBe("");
  await editor.button("Keep the chain joined").click();
  await expectArrows(editor, "a>d");
  await editor.page.reload();
  await expectArrows(editor, "a>d");
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE", d: "DONE" });
});

test("a spell of typing is one step to undo, pauses and all", async ({ editor }) => {
  await editor.import(plan("a"));
  await editor.select("a");
  await editor.field("Name").fill("One");
  await expect(editor.button("Undo")).toBeEnabled();
  await editor.field("Name").fill("One two");
  await editor.button("Undo").click();
  await expect(editor.field("Name")).toHaveValue("Step a");
  await expect(editor.button("Undo")).toBeDisabled();
});

test("deleting keys in a text field remove only text", async ({ editor }) => {
  await editor.import(plan("a>b", { b: { assignee: "human" } }));
  await editor.select("b");
  await editor.inspector.getByText("More fields").click();
  const fields = editor.page
    .getByRole("textbox")
    .elements()
    .map((_, index) => editor.page.getByRole("textbox").nth(index));
  expect(fields.length).toBeGreaterThan(10);
  for (const field of fields) {
    await field.fill("x");
    for (const key of ["Backspace", "Backspace", "Delete", "Control+Backspace", "Meta+Backspace"])
      await field.press(key);
    await expect(field).toBeFocused();
    await expect(field).toHaveValue("");
  }
  expect(arrows(await editor.export())).toBe("a>b");
});

test("the Enter that confirms IME input submits nothing", async ({ editor, model }) => {
  const confirmComposition = async (field) => {
    await field.fill("旅行");
    await field.dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await field.dispatchEvent("keydown", { key: "Enter", isComposing: false, keyCode: 229 });
    await expect(field).toBeFocused();
    await field.press("Enter");
  };
  model.on("plan", JSON.stringify(plan("a")));
  await editor.field("Goal").fill("旅");
  await editor.field("Goal").dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await editor.field("Goal").dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await editor.button("Settings").click();
  await editor.button("Close").click();
  expect(model.requests).toEqual([]);
  await editor.field("Goal").fill("旅行");
  await editor.field("Goal").press("Enter");

  await editor.button("Approve and run").waitFor();
  await editor.select("a");
  for (const label of ["Name", "Plan title"]) {
    await confirmComposition(editor.field(label));
    await expect(editor.field(label)).not.toBeFocused();
  }
  expect(await editor.export()).toMatchObject({ name: "旅行", description: "旅行", subtasks: [{ name: "旅行" }] });
});
