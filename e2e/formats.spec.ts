import { expect, expectAccessible, expectAccessibleInEveryLook, expectNothingOverCards, test } from "./fixtures";

const report = ({ page }) => page.getByRole("status").filter({ hasText: "Read as" });

async function paste({ page }, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+V");
}

test("plans come from the examples, the clipboard and other tools' files", async ({ hosted: editor }) => {
  const { page } = editor;

  await test.step("the examples fit the first screen and open offline", async () => {
    const tiles = page.getByRole("region", { name: "Example plans" }).getByRole("button");
    await expect(tiles).toHaveCount(3);
    for (const tile of await tiles.all()) await expect(tile).toBeInViewport({ ratio: 1 });
    await tiles.first().click();
    await editor.button("Answer").waitFor();
    await page.context().setOffline(true);
    await editor.goToLibrary();
    await tiles.last().click();
    await expect(editor.button("Approve and run")).toBeEnabled();
    await expectNothingOverCards(editor);
    await page.context().setOffline(false);
  });

  await test.step("other tools' plans are pasted, read in a worker and reported on", async () => {
    await editor.goToLibrary();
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
  });

  await test.step("80 steps open close enough to read", async () => {
    await editor.goToLibrary();
    const rows = Array.from({ length: 80 }, (_, at) => `${at},Step ${at},Phase ${at >> 3},${at < 70 ? "Done" : ""}`);
    await editor.chooseFile(["Id,Task,Phase,Status", ...rows].join("\n"));
    await expect(editor.card("70")).toBeInViewport({ ratio: 1 });
    await expect.poll(async () => (await editor.card("70").boundingBox()).width).toBeGreaterThan(88);
    await expect(editor.card("0")).not.toBeInViewport();
    await expectNothingOverCards(editor);
    await editor.choose("Fit to view");
    await expect(editor.card("0")).toBeInViewport();
    await expect(editor.card("79")).toBeInViewport();
  });
});
