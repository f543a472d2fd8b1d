import { plan } from "../../../testing/build-plan";
import { expect, expectArrows, test } from "../../../testing/dom/fixtures";

function written(drawing, fields) {
  const drawn = plan(drawing, fields);
  return { ...drawn, subtasks: drawn.subtasks.map((subtask) => ({ expectedOutcome: "A list", ...subtask })) };
}
const findings = ({ page }) => page.getByRole("list", { name: "Problems" }).getByRole("listitem");
const openDetails = ({ inspector }) => inspector.getByText("Details and settings").click();
const closeCard = (editor) => editor.inspector.getByRole("button", { name: "Close" }).click();

const CRITIQUE = JSON.stringify({
  findings: [
    {
      check: "verifiable",
      ids: ["b"],
      message: "<b>Any</b> list would pass.",
      upsert: [{ id: "b", expectedOutcome: "Three prices" }],
    },
    { check: "complete", ids: [], message: "Nothing covers the budget." },
  ],
});
const PARTS = JSON.stringify({
  subtasks: [
    { id: "p", name: "Read", dependsOn: [] },
    { id: "q", name: "Write", dependsOn: ["p"] },
  ],
});

test("the rules follow the typing, a fix undoes in one step, and an ignored finding stays away", async ({ editor }) => {
  await editor.import(written("a>b>d a>c>d"));
  await expect(findings(editor)).toHaveCount(0);
  await editor.select("c");
  await editor.field("Name").fill("The step b");
  await expect(findings(editor)).toHaveText(/Step b.*seem to do the same work/);

  await editor.button("Merge them").click();
  await expectArrows(editor, "a>b b>d");
  await editor.button("Undo").click();
  await expectArrows(editor, "a>b a>c b>d c>d");

  await editor.button("Ignore this problem").press("Enter");
  await expect(editor.page.getByRole("heading", { name: "No problems found" })).toBeFocused();
  await editor.page.reload();
  await editor.inspector.waitFor();
  await expect(findings(editor)).toHaveCount(0);
});

test("the critic's findings sit on their cards until those are edited", async ({ editor, model }) => {
  await editor.import(written("a>b"));
  const answer = model.hold("critique", CRITIQUE);
  await openDetails(editor);
  await editor.button("Ask the critic").click();
  await editor.button("Reading… Cancel").waitFor();
  await editor.select("a");
  answer();
  await closeCard(editor);
  await expect(findings(editor)).toHaveText([/hard to judge.*<b>Any<\/b> list/, /something is missing.*budget/]);

  await findings(editor).getByRole("button", { name: "Step b" }).click();
  await expect(editor.field("Name")).toHaveValue("Step b");
  await expect(findings(editor)).toHaveText([/list would pass.*See the fix/]);
  await editor.field("Expected outcome").fill("Five prices");
  await expect(findings(editor)).toHaveCount(0);
  await closeCard(editor);
  await expect(findings(editor)).toHaveText([/budget/]);
  await openDetails(editor);
  await expect(editor.inspector).toContainText("The plan has changed since it was checked.");
});

test("a critic that is cancelled or unreadable loses nothing, and one that is content says so", async ({
  editor,
  model,
}) => {
  await editor.import(written("a>b"));
  model.on("critique", CRITIQUE);
  await openDetails(editor);
  await editor.button("Ask the critic").click();
  await expect(findings(editor)).toHaveCount(2);

  model.hold("critique", "");
  await editor.button("Ask the critic again").click();
  await expect.poll(() => model.requests.length).toBe(2);
  await editor.button("Reading… Cancel").press("Enter");
  await expect.poll(() => model.requests[1].aborted).toBe(true);
  await expect(editor.page.getByRole("alert")).toHaveCount(0);

  model.on("critique", "Fine!");
  await editor.button("Ask the critic again").press("Enter");
  await expect(editor.page.getByRole("alert")).toContainText("The critic failed. The model gave no usable reply");
  await expect(findings(editor)).toHaveCount(2);

  model.on("critique", '{"findings": []}');
  await editor.button("Try again").click();
  await expect(editor.inspector).toContainText("The critic found nothing.");
  await expect(findings(editor)).toHaveCount(0);
});

test("Split can be cancelled, and its parts wait for a decision", async ({ editor, model }) => {
  await editor.import(written("a>b>c"));
  await editor.select("b");
  model.hold("split b", "");
  await editor.button("Split").click();
  await expect.poll(() => model.requests.length).toBe(1);
  await editor.button("Splitting… Cancel").press("Enter");
  await expect.poll(() => model.requests[0].aborted).toBe(true);

  const answer = model.hold("split b", PARTS);
  await editor.button("Split").press("Enter");
  await editor.button("Splitting… Cancel").waitFor();
  answer();
  await expect(editor.page.getByRole("button", { name: /^Split(ting… Cancel)?$/ })).toHaveCount(0);
  expect((await editor.export()).subtasks.map(({ id }) => id)).toEqual(["a", "b", "c"]);
});

test("with no model, a card can be split by hand, and the critic asks for one", async ({ hosted: editor }) => {
  await editor.import(written("a>b>c"));
  await openDetails(editor);
  await editor.button("Ask the critic").click();
  await expect(editor.page.getByRole("dialog", { name: "Choose a model to check with" })).toBeVisible();
  await editor.page.keyboard.press("Escape");

  await editor.select("b");
  await editor.button("Split").click();
  await editor.button("Split it in two by hand").click();
  await expect(editor.field("Name")).toBeFocused();
  await expect(editor.field("Name")).toHaveValue("Step b (1)");
  await expect(editor.cards).toHaveCount(4);
  await editor.button("Undo").click();
  await expectArrows(editor, "a>b b>c");
});

test("a merge is refused if it would make a loop, and says what became of the outcomes", async ({ editor }) => {
  await editor.import(written("a>b>c", { a: { state: "DONE", outcome: "Paid for" } }));
  await editor.select("a", "c");
  await editor.button("Merge").click();
  await expect(editor.page.getByRole("alert")).toContainText("“Step b” comes after one of them and before another");

  await editor.select("b", "a");
  await editor.button("Merge").click();
  await expectArrows(editor, "a>c");
  await expect(editor.field("Name")).toHaveValue("Step a + Step b");
  await expect(editor.inspector).toContainText(/Earlier outcome.*Paid for/s);
  await editor.button("Restore").click();
  await expectArrows(editor, "a>b b>c");
});

test("a selection is grouped under a title, and ungrouped", async ({ editor }) => {
  const groups = async () => (await editor.export()).subtasks.map(({ group }) => group);
  await editor.import(written("a>b>c"));
  await editor.select("a", "b");
  await editor.button("Group").click();
  await expect(editor.field("Title of the group")).toBeFocused();
  await editor.page.keyboard.type("Research\n");
  expect(await groups()).toEqual([["Research"], ["Research"], undefined]);
  await editor.button("Ungroup").click();
  expect(await groups()).toEqual([undefined, undefined, undefined]);
});
