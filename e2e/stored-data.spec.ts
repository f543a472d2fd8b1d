import { createHash, createHmac } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { restoreStorage, storageOf } from "../src/testing/browser-storage";
import { CACHE_PLAN, ReviewProcess } from "../src/testing/coding-agent";
import { callsIn } from "../src/testing/mcp-servers";
import { NotebookClient } from "../src/testing/notebook-client";
import { installNotesServer, ReleasedSet } from "../src/testing/released-set";
import { SearchServer } from "../src/testing/search-server";
import { test as base, expect, expectArrows, expectStates } from "./fixtures";

// If one of these fails, mend the product. What a release stored is never edited or recorded again.

const link = ({ page }, name) => page.getByRole("link", { name, exact: true });
const versions = ({ page }) => page.getByRole("list", { name: "Versions" }).getByRole("button", { name: /^Version/ });
const calling = (name, input = {}) => ({ calls: [{ name, input }] });

async function expectNothingToRedo({ cards }) {
  await expect(cards.filter({ hasText: /out of date|held|edited/i })).toHaveCount(0);
}

base.describe("set 1", () => {
  const test = base.extend({
    async set({ model, workspace }, use) {
      model.key = "not-a-real-key";
      const set = new ReleasedSet(1, { MODEL_URL: model.url });
      set.copyTo(workspace.dir);
      await use(set);
    },

    /** The link has no token and the command no model: the browser and the home have them. */
    async editor({ blank, set, workspace }, use) {
      const { origin } = new URL((await workspace.serve()).url);
      await restoreStorage(blank.page, origin, set.read("browser.json"));
      await blank.page.goto(origin);
      await use(blank);
    },
  });

  async function expectAsReleased(editor, set) {
    await expect(editor.button("Bin (1)")).toBeVisible();
    await expect(editor.button("Review")).toBeVisible();
    for (const [name, shown] of Object.entries(JSON.parse(set.read("shown.json")))) {
      await link(editor, name).click();
      await editor.cards.first().waitFor();
      const { state, finishedAt, ...contents } = shown.exported;
      // That release gave no call the assumptions, so what it made under them is stale, and the plan not finished.
      const isStale = "assumptions" in contents;
      expect(await editor.export()).toMatchObject(isStale ? contents : shown.exported);
      if (isStale) await expect(editor.cards.filter({ hasText: /out of date/i })).toHaveCount(contents.subtasks.length);
      else await expectNothingToRedo(editor);
      await editor.choose("Version history");
      await expect(versions(editor)).toHaveCount(shown.versions);
      await editor.goToLibrary();
    }
  }

  async function expectToFinish(editor, model, button) {
    await expectStates(editor, { h1: "DONE", h2: "TODO", h3: "TODO" });
    await editor.button(button).click();
    await expect(editor.answer).toContainText("Outcome of h3");
    expect(model.order).toEqual(["h2", "h3"]);
    expect(model.requests[0].prompt).toMatch(/Outcome of h1/);
  }

  test("the browser's plans go to disk, and work goes on where that release left it", async ({
    editor,
    model,
    set,
    workspace,
  }) => {
    const { page } = editor;

    await test.step("every plan is as that release showed it, and stays in the browser unchanged", async () => {
      await expect(editor.page.getByText("7 plans from this browser are now in")).toBeVisible();
      await expectAsReleased(editor, set);
      const entries = (json) =>
        JSON.parse(json)
          .databases.find(({ name }) => name === "planvas")
          .stores.find(({ name }) => name === "entries").rows;
      const released = entries(set.read("browser.json"));
      expect(entries(await storageOf(editor.page, editor.page.url()))).toEqual(released);
      for (const [[key, index], entry] of released) {
        const lines = readFileSync(join(workspace.home, "plans", `${key}.jsonl`), "utf8").split("\n");
        expect(JSON.parse(lines[index]).entries).toEqual([entry]);
      }
    });

    await test.step("what was typed, attached, binned and made a template is all there", async () => {
      // Reading the storage took the tab to another address.
      await page.goto(new URL(page.url()).origin);
      await expect(editor.field("Goal")).toHaveValue("A goal that is not sent yet");
      await expect(page.getByRole("list", { name: "Documents" })).toContainText("packing.txt");
      await link(editor, "Being typed").click();
      await expect(editor.card("u")).toContainText("Typed as the tab closed");
      await expect(editor.field("Talk to the plan")).toHaveValue("Words not sent yet");
      await editor.goToLibrary();
      await editor.button("Bin (1)").click();
      await editor.button("Restore Thrown away").click();
      await editor.button("Leave the bin").click();
      await expect(link(editor, "Thrown away")).toBeVisible();
      await editor.button("Review").click();
      await editor.field("language").fill("Go");
      await editor.field("code").fill("x := 1");
      await editor.button("Create plan").click();
      await expect(editor.inspector).toContainText("Review this Go change");
    });

    await test.step("the run resumes on its approvals and the saved settings, and the proposal is accepted", async () => {
      await editor.goToLibrary();
      await link(editor, "Half done").click();
      await expectToFinish(editor, model, "Resume");
      await editor.goToLibrary();
      await link(editor, "Open proposal").click();
      await editor.button("Accept").click();
      await expectArrows(editor, "p>q p>x");
      await editor.goToLibrary();
      await link(editor, "Finished trip").click();
      await expect(editor.card("b")).toContainText("Pinned");
      await editor.choose("Earlier answer");
      await expect(editor.page.getByText("Go on day one. 第一天。")).toBeVisible();
    });
  });

  test("the backup is restored whole", async ({ hosted, set }) => {
    await hosted.chooseFile(set.read("backup.json"));
    await expect(hosted.page.getByText("Restored 6 plans, 1 of them to the bin.")).toBeVisible();
    await expectAsReleased(hosted, set);
  });

  test("on a static host, its plans and its link open, and run on the saved settings", async ({
    blank,
    host,
    model,
    set,
  }) => {
    const url = host.publish("/");
    await restoreStorage(blank.page, url, set.read("browser.json"));
    await restoreStorage(blank.page, url, set.read("hosted-browser.json"));
    await blank.page.goto(url);
    await expect(blank.button("Bin (1)")).toBeVisible();
    await link(blank, "Half done").click();
    await expectStates(blank, { h1: "DONE", h2: "TODO", h3: "TODO" });
    await expect(blank.button("Resume")).toBeVisible();

    await blank.page.goto(url + set.read("link.txt").trim());
    // It was made without the plan's document, which h1 had read.
    await expect(blank.card("h1")).toContainText(/Outcome of h1.*out of date/is);
    await blank.button("Approve and run").click();
    await expect(blank.answer).toContainText("Outcome of h3");
    expect(model.order).toEqual(["h1", "h2", "h3"]);
  });

  test("the plan file runs on the command line, on the saved settings", async ({ model, set, workspace }) => {
    const { code, stdout } = await workspace.run(["run", "plan.json"]);
    const { state, subtasks, ...rest } = JSON.parse(set.read("plan.json"));
    expect([code, model.order]).toEqual([0, ["h2", "h3"]]);
    expect(JSON.parse(stdout)).toMatchObject({ ...rest, subtasks: [subtasks[0], {}, { outcome: "Outcome of h3" }] });
  });
});

base.describe("set 2", () => {
  const test = base.extend({
    async search({ context }, use) {
      const search = await SearchServer.start();
      await search.standIn(context);
      await use(search);
      search.close();
    },

    async set({ workspace }, use) {
      // Both ids are digests of a path. They are worked out here as that release did it.
      const FOLDER = realpathSync(workspace.dir);
      const FILE_ID = createHash("sha256").update(join(FOLDER, "tasks.json")).digest("hex").slice(0, 20);
      const notes = ["notes", { command: "node", args: ["notes.mjs"], env: {}, cwd: workspace.home }];
      const NOTES_ID = createHmac("sha256", "not-a-real-token")
        .update(JSON.stringify(notes))
        .digest("hex")
        .slice(0, 32);
      const set = new ReleasedSet(2, { FOLDER, FILE_ID, NOTES_ID, SEARCH_URL: "https://search.test" });
      set.copyTo(workspace.dir);
      installNotesServer(workspace.home);
      await use(set);
    },

    async editor({ blank, model, search, set, workspace }, use) {
      const { origin } = new URL((await workspace.serve({ ...model.env, ...search.env() })).url);
      await restoreStorage(blank.page, origin, set.read("browser.json"));
      await blank.page.goto(origin);
      await use(blank);
    },
  });

  test("tool calls, consent and the search key hold, and a call of unknown effect is not repeated", async ({
    editor,
    model,
    search,
    set,
    workspace,
  }) => {
    await test.step("a followed file takes its unsaved edit, and an import still offers its other tag", async () => {
      await link(editor, "Task Master plan: master").click();
      await editor.button("Save").click();
      await expect
        .poll(() => readFileSync(join(workspace.dir, "tasks.json"), "utf8"))
        .toContain("Build the public API");
      await editor.goToLibrary();
      await link(editor, "Two tags").click();
      await editor.button("Tag 1 of 2: desktop").click();
      await editor.page.getByRole("menuitemradio", { name: "mobile" }).click();
      await expect(editor.card("1")).toContainText("Pick a framework");
      await editor.goToLibrary();
    });

    await link(editor, "With tools").click();
    await expect(editor.card("b")).toContainText("Effect unknown");
    expect(await editor.export()).toMatchObject(JSON.parse(set.read("plan.json")));
    await expectNothingToRedo(editor);
    await editor.select("a");
    await expect(editor.inspector.getByRole("list", { name: "Tool calls" }).getByRole("button")).toHaveText([
      /web_search.*Returned/,
      /save_note.*Returned/,
      /echo.*Denied/,
    ]);

    model.on("b", calling("hang"), "Unknown").on("c", calling("save_note", { text: "Last" }), "Noted");
    await editor.button("Resume").click();
    await expect(editor.page.getByRole("heading", { name: /Repeat it\?/ })).toBeVisible();
    await editor.button("Deny").click();
    await expectStates(editor, { a: "DONE", b: "DONE", c: "DONE" });
    expect(callsIn(join(workspace.home, "calls.log")).map(({ name }) => name)).toEqual(["save_note"]);
    expect([model.requestsFor("a"), search.searches]).toEqual([[], []]);

    await editor.openSettings();
    await editor.button("Tools…").click();
    await editor.button("Try it").click();
    await expect(editor.page.getByText("Brave works")).toBeVisible();
  });

  test("an agent finds its plan, its approval, its history and the note that waits", async ({
    blank,
    set: _,
    workspace,
  }) => {
    const agent = await NotebookClient.start(workspace, { args: ["--notebook", "shop"] });
    try {
      const { text } = await agent.call("view_subtasks", { subtask_idx: [0] });
      for (const kept of ["Built 1.2", "Not on a Friday", "approved, 1 of 3 done", "Ship to staging"]) {
        expect(text).toContain(kept);
      }
      expect((await agent.call("view_historical_plans")).text).toContain("Old idea");
      await agent.call("update_subtask_state", { subtask_idx: 1, state: "in_progress" });
      await blank.page.goto(agent.url);
      // If the agent's request to show its plan comes after the page has connected, the plan opens by itself.
      await expect(async () => {
        if ((await blank.cards.count()) === 0)
          await blank.page.getByRole("link", { name: /Release/ }).click({ timeout: 2000 });
      }).toPass({ timeout: 30_000 });
      await expectStates(blank, { build: "DONE", tweet: "IN_PROGRESS", ship: "TODO" });
    } finally {
      await agent.close();
    }
  });

  test("a coding agent's next version goes on with its review", async ({ blank, set: _, workspace }) => {
    const hook = ReviewProcess.hook(workspace, CACHE_PLAN.replace("4. Write tests", "4. Measure"), {
      project: "/projects/shop",
    });
    await blank.page.goto(await hook.url);
    await expect(blank.page.getByText("Measure it first")).toBeVisible();
    await blank.button("Approve").click();
    expect((await hook.decision()).behavior).toBe("allow");
  });

  test("the backup is restored with its tool calls", async ({ hosted, set }) => {
    await hosted.chooseFile(set.read("backup.json"));
    await expect(hosted.page.getByText("Restored 3 plans.")).toBeVisible();
    await link(hosted, "With tools").click();
    await expect(hosted.card("b")).toContainText("Effect unknown");
    await expectNothingToRedo(hosted);
  });
});
