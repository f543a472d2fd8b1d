import { arrows, plan } from "../src/testing/build-plan";
import { expect, secondTab, test } from "./fixtures";

test("edits in two tabs and text that is being typed survive a reload, and different plans stay apart", async ({
  hosted: editor,
}) => {
  await editor.import(plan("a>b"));
  const other = await secondTab(editor);
  await editor.select("a");
  await editor.field("Name").fill("Renamed");
  await Promise.all([editor.field("Name").press("Enter"), other.button("Add subtask").click()]);
  await expect(other.card("a")).toContainText("Renamed");
  await expect(editor.cards).toHaveCount(3);

  await other.goToLibrary();
  await other.import(plan("x>y"));
  await editor.select("b");
  await editor.field("Name").fill("Just typed");
  await Promise.all([editor.page.reload(), other.page.reload()]);
  await expect(editor.card("b")).toContainText("Just typed");
  expect((await editor.export()).subtasks.map(({ name }) => name)).toEqual(["Renamed", "Just typed", "New subtask"]);
  expect(arrows(await other.export())).toBe("x>y");

  await test.step("so does text that was never stored", async () => {
    await editor.select("a");
    await editor.page.evaluate(() => {
      IDBObjectStore.prototype.add = () => new Promise(() => {});
      IDBObjectStore.prototype.put = () => new Promise(() => {});
    });
    await editor.field("Name").fill("Never stored");
    await editor.page.reload();
    await expect(editor.card("a")).toContainText("Never stored");
  });
});
