import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { plan } from "../../../testing/build-plan";
import { test as base, expect } from "../../../testing/dom/fixtures";
import { KEYS, SearchServer } from "../../../testing/search-server";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
  async services({}, use) {
    const services = await SearchServer.start();
    await use(services);
    services.close();
  },

  /** Every search service is the mock, and search is off. */
  served: async ({ serve, services }, use) => use(await serve(services.env())),
});

const BRIDGES = {
  ...plan("a b a>c b>c", { a: { name: "Tallest bridges" }, b: { name: "Longest spans" }, c: { name: "Compare" } }),
  assumptions: ["There is no web search"],
};

const line = ({ page }) => page.getByRole("region", { name: "Web search" });
const note = ({ page }) => page.getByRole("note", { name: "Use of the web" });
const dialog = ({ page }) => page.getByRole("dialog", { name: "Tools" });
const radio = ({ page }, name) => page.getByRole("radio", { name, exact: true });
const toolsOf = async (editor) => (await editor.export()).subtasks.map(({ tools = [] }) => tools.join(" "));

async function openTools(editor) {
  await editor.openSettings();
  await editor.button("Tools…").click();
}

async function turnOn(editor, service) {
  await editor.button("Turn on search").click();
  await editor.page.getByRole("menuitem", { name: `Search with ${service}` }).click();
}

async function submit({ page }, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press("Enter");
}

test("a plan that needs the web offers search, which can be undone", async ({ served: editor, services }) => {
  await editor.import(BRIDGES);
  await expect(line(editor)).toContainText("it cannot search yet");
  await turnOn(editor, "Wikipedia");
  await expect(note(editor)).toContainText("“Tallest bridges” and “Longest spans” will search with Wikipedia.");
  expect(await toolsOf(editor)).toEqual(["web_search web_fetch", "web_search web_fetch", ""]);

  await editor.button("Undo").click();
  await expect(line(editor)).toContainText("it cannot search yet");
  expect(await toolsOf(editor)).toEqual(["", "", ""]);

  expect(services.searches).toEqual([]);
});

test("a key stays with the local server, and a wrong one is named", async ({ served: editor, workspace, services }) => {
  const { page } = editor;
  const replies = [];
  page.profile.hosts.set(new URL(page.url()).origin, async (url, init) => {
    const reply = await fetch(url, init);
    if (url.includes("/api/web")) replies.push(await reply.clone().text());
    return reply;
  });
  await openTools(editor);
  await expect(radio(editor, "Off")).toBeChecked();
  await radio(editor, "Brave").check();
  await expect(dialog(editor)).toContainText("Search stays off until this is saved.");
  await submit(editor, "Brave key", "wrong");
  await expect(dialog(editor).getByRole("alert")).toContainText("Brave refused the key");
  await submit(editor, "Brave key", KEYS.brave);
  await expect(dialog(editor)).toContainText("Brave works: a search for “Earth” found 2 pages.");

  await radio(editor, "Tavily").check();
  await editor.button("Try it").click();
  await expect(dialog(editor)).toContainText("Tavily works");
  expect(JSON.stringify(services.searches.at(-1))).not.toContain(KEYS.brave);
  expect(replies.join()).toContain("Millau");
  expect([...replies, ...page.profile.localStorage.values()].join()).not.toContain(KEYS.brave);

  const saved = () => readFile(join(workspace.home, "web.json"), "utf8");
  expect(await saved()).toContain(KEYS.brave);
  await radio(editor, "Brave").check();
  await editor.button("Forget the key").click();
  await expect.poll(saved).not.toContain(KEYS.brave);
  await page.keyboard.press("Escape");
  await expect(editor.button("Tools…")).toBeFocused();
});

test("turning search off from the palette reaches the plan's other tab", async ({ served: editor }) => {
  await editor.import(plan("a>b", { b: { tools: ["web_search"] } }));
  await expect(line(editor)).toContainText("it cannot search yet");
  await turnOn(editor, "Tavily");
  await expect(note(editor)).toContainText("will search with Tavily.");
  expect(await toolsOf(editor)).toEqual(["", "web_search"]);

  const other = await editor.secondTab();
  await other.cards.first().waitFor();
  await other.page.keyboard.press("Control+k");
  await other.page.getByRole("combobox").fill("set up tools");
  await other.page.keyboard.press("Enter");
  await radio(other, "Off").check();
  await expect(line(editor)).toContainText("it cannot search yet");
});

test("Research alone offers search, and once a service is chosen a plan offers only that one", async ({
  served: editor,
}) => {
  const thoroughness = editor.page.getByRole("combobox", { name: "Thoroughness" });
  await thoroughness.selectOption("research");
  await editor.button("Use Tavily").waitFor();
  await thoroughness.selectOption("careful");
  await expect(line(editor)).toBeHidden();

  await thoroughness.selectOption("research");
  await editor.button("Use Tavily").click();
  await expect(line(editor)).toContainText("Subtasks may search with Tavily.");
  await editor.import(BRIDGES);
  await editor.button("Search with Tavily").click();
  await expect(note(editor)).toContainText("will search");
  await openTools(editor);
  await expect(radio(editor, "Tavily")).toBeChecked();
  await expect(editor.page.getByRole("switch", { name: "Read web pages" })).toBeChecked();
  await expect(editor.page.getByRole("switch", { name: "Allow private addresses" })).not.toBeChecked();
});
