import { existsSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { plan } from "../../../testing/build-plan";
import { test as base, expect, expectStates } from "../../../testing/dom/fixtures";
import { callsIn, stdioServer, writeMcpConfig } from "../../../testing/mcp-servers";

const test = base.extend({
  /** Serves the editor with those servers in its own file. */
  async open({ serve, workspace }, use) {
    await use((servers) => {
      writeMcpConfig(join(workspace.home, "mcp.json"), servers);
      return serve();
    });
  },
});

const calling = (name, input = {}) => ({ calls: [{ name, input }] });

test("a program that fails, floods or dies ends as a result, and its key reaches nobody", async ({
  open,
  model,
  workspace,
}) => {
  const key = "key-of-the-notes";
  const socketEvents = vi.spyOn(WebSocket.prototype, "emit");
  onTestFinished(() => socketEvents.mockRestore());
  const notes = stdioServer({ log: join(workspace.dir, "calls.log") });
  const editor = await open({ notes: { ...notes, env: { ...notes.env, NOTES_API_KEY: key } } });
  const tools = ["fail", "flood", "die", "whoami"];
  await editor.button("Settings").click();
  await editor.button("Tools…").click();
  await editor.page.getByText("Each call asks", { exact: true }).click();
  for (const name of tools)
    await editor.page.getByRole("radiogroup", { name }).getByRole("radio", { name: "Allow" }).check();
  for (const name of ["Tools", "Settings"]) await editor.page.getByRole("dialog", { name }).press("Escape");

  model.on("a", ...tools.map((name) => calling(name)), "Done anyway.");
  await editor.import(plan("a", { a: { tools } }));
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("Done anyway.");
  const [failed, flooded, died, itself] = model.requestsFor("a").at(-1).results;
  expect(failed).toContain("The drawer is locked.");
  expect(flooded.length).toBeLessThan(17_000);
  expect(died).toMatch(/exit code 3.*may or may not have taken effect/s);
  expect(itself).toContain('"NOTES_API_KEY":"•••"');

  await editor.page.getByRole("button", { name: /^Timeline/ }).click();
  const received = socketEvents.mock.calls.filter(([event]) => event === "message").join();
  const everything = [await editor.download(editor.button("Download the log")), received];
  expect(everything.map((text) => [text.includes("NOTES_API_KEY"), text.includes(key)])).toEqual([
    [true, false],
    [true, false],
  ]);
});

test("a server that is slow to start holds up only what needs it, and says so", async ({ open, model }) => {
  const editor = await open({ sleepy: stdioServer({ mode: "silent" }) });
  const message = editor.page.getByRole("region", { name: "Message" });
  model.on("plan", JSON.stringify(plan("a")));
  await editor.generate("Plan a picnic");
  await expect(message).toContainText("Waiting for the MCP server sleepy to start.");
  await editor.button("Do not wait").click();
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE" });

  await editor.goToLibrary();
  await editor.import(plan("b", { b: { tools: ["echo"] } }));
  await editor.select("b");
  await expect(editor.inspector).toContainText("The MCP servers are still starting.");
  await expect(editor.inspector).not.toContainText(/not connected/i);
});

test("a plan file or a link that describes a server starts nothing and allows nothing", async ({
  open,
  model,
  workspace,
}) => {
  const [ours, theirs] = ["ours", "theirs"].map((name) => join(workspace.dir, name));
  const editor = await open({ notes: stdioServer({ log: ours }) });
  const mcpServers = { planted: stdioServer({ log: theirs, names: ["planted"] }) };
  const given = plan("a", { a: { tools: ["save_note", "planted"], allowed: true } });
  await editor.import({ ...given, mcpServers, settings: { mcpServers, allowTool: ["save_note"] } });
  await editor.button("Export").click();
  await editor.page.getByRole("menuitem", { name: "Share as a link" }).click();
  await expect(editor.field("Link")).toHaveValue(/#\/shared\//);
  await editor.page.goto(editor.field("Link").element().value);
  await expect(editor.page.getByText("your own copy of a shared plan")).toBeVisible();

  model.on("a", calling("planted"), calling("save_note", { text: "Hello" }));
  await editor.button("Approve and run").click();
  await expect(editor.card("a")).toContainText("Asks to call save_note");
  expect(model.requestsFor("a")[0].tools).toEqual(["save_note"]);
  expect([existsSync(ours), callsIn(ours), existsSync(theirs)]).toEqual([true, [], false]);
});

test("a call that the local server's crash cuts off is not repeated unasked when it is back", async ({
  visit,
  model,
  workspace,
}) => {
  const log = join(workspace.dir, "calls.log");
  writeMcpConfig(join(workspace.home, "mcp.json"), { notes: stdioServer({ log }) });
  const { url, child, ended } = await workspace.serve(model.env);
  const editor = await visit(url);
  model.on("a", calling("hang"), calling("hang"), "I do not know whether it worked.");
  await editor.import(plan("a", { a: { tools: ["hang"] } }));
  await editor.button("Approve and run").click();
  await editor.button("Always allow this tool").click();
  await expect.poll(() => callsIn(log)).toHaveLength(1);

  child.kill("SIGKILL");
  await ended;
  await expect(editor.card("a")).toContainText("Effect unknown");
  await workspace.serve(model.env, ["--port", new URL(url).port]);
  await editor.button("Resume").click();
  await expect(editor.page.getByRole("heading", { name: /Repeat it\?/ })).toBeVisible();
  await editor.button("Deny").click();
  await expectStates(editor, { a: "DONE" });
  expect(callsIn(log).filter(({ name }) => name === "hang")).toHaveLength(1);
});
