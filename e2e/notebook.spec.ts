import { NotebookClient } from "../src/testing/notebook-client";
import { test as base, expect, expectAccessible, expectStates } from "./fixtures";

const test = base.extend({
  async startAgent({ workspace }, use) {
    const agents = [];
    await use(async (options) => agents[agents.push(await NotebookClient.start(workspace, options)) - 1]);
    await Promise.all(agents.map((agent) => agent.close()));
  },
});

const start = (agent, at) => agent.call("update_subtask_state", { subtask_idx: at, state: "in_progress" });
const finish = (agent, at, outcome) => agent.call("finish_subtask", { subtask_idx: at, subtask_outcome: outcome });

test("an MCP client plans, waits, gets the plan as a person edited it, and works through it in colour", async ({
  blank: editor,
  startAgent,
}) => {
  const { page } = editor;
  const agent = await startAgent({ modern: true });
  await agent.create("Release", "Build", "Ship");
  await page.goto(agent.url);
  await editor.button("Request changes").click();
  await agent.call("wait_for_approval");
  await agent.call("revise_current_plan", { subtask_idx: 1, action: "add", subtask: { name: "Tweet" } });
  await expect(editor.card("tweet")).toHaveAttribute("data-diff", "added");
  await expect(page.getByRole("region", { name: "Changes" })).toContainText("Added Tweet");
  await expectAccessible(editor);

  const waiting = agent.call("wait_for_approval");
  await editor.select("tweet");
  await page.keyboard.press("Delete");
  await editor.select("ship");
  await editor.field("Name").fill("Ship to staging");
  await editor.field("Note to the agent").fill("Not on a Friday");
  await editor.button("Approve").click();
  const { text } = await waiting;
  expect(text).toMatch(/^Approved\..*\n1\. - \[ \] Ship to staging\n/s);
  expect(text).toContain('Deleted subtask "Tweet"');
  expect(text).toContain('from "Ship" to "Ship to staging"');
  expect(text).toContain("Not on a Friday");

  const colourOf = (id) =>
    editor.card(id).evaluate((card) => {
      const { borderColor, backgroundColor } = getComputedStyle(card);
      return `${borderColor} ${backgroundColor}`;
    });
  const colours = [await colourOf("build")];
  const expectNewColour = async () => {
    await expect.poll(async () => colours.includes(await colourOf("build"))).toBe(false);
    colours.push(await colourOf("build"));
  };
  await start(agent, 0);
  await expectStates(editor, { build: "IN_PROGRESS", ship: "TODO" });
  await expectNewColour();
  await finish(agent, 0, "Built 1.2");
  await start(agent, 1);
  await expectStates(editor, { build: "DONE", ship: "IN_PROGRESS" });
  await expectNewColour();
  await expect(editor.card("build")).toContainText("Built 1.2");
  await finish(agent, 1, "It is up");
  await agent.call("finish_plan", { state: "done", outcome: "Released to staging" });
  await expectStates(editor, { build: "DONE", ship: "DONE" });
  await expect(page.getByRole("complementary", { name: "Outcome" })).toContainText("Released to staging");

  await test.step("the plan can be read, exported and left after the agent has taken the server with it", async () => {
    await page.waitForLoadState("networkidle");
    await agent.close();
    await expect(page.getByText("Not connected.")).toBeVisible();
    await expect(page.getByRole("complementary", { name: "Outcome" })).toContainText("Released to staging");

    for (const [format, text] of [
      ["Report of the run", "Built 1.2"],
      ["Subtask list as CSV", "Build"],
      ["Picture as SVG", "<svg"],
    ]) {
      await editor.button("Export").click();
      if (!format.startsWith("Report")) await page.getByRole("menuitem", { name: "Other formats" }).click();
      expect(await editor.download(format)).toContain(text);
    }
    await editor.choose("Version history");
    await expect(
      page.getByRole("complementary", { name: "Version history" }).getByRole("listitem").first(),
    ).toBeVisible();
    await editor.goToLibrary();
    await expect(page.getByRole("link", { name: "Release" })).toBeVisible();
  });
});
