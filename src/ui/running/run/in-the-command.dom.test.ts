import { readdirSync } from "node:fs";
import { join } from "node:path";
import { plan } from "../../../testing/build-plan";
import { expect, test } from "../../../testing/dom/fixtures";
import { callsIn, stdioServer, writeMcpConfig } from "../../../testing/mcp-servers";
import { SearchServer } from "../../../testing/search-server";

const calling = (name, input) => ({ calls: [{ name, input }] });

/** A reply that ends when `release` is called. */
function held(answer) {
  let release = () => {};
  return { ...answer, until: new Promise((resolve) => (release = resolve)), release };
}

test("after a reload the command has the same tools, follows what the user changes, and notifies once", async ({
  visit,
  model,
  profile,
  workspace,
  onTestFinished,
}) => {
  const search = await SearchServer.start();
  onTestFinished(() => search.close());
  const log = join(workspace.dir, "calls.log");
  writeMcpConfig(join(workspace.home, "mcp.json"), { notes: stdioServer({ log }) });
  const { url } = await workspace.serve({ ...model.env, ...search.env("wikipedia") });
  const editor = await visit(url);
  const note = (text) => calling("save_note", { text });
  const [second, third] = [held({ ...note("2"), text: "So far" }), held(note("3"))];
  const last = held({ text: "Nearly" });
  model.on("a", note("1"), second, third, note("4"), calling("web_search", { query: "tallest bridge" }), "Noted.");
  model.on("b", last);
  await editor.import(plan("a>b", { a: { tools: ["save_note", "web_search"] } }));
  await editor.choose("Notify me when a run ends or needs me");
  await editor.button("Approve and run").click();
  await editor.button("Always allow this tool").click();
  await expect(editor.card("a")).toContainText("So far");
  const other = await editor.secondTab();
  await expect(other.card("a")).toContainText("So far");

  await editor.page.reload();
  second.release();
  await expect.poll(() => model.requests).toHaveLength(3);
  expect(callsIn(log)).toHaveLength(2);

  await editor.openSettings();
  await editor.button("Tools…").click();
  await editor.page.getByText("1 allowed").click();
  await editor.page.getByRole("radiogroup", { name: "save_note" }).getByRole("radio", { name: "Ask" }).check();
  for (const name of ["Tools", "Settings"]) await editor.page.getByRole("dialog", { name }).press("Escape");
  const { origin, hash } = new URL(url);
  await fetch(`${origin}/api/settings`, {
    method: "PUT",
    headers: { authorization: `Bearer ${hash.replace("#token=", "")}` },
    body: JSON.stringify({ settings: { baseUrl: model.url, plannerModel: "big", executorModel: "big" } }),
  });
  third.release();
  await expect(editor.card("a")).toContainText("Asks to call save_note");
  await editor.button("Always allow this tool").click();
  await expect(editor.card("b")).toContainText("Nearly");
  expect(callsIn(log).map(({ input }) => input.text)).toEqual(["1", "2", "3", "4"]);
  const requests = model.requestsFor("a");
  expect(requests.map((request) => request.model)).toEqual(["small", "small", "small", "big", "big", "big"]);
  expect(requests.at(-1).results.at(-1)).toContain("Millau");

  editor.page.focused = other.page.focused = false;
  last.release();
  await Promise.all([editor.answer.waitFor(), other.answer.waitFor()]);
  await editor.page.skip(10_000);
  expect(profile.notifications.shown).toEqual(["Done · Test plan: The run finished, and the answer is ready."]);
});

test("a page shows the text that planvas run --plan is writing", async ({ serve, model, workspace }) => {
  const editor = await serve();
  await editor.import(plan("a"));
  const release = model.hold("a", "Half a thought");
  const ended = workspace.run(["run", "--plan", editor.page.url()], model.env);
  await expect(editor.card("a")).toContainText("Half a thought");
  await expect(editor.card("a")).toHaveAttribute("data-state", "IN_PROGRESS");
  release();
  expect((await ended).code).toBe(0);
  expect(readdirSync(join(workspace.home, "plans")).join()).not.toContain("streams");
});
