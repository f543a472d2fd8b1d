import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";

const NOTIFY = "Notify me when a run ends or needs me";
const switchOf = ({ page }) => page.getByRole("menuitemcheckbox", { name: NOTIFY });
const titleOf = ({ page }) => expect.poll(() => page.window.document.title);

test("the title shows progress, a turn and the end, and nothing is asked or told unbidden", async ({
  editor,
  model,
  profile,
}) => {
  const { page } = editor;
  await editor.import(plan("a>b>c", { c: { assignee: "human" } }));
  await titleOf(editor).toBe("Test plan · Planvas");
  page.focused = false;
  const finishB = model.hold("b");
  await editor.button("Approve and run").click();
  await titleOf(editor).toBe("1/3 · Test plan · Planvas");
  finishB();
  await titleOf(editor).toBe("Needs you · 2/3 · Test plan · Planvas");
  await editor.button("Stop").click();
  await titleOf(editor).toBe("Stopped · 2/3 · Test plan · Planvas");
  expect(profile.notifications).toMatchObject({ asked: 0, shown: [] });
});

test("on request it notifies, once, and only a user who is looking elsewhere", async ({ editor, model, profile }) => {
  const { page } = editor;
  await editor.import(plan("a"));
  await editor.choose(NOTIFY);
  await editor.button("More").click();
  await expect(switchOf(editor)).toHaveAttribute("aria-checked", "true");
  await page.reload();
  await editor.button("Approve and run").click();
  await titleOf(editor).toBe("Done · Test plan · Planvas");
  expect(profile.notifications.shown).toEqual([]);

  await editor.goToLibrary();
  await editor.import({ ...plan("b"), name: "Left behind" });
  const finishB = model.hold("b");
  await editor.button("Approve and run").click();
  await editor.button("Stop").waitFor();
  await editor.goToLibrary();
  await editor.import(plan("p q", { p: { assignee: "human" } }));
  finishB();
  await expect.poll(() => profile.notifications.shown.length).toBe(1);

  page.focused = false;
  await editor.button("Approve and run").click();
  await titleOf(editor).toMatch(/^Needs you · 1\/2/);
  await expect
    .poll(() => profile.notifications.shown)
    .toEqual([
      "Done · Left behind: The run finished, and the answer is ready.",
      "Needs you · Test plan: “Step p” is waiting for you to enter its outcome.",
    ]);
});

test("a denied permission is said, and notifications stay off", async ({ hosted, profile }) => {
  profile.notifications.answer = "denied";
  await hosted.import(plan("a"));
  await hosted.choose(NOTIFY);
  await expect(hosted.page.getByRole("alert")).toContainText("This browser blocks notifications");
  await hosted.button("More").click();
  await expect(switchOf(hosted)).toHaveAttribute("aria-checked", "false");
});
