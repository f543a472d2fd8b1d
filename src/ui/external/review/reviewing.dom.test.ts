import { CACHE_PLAN, ReviewProcess } from "../../../testing/coding-agent";
import { expect, test } from "../../../testing/dom/fixtures";
import { NotebookClient } from "../../../testing/notebook-client";

const textOf = ({ page }) => page.getByRole("region", { name: "Full text" });
const cardOf = (editor, name) => editor.cards.filter({ hasText: name });

test("a plan is edited and approved, passes when it comes back, and is ticked off", async ({ visit, workspace }) => {
  const { url } = await workspace.serve();
  const editor = await visit(url);
  const where = { port: new URL(url).port };
  const asking = ReviewProcess.hook(workspace, CACHE_PLAN, where);
  await cardOf(editor, "Write tests").click();
  await expect(textOf(editor).locator("[aria-current]")).toHaveText(/Write tests/);
  await editor.field("Name").fill("Write unit tests");
  await editor.field("Note on this subtask").fill("Use fake timers");
  await textOf(editor).getByText("Read prices through the cache").click();
  await expect(editor.field("Name")).toHaveValue("Read prices through the cache");

  await editor.button("Note on line 17").click();
  await editor.field("Note on this passage").fill("Nor the invoices");
  await editor.button("Approve").click();
  const { behavior, message } = await asking.decision();
  expect(behavior).toBe("deny");
  expect(message).toContain('from "Write tests" to "Write unit tests"');
  expect(message).toContain('Note on subtask "Write unit tests": "Use fake timers"');
  expect(message).toContain('"Do not touch the billing service." on line 17: "Nor the invoices"');

  const again = ReviewProcess.hook(workspace, CACHE_PLAN.replace("Write tests", "Write unit tests."), where);
  expect((await again.decision()).behavior).toBe("allow");
  await expect(textOf(editor)).toContainText("Write unit tests.");
  const agent = await NotebookClient.start(workspace);
  await agent.call("finish_subtask", { subtask_idx: 0, outcome: "Done in a minute" });
  await agent.close();
  await expect(cardOf(editor, "Add a cache module")).toHaveAttribute("data-state", "DONE");
});

test("a review whose command was killed no longer says that the agent waits", async ({ visit, workspace }) => {
  const { url } = await workspace.serve();
  const { page } = await visit(url);
  const asking = ReviewProcess.hook(workspace, CACHE_PLAN, { port: new URL(url).port, ownProcess: true });
  await expect(page.getByRole("status").filter({ hasText: "waits for your review" })).toBeVisible();
  await asking.kill();
  await expect(page.getByRole("status").filter({ hasText: "is no longer waiting" })).toBeVisible();
});

test("a note that is sent after the hook has ended is listed as waiting, and outlasts the tab", async ({
  visit,
  workspace,
}) => {
  const asking = ReviewProcess.hook(workspace, CACHE_PLAN);
  const url = await asking.url;
  const editor = await visit(url);
  const bar = editor.page.getByRole("region", { name: "Write to the agent" });
  await editor.field("Note to the agent").fill("Too long");
  await editor.button("Request changes").click();
  await asking.decision();
  await expect(bar).toContainText("The agent has your note.");
  await editor.field("Note to the agent").fill("And use Redis");
  await editor.button("Send note").click();
  await expect(bar).toContainText("1 note waits");

  await editor.page.close();
  const again = ReviewProcess.hook(workspace, CACHE_PLAN.replace("300 seconds", "60 seconds"), {
    port: new URL(url).port,
  });
  const reopened = await visit(await again.url);
  await reopened.button("Request changes").click();
  expect((await again.decision()).message.match(/And use Redis/g)).toHaveLength(1);
});
