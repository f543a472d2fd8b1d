import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";

const caveatsIn = (panel) => panel.getByRole("region", { name: "Caveats" }).getByRole("listitem");

test("what a result lacks is on its card, beside the answer and in a saved page", async ({ editor }) => {
  const left = ["v", "w", "x", "y", "z"];
  await editor.import(
    plan(
      `a>b ${left.map((id) => `${id}>a`).join(" ")}`,
      Object.fromEntries(left.map((id) => [id, { state: "ABANDONED" }])),
    ),
  );
  await editor.button("Approve and run").click();
  await expect(caveatsIn(editor.answer)).toHaveCount(3);
  await expect(editor.page.getByRole("banner")).toContainText(/2 of 2 done.*5 caveats/);

  await editor.button("Download").click();
  const saved = await editor.download("Web page");
  expect(saved).toContain("“Step z” was abandoned");
  expect(saved).not.toContain("<button");

  await editor.select("a");
  await expect(editor.card("a")).toContainText("5 caveats");
  await editor.button("Show 2 more").click();
  await expect(caveatsIn(editor.inspector)).toHaveCount(5);
});

test("a rejected reply is kept with one click, and an answer stays readable after an edit", async ({
  editor,
  model,
}) => {
  model.on("a", "Nothing on tax");
  await editor.import(plan("a b", { a: { mustInclude: ["VAT"] } }));
  await editor.button("Approve and run").click();
  await expect(editor.button("Resume")).toBeVisible();
  await editor.page.reload();
  await editor.select("a");
  await editor.button("Keep this reply").click();
  await editor.button("Resume").click();
  await expect(caveatsIn(editor.answer)).toHaveText(["“Step a”: The reply lacks “VAT”, which it must include."]);

  await editor.button("Add subtask").click();
  await editor.choose("Earlier answer");
  await expect(editor.answer).toContainText(/out of date.*Outcome of merge/);
});
