import { join } from "node:path";
import { plan } from "../src/testing/build-plan";
import { stdioServer, writeMcpConfig } from "../src/testing/mcp-servers";
import { evaluation, reply, revision, step, verdict } from "../src/testing/replies";
import { scriptExplorer } from "../src/testing/scripted-explorer";
import { SearchServer } from "../src/testing/search-server";
import {
  DESKTOP,
  expect,
  expectAccessible,
  expectAccessibleInBothThemes,
  expectAccessibleInEveryLook,
  expectStates,
  PHONE,
  test,
} from "./fixtures";

// Each screen is reached once, to check what only a browser can tell: axe, fit, print and the order of Tab.
// What the screens do is tested beside their code.

const radio = ({ page }, name) => page.getByRole("radio", { name, exact: true });
const thoroughness = ({ page }) => page.getByRole("combobox", { name: "Thoroughness" });
const region = ({ page }, name) => page.getByRole("region", { name });

/** For a screen that marks the subtasks. A phone shows them as an outline, and a desktop as cards. */
async function expectAccessibleInBothViews(editor) {
  await expectAccessible(editor);
  await editor.page.setViewportSize(DESKTOP);
  await editor.button("Show as canvas").click();
  await editor.page.locator(".react-flow__node").first().waitFor();
  await expectAccessibleInBothThemes(editor);
  await editor.button("Show as outline").click();
  await editor.page.setViewportSize(PHONE);
}

test("the modes, the checks, the caveats and the forms beside a plan", async ({ editor, model }) => {
  const { page } = editor;
  await thoroughness(editor).focus();
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await page.getByText("Adjust", { exact: true }).click();
  await editor.field("Steps to think ahead").fill("9");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").waitFor();
  await expectAccessible(editor);

  const upsert = [{ id: "b", expectedOutcome: "Three prices" }];
  const findings = [{ check: "verifiable", ids: ["b"], message: "Any list would pass.", upsert }];
  model.on("critique", JSON.stringify({ findings }));
  const drawn = plan("a>b>d a>c>d", { b: { tools: ["shell"] }, c: { name: "step B" } });
  await editor.import({ ...drawn, settings: { review: "drift" } });
  await editor.inspector.getByText("Details and settings").click();
  await editor.button("Ask the critic").click();
  await expect(editor.inspector).toContainText("Any list would pass.");
  await expect(editor.inspector).toContainText("needs an embedding model");
  await expectAccessibleInBothThemes(editor);
  await editor.button("Export").click();
  await page.getByRole("menuitem", { name: "Other formats" }).click();
  await editor.download("Markdown checklist");
  await expect(page.getByText(/cannot hold the tools/)).toBeVisible();
  await editor.select("b");
  await expectAccessibleInBothThemes(editor);
  await editor.select("a", "b");
  await editor.button("Group").click();
  await expect(editor.field("Title of the group")).toBeFocused();
  await expectAccessibleInBothThemes(editor);

  await editor.goToLibrary();
  const abandoned = Object.fromEntries([..."vwxyz"].map((id) => [id, { state: "ABANDONED" }]));
  model.on("b", "A long answer.\n\n".repeat(80));
  await editor.import(plan("a>b v>a w>a x>a y>a z>a", abandoned));
  await editor.button("Approve and run").click();
  const caveats = editor.answer.getByRole("region", { name: "Caveats" }).getByRole("listitem");
  await expect(caveats).toHaveCount(3);
  await expectAccessible(editor);
  await page.emulateMedia({ media: "print" });
  await expect(caveats).toHaveCount(5);
  await page.emulateMedia({ media: "screen" });

  model.on("revision", reply("Twelve euros."));
  await editor.say("What does the train cost?");
  await expect(page.getByRole("list", { name: "Messages" }).getByText("Twelve euros.")).toBeInViewport();
  await expect(editor.button("Export")).toBeInViewport();

  await editor.choose("Budget");
  await editor.field("Budget in dollars").fill("5");
  await editor.button("Enter prices").click();
  await expect(editor.button("Save")).toBeInViewport();
});

// These journeys are made where there is least room, so that each control is known to be in reach.
test.describe("on a phone", () => {
  test.use({ viewport: PHONE });

  test("the estimate, a rehearsal, the budget, the timeline, the report and revisions", async ({ editor, model }) => {
    const { page } = editor;
    const settings = { budgetTokens: 100, review: "always", coverage: true, coverageRounds: 1 };
    model.on("coverage", evaluation(0.8, { criticalGaps: ["Prices"] }));
    await editor.import({ ...plan("a>c b>c"), settings });
    await editor.command("Estimate cost and time");
    const estimate = page.getByRole("dialog", { name: "Cost and time" });
    await expect(estimate).toContainText(/reach its budget/);
    await expect(estimate).toBeInViewport({ ratio: 1 });
    await expectAccessibleInEveryLook(editor);
    await page.keyboard.press("Escape");

    // With some subtasks approved, the top bar is at its fullest.
    await editor.select("a");
    await editor.button("Approve").click();
    await editor.button("Run approved").waitFor();
    await editor.command("Rehearse");
    await expect(page.getByRole("complementary", { name: "Rehearsal" })).toContainText("Critical path");
    await expect(editor.button("Approve and run")).toBeInViewport({ ratio: 1 });
    await expectAccessibleInBothViews(editor);

    await editor.button("Approve and run").click();
    await expect(page.getByRole("status").filter({ hasText: "The run is paused" })).toBeVisible();
    await editor.choose("Budget");
    await editor.field("Budget in dollars").fill("5");
    await expect(page.getByRole("dialog", { name: "Budget" })).toBeInViewport({ ratio: 1 });
    await expectAccessibleInEveryLook(editor);
    await editor.field("Budget in tokens").fill("10k");
    await page.keyboard.press("Enter");

    const origin = editor.answer.getByText("How it came about");
    await origin.click();
    await page.emulateMedia({ media: "print" });
    await expect(origin).toBeHidden();
    await page.emulateMedia({ media: "screen" });
    await page.getByRole("button", { name: /^Timeline/ }).click();
    await expect(page.getByRole("list", { name: "Tips" })).toContainText("The limit of 1 round is reached");
    await region(editor, "Timeline").getByRole("row").filter({ hasText: "Step a" }).waitFor();
    await expectAccessibleInEveryLook(editor);
    await editor.button("Whole plan").click();
    await page.getByRole("slider", { name: "Replay the run" }).press("Home");
    await page.getByText("This is the past").waitFor();
    await expectAccessibleInBothViews(editor);

    await test.step("a revision, the history, a rewritten passage and a redone subtask", async () => {
      await editor.goToLibrary();
      const { keyboard } = page;
      model.on("revision", { status: 401 });
      await editor.import({
        ...plan("a>b", { b: { revisionNote: "Split this by region" } }),
        assumptions: ["Four guests", "Nobody minds nuts or shellfish in any of the courses"],
      });
      await editor.button("About this plan").click();
      await editor.inspector.getByText("Details and settings").click();
      await editor.button("Talk about assumption 1").click();
      await keyboard.type("Ten guests\n");
      await expect(page.getByRole("alert")).toContainText("no reply");
      await expectAccessibleInEveryLook(editor);

      const patch = [step("x", "b"), { id: "a", name: "Other" }, { id: "b", description: "By region" }];
      const release = model.hold("revision", revision(patch));
      await editor.button("Hide the conversation").click();
      await editor.select("b");
      await editor.field("Talk to the plan").fill("Add a check after this");
      await keyboard.press("Enter");
      await editor.button("Cancel").waitFor();
      await expectAccessibleInEveryLook(editor);
      release();
      await editor.button("Accept 2 of 3").waitFor();
      await expectAccessibleInBothViews(editor);
      await editor.button("Accept 2 of 3").click();

      await editor.choose("Version history");
      const first = page.getByRole("button", { name: /^Version 1\b/ });
      await first.waitFor();
      await expectAccessibleInEveryLook(editor);
      await first.click();
      await page.getByRole("list", { name: "Differences" }).waitFor();
      await expectAccessibleInBothViews(editor);

      await editor.goToLibrary();
      model.on("a", "The ferry costs 40 dollars and leaves at noon.", "The ferry costs 37 euros and leaves at noon.");
      model.on("b", "# Day one\n\nSee the old town.\n\n* Take the bus.\n* Fish and chips");
      model.on(
        "revision",
        reply("By rail.", { rewrite: [{ id: "", old: "", new: "Take a train." }] }),
        reply("Again, in euros.", { redo: [{ id: "a", feedback: "In euros" }] }),
      );
      await editor.import(plan("a>b"));
      await editor.button("Approve and run").click();
      await editor.answer.getByText("Take the bus.").selectText();
      await editor.say("By rail");
      await editor.button("Accept").waitFor();
      await expectAccessibleInEveryLook(editor);
      await editor.button("Accept").press("Enter");
      await expect(editor.answer.getByRole("listitem").first()).toHaveText("Take a train.");

      await editor.say("Find the price in euros");
      await editor.button("Accept").click();
      await expect(editor.card("a")).toContainText("37 euros");
      await editor.select("a");
      await editor.inspector.getByText("Earlier outcomes").first().click();
      await expect(editor.inspector.locator("ins")).toHaveText("37 euros");
      await expectAccessibleInEveryLook(editor);
    });
  });

  test("proposals, a template, a tree of thoughts and tools", async ({ blank: editor, model, workspace }) => {
    const { page } = editor;
    const search = await SearchServer.start();
    writeMcpConfig(join(workspace.home, "mcp.json"), {
      notes: stdioServer(),
      calendar: stdioServer({ mode: "broken" }),
      mail: { command: "mail-server", disabled: true },
    });
    await page.goto((await workspace.serve({ ...model.env, ...search.env() })).url);

    await test.step("a row's menu and its chooser, and a proposal in grouped rows", async () => {
      const upsert = [
        { id: "n", name: "Stay indoors", dependsOn: ["a"] },
        { id: "z", name: "Write it up", dependsOn: ["n"] },
      ];
      model.on("verdict b", verdict("replan", { remove: ["b"], upsert }));
      await editor.import(plan("a>b>z", { a: { group: ["Look"] }, b: { complexity: "high", group: ["Look"] } }));
      await editor.button("Actions for 2").click();
      await page.getByRole("menu").waitFor();
      await expectAccessibleInEveryLook(editor);
      await page.getByRole("menuitem", { name: "Choose dependencies" }).click();
      await expect(page.getByRole("checkbox")).toHaveCount(1);
      await expectAccessibleInEveryLook(editor);
      await editor.button("Done").click();
      await page.keyboard.press("Escape");

      await editor.button("Approve and run").click();
      await expect(editor.cards).toHaveText([/Step a/, /Step b/, /Stay indoors/, /Write it up/]);
      await expect(editor.card("b")).toHaveAttribute("data-diff", "removed");
      await expect(page.getByRole("row", { name: "3. Stay indoors. Added by the proposal" })).toHaveAttribute(
        "data-diff",
        "added",
      );
      await expect(editor.card("z")).toContainText("2 Step b, Removed3 Stay indoors, Added");
      await expectAccessibleInEveryLook(editor);
      await editor.button("Accept").click();
      await expectStates(editor, { a: "DONE", n: "DONE", z: "DONE" });
    });

    await editor.goToLibrary();
    await editor.import({
      ...plan("a>b", { a: { consumes: ["code"], complexity: "high" }, b: { description: "Visit the hills" } }),
      name: "Review {{language}}",
      description: "Review this {{language}} change",
      inputs: { code: "" },
      settings: { template: true },
    });
    await expectAccessibleInEveryLook(editor);
    await editor.button("Use template").click();
    await editor.button("Create plan").click();
    await page.getByRole("alert").waitFor();
    await expectAccessibleInEveryLook(editor);
    await editor.field("language").fill("Go");
    await editor.field("code").fill("x := 1");
    await editor.button("Create plan").click();

    const upsert = [{ id: "b", description: "Visit the tea museum" }, step("x", "b")];
    model.on("verdict a", verdict("replan", { upsert }));
    await editor.button("Approve and run").click();
    await page.getByRole("checkbox", { name: "Add: Step x" }).uncheck();
    await expect(editor.card("x")).toHaveAttribute("data-left-out");
    await expectAccessibleInBothViews(editor);

    await editor.goToLibrary();
    await editor.button("Review {{language}}").waitFor();
    await thoroughness(editor).selectOption("research");
    await region(editor, "Web search").waitFor();
    await expectAccessibleInEveryLook(editor);

    let release = () => {};
    const last = { text: "No idea", until: new Promise((resolve) => (release = resolve)) };
    const scores = { 1: 0.9, 2: 0.8, 3: 0.3, 1.1: 0.8, 2.1: 0.8, 2.2: "No idea", "1.1.1": 0.9, "2.1.3": 0.9 };
    scriptExplorer(model, { scores: { ...scores, "2.1.1": last } });
    await thoroughness(editor).selectOption("explore");
    await editor.generate("Cross the river");
    await page.getByText("19 of at most 20 calls").waitFor();
    await expectAccessibleInEveryLook(editor);
    release();
    await editor.button("About this plan").click();
    await editor.button("Compare paths").waitFor();
    await expectAccessibleInEveryLook(editor);
    await editor.button("Compare paths").click();
    await expect(page.getByRole("radio", { name: /^Path 1 / })).toBeFocused();
    await page.keyboard.press("ArrowDown");
    await expect(page.getByRole("radio", { name: /^Path 2 / })).toBeChecked();
    await expectAccessibleInEveryLook(editor);
    await page.keyboard.press("Enter");
    await expect(editor.cards.first()).toContainText("Step 2");

    await editor.goToLibrary();
    scriptExplorer(model, { scores: { 1: { fault: "stall" } } });
    await editor.generate("Climb the hill");
    await page.getByText("3 of at most 20 calls").waitFor();
    await page.reload();
    await page.getByText("Exploring this goal is unfinished").waitFor();
    await expectAccessible(editor);

    await test.step("web search, MCP servers, a tool call's question, and an answer with its sources", async () => {
      const source = search.pageOf("Millau Viaduct");
      const calling = (name, input) => ({ calls: [{ name, input }] });
      const note = `<b>Milk</b>\u202E${"\nEggs".repeat(200)}\nThe end`;
      model.on("a", calling("web_search", { query: "tallest bridge" }), `It is [Millau](${source}).`);
      model.on(
        "b",
        calling("save_note", { text: note }),
        `[Millau](${source}), says [a survey](https://made-up.test/).`,
      );
      await editor.import(
        plan("a>b", { a: { tools: ["web_search"] }, b: { tools: ["echo", "look_up", "whoami", "save_note"] } }),
      );
      await editor.button("About this plan").click();
      await editor.button("Turn on search").click();
      await expectAccessibleInEveryLook(editor);
      await page.getByRole("menuitem", { name: "Search with Tavily" }).click();
      await expect(page.getByRole("note", { name: "Use of the web" })).toContainText("will search");
      await editor.openSettings();
      await editor.button("Tools…").click();
      await expect(radio(editor, "Tavily")).toBeChecked();
      const server = (name) => page.getByRole("dialog", { name: "Tools" }).getByRole("listitem", { name, exact: true });
      await expect(server("calendar")).toContainText("NOTES_FOLDER is not set");
      await expect(server("mail")).toContainText("Disabled in its file");
      await server("notes").getByText("Each call asks").click();
      await server("notes").getByRole("radiogroup", { name: "echo" }).getByRole("radio", { name: "Allow" }).check();
      await expectAccessibleInEveryLook(editor);
      for (const name of ["Tools", "Settings"]) {
        await page.getByRole("dialog", { name }).press("Escape");
        await page.getByRole("dialog", { name }).waitFor({ state: "hidden" });
      }
      const unasked = region(editor, "Tools that do not ask");
      await expect(unasked).toContainText("“Step b” may call echo without asking you.");
      await expectAccessibleInEveryLook(editor);

      await editor.button("Approve and run").click();
      await expect(unasked).toBeHidden();
      await expect(editor.button("Allow once")).toBeEnabled();
      await expectAccessibleInBothViews(editor);
      await editor.button("Allow once").click();
      await expect(editor.answer).toContainText(/a survey \(unverified\).*Sources read/);
      await expectAccessibleInEveryLook(editor);

      await editor.select("a");
      await editor.inspector.getByRole("list", { name: "Tool calls" }).getByRole("button").click();
      await expect(editor.inspector).toContainText("at 343 metres");
      await page.getByRole("button", { name: /^Timeline/ }).click();
      await expect(page.getByRole("button", { name: /^web_search: Returned/ })).toBeVisible();
      await expectAccessibleInEveryLook(editor);
      search.close();
    });
  });
});
