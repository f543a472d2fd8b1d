import { plan } from "../../../testing/build-plan";
import { deterministicReply } from "../../../testing/deterministic-reply";
import { expect, expectStates, test } from "../../../testing/dom/fixtures";
import { reply } from "../../../testing/replies";

async function runThrough(editor) {
  await editor.button("Approve and run").click();
  await editor.answer.waitFor();
}

async function reword(editor, id, description) {
  await editor.select(id);
  await editor.field("Description").fill(description);
  await editor.field("Description").blur();
}

test("the button says how many will run, and the ripple stops where an outcome comes back the same", async ({
  editor,
  model,
}) => {
  await editor.import(plan("a>b>c>end x>end"));
  await runThrough(editor);
  model.on("a", "Something new");
  await reword(editor, "a", "Another way");
  const button = editor.button("Approve and run");
  await expect(button).toContainText("1–4");
  await expect(editor.page.getByText("4 of 5 done")).toBeVisible();
  await expect(button).toHaveAccessibleDescription("1 subtask will run, and up to 3 more if outcomes change.");

  await editor.page.keyboard.press("Control+Enter");
  await editor.answer.waitFor();
  expect(model.order.slice(5)).toEqual(["a", "b", "end"]);
});

test("after Undo the earlier outcomes come back with no call, also after a reload", async ({ editor, model }) => {
  model.on("*", (request) => deterministicReply(request));
  await editor.import(plan("a>b"));
  await runThrough(editor);
  const { outcome } = await editor.export();
  await reword(editor, "a", "Another way");
  await runThrough(editor);
  await expect(editor.answer).not.toContainText(outcome);

  await editor.button("Undo").click();
  await expect(editor.card("a")).toContainText("Out of date");
  await editor.page.reload();
  await expect(editor.button("Approve and run")).toHaveAccessibleDescription(
    "No subtask needs to run. 2 earlier outcomes are reused.",
  );
  await runThrough(editor);
  await expect(editor.answer).toContainText(outcome);
  await expect(editor.card("b")).toContainText("Reused");
  expect(model.order).toEqual(["a", "b", "a", "b"]);
});

test("R runs one card and Shift+R runs up to one, and Resume goes no further than was asked", async ({
  editor,
  model,
}) => {
  const { keyboard } = editor.page;
  await editor.import(plan("a>b>c>d x>d"));
  await editor.select("b");
  await keyboard.press("r");
  await expect(editor.page.getByText("“Step b” has to wait for “Step a”.")).toBeVisible();
  await editor.select("a");
  await keyboard.press("r");
  await expect(editor.page.getByText("The run went as far as “Step a”, as asked.")).toBeVisible();

  const release = model.hold("b");
  await editor.select("c");
  await keyboard.press("Shift+R");
  await expect.poll(() => model.order).toEqual(["a", "b"]);
  await editor.button("Stop").click();
  release();
  await editor.button("Resume").click();
  await expect(editor.page.getByText("The run went as far as “Step c”, as asked.")).toBeVisible();
  await expectStates(editor, { a: "DONE", b: "DONE", c: "DONE", d: "TODO", x: "TODO" });
  await expect(editor.button("Approve and run")).toHaveAccessibleDescription("2 subtasks will run.");

  await editor.select("x");
  // The second half of a double click lands on the button that has taken the place of Approve.
  await editor.button("Approve").click();
  await editor.button("Withdraw approval").dispatchEvent("click", { detail: 2 });
  await editor.page.skip(100);
  await expect(editor.button("Withdraw approval")).toBeVisible();
});

test("a pinned outcome stays through a run, and says that it is out of date", async ({ editor, model }) => {
  model.on("a", "First", "Second");
  await editor.import(plan("a>b>c"));
  await runThrough(editor);
  await editor.select("b");
  await editor.page.keyboard.press("p");
  await expect(editor.card("b")).toContainText("Pinned");
  await editor.page.keyboard.press("r");
  await expect(editor.page.getByText("“Step b” is pinned.")).toBeVisible();

  await reword(editor, "a", "Another way");
  await runThrough(editor);
  await expect(editor.card("b")).toContainText("Pinned, out of date");
  expect(model.requestsFor("b")).toHaveLength(1);
  await editor.select("b");
  await editor.button("Unpin").click();
  await expect(editor.button("Approve and run")).toContainText("1–2");

  await editor.inspector.getByRole("radio", { name: "Person" }).check();
  await expect(editor.inspector).toContainText("This subtask is given to a person");
  await expect(editor.inspector).not.toContainText(/person wrote|written by a person/);

  await editor.select("a");
  await editor.button("Edit").click();
  await editor.field("Your outcome").fill("");
  await editor.button("Finish editing").click();
  await expect(editor.inspector).toContainText("It is empty.");
  await editor.button("Unpin").click();
  await expect(editor.button("Edit")).toBeVisible();
});

test("a card is redone with feedback, compared with what it was, and restored", async ({ editor, model }) => {
  model.on("a", "The ferry costs 40 dollars and leaves at noon.", "The ferry costs 37 euros and leaves at noon.");
  await editor.import(plan("a>b"));
  await runThrough(editor);
  await editor.select("a");
  model.on("revision", reply("I will have it redone.", { redo: [{ id: "a", feedback: "In euros" }] }));
  await editor.say("Use euros");
  await expect(editor.page.getByRole("checkbox", { name: "Redo: Step a" })).toHaveAccessibleDescription(/In euros/);
  await editor.button("Accept").click();
  await expect(editor.card("a")).toContainText("37 euros");
  await editor.select("a");
  await expect(editor.card("b")).toContainText("Out of date");
  expect(model.requests.at(-1).prompt).toMatch(/40 dollars.*In euros/s);

  await editor.inspector.getByText("Earlier outcomes").click();
  await expect(editor.inspector.locator("ins")).toHaveText("37 euros");
  await editor.button("Restore this outcome").click();
  await expect(editor.button("Answer")).toBeVisible();
  expect(model.order).toEqual(["a", "b", "revision", "a"]);
});

test("Run again survives Stop and a reload, and the answer then shows what changed", async ({ editor, model }) => {
  const { page } = editor;
  const report = (price) => `# Prices\n\n| Item | Price |\n|---|---|\n| Tea | ${price} |\n| Jam | 3 |`;
  const sum = { calls: [{ name: "calculator", input: { expression: "sum(Price)" } }] };
  model.on("a", report(2), report(5)).on("z", report(2));
  await editor.import(plan("a>z pin>z", { pin: { state: "DONE", outcome: "Mine", pinned: true } }));
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("Tea");

  model.hold("z");
  await editor.button("Run again").click();
  await expect(page.getByText("1 pinned outcome stays.")).toBeVisible();
  await expect.poll(() => model.order).toEqual(["a", "z", "a", "z"]);
  await expect(editor.button("Stop")).toBeFocused();
  await editor.button("Stop").click();
  await editor.button("Resume").waitFor();
  await page.reload();
  await editor.choose("Earlier answer");
  await expect(editor.answer).toContainText("This is the previous answer");

  model.on("z", sum, report(5));
  await editor.button("Resume").click();
  await page.getByText("What changed since").click();
  const changes = page.getByRole("region", { name: "What changed" });
  await expect(changes.locator("tbody tr")).toHaveText("ChangedTea2 5");
  expect(model.requestsFor("a")).toHaveLength(2);
  await editor.select("z");
  await expect(page.getByRole("list", { name: "Tool calls" })).toContainText("sum(Price) = 8");
});
