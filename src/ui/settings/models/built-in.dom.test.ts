import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plan } from "../../../testing/build-plan";
import { test as base, expect, expectStates } from "../../../testing/dom/fixtures";
import { MODEL_BYTES, ScriptedDownloads, scriptedGguf } from "../../../testing/scripted-downloads";

const test = base.extend({
  async downloads({ workspace, model }, use) {
    model.on("plan", JSON.stringify(plan("a>c b>c")));
    writeFileSync(join(workspace.dir, "mine.gguf"), scriptedGguf({ url: model.url }));
    const downloads = await ScriptedDownloads.start(workspace.dir, scriptedGguf({ url: model.url }));
    await use(downloads);
    downloads.close();
  },

  /** Served by the command, with no model set. */
  async newcomer({ visit, workspace, downloads }, use) {
    await use(await visit((await workspace.serve(downloads.env)).url));
  },
});

const press = ({ page }, name) => page.getByRole("button", { name }).click();

test("with no key, a goal becomes a finished run; then the download can be removed", async ({
  newcomer,
  downloads,
  model,
  workspace,
}) => {
  const { page } = newcomer;
  await newcomer.generate("Plan a picnic");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(
    /stronger model plans better.*first downloads 1\.28 GB.*Connect a provider.*Open an example/,
  );
  expect([downloads.requests, downloads.installs]).toEqual([[], []]);

  await press(newcomer, "Use the built-in model");
  await newcomer.button("Approve and run").click();
  await expect(newcomer.answer).toContainText("Outcome of c");
  expect(model.requestsFor("plan")[0].prompt).toContain("Plan a picnic");
  expect((await workspace.run(["plan", "From the terminal"])).code).toBe(0);

  await newcomer.goToLibrary();
  await press(newcomer, "Qwen3.5 2B (built in)");
  await press(newcomer, "Remove the download");
  await expect(dialog).toContainText("first downloads 1.28 GB");
  expect(readdirSync(join(workspace.home, "built-in"))).toEqual([]);
  expect((await workspace.run(["plan", "From the terminal"], downloads.env)).stderr).toContain("No model is set");
});

test("a download shows its progress, outlasts a reload, can be cancelled, and resumes", async ({
  newcomer,
  downloads,
}) => {
  const { page } = newcomer;
  downloads.faults = ["hold"];
  await newcomer.generate("Plan a picnic");
  await press(newcomer, "Use the built-in model");
  await expect(page.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "50");
  await page.reload();
  await expect(newcomer.button("Downloading the built-in model, 50%")).toBeVisible();

  await newcomer.button("Generate plan").click();
  await newcomer.button("Cancel").click();
  await press(newcomer, "Continue the download");
  await expectStates(newcomer, { a: "TODO", b: "TODO", c: "TODO" });
  expect(downloads.requests.at(-1)).toBe(`GET ${MODEL_BYTES / 2}`);
});

test("a download that ends after its dialog was closed still becomes the model", async ({ serve, downloads }) => {
  const editor = await serve(downloads.env);
  downloads.faults = ["hold"];
  await editor.button("Settings").click();
  await editor.page.getByLabel("Built-in").check();
  await press(editor, "Use the built-in model");
  await expect(editor.page.getByText("Downloading the model, 2 MB")).toBeVisible();
  await editor.button("Close").click();
  downloads.release();
  await expect(editor.button("Qwen3.5 2B (built in)")).toBeVisible();
});

test("a download that fails, and then a file that is no model, each leave a way on", async ({
  newcomer,
  downloads,
  workspace,
}) => {
  const { page } = newcomer;
  downloads.status = 403;
  await newcomer.generate("Plan a picnic");
  await press(newcomer, "Use the built-in model");
  await expect(page.getByRole("alert")).toContainText("HTTP 403");
  expect(existsSync(join(workspace.home, "settings.json"))).toBe(false);

  writeFileSync(join(workspace.dir, "notes.gguf"), "Notes");
  await press(newcomer, "I have a .gguf file");
  const path = newcomer.field("Path of the .gguf file");
  await path.fill(join(workspace.dir, "notes.gguf"));
  await path.press("Enter");
  await expect(page.getByRole("alert")).toContainText("is not a GGUF model");
  await path.fill(` "${join(workspace.dir, "mine.gguf")}" `);
  await path.press("Enter");
  await page.getByRole("button", { name: /^Use this file.*MB/ }).click();
  await expectStates(newcomer, { a: "TODO", b: "TODO", c: "TODO" });
});

test("--model FILE needs no settings step, a crash or a Stop costs only the call, and a reload nothing", async ({
  visit,
  downloads,
  model,
  workspace,
}) => {
  model.on("plan", { text: "<SIGABRT>", pieces: 1 }, JSON.stringify(plan("a>c b>c")));
  const editor = await visit((await workspace.serve(downloads.env, ["--model", "mine.gguf"])).url);
  const { page } = editor;
  await editor.generate("Plan a picnic");
  await expect(page.getByRole("alert")).toContainText("engine crashed");
  await expect(editor.field("Goal")).toHaveValue("Plan a picnic");

  model.on("b", { text: "Reading <busy>", pieces: 1 }, "All of b");
  await editor.button("Generate plan").click();
  await editor.button("Approve and run").click();
  await expect(editor.card("b")).toContainText("Reading");
  await page.reload();
  await expect(editor.card("b")).toContainText("Reading");
  await editor.button("Stop").click();
  await editor.button("Resume").click();
  await expectStates(editor, { a: "DONE", b: "DONE", c: "DONE" });
  expect(model.order.slice(2)).toEqual(["a", "b", "b", "c"]);
});

test("a plan that waits to run offers the built-in model too", async ({ newcomer }) => {
  await newcomer.import(plan("a>b"));
  await newcomer.button("Approve and run").click();
  await press(newcomer, "Use the built-in model");
  await expectStates(newcomer, { a: "DONE", b: "DONE" });
});

test("on a static host it says that it needs the local server, and an example keeps the goal", async ({ hosted }) => {
  const { page } = hosted;
  await hosted.generate("Plan a picnic");
  await expect(page.getByRole("region", { name: "The built-in model" })).toContainText("needs the local server");
  await page.getByRole("region", { name: "Open an example" }).getByRole("button").first().click();
  await expect(hosted.cards.first()).toBeVisible();
  await hosted.goToLibrary();
  await expect(hosted.field("Goal")).toHaveValue("Plan a picnic");
});
