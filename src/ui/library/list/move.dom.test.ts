import { rmSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { backupText } from "../../../testing/backups";
import { plan } from "../../../testing/build-plan";
import { FULL_DISK } from "../../../testing/command";
import { DomEditor } from "../../../testing/dom/dom-editor";
import { expect, test } from "../../../testing/dom/fixtures";
import { Profile } from "../../../testing/dom/profile";
import { Tab } from "../../../testing/dom/tab";
import { CHECKLIST, serveFile } from "../../../testing/followed-file";
import { TestEditor } from "../../../testing/test-editor";

// A profile's storage is shared by all origins, so the page on a static host stands in for a tab of an earlier release.

const link = ({ page }, name) => page.getByRole("link", { name, exact: true });
const heldBy = (profile) => [...profile.localStorage.keys()].filter((name) => name.startsWith("planvas.moved."));

test("a browser's plans move past a full disk, take an old tab's edits, and are deleted in both places", async ({
  hosted,
  profile,
  skip,
  visit,
  workspace,
}) => {
  skip(process.platform === "win32", "The full disk is made with ulimit, which Windows lacks.");
  await hosted.import({ ...plan("a"), name: "Large", notes: "x".repeat(5000) });
  await hosted.goToLibrary();
  await hosted.import({ ...plan("a"), name: "Small" });
  const { hash } = new URL(hosted.page.url());

  workspace.shell = FULL_DISK;
  const full = await workspace.serve();
  const { origin, port, hash: token } = new URL(full.url);
  profile.localStorage.set("planvas.token", token.replace("#token=", ""));
  const editor = await visit(`${origin}/${hash}`);
  await expect(editor.card("a")).toBeVisible();
  await editor.goToLibrary();
  await expect(editor.page.getByText(/1 plan from this browser is now in .*plans/)).toBeVisible();
  const stuck = editor.page.getByRole("list", { name: "Plans that were not copied" });
  await expect(stuck).toContainText(/Large.*Cannot write/);
  const { plans } = JSON.parse(await editor.download(editor.button("Back up all")));
  expect(plans.map(({ name }) => name)).toEqual(["Small", "Large"]);

  full.child.kill("SIGKILL");
  await full.ended;
  workspace.shell = undefined;
  await workspace.serve({}, ["--port", port]);
  await expect(link(editor, "Large")).toBeVisible();
  await expect(stuck).toHaveCount(0);

  await hosted.select("a");
  await hosted.field("Name").fill("From the old tab");
  await hosted.goToLibrary();
  await expect(editor.page.getByText("Later work from this browser was added to 1 plan.")).toBeVisible();

  await editor.button("Actions for Large").click();
  await editor.page.getByRole("menuitem", { name: "Delete" }).click();
  await editor.button("Bin (1)").click();
  await editor.button("Empty the bin").click();
  await editor.button("Delete for good").click();
  await expect(link(hosted, "Large")).toHaveCount(0);
  expect(heldBy(profile)).toHaveLength(1);

  // A library that was wiped, and that looks like another computer's, gets the plans when the user says so.
  rmSync(join(workspace.home, "plans"), { recursive: true });
  profile.localStorage.set("planvas.move-accounts", "another");
  await editor.page.reload();
  await editor.button("Copy to this library").click();
  await link(editor, "Small").click();
  await expect(editor.card("a")).toContainText("From the old tab");
});

test("two browsers that follow one file, or restore one backup, at the same time make one plan", async ({
  visit,
  workspace,
}) => {
  const { server, write } = await serveFile(workspace, "tasks.md", CHECKLIST);
  const otherBrowser = new Profile();
  onTestFinished(() => otherBrowser.close());
  otherBrowser.hosts.set(new URL(server.url).origin, fetch);
  const other = new DomEditor(new Tab(otherBrowser));
  const [editor] = await Promise.all([visit(server.url), other.page.goto(server.url)]);
  for (const each of [editor, other]) await expect(each.cards).toHaveCount(3);
  expect(other.page.url()).toBe(editor.page.url());
  write(`${CHECKLIST}\n- [ ] One more\n`);
  for (const each of [editor, other]) await expect(each.cards).toHaveCount(4);

  const history = await (await TestEditor.open({ ...plan("a"), name: "Kept" })).live.entries();
  const backup = await backupText({ name: "Kept", inBin: false, history });
  for (const each of [editor, other]) await each.goToLibrary();
  await Promise.all([editor, other].map((each) => each.chooseFile(backup)));
  for (const { page } of [editor, other]) await expect(page.getByText(/Restored 1 plan|already here/)).toBeVisible();
  for (const each of [editor, other]) await expect(link(each, "Kept")).toHaveCount(1);
});
