import { describe } from "vitest";
import { expect, test } from "../testing/dom/fixtures";

describe("in Chinese", () => {
  test.override({ languages: ["zh-CN"] });

  test("what the import worker says of a file is translated, after a reload too", async ({ hosted }) => {
    const { page } = hosted;
    await hosted.chooseFile('{"subtasks": [{"name": 1}, {"id": "b"}]}');
    await expect(page.getByText("subtasks[1].name 缺失。")).toBeVisible();

    await hosted.import({ tasks: [{ id: 1, title: "Pack", status: "pending", dependencies: [99] }] });
    await page.reload();
    const report = page.getByRole("status").filter({ hasText: "已按 Task Master 格式读取：1 个子任务" });
    await expect(report).toContainText("“1”不再依赖于“99”。");
  });
});
