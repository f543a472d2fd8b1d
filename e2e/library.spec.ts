import { readFileSync } from "node:fs";
import { plan } from "../src/testing/build-plan";
import { revision, step } from "../src/testing/replies";
import {
  chooseModel,
  denyStorage,
  expect,
  expectAccessibleInEveryLook,
  expectArrows,
  expectStates,
  storeModel,
  test,
} from "./fixtures";

const rows = ({ page }) => page.getByRole("region", { name: "Plan list" }).getByRole("link");
const binRows = ({ page }) => page.getByRole("region", { name: "Bin" }).getByRole("listitem");
const search = ({ page }) => page.getByRole("searchbox", { name: "Search plans" });
const message = ({ page }) => page.getByRole("region", { name: "Message" });
const alert = ({ page }) => page.getByRole("alert");

async function add(editor, name, made = plan("a>b")) {
  await editor.import({ ...made, name });
  await editor.goToLibrary();
}

async function remove(editor, title) {
  await editor.button(`Actions for ${title}`).click();
  await editor.page.getByRole("menuitem", { name: "Delete" }).click();
}

async function command({ page }, words) {
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill(words);
  await page.keyboard.press("Enter");
}

async function downloaded(editor, button) {
  const downloading = editor.page.waitForEvent("download");
  await editor.button(button).click();
  return readFileSync(await (await downloading).path(), "utf8");
}

/** Every write fails, as on a full disk, until the function that it gives is called. Deleting still works. */
async function fillStorage({ page }) {
  await page.evaluate(() => {
    window.full = true;
    for (const method of ["add", "put"]) {
      const real = IDBObjectStore.prototype[method];
      IDBObjectStore.prototype[method] = function (...given) {
        if (window.full) throw new DOMException("Full", "QuotaExceededError");
        return real.apply(this, given);
      };
    }
  });
  return () => page.evaluate("window.full = false");
}

test("plans are found by their text and state, those of the first release too, and are deleted", async ({
  hosted: editor,
}) => {
  const { page } = editor;
  await add(editor, "Picnic", plan("a>b", { b: { description: "Bring lemonade from the café" } }));
  await add(editor, "Taxes", {
    ...plan("x", { x: { state: "DONE" } }),
    description: `${"File it. ".repeat(40)}By April`,
  });
  await add(editor, "Picnic pattern", { ...plan("a"), settings: { template: true } });
  const journal = readFileSync("src/testing/released/journal-v1.jsonl", "utf8").trimEnd().split("\n").map(JSON.parse);
  await page.evaluate(async (entries) => {
    const opening = indexedDB.open("planvas");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const tx = opening.result.transaction(["plans", "entries"], "readwrite");
    for (const [index, entry] of entries.entries()) tx.objectStore("entries").add(entry, ["old", index]);
    const summary = { name: "From before", goal: "", state: "ABANDONED", done: 2, total: 4, length: entries.length };
    tx.objectStore("plans").add({ ...summary, key: "old", updatedAt: "2020-01-01T00:00:00.000Z" });
    await new Promise((resolve) => tx.addEventListener("complete", resolve));
  }, journal);
  await page.reload();
  await expect(rows(editor)).toHaveText(["Taxes", "Picnic", "From before"]);

  await search(editor).fill("april");
  await expect(rows(editor)).toHaveText(["Taxes"]);
  await search(editor).fill("outcome of b");
  await expect(rows(editor)).toHaveText(["From before"]);
  await search(editor).fill("CAFE picnic");
  await expect(page.getByText("Found in Step b: Bring lemonade from the café")).toBeInViewport();
  await expect(page.getByRole("status").filter({ hasText: "1 of 3 plans found" })).toBeAttached();
  await expectAccessibleInEveryLook(editor);

  await page.getByRole("combobox", { name: "Filter by state" }).selectOption("Done");
  await expect(page.getByText("No plan matches.")).toBeVisible();
  await search(editor).clear();
  await expect(rows(editor)).toHaveText(["Taxes"]);

  await test.step("a deleted plan waits in the bin until it is restored or deleted for good", async () => {
    await page.getByRole("combobox", { name: "Filter by state" }).selectOption({ index: 0 });
    await expect(rows(editor)).toHaveCount(3);
    const link = await rows(editor).last().getAttribute("href");
    for (const name of ["From before", "Picnic", "Taxes"]) await remove(editor, name);
    await expect(editor.button("Bin (3)")).toBeVisible();
    await expect(page.getByRole("region", { name: "Plan list" })).toBeFocused();
    await page.clock.setSystemTime(Date.now() + 90 * 24 * 3600_000);
    await page.reload();
    await editor.button("Bin (3)").press("Enter");
    await expect(binRows(editor)).toHaveText([/Taxes/, /Picnic/, /From before/]);
    await expectAccessibleInEveryLook(editor);

    await editor.button("Restore Picnic").press("Enter");
    await editor.button("Delete Taxes for good").press("Enter");
    await expect(page.getByRole("dialog")).toContainText("Delete “Taxes” for good?");
    await expectAccessibleInEveryLook(editor);
    await editor.button("Cancel").press("Enter");
    await expect(editor.button("Delete Taxes for good")).toBeFocused();
    await editor.button("Empty the bin").press("Enter");
    await editor.button("Delete for good").press("Enter");
    await expect(page.getByText("The bin is empty.")).toBeVisible();
    await expect(page.getByRole("region", { name: "Bin" })).toBeFocused();

    await editor.button("Leave the bin").click();
    await expect(rows(editor)).toHaveText(["Picnic"]);
    await page.goto(new URL(link, page.url()).href);
    await expect(page.getByText("There is no such plan here")).toBeVisible();
  });
});

test("when storage fills, the edit is kept, offered as a download, and saved once there is room", async ({
  blank: editor,
  model,
  host,
}) => {
  const { page } = editor;
  await storeModel(editor, model);
  await page.goto(host.publish("/"));

  await test.step("a plan that is generated when the quota is spent opens, and is not paid for twice", async () => {
    const devtools = await page.context().newCDPSession(page);
    const { origin } = new URL(page.url());
    await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    model.on("plan", JSON.stringify({ ...plan("a>b"), name: "Picnic" }));
    await editor.generate("Plan a picnic");
    await expect(alert(editor)).toContainText("“Picnic” is not saved: this browser's storage is full");
    await expectStates(editor, { a: "TODO", b: "TODO" });

    const asking = page.waitForEvent("dialog");
    await page.close({ runBeforeUnload: true });
    await (await asking).dismiss();
    await devtools.send("Storage.overrideQuotaForOrigin", { origin });
    await editor.button("Try saving again").click();
    await expect(message(editor)).toContainText("Everything is saved.");
    await page.reload();
    await expect(editor.cards).toHaveCount(2);
    expect(model.order).toEqual(["plan"]);
  });

  await editor.goToLibrary();
  await editor.import(plan("a"));
  const makeRoom = await fillStorage(editor);
  await editor.select("a");
  await editor.field("Description").fill("Hard-won words");
  await editor.field("Description").blur();
  await expect(alert(editor)).toContainText("“Test plan” is not saved: this browser's storage is full");
  await expect(editor.field("Description")).toHaveValue("Hard-won words");
  expect(JSON.parse(await downloaded(editor, "Download my work")).subtasks[0].description).toBe("Hard-won words");
  await expectAccessibleInEveryLook(editor);

  await editor.goToLibrary();
  await expect(alert(editor)).toBeInViewport();
  await expect(page.getByRole("listitem").filter({ hasText: "Not saved" })).toContainText("Test plan");
  expect(await downloaded(editor, "Back up all")).toContain("Hard-won words");
  await expectAccessibleInEveryLook(editor);
  await editor.button("Try saving again").click();
  await expect(message(editor)).toContainText("still cannot be saved");

  await remove(editor, "Picnic");
  await expect(page.getByRole("dialog")).toContainText("It cannot go to the bin");
  await makeRoom();
  await editor.button("Delete for good").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(alert(editor)).toHaveCount(0);
  await page.reload();
  await rows(editor).click();
  expect((await editor.export()).subtasks[0].description).toBe("Hard-won words");
});

test("a browser that denies all storage says so at once, and still plans, runs and hands the work over", async ({
  blank: editor,
  model,
  workspace,
  host,
}) => {
  const { page } = editor;
  await denyStorage(page);
  await page.goto(host.publish("/"));
  await expect(alert(editor)).toContainText("does not let Planvas store anything");
  await expect(alert(editor)).toBeInViewport();
  await expectAccessibleInEveryLook(editor);

  await chooseModel(editor, model);
  model.on("plan", JSON.stringify({ ...plan("a>b"), name: "Picnic" }));
  await editor.generate("Plan a picnic");
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("Outcome of b");
  await editor.goToLibrary();
  await add(editor, "Second");
  await expect(rows(editor)).toHaveText(["Second", "Picnic"]);
  const { format, plans } = JSON.parse(await downloaded(editor, "Download my work"));
  expect([format, plans.map(({ name }) => name)]).toEqual(["planvas-backup", ["Picnic", "Second"]]);
  expect(JSON.stringify(plans[0].history)).toContain("Outcome of b");

  await test.step("a plan is also revised, estimated, restored, forked and made a template", async () => {
    model.on("revision", revision([step("x", "b")]));
    await editor.import(plan("a>b"));
    // If the editor's code loaded during the check at a phone's width, plans open in the outline.
    if (await editor.button("Show as canvas").isVisible()) await editor.button("Show as canvas").click();
    await editor.field("Talk to the plan").fill("Add a check");
    await page.keyboard.press("Enter");
    await editor.button("Accept").click();
    await expectArrows(editor, "a>b b>x");
    await page.keyboard.press("i");
    await expect(page.getByRole("dialog")).toContainText("Critical path");
    await page.keyboard.press("Escape");
    await editor.button("Approve and run").click();
    await editor.answer.waitFor();
    await command(editor, "first version");
    await expectStates(editor, { a: "DONE", b: "DONE" });
    await editor.choose("Version history");
    await page
      .getByRole("list", { name: "Versions" })
      .getByRole("button", { name: /^Version/ })
      .nth(1)
      .click();
    await editor.button("Copy as a new plan").click();
    await expect(editor.field("Plan title")).toHaveValue("Test plan (from version 2)");
    await expectStates(editor, { a: "DONE", b: "DONE", x: "DONE" });
    await command(editor, "save as template");
    await editor.button("Save template").click();
    await editor.button("Use template").click();
    await editor.button("Create plan").click();
    await editor.button("Approve and run").waitFor();
    await editor.goToLibrary();
    await search(editor).fill("outcome of x");
    await expect(page.getByText(/^Found in Step/)).toBeVisible();
    expect(model.order).toEqual(["plan", "a", "b", "revision", "a", "b", "x"]);
  });

  await test.step("served by the command, it keeps its plans on disk", async () => {
    page.once("dialog", (asking) => asking.accept());
    await page.goto((await workspace.serve(model.env)).url);
    await editor.import(plan("a>b"));
    await editor.button("Approve and run").click();
    await expect(editor.answer).toContainText("Outcome of b");
    await expect(alert(editor)).toContainText("The goal box and your settings are not saved");
    expect((await workspace.run(["list"])).stdout).toContain("Test plan");
  });
});
