import { expect, expectArrows, test } from "../../../testing/dom/fixtures";

test("an imported task shows its own id, and is found by it as a dependency", async ({ hosted }) => {
  const tasks = ["Pack", "Café", "Drive"].map((title, index) => ({
    id: index + 11,
    title,
    status: "pending",
    dependencies: [],
  }));
  await hosted.import({ tasks });
  await hosted.select("13");
  await expect(hosted.inspector.getByRole("heading", { name: /13/ })).toBeVisible();
  await hosted.button("Add dependency").click();
  await hosted.page.keyboard.type("12");
  await expect(hosted.page.getByRole("dialog").getByRole("option")).toHaveText(["12Café"]);
  await hosted.page.keyboard.press("Enter");
  await expectArrows(hosted, "12>13");
});
