import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";
import { reply } from "../../../testing/replies";

const ANSWER =
  "# Day one\n\nTake the bus.  See **the old town** and [the lake](https://example.com).\n\n* Take the bus.\n* Fish &amp; chips";
const FINISHED = plan("a>b", {
  a: { state: "DONE", outcome: "The train costs 12 euros." },
  b: { state: "DONE", outcome: ANSWER },
});
const thread = ({ page }) => page.getByRole("list", { name: "Messages" });
const prompt = (editor) => editor.field("Talk to the plan");
const rewriting = (is, more) => reply("Reworded.", { rewrite: [{ id: "", old: "", new: is }], ...more });

/** Selects from the start of one phrase to the end of another, each the last of its kind in the answer. */
async function select({ page }, first, last = first) {
  const { document, NodeFilter } = page.window;
  const walker = document.createTreeWalker(await page.locator("[data-passages]").waitFor(), NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  const [from, to] = [first, last].map((phrase) => texts.findLast(({ data }) => data.includes(phrase)));
  const end = to.data.indexOf(last) + last.length;
  document.getSelection().setBaseAndExtent(from, from.data.indexOf(first), to, end);
}

test("a selected passage is rewritten and refined, and the rest stays word for word", async ({ editor, model }) => {
  model.on("revision", rewriting("a slow train"), rewriting("a train", { replaces: true }));
  await editor.import(FINISHED);
  await select(editor, "the bus");
  await editor.say("Use the railway");
  await editor.button("Accept").waitFor();
  await editor.say("Shorter still");
  await expect(thread(editor)).toContainText("Replaced by a later version");
  await editor.button("Accept").click();

  await expect(editor.answer.getByRole("listitem").first()).toHaveText("Take a train.");
  expect(model.requests[1].prompt).toMatch(/costs 12 euros.*a slow train.*"passage":"the bus".*Shorter still/s);
  expect((await editor.export()).outcome).toBe(ANSWER.replace("* Take the bus", "* Take a train"));
  await editor.button("Undo").click();
  expect((await editor.export()).outcome).toBe(ANSWER);
});

test("a passage of an outcome is rewritten there, and its chip can be removed", async ({ editor, model }) => {
  model.on("revision", rewriting("14 euros"));
  await editor.import(FINISHED);
  await editor.select("a");
  await select(editor, "train");
  await editor.button("Remove the subject: “train”").click();
  await expect(prompt(editor)).toHaveAccessibleDescription("About “Step a”");
  await select(editor, "12 euros");
  await editor.say("It is 14 now");
  await editor.button("Accept").click();
  await expect(editor.inspector).toContainText("The train costs 14 euros.");
});

test("a passage can be chosen from a list, with no pointer", async ({ editor }) => {
  await editor.import(FINISHED);
  const list = editor.page.getByRole("combobox", { name: "Passage" });
  await editor.button("Choose a passage").press("Enter");
  await expect(list).toBeFocused();
  await list.selectOption("Fish & chips");
  await editor.button("Talk about it").press("Enter");
  await expect(prompt(editor)).toBeFocused();
  await expect(prompt(editor)).toHaveAccessibleDescription("About the passage “* Fish &amp; chips”");
});

test("a selection never cuts through markup", async ({ editor }) => {
  await editor.import(FINISHED);
  for (const [first, last, source] of [
    ["old town", "the la", "**the old town** and [the lake](https://example.com)"],
    ["old", "old", "old"],
    ["chips", "chips", "Fish &amp; chips"],
  ]) {
    await select(editor, first, last);
    await expect(prompt(editor)).toHaveAccessibleDescription(`About the passage “${source}”`);
  }
});

test("an answer streams in, changes nothing, and is kept for a reload and a second tab", async ({ editor, model }) => {
  const release = model.hold("revision", reply("Twelve euros."));
  await editor.import(FINISHED);
  const before = await editor.export();
  await editor.say("What does the train cost?");
  await expect(thread(editor)).toContainText("Twelve euros.");
  await expect(prompt(editor)).toHaveValue("");
  const other = await editor.secondTab();
  await expect(thread(other)).toContainText("Working on it.");
  release();
  await expect(thread(other)).toContainText("Twelve euros.");
  await expect(editor.page.locator("[data-prompt-bar] [aria-live]")).toContainText("Twelve euros.");
  expect(await editor.export()).toEqual(before);

  await editor.page.reload();
  await editor.button("Show the conversation").click();
  await expect(thread(editor)).toContainText("Twelve euros.");
  await editor.button("Clear the conversation").click();
  await expect(thread(other)).toHaveCount(0);
  await expect(editor.page.getByText(/They stay in the plan's history/)).toBeVisible();
  await expect(prompt(editor)).toBeFocused();
});

test("the questions, rewrite and unsent texts of an earlier release join the conversation once", async ({ editor }) => {
  const { page } = editor;
  await editor.import(FINISHED);
  const passage = { answer: ANSWER, from: 2, to: 9 };
  for (const [kind, value] of Object.entries({
    exchanges: [{ question: "What does it cost?", reply: "Twelve euros." }],
    rewrite: { wish: "Name the day", redo: { passage, rewritten: "Monday" } },
    question: "And a return?",
    correction: { was: "Four guests", is: "Ten guests" },
  })) {
    page.profile.localStorage.set(`planvas.${kind}.${page.url().split("/").at(-1)}`, JSON.stringify(value));
  }
  await page.reload();
  await editor.button("Accept").click();
  await expect(editor.answer.getByRole("heading", { name: "Monday" })).toBeVisible();
  await page.reload();
  await expect(thread(editor).getByRole("listitem")).toHaveText([
    /What does it cost.*Twelve euros/,
    /Name the day.*Accepted/,
    /And a return.*Retry/,
    /Four guests.*Ten guests.*Retry/,
  ]);
});
