import { IDBObjectStore } from "fake-indexeddb";
import { onTestFinished, vi } from "vitest";
import { backupText } from "../../../testing/backups";
import { plan } from "../../../testing/build-plan";
import { DomEditor } from "../../../testing/dom/dom-editor";
import { expect, expectArrows, expectStates, test } from "../../../testing/dom/fixtures";
import { Profile } from "../../../testing/dom/profile";
import { Tab } from "../../../testing/dom/tab";

const rows = ({ page }) => page.getByRole("region", { name: "Plan list" }).getByRole("link");
const search = ({ page }) => page.getByRole("searchbox", { name: "Search plans" });
const alert = ({ page }) => page.getByRole("alert");

async function add(editor, name, made = plan("a>b")) {
  await editor.import({ ...made, name });
  await editor.goToLibrary();
}

/** Every write fails, as on a full disk, until the function that it returns is called. */
function fillStorage() {
  const fail = () => {
    throw new DOMException("Full", "QuotaExceededError");
  };
  const spies = ["add", "put"].map((method) => vi.spyOn(IDBObjectStore.prototype, method).mockImplementation(fail));
  const makeRoom = () => spies.forEach((spy) => void spy.mockRestore());
  onTestFinished(makeRoom);
  return makeRoom;
}

async function rowAction(editor, title, action) {
  await editor.button(`Actions for ${title}`).click();
  await editor.page.getByRole("menuitem", { name: action }).click();
}

test("the library lists, renames, duplicates, deletes and restores plans", async ({ editor }) => {
  await editor.import(plan("a>b", { a: { state: "DONE", outcome: "Kept" } }));
  await editor.goToLibrary();
  await rowAction(editor, "Test plan", "Rename");
  await editor.field("Plan title").fill("Picnic");
  await editor.field("Plan title").press("Enter");
  await rowAction(editor, "Picnic", "Duplicate");
  await expect(rows(editor)).toHaveText(["Picnic (copy)", "Picnic"]);

  await rowAction(editor, "Picnic (copy)", "Delete");
  await expect(rows(editor)).toHaveText(["Picnic"]);
  await editor.button("Restore").click();
  await expect(rows(editor)).toHaveCount(2);
  await rowAction(editor, "Picnic", "Delete");
  await expect(rows(editor)).toHaveCount(1);
  await editor.page.reload();
  await expect(rows(editor)).toHaveText(["Picnic (copy)"]);
  await rows(editor).click();
  await expect(editor.card("a")).toContainText("Kept");
});

test("the start page shows a run until its end has been seen, and any tab stops it", async ({ editor, model }) => {
  const activity = ({ page }) => page.getByRole("region", { name: "Activity" });
  const other = await editor.secondTab();
  await editor.import(plan("a>b>c", { b: { assignee: "human" } }));
  model.hold("a");
  await editor.button("Approve and run").click();
  await expect(activity(other)).toContainText("Running");
  await other.button("Stop").click();
  await expect(other.page.getByRole("region", { name: "Plan list" })).toContainText("Stopped");

  model.on("a", "At last");
  await editor.button("Resume").click();
  await expect(activity(other)).toContainText("Needs you · “Step b” is waiting for you");
  await editor.page.close();
  await expect(activity(other)).toContainText(/Interrupted.*New/);
  await activity(other).getByRole("link").click();
  await expect(other.button("Resume")).toBeVisible();
  await other.goToLibrary();
  await expect(rows(other)).toHaveText(["Test plan"]);
  await expect(activity(other)).toHaveCount(0);
});

test("an export imports as the same plan, unknown fields included and approvals not", async ({ editor }) => {
  await editor.import({ ...plan("a>b", { a: { mine: [1] } }), owner: "me" });
  await editor.select("a");
  await editor.button("Approve").click();
  const exported = await editor.export();
  expect(exported).toMatchObject({ owner: "me", subtasks: [{ mine: [1] }, {}] });
  await editor.goToLibrary();
  await editor.import(exported);
  expect(await editor.export()).toEqual(exported);
  await expect(editor.card("a")).not.toContainText("Approved");
});

test("importing over edited work keeps both, and a broken file changes nothing", async ({ editor }) => {
  await editor.import(plan("a"));
  await editor.button("Add subtask").click();
  await editor.button("Add subtask").click();
  await expect(editor.cards).toHaveCount(3);
  await editor.goToLibrary();
  await editor.import(plan("a"));
  await expect(editor.cards).toHaveCount(1);
  await editor.goToLibrary();

  await editor.chooseFile('{"subtasks": [{"name": "Wa');
  await expect(editor.page.getByRole("alert")).toContainText(/plan.json.*not valid JSON.*line 1/);
  await expect(rows(editor)).toHaveCount(2);
  await rows(editor).last().click();
  await expect(editor.cards).toHaveCount(3);
});

test("a dropped file with a loop and a missing dependency opens repaired, and says how", async ({ editor }) => {
  const text = JSON.stringify(plan("a>b>c>a d", { d: { dependsOn: ["gone"] } }));
  await editor.field("Goal").click();
  await editor.dropFiles(editor.field("Goal"), { "plan.json": text });
  await expectArrows(editor, "a>b b>c");
  await expect(editor.page.getByRole("region", { name: "What differs from the file" })).toContainText(
    /2 repairs.*“d” depends on “gone”.*“a” → “b” → “c” → “a”/,
  );
});

test("a link to a plan that is not here says so", async ({ editor }) => {
  await editor.page.goto(new URL("#/plan/nothing", editor.page.url()).href);
  await expect(editor.page.getByText("There is no such plan here")).toBeVisible();
});

test("a long history opens the same from its snapshot and without it", async ({ editor, profile }) => {
  await editor.import(plan(Array.from({ length: 55 }, (_, index) => `s${index}`).join(">")));
  await editor.button("Approve and run").click();
  await expect(editor.answer).toBeVisible();
  const finished = await editor.export();
  await editor.page.reload();
  expect(await editor.export()).toEqual(finished);

  const result = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const database = await result(profile.indexedDB.open("planvas"));
  const store = database.transaction("snapshots", "readwrite").objectStore("snapshots");
  const [snapshots] = await Promise.all([result(store.count()), result(store.clear())]);
  expect(snapshots).toBe(1);
  await editor.page.reload();
  expect(await editor.export()).toEqual(finished);
});

test("a backup that is cut off or does not fit changes nothing, and a damaged plan holds up no other", async ({
  editor,
}) => {
  await add(editor, "First");
  await add(editor, "Second");
  const backup = await editor.download(editor.button("Back up all"));
  await rowAction(editor, "First", "Delete");
  await expect(editor.page.getByRole("region", { name: "Plan list" })).toBeFocused();
  await rowAction(editor, "Second", "Delete");
  await editor.button("Bin (2)").click();
  await editor.button("Delete First for good").click();
  await editor.button("Delete for good").click();
  await editor.button("Leave the bin").click();

  await editor.chooseFile(backup.slice(0, -40));
  await expect(alert(editor)).toContainText(/could not be restored, and nothing was changed.*cut off/);
  const makeRoom = fillStorage();
  await editor.chooseFile(backup);
  await expect(alert(editor)).toContainText(/nothing was changed.*storage is full/);
  await expect(rows(editor)).toHaveCount(0);

  makeRoom();
  await editor.chooseFile(backup.replace(/Step b(?![\s\S]*Step b)/, "Step ?"));
  await expect(alert(editor)).toContainText(/Restored 1 plan\. Plan 2, “First”, cannot be read.*altered/);
  await expect(rows(editor)).toHaveText(["Second"]);
  await editor.chooseFile(backup);
  await expect(rows(editor)).toHaveText(["Second", "First"]);
  await expect(alert(editor)).toHaveCount(0);
});

test("a long library lists its latest plans, and the rest when asked or searched for", async ({ editor }) => {
  const library = Array.from({ length: 14 }, (_, index) => {
    const name = index === 0 ? "Oldest" : `Plan ${index + 1}`;
    const at = new Date(index * 1000).toISOString();
    return { name, inBin: false, history: [{ type: "created", plan: { ...plan("a"), name }, version: 1, at }] };
  });
  await editor.chooseFile(await backupText(...library));
  await expect(rows(editor)).toHaveCount(12);
  await expect(rows(editor).last()).toHaveText("Plan 3");
  await search(editor).fill("oldest");
  await expect(rows(editor)).toHaveText(["Oldest"]);
  await search(editor).fill("");
  await editor.button("Show 2 more").click();
  await expect(rows(editor)).toHaveCount(14);
  await expect(editor.page.getByRole("region", { name: "Plan list" })).toBeFocused();
  await expect(editor.button("Show 2 more")).toBeHidden();
});

test("a backup made during a run moves the library to another browser, with no key, approval or run", async ({
  editor,
  model,
  profile,
}) => {
  const message = ({ page }) => page.getByRole("region", { name: "Message" });
  model.key = "sk-a-secret";
  const saved = JSON.parse(profile.localStorage.get("planvas.settings"));
  profile.localStorage.set("planvas.settings", JSON.stringify({ ...saved, keys: { [model.url]: model.key } }));
  await editor.page.reload();
  await add(editor, "Thrown away");
  await rowAction(editor, "Thrown away", "Delete");
  await add(editor, "Pattern", { ...plan("a"), settings: { template: true } });
  await editor.import(plan("a>b"));
  model.hold("b");
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE", b: "IN_PROGRESS" });
  await editor.goToLibrary();
  const backup = await editor.download(editor.button("Back up all"));
  expect(backup).not.toContain("a-secret");
  await editor.chooseFile(backup);
  await expect(message(editor)).toContainText("Nothing to restore. 3 plans are already here.");

  const elsewhere = new Profile();
  onTestFinished(() => elsewhere.close());
  const other = new DomEditor(new Tab(elsewhere));
  await other.page.goto(editor.page.url());
  await other.pickFiles("Restore a backup", { "backup.json": backup });
  await expect(message(other)).toContainText("Restored 3 plans, 1 of them to the bin.");
  await expect(other.button("Bin (1)")).toBeVisible();
  await rows(other).click();
  await expectStates(other, { a: "DONE", b: "TODO" });
  await expect(other.card("a")).toContainText("Outcome of a");
  await expect(other.button("Approve and run")).toBeVisible();

  // Dropped on an open plan, it is still a backup.
  await other.dropFiles(other.card("a"), { "backup.json": backup });
  await expect(message(other)).toContainText("Nothing to restore. 3 plans are already here.");
  expect(model.order).toEqual(["a", "b"]);
});
