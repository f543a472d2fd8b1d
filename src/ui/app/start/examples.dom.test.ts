import { expect, test } from "../../../testing/dom/fixtures";

const gallery = ({ page }) => page.getByRole("region", { name: "Example plans" });
const more = (editor) => gallery(editor).getByText("More examples").click();
async function open(editor, title) {
  await more(editor);
  await gallery(editor).getByRole("button", { name: title }).click();
}
const library = ({ page }) => page.getByRole("region", { name: "Your plans" }).getByRole("listitem");

test("each of the three purposes opens an unapproved example, which then comes before them", async ({ hosted }) => {
  await hosted.field("Goal").fill("Half a thought");
  const headings = hosted.page.getByRole("heading", { name: /^(Example|Your) plans$/ });
  await expect(headings).toHaveText(["Example plans", "Your plans"]);
  await expect(gallery(hosted).getByRole("button")).toHaveCount(3);
  for (const [index, cards] of [7, 1, 7].entries()) {
    await gallery(hosted).getByRole("button").nth(index).click();
    await expect(hosted.cards).toHaveCount(cards);
    await expect(hosted.button(index < 2 ? "Answer" : "Approve and run")).toBeEnabled();
    await expect(hosted.cards.getByText("Approved")).toHaveCount(0);
    await hosted.goToLibrary();
  }
  await expect(headings).toHaveText(["Your plans", "Example plans"]);
  await expect(hosted.field("Goal")).toHaveValue("Half a thought");
});

test("an untouched copy is opened again, and an edited one is left alone", async ({ hosted }) => {
  await more(hosted);
  await gallery(hosted).getByRole("button", { name: "Review a code change" }).dblclick();
  await hosted.goToLibrary();
  await open(hosted, "Review a code change");
  await hosted.select("style");
  await hosted.page.keyboard.press("Delete");
  await expect(hosted.cards).toHaveCount(3);
  await hosted.goToLibrary();
  await expect(library(hosted)).toHaveCount(1);

  await open(hosted, "Review a code change");
  await expect(hosted.cards).toHaveCount(4);
  await hosted.goToLibrary();
  await expect(library(hosted)).toHaveCount(2);
});

test("the finished example labels its samples, and shows how far an edit reaches", async ({ hosted }) => {
  await open(hosted, "Compare vector databases");
  await expect(hosted.answer).toContainText("A sample, written for this example");
  await expect(hosted.page.getByText(/caveat/i)).toHaveCount(0);
  await expect(hosted.cards.getByText("Sample", { exact: true })).toHaveCount(6);
  for (const format of ["Markdown", "Web page"]) {
    await hosted.button("Download").click();
    expect(await hosted.download(format)).toContain("A sample, written for this example");
  }

  await hosted.select("qdrant");
  await expect(hosted.inspector).toContainText("Sample outcome");
  await hosted.field("Description").fill("Look at cost too.");
  await expect(hosted.card("qdrant")).toContainText("Out of date");
  await expect(hosted.card("pick")).toContainText("May change");
  await expect(hosted.cards.getByText(/Out of date|May change/)).toHaveCount(2);
  await hosted.button("Undo").click();
  await expect(hosted.button("Answer")).toBeVisible();
});

test("people finish the house move with no model", async ({ hosted }) => {
  await open(hosted, "Move house");
  await hosted.button("Approve and run").click();
  for (const { id } of (await hosted.export()).subtasks) {
    await expect(hosted.card(id)).toContainText("Your turn");
    await hosted.select(id);
    await hosted.field("Your outcome").fill(`Saw to ${id}`);
    await hosted.button("Mark done").click();
  }
  await expect(hosted.answer).toContainText("Saw to settle");
});
