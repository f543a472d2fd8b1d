import { arrows, plan } from "../src/testing/build-plan";
import { expect, secondTab, test } from "./fixtures";

async function typeAndReload(editor, name) {
  await editor.field("Name").fill(name);
  await editor.page.reload();
}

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
  await other.select("x");
  // This tab's text never reaches the database.
  await other.page.evaluate(() => {
    IDBObjectStore.prototype.add = () => new Promise(() => {});
    IDBObjectStore.prototype.put = () => new Promise(() => {});
  });
  await Promise.all([typeAndReload(editor, "Just typed"), typeAndReload(other, "Never stored")]);
  await expect(editor.card("b")).toContainText("Just typed");
  await expect(other.card("x")).toContainText("Never stored");
  expect((await editor.export()).subtasks.map(({ name }) => name)).toEqual(["Renamed", "Just typed", "New subtask"]);
  expect(arrows(await other.export())).toBe("x>y");
});
