import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plan } from "../../testing/build-plan";
import { FULL_DISK } from "../../testing/command";
import { expect, expectStates, skipUntil, test } from "../../testing/dom/fixtures";

const samePort = (url: string) => ["--port", new URL(url).port];
const journalOf = (home: string, address: string) => join(home, "plans", `${address.split("/").at(-1)}.jsonl`);

async function rename(editor, name: string) {
  await editor.field("Name").fill(name);
  await editor.field("Name").press("Enter");
}

test("edits made while the server is away outlast their tab, and go on top of another tab's", async ({
  visit,
  workspace,
}) => {
  const server = await workspace.serve();
  const editor = await visit(server.url.split("#")[0]);
  const { page } = editor;
  await expect(page.getByRole("alert")).toContainText("Open the link that planvas printed");
  await expect(editor.field("Goal")).toBeHidden();
  page.window.location.hash = new URL(server.url).hash;
  await skipUntil(editor, editor.field("Goal"));
  await editor.import(plan("a>b"));
  const address = page.url();
  const other = await visit(address);
  await other.select("b");
  server.child.kill("SIGKILL");
  await expect(page.getByText("Not connected.")).toBeVisible();

  await editor.select("a");
  await rename(editor, "Kept");
  await rename(editor, "Undone");
  await editor.button("Undo").click();
  expect((await editor.export()).subtasks[0].name).toBe("Kept");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.close();

  await rename(other, "Other tab");
  await workspace.serve({}, samePort(server.url));
  await expect(other.card("a")).toContainText("Kept");
  await expect(other.card("b")).toContainText("Other tab");
  await expect(other.page.getByText("Your edits are saved on top")).toBeVisible();
  await expect(other.page.getByText("Not connected.")).toBeHidden();
  expect(readFileSync(journalOf(workspace.home, address), "utf8")).toMatch(/Other tab[\s\S]*Kept/);
});

test("a journal that is damaged while its plan is open is repaired, runs, and loses nothing that was shown", async ({
  serve,
  workspace,
}) => {
  const editor = await serve();
  const { page } = editor;
  await editor.import(plan("a"));
  await editor.select("a");
  await rename(editor, "Lost on disk");
  // The card shows a name as it is typed, but Undo waits until it is stored.
  await expect(editor.button("Undo")).toBeEnabled();
  const path = journalOf(workspace.home, page.url());
  expect(readFileSync(path, "utf8")).toContain("Lost on disk");
  writeFileSync(path, readFileSync(path, "utf8").replace(/.*Lost on disk.*/, "garbage"));

  const notice = page.getByRole("status").filter({ hasText: `The original is kept as ${path}.damaged-` });
  await skipUntil(editor, editor.button("1 more"));
  await editor.button("1 more").click();
  await expect(editor.card("a")).toContainText("Step a");
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE" });
  await notice.getByRole("button", { name: "Dismiss" }).click();
  await expect(notice).toBeHidden();
  await editor.button("Open the copy").click();
  await expect(editor.card("a")).toContainText("Lost on disk");
});

test.skipIf(process.platform === "win32")(
  "a run that meets a full disk goes on, and is saved at the next visit with no call repeated",
  async ({ visit, workspace, model }) => {
    workspace.shell = FULL_DISK;
    const server = await workspace.serve(model.env);
    const editor = await visit(server.url);
    model.on("a", "Long. ".repeat(1000));
    await editor.import(plan("a>b"));
    await editor.button("Approve and run").click();
    await expect(editor.page.getByRole("alert")).toContainText(/is not saved.*file too large.*kept in this browser/is);
    await expectStates(editor, { a: "DONE", b: "DONE" });

    server.child.kill("SIGKILL");
    await server.ended;
    await editor.page.close();
    workspace.shell = undefined;
    await workspace.serve(model.env, samePort(server.url));
    await editor.page.reload();
    await expectStates(editor, { a: "DONE", b: "DONE" });
    await expect.poll(() => readFileSync(journalOf(workspace.home, editor.page.url()), "utf8")).toContain("finished");
    expect(model.order).toEqual(["a", "b"]);
  },
);
