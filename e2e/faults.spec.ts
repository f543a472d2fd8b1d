import { randomBytes } from "node:crypto";
import { plan } from "../src/testing/build-plan";
import { expect, expectStates, secondTab, storeModel, test } from "./fixtures";

const alert = ({ page }) => page.getByRole("alert");

async function expectToResume(editor, model) {
  await expectStates(editor, { a: "DONE", b: "TODO", c: "TODO" });
  await editor.button("Resume").click();
  await expect(editor.answer).toContainText("Outcome of c");
  expect(model.order).toEqual(["a", "b", "b", "c"]);
}

test("a run outlives the local server, whose tabs go on with no reload, and then outlives its tab", async ({
  blank: editor,
  model,
  workspace,
}) => {
  const { url, child } = await workspace.serve(model.env);
  await editor.page.goto(url);
  await editor.import(plan("a>b>c"));
  const release = model.hold("b");
  await editor.button("Approve and run").click();
  await expect(editor.card("b")).toContainText("Outcome of b");
  const other = await secondTab(editor);
  await expectStates(other, { a: "DONE", b: "IN_PROGRESS", c: "TODO" });
  child.kill("SIGKILL");
  await expect(alert(editor)).toContainText("local Planvas server does not answer");
  release();
  await workspace.serve(model.env, ["--port", new URL(url).port]);
  await expectToResume(editor, model);
  await expect(other.answer).toContainText("Outcome of c");

  await test.step("a tab that crashes in mid-run leaves the run and its call to the command", async () => {
    await other.goToLibrary();
    await editor.goToLibrary();
    await editor.import(plan("x>y>z"));
    const finishY = model.hold("y");
    await editor.button("Approve and run").click();
    await expect(editor.card("y")).toContainText("Outcome of y");
    const address = editor.page.url();
    const devtools = await editor.page.context().newCDPSession(editor.page);
    // It is never answered.
    devtools.send("Page.crash").catch(() => {});
    await editor.page.waitForEvent("crash");
    finishY();
    await expect.poll(() => model.order.slice(4)).toEqual(["x", "y", "z"]);
    await other.page.goto(address);
    await expect(other.answer).toContainText("Outcome of z");
  });
});

test("a screen whose code cannot be fetched says that the server is away, and comes back with it", async ({
  blank: editor,
  workspace,
}) => {
  const { page } = editor;
  const { url, child } = await workspace.serve();
  await page.route(/Versions/, (route) => route.abort());
  await page.goto(url);
  await editor.import(plan("a"));
  child.kill("SIGKILL");
  await expect(page.getByText("Not connected.")).toBeVisible();
  await editor.button("Add subtask").click();
  await expect(editor.cards).toHaveCount(2);
  await editor.choose("Version history");
  await expect(page.getByText("This page then reloads by itself.")).toBeVisible();
  await workspace.serve({}, ["--port", new URL(url).port]);
  await expect(editor.cards).toHaveCount(2);
});

test("a run that meets the browser's quota or goes offline loses no outcome, and pays for none twice", async ({
  context,
  blank: editor,
  host,
  model,
}) => {
  const { page } = editor;
  await storeModel(editor, model);
  await page.goto(host.publish("/"));
  const devtools = await context.newCDPSession(page);
  const { origin } = new URL(page.url());
  // Before the first write, since Chromium remembers for a while how much room there was. An empty database takes 150 kB.
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 250_000 });
  model.on("b", randomBytes(150_000).toString("base64").replace(/.{60}/g, "$& "));
  await editor.import(plan("a>b>c"));
  await expect(alert(editor)).toHaveCount(0);
  await editor.button("Approve and run").click();
  await expect(alert(editor)).toContainText("is not saved: this browser's storage is full");
  await expect(editor.answer).toContainText("Outcome of c");

  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  await editor.button("Try saving again").click();
  await expect(page.getByText("Everything is saved.")).toBeVisible();
  await page.reload();
  await expectStates(editor, { a: "DONE", b: "DONE", c: "DONE" });
  expect(model.order).toEqual(["a", "b", "c"]);

  await test.step("offline, it stops with one message and the plan can be edited and exported; online, it goes on", async () => {
    await editor.goToLibrary();
    model.requests.length = 0;
    await editor.import(plan("a>b>c"));
    let drop = () => {};
    model.on("b", { text: "Half of b", until: new Promise((resolve) => (drop = resolve)), fault: "reset" }, "All of b");
    await editor.button("Approve and run").click();
    await expect(editor.card("b")).toContainText("Half of b");
    await context.setOffline(true);
    drop();
    await expect(alert(editor)).toContainText("are you online?", { timeout: 30_000 });
    await editor.field("Plan title").fill("Written offline");
    expect(await editor.export()).toMatchObject({
      name: "Written offline",
      subtasks: [{ outcome: "Outcome of a" }, { state: "TODO" }, { state: "TODO" }],
    });

    await context.setOffline(false);
    await expectToResume(editor, model);
  });
});
