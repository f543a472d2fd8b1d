import { revision, step } from "../src/testing/replies";
import { expect, expectAccessible, expectAccessibleInEveryLook, expectArrows, test } from "./fixtures";

const report = ({ page }) => page.getByRole("status").filter({ hasText: "Read as" });

async function paste({ page }, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+V");
}

test("other tools' plans are pasted, read in a worker, reported on and exported", async ({ editor, model }) => {
  const { page } = editor;
  await editor.field("Goal").focus();
  await paste(editor, "flowchart LR\n  Plan --> Build --> Ship");
  await editor.button("Open as a plan").waitFor();
  await expectAccessible(editor);
  await editor.button("Open as a plan").click();
  await expect(editor.cards).toContainText(["Plan", "Build", "Ship"]);

  await editor.goToLibrary();
  await page.getByRole("heading", { level: 1 }).click();
  await paste(editor, "- [x] Pack &amp; label\n- [ ] Ship");
  await expect(editor.cards).toContainText(["Pack & label", "Ship"]);

  await editor.goToLibrary();
  const tasks = [{ id: 1, title: "Release", dependencies: [99], status: "pending", priority: "high" }];
  await editor.import({ master: { tasks }, login: { tasks } });
  await editor.button("What was left out").click();
  await expect(report(editor)).toContainText("The field priority.");
  await expectAccessibleInEveryLook(editor);

  await editor.goToLibrary();
  model.on("revision", revision([step("book-a-van"), step("move", "pack", "book-a-van")]));
  await editor.chooseFile("Task,Status\nPack,\nBook a van,\nMove,");
  await report(editor).getByRole("button", { name: "Find what can run in parallel" }).press("Enter");
  await expect(page.getByText("You asked what can run in parallel.")).toBeVisible();
  await expectAccessible(editor);
  await page.getByRole("button", { name: /^Accept/ }).click();
  await expectArrows(editor, "book-a-van>move pack>move");
});

test("the examples fit the first screen and open offline, and 80 steps open close enough to read", async ({
  hosted,
}) => {
  const { page } = hosted;
  const tiles = page.getByRole("region", { name: "Example plans" }).getByRole("button");
  await expect(tiles).toHaveCount(6);
  for (const tile of await tiles.all()) await expect(tile).toBeInViewport({ ratio: 1 });
  await tiles.first().click();
  await hosted.button("Answer").waitFor();
  await page.context().setOffline(true);
  await hosted.goToLibrary();
  await tiles.last().click();
  await expect(hosted.button("Approve and run")).toBeEnabled();
  await page.context().setOffline(false);

  await hosted.goToLibrary();
  const rows = Array.from({ length: 80 }, (_, at) => `${at},Step ${at},Phase ${at >> 3},${at < 70 ? "Done" : ""}`);
  await hosted.chooseFile(["Id,Task,Phase,Status", ...rows].join("\n"));
  await expect(hosted.card("70")).toBeInViewport({ ratio: 1 });
  await expect.poll(async () => (await hosted.card("70").boundingBox()).width).toBeGreaterThan(88);
  await expect(hosted.card("0")).not.toBeInViewport();
  await hosted.button("Fit to view").click();
  await expect(hosted.card("0")).toBeInViewport();
  await expect(hosted.card("79")).toBeInViewport();
});
