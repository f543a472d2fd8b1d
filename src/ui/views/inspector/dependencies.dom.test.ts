import { expect, expectArrows, test } from "../../../testing/dom/fixtures";

test("an imported task shows its own id, and is found by it as a dependency", async ({ hosted }) => {
  await hosted.chooseFile("id,name\nT001,Pack\nT002,Café\nT003,Drive\n");
  await hosted.select("T003");
  await expect(hosted.inspector.getByRole("heading", { name: /T003/ })).toBeVisible();
  await hosted.button("Add dependency").click();
  await hosted.page.keyboard.type("t002");
  await expect(hosted.page.getByRole("dialog").getByRole("option")).toHaveText(["T002Café"]);
  await hosted.page.keyboard.press("Enter");
  await expectArrows(hosted, "T002>T003");
});
