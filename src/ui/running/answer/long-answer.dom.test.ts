import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";

const WORDS = "Some words that fill a paragraph. ".repeat(100);

test("a long answer opens whole, with contents, pages of rows, and positions in its source", async ({ editor }) => {
  const rows = Array.from({ length: 250 }, (_, index) => `| Company number ${index + 1} |\n`).join("");
  const sections = ["One", "Two", "Three"].map((name) => `## ${name}\n\n${WORDS}`).join("\n\n");
  const outcome = `${sections}\n\n| Name |\n|-|\n${rows}\nThe **end**.\n\n~~~\nls -l\n~~~`;
  await editor.import(plan("a", { a: { state: "DONE", outcome } }));
  const { answer, page } = editor;
  const { window } = page;
  const cells = answer.locator("td");
  await expect(cells).toHaveCount(200);

  const address = window.location.href;
  await editor.button("Three").click();
  await expect(answer.locator("h2").filter({ hasText: "Three" })).toBeFocused();
  expect(window.location.href).toBe(address);

  await editor.button("Next rows").click();
  await expect(cells).toHaveCount(50);
  await expect(answer).toContainText("Rows 201 to 250 of 250");
  window.dispatchEvent(new window.Event("beforeprint"));
  expect(cells.elements()).toHaveLength(250);
  window.dispatchEvent(new window.Event("afterprint"));
  await expect(cells).toHaveCount(50);

  const sourceOf = ({ dataset }) => outcome.slice(dataset.from, dataset.to);
  expect(sourceOf(cells.first().locator("[data-text]").element())).toBe("Company number 201");
  expect(sourceOf(answer.locator(".prose strong").element())).toBe("**end**");
  expect(sourceOf(answer.locator(".code-block").element())).toBe("~~~\nls -l\n~~~");

  await editor.button("Copy code").click();
  await expect.poll(() => window.navigator.clipboard.readText()).toBe("ls -l");
});
