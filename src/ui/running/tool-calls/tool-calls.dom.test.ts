import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";
import { callsIn, stdioServer, writeMcpConfig } from "../../../testing/mcp-servers";
import { revision, step } from "../../../testing/replies";
import { rowsPlan } from "../../../testing/rows";
import { SearchServer } from "../../../testing/search-server";

const FILESYSTEM = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js");

const question = ({ page }) => page.getByRole("region", { name: "A tool call waits for you" });
const calls = ({ inspector }) => inspector.getByRole("list", { name: "Tool calls" }).getByRole("button");
const calling = (name, input = {}) => ({ calls: [{ name, input }] });

function open({ serve, workspace }, servers) {
  writeMcpConfig(join(workspace.home, "mcp.json"), servers);
  return serve();
}

const titleOf = ({ page }) => expect.poll(() => page.window.document.title);

test("a research goal ends in an answer with its sources", async ({ serve, model, onTestFinished }) => {
  const search = await SearchServer.start();
  onTestFinished(() => search.close());
  const editor = await serve({ ...search.env("wikipedia"), PLANVAS_FETCH: "private" });
  const page = search.pageOf("Millau Viaduct");
  model.on("plan", JSON.stringify(plan("a>b", { a: { tools: ["web_search", "web_fetch"] } })));
  model.on(
    "a",
    calling("web_search", { query: "tallest bridge" }),
    calling("web_fetch", { url: page }),
    `It is [Millau](${page}).`,
  );
  model.on("b", `[Millau](${page}) is the tallest, says [a survey](https://made-up.test/survey).`);
  await editor.generate("Which bridge is the tallest?");
  await expect(editor.card("a")).toContainText("web_search");
  await editor.button("Approve and run").click();

  const sources = editor.answer.getByRole("list", { name: "Sources read" }).getByRole("link");
  await expect(sources).toHaveText(["Millau Viaduct", "Akashi Kaikyo Bridge"]);
  await expect(editor.answer).toContainText("Millau is the tallest, says a survey (unverified).");
  expect(model.requestsFor("plan")[0].prompt).toContain("web_search");
  for (const [menu, item] of [
    ["Download", "Markdown"],
    ["Download", "Web page"],
    ["Export", "Report of the run"],
  ]) {
    await editor.button(menu).click();
    expect(await editor.download(item)).toMatch(/\(unverified\).*Sources read.*Akashi_Kaikyo_Bridge/s);
  }

  await editor.select("a");
  await expect(calls(editor)).toHaveText([/web_search.*Returned.*s.*tallest bridge/, /web_fetch.*Returned/]);
  await calls(editor).first().click();
  await expect(editor.inspector).toContainText("at 343 metres");
  await expect(editor.inspector.getByRole("list", { name: "Sources read" }).getByRole("link")).toHaveCount(2);
  await editor.page.getByRole("button", { name: /^Timeline/ }).click();
  await expect(editor.page.getByRole("button", { name: /^web_search: returned/i })).toBeVisible();
});

test("a real MCP server writes only what the user allows", async ({ serve, model, workspace }) => {
  const folder = join(workspace.dir, "scratch");
  mkdirSync(folder);
  const files = { command: process.execPath, args: [FILESYSTEM, folder] };
  const editor = await open({ serve, workspace }, { files });
  const [first, second] = [join(folder, "first.txt"), join(folder, "second.txt")];
  const content = `<b>Milk</b>\u202E${"\nEggs".repeat(200)}\nThe end`;
  model.on("a", calling("write_file", { path: first, content }), "Written");
  let askSecond = () => {};
  const until = new Promise((resolve) => (askSecond = resolve));
  model.on("b", { ...calling("write_file", { path: second, content: "Tea" }), until }, "Not written");
  await editor.import(plan("a b", { a: { tools: ["write_file"] }, b: { tools: ["write_file"] } }));
  await editor.button("Approve and run").click();

  await question(editor).waitFor();
  askSecond();
  await expect(question(editor)).toContainText("1 of 2");
  await expect(question(editor)).toContainText("“Step a” asks to call write_file on files.");
  await expect(question(editor).getByRole("definition")).toHaveText([first, content.replace("\u202E", "⟨U+202E⟩")]);
  await expect(editor.card("a")).toContainText("Needs you");
  await titleOf(editor).toMatch(/^Needs you/);
  await expect(editor.page.getByRole("log")).toContainText("asks to call write_file");
  await expect(editor.button("Allow once")).toBeEnabled();
  expect(existsSync(first)).toBe(false);

  await editor.button("Allow once").click();
  await expect(question(editor)).toContainText("“Step b”");
  await question(editor).getByRole("textbox").fill("One list is enough.");
  await editor.button("Deny").click();
  await expect(editor.answer).toContainText("1 call denied");
  expect([readFileSync(first, "utf8"), existsSync(second)]).toEqual([content, false]);
  expect(model.requestsFor("b").at(-1).results[0]).toContain("One list is enough.");
});

test("a call and a question outlast a reload, and a call is never repeated unasked", async ({
  serve,
  model,
  workspace,
}) => {
  const log = join(workspace.dir, "calls.log");
  const editor = await open({ serve, workspace }, { notes: stdioServer({ log }) });
  model.on("a", calling("hang"), calling("hang"), "I do not know whether it worked.");
  await editor.import(plan("a", { a: { tools: ["hang"] } }));
  await editor.button("Approve and run").click();
  await editor.button("Always allow this tool").click();
  await expect.poll(() => callsIn(log)).toHaveLength(1);
  await editor.page.reload();
  await expect(editor.card("a")).toContainText("Calling hang");
  expect(callsIn(log)).toHaveLength(1);

  await editor.button("Stop").click();
  await expect(editor.card("a")).toContainText("Effect unknown");
  await editor.button("Show the call").click();
  await expect(calls(editor)).toHaveText([/hang.*Effect unknown/]);
  await editor.button("Resume").click();
  await question(editor).waitFor();
  await editor.page.reload();
  await expect(question(editor)).toContainText(/again\. Repeat it\?.*its effect is unknown/);
  await editor.button("Deny").click();
  await expect(editor.answer).toContainText("1 call of unknown effect");
  expect(callsIn(log).map(({ name }) => name)).toEqual(["hang", "(cancelled)"]);
});

test("the inspector offers the tools that exist and marks others, and the model is told about them", async ({
  serve,
  model,
  workspace,
}) => {
  const editor = await open({ serve, workspace }, { notes: stdioServer() });
  await editor.import(plan("a", { a: { tools: ["teleport"] } }));
  await editor.select("a");
  await expect(editor.inspector).toContainText(/teleport\s*Not connected/);
  await editor.button("Add tool").click();
  await editor.page.getByRole("menuitem", { name: /^save_note notes · asks first ./ }).click();
  await editor.button("Remove the tool teleport").click();
  await expect(editor.card("a").getByTitle("Uses save_note")).toBeVisible();
  await expect(editor.inspector).not.toContainText(/not connected/i);
  await editor.button("Set up tools").click();
  await expect(editor.page.getByRole("dialog")).toContainText("MCP servers");
  await editor.page.keyboard.press("Escape");

  model.on("revision", revision([{ ...step("b", "a"), tools: ["look_up"] }]));
  await editor.page.locator("[data-prompt-bar] textarea").fill("Look it up afterwards");
  await editor.page.keyboard.press("Enter");
  await expect(editor.card("b")).toContainText("look_up");
  expect(model.requestsFor("revision")[0].prompt).toContain("look_up");
});

test("a request for consent names the row that it is for", async ({ serve, workspace, model }) => {
  const editor = await open({ serve, workspace }, { notes: stdioServer({}) });
  model.on("each", calling("save_note", { text: "Hello" }));
  await editor.import(rowsPlan(1, "each", { tools: ["save_note"] }));
  await editor.button("Approve and run").click();
  await expect(question(editor)).toContainText("“Step each”, Row 1 (c1), asks to call save_note");
});
