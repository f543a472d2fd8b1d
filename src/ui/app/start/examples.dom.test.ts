import { expect, test } from "../../../testing/dom/fixtures";

const gallery = ({ page }) => page.getByRole("region", { name: "Example plans" });
const open = (editor, title) => gallery(editor).getByRole("button", { name: title }).click();
const library = ({ page }) => page.getByRole("region", { name: "Your plans" }).getByRole("listitem");

test("every example is drawn, and opens unapproved, leaving the typed goal", async ({ hosted }) => {
  await hosted.field("Goal").fill("Half a thought");
  const tiles = gallery(hosted).getByRole("button");
  await expect(tiles.locator("svg")).toHaveCount(6);
  for (let index = 0; index < 6; index++) {
    const tile = tiles.nth(index);
    const drawn = tile.locator("rect").elements().length;
    await tile.click();
    await expect(hosted.cards).toHaveCount(drawn);
    await expect(hosted.button(index < 3 ? "Answer" : "Approve and run")).toBeEnabled();
    await expect(hosted.cards.getByText("Approved")).toHaveCount(0);
    await hosted.goToLibrary();
  }
  await expect(hosted.field("Goal")).toHaveValue("Half a thought");
});

test("an untouched copy is opened again, and an edited one is left alone", async ({ hosted }) => {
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
  await expect(hosted.cards.getByText("Sample", { exact: true })).toHaveCount(6);
  for (const format of ["Markdown", "Web page"]) {
    await hosted.button("Download").click();
    expect(await hosted.download(format)).toContain("A sample, written for this example");
  }

  await hosted.select("qdrant");
  await expect(hosted.inspector).toContainText("Sample outcome");
  await hosted.field("Description").fill("Look at cost too.");
  await expect(hosted.card("qdrant")).toContainText("Stale");
  await expect(hosted.card("pick")).toContainText("May change");
  await expect(hosted.cards.getByText(/Stale|May change/)).toHaveCount(2);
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
