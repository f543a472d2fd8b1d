import { onTestFinished } from "vitest";
import { plan } from "../../testing/build-plan";
import { deterministicReply } from "../../testing/deterministic-reply";
import { DomEditor } from "../../testing/dom/dom-editor";
import { expect, expectArrows, expectStates, test } from "../../testing/dom/fixtures";
import { Profile } from "../../testing/dom/profile";
import { Tab } from "../../testing/dom/tab";
import { reply, revision, step } from "../../testing/replies";

// Stories that cross from one feature into another.

const REWRITE = reply("Shortened.", { rewrite: [{ id: "", old: "", new: "In short" }] });
const link = ({ page }, name) => page.getByRole("link", { name, exact: true });
const proposal = ({ page }) => page.getByRole("complementary", { name: "Proposed change" });
const versions = ({ page }) => page.getByRole("list", { name: "Versions" }).getByRole("button", { name: /^Version/ });

async function command({ page }, words) {
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("combobox")).toBeFocused();
  await page.keyboard.type(`${words}\n`);
}

async function run(editor) {
  await editor.button("Approve and run").click();
  await editor.answer.waitFor();
}

async function reword(editor, id, description) {
  await editor.select(id);
  await editor.field("Description").fill(description);
  await editor.field("Description").blur();
}

async function askForRewrite(editor) {
  await editor.answer.locator("article p").selectText();
  await editor.say("Shorter");
  await editor.button("Accept").waitFor();
}

async function remove(editor, title) {
  await editor.button(`Actions for ${title}`).click();
  await editor.page.getByRole("menuitem", { name: "Delete" }).click();
  await editor.button("Bin (1)").waitFor();
}

async function visitAnotherPlan(editor) {
  await editor.goToLibrary();
  await editor.import({ ...plan("other"), name: "Another" });
  await editor.goToLibrary();
  await link(editor, "Test plan").click();
}

test("a late reply leaves a deleted plan in the bin, and working on it takes it out", async ({ editor, model }) => {
  const release = model.hold("revision", revision([step("x")]));
  await editor.import(plan("a"));
  const other = await editor.secondTab();
  await editor.say("Add a check");
  await expect.poll(() => model.order).toEqual(["revision"]);
  await editor.goToLibrary();
  await remove(editor, "Test plan");
  release();
  await other.card("x").waitFor();
  await editor.page.reload();
  await expect(editor.button("Bin (1)")).toBeVisible();

  await other.button("Accept").click();
  await expect(link(editor, "Test plan")).toBeVisible();
});

test("what was typed towards a revision outlasts a reload, but not its plan", async ({ editor }) => {
  const { page } = editor;
  await editor.import(plan("a"));
  await editor.field("Talk to the plan").fill("Secret instruction");
  await page.reload();
  await expect(editor.field("Talk to the plan")).toHaveValue("Secret instruction");

  await editor.goToLibrary();
  await remove(editor, "Test plan");
  const stored = () => JSON.stringify([...page.profile.localStorage]);
  expect(stored()).toContain("Secret instruction");
  await editor.button("Bin (1)").click();
  await editor.button("Empty the bin").click();
  await editor.button("Delete for good").click();
  await expect.poll(stored).not.toContain("Secret");
});

test("a look at another plan loses neither a revision under way nor a rewritten passage", async ({ editor, model }) => {
  model.on("revision", REWRITE);
  await editor.import(plan("a", { a: { state: "DONE", outcome: "At length" } }));
  await askForRewrite(editor);
  await visitAnotherPlan(editor);
  await editor.button("Accept").click();
  await expect(editor.answer.locator("article")).toHaveText("In short");

  const release = model.hold("revision", revision([step("x")]));
  await editor.say("Add a check");
  await expect.poll(() => model.order).toEqual(["revision", "revision"]);
  await visitAnotherPlan(editor);
  await editor.say("And another");
  await editor.page.getByText("Wait for the reply to your last message").waitFor();
  release();
  await editor.button("Show the change").click();
  await editor.button("Accept").click();
  await expect(editor.field("Talk to the plan")).toHaveValue("And another");
  expect(model.order).toEqual(["revision", "revision"]);
});

test("a template stays one through a link and a fork, says where it came from, and never runs", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  const template = plan("a", { a: { consumes: ["code"] } });
  await editor.import({ ...template, inputs: { code: "" }, settings: { template: true } });
  await editor.select("a");
  for (const key of ["r", "Shift+R", "Control+Enter"]) await page.keyboard.press(key);
  await editor.choose("Version history");
  await expect(versions(editor)).toContainText("An imported file");

  await editor.button("Export").click();
  await page.getByRole("menuitem", { name: "Share as a link" }).click();
  await expect(editor.field("Link")).toHaveValue(/#\/shared\//);
  await page.goto(editor.field("Link").element().value);
  await page.getByText("This is your own copy of a shared plan.").waitFor();
  await editor.choose("Version history");
  await expect(versions(editor)).toContainText("A shared link");
  await versions(editor).click();
  await editor.button("Copy as a new plan").click();
  await expect(editor.field("Plan title")).toHaveValue("Test plan (from version 1)");
  await editor.choose("Version history");
  await expect(versions(editor)).toContainText("A version of another plan");
  await expect(page.getByText("asks for the input “code”")).toBeVisible();
  expect(model.order).toEqual([]);
});

test("a backup brings back a revised, partly run, reused and rewritten plan with its open proposal", async ({
  editor,
  model,
}) => {
  const { page } = editor;
  model.on("*", deterministicReply);
  model.on("revision", revision([step("x"), step("b", "a", "x")]), REWRITE, revision([step("y", "a")]));
  await editor.import(plan("a>b"));
  await editor.say("Add a check");
  await editor.button("Accept").click();
  await expectArrows(editor, "a>b x>b");
  await editor.select("a");
  await page.keyboard.press("r");
  await page.getByText("The run went as far as").waitFor();
  await run(editor);
  await askForRewrite(editor);
  await editor.button("Accept").click();
  await reword(editor, "a", "Another way");
  await run(editor);
  await editor.button("Undo").click();
  await run(editor);
  await expect(editor.answer.locator("article")).toHaveText("In short");
  await editor.say("Add another");
  await proposal(editor).waitFor();
  const before = await editor.export();
  const calls = model.order.length;
  await editor.goToLibrary();
  const backup = await editor.download(editor.button("Back up all"));

  const otherBrowser = new Profile();
  onTestFinished(() => otherBrowser.close());
  otherBrowser.hosts.set(new URL(model.url).origin, model.fetch);
  otherBrowser.localStorage.set("planvas.settings", page.profile.localStorage.get("planvas.settings"));
  const other = new DomEditor(new Tab(otherBrowser));
  await other.page.goto(new URL(page.url()).origin);
  await other.chooseFile(backup);
  await link(other, "Test plan").click();
  await proposal(other).waitFor();
  expect(await other.export()).toEqual(before);
  await other.button("Show the conversation").click();
  await expect(other.page.getByRole("list", { name: "Messages" })).toContainText(
    /Add a check.*Shortened.*Add another/s,
  );

  await command(other, "first version");
  await other.page.getByText("Version 1 is restored").waitFor();
  await other.button("Accept").click();
  await expectArrows(other, "a>b a>y");
  await expectStates(other, { a: "DONE", b: "DONE", y: "TODO" });
  expect(model.order).toHaveLength(calls);
  expect(otherBrowser.errors).toEqual([]);
});

test("a version that another tab restores during a run starts nothing that was not approved", async ({
  editor,
  model,
}) => {
  await editor.import(plan("a>b>c"));
  await reword(editor, "b", "Another way");
  const release = model.hold("a");
  await editor.button("Approve and run").click();
  const other = await editor.secondTab();
  await expectStates(other, { a: "IN_PROGRESS", b: "TODO", c: "TODO" });
  await command(other, "first version");
  await other.page.getByText("Version 1 is restored").waitFor();
  release();
  await editor.button("Approve and run").waitFor();
  await expectStates(editor, { a: "DONE", b: "TODO", c: "TODO" });
  expect(model.order).toEqual(["a"]);
});
