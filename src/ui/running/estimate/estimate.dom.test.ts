import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";

const summary = ({ page }) => page.getByText(/^Estimate: /);
const openDetails = (editor) => editor.command("Estimate cost and time");
const details = ({ page }) => page.getByRole("dialog", { name: "Cost and time" });
const critical = ({ cards }) => cards.filter({ hasText: "Critical" });
const DIAMOND = plan("a>b>d a>c>d", { b: { complexity: "low" }, c: { complexity: "high" } });

test("a guess is shown only on request, and its critical path is listed, marked and kept up to date", async ({
  hosted,
}) => {
  const { keyboard } = hosted.page;
  await hosted.import(DIAMOND);
  const card = hosted.page.locator('.react-flow__node[data-id="b"]');
  await card.press("i");
  await expect(details(hosted)).toBeFocused();
  await expect(details(hosted)).toContainText("Only a guess: there is no earlier run to learn from.");
  await expect(details(hosted)).toContainText(/no priceTimeNot known yetModel calls5–\d/);
  await expect(summary(hosted)).toBeHidden();
  await expect(details(hosted).locator("ol > li")).toHaveText([/Step a/, /Step c/, /Step d/]);
  await expect(critical(hosted)).toHaveCount(3);
  await keyboard.press("Escape");
  await expect(card).toBeFocused();
  await expect(critical(hosted)).toHaveCount(0);

  await keyboard.press("i");
  await details(hosted).getByRole("switch").press("Space");
  await keyboard.press("Escape");
  await hosted.select("c");
  await keyboard.press("Delete");
  await expect(critical(hosted).filter({ hasText: "Step b" })).toBeVisible();
});

test("it learns from a run, and shows a cost as soon as prices are known", async ({ editor, model }) => {
  const { page } = editor;
  const finishes = ["a", "b"].map((id) => model.hold(id));
  await editor.import(plan("a>b"));
  await editor.button("Approve and run").click();
  for (const [index, finish] of finishes.entries()) {
    await expect.poll(() => model.requests).toHaveLength(index + 1);
    await page.skip(1100);
    finish();
  }
  await expect(editor.answer).toBeVisible();
  await expect(summary(editor)).toBeHidden();

  await editor.goToLibrary();
  await editor.import(plan("x>y>z"));
  await openDetails(editor);
  await expect(details(editor)).toContainText("Learned from 1 call in 1 earlier run of small.");
  await expect(details(editor)).toContainText("No price is set for small and big.");
  await editor.button("Enter prices").click();
  for (const field of ["Input price of big", "Output price of big", "Input price of small", "Output price of small"]) {
    await editor.field(field).fill("100");
  }
  await editor.button("Save").click();
  await expect(summary(editor)).toContainText(/\$0\.\d+–\$0\.\d+/);

  await page.keyboard.press("Escape");
  await editor.command("Rehearse");
  const rehearsal = page.getByRole("complementary", { name: "Rehearsal" });
  await expect(rehearsal).toContainText("Learned from 1 call");
});

test("it warns of a budget that the run may reach", async ({ editor }) => {
  await editor.import({ ...DIAMOND, settings: { budgetTokens: 5000 } });
  await openDetails(editor);
  await expect(details(editor)).toContainText("may reach its budget");
});
