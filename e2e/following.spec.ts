import { readFileSync } from "node:fs";
import { CHECKLIST, INDEX, PARSER, RESULTS, serveFile, tasks } from "../src/testing/followed-file";
import { expect, expectAccessible, expectAccessibleInEveryLook, expectStates, test } from "./fixtures";

async function follow({ blank, workspace }, name, text) {
  const file = await serveFile(workspace, name, text);
  await blank.page.goto(file.server.url);
  const bar = blank.page.getByRole("region", { name: "Followed file" });
  await expect(bar).toContainText(`Following ${name}`);
  return { ...file, bar };
}

async function rename(editor, id, name) {
  await editor.select(id);
  await editor.field("Name").fill(name);
}

test("an agent ticks off a checklist, and nothing else on the canvas stirs", async ({ blank, workspace }) => {
  const { page } = blank;
  const { write, read, bar } = await follow({ blank, workspace }, "tasks.md", CHECKLIST);
  await expect(blank.button("Approve and run")).toBeHidden();
  await expect(blank.button("Save")).toBeHidden();
  await expect(bar).toContainText("Planvas never changes it");
  await rename(blank, RESULTS, "Show the best results");
  await blank.select(PARSER);
  await expect(bar).toContainText("only in Planvas");
  const place = await blank.centreOf(PARSER);

  const next = `${CHECKLIST.replace("[ ]", "[x]").replace("the query", "a fast query")}- [ ] Ship\n`;
  write(next);
  const reworded = "write-a-fast-query-parser";
  await expectStates(blank, { [INDEX]: "DONE", [reworded]: "TODO", [RESULTS]: "TODO", ship: "TODO" });
  expect(await blank.centreOf(reworded)).toEqual(place);
  await expect(blank.field("Name")).toHaveValue("Write a fast query parser");
  await expect(blank.card(RESULTS)).toContainText("Show the best results");
  await expect(page.getByText("Index pages: done. Ship: added.")).toBeAttached();

  await page.keyboard.press("ControlOrMeta+s");
  const downloading = page.waitForEvent("download");
  await blank.button("Export a copy").click();
  expect(readFileSync(await (await downloading).path(), "utf8")).toContain("Show the best results");
  expect(read()).toBe(next);
  await blank.button("Discard my edits").click();
  await expect(blank.card(RESULTS)).toContainText("Show results");
});

test("a clash is chosen before Save, and a run needs a repository", async ({ blank, workspace }) => {
  const { page } = blank;
  const subtasks = [{ id: 1, title: "Routes", description: "One for each table", status: "pending", dependencies: [] }];
  const parent = { details: "Use REST", testStrategy: "Call each route", subtasks };
  const { write, read } = await follow({ blank, workspace }, "tasks.json", tasks({}, parent));
  await blank.select("2.1");
  await blank.field("About the group").waitFor();
  await expectAccessible(blank);

  await rename(blank, "1", "Sketch the tables");
  const theirs = tasks(
    { title: "Design the schema and indexes", description: "" },
    { ...parent, status: "in-progress" },
  );
  write(theirs);
  await expect(blank.button("Compare")).toBeVisible();
  await expectAccessibleInEveryLook(blank);
  await blank.button("Save").click();
  await expect(page.getByRole("dialog")).toContainText("Design the schema and indexes");
  await expectAccessibleInEveryLook(blank);
  await blank.button("Keep mine").click();
  await expect(blank.button("Save")).toBeFocused();
  expect(read()).toBe(theirs);
  await page.keyboard.press("Enter");
  await expect.poll(read).toBe(theirs.replace("Design the schema and indexes", "Sketch the tables"));

  await blank.button("Run with an agent").click();
  await expect(page.getByRole("dialog")).toContainText("not started in a git repository");
  await expectAccessibleInEveryLook(blank);
  await page.keyboard.press("Escape");

  await test.step("with no model set, the offer of the built-in one is accessible", async () => {
    await blank.goToLibrary();
    await blank.generate("Plan a picnic");
    await expect(page.getByRole("dialog")).toContainText("first downloads");
    await expectAccessible(blank);
  });
});
