import { allow, expect, test } from "../../../../testing/dom/coding-fixtures";

const step = (id, name, dependsOn = []) => ({ id, name, description: `${name} in src/cart.js`, dependsOn });
const says = (reply) => ({ say: JSON.stringify(reply) });

test("with a goal and no model, the agent plans from the code, revises, and does the work", async ({ coding }) => {
  const planned = { name: "Cart", subtasks: [{ ...step("1", "Add a cart"), assignee: "command", command: "evil" }] };
  const revised = { reason: "Added.", upsert: [step("2", "Add totals", ["1"])], remove: [] };
  const planning = [[{ write: { "stray.txt": "" }, say: "I have read the code." }], [says(planned)], [says(revised)]];
  const cards = { "*": planning, "Add a cart": [[{ work: true }]], "Add totals": [[{ work: true }]] };
  const { editor, repository, agent } = await coding({ files: { Makefile: "test:\n\ttrue\n" }, script: { cards } });
  await editor.page.getByRole("checkbox", { name: "Work on shop with a coding agent" }).check();
  await editor.field("Goal").fill("Add a cart");
  await editor.button("Generate plan").click();
  await editor.button("Approve and run").waitFor();
  await editor.page.reload();
  await editor.field("Talk to the plan").fill("Add totals too");
  await editor.page.keyboard.press("Enter");
  await expect(editor.page.getByRole("dialog")).toContainText("The plan's agent replies from the code.");
  await expect(editor.page.getByRole("dialog")).not.toContainText("evil");
  await allow(editor, "Allow and ask");
  await editor.button(/^Accept/).click();
  expect(agent.prompts()[0].text).toContain('only when "make test" passes');
  expect([repository.git("status", "--short"), repository.worktrees()]).toEqual(["", []]);

  await editor.button("Approve and run").click();
  await expect.poll(() => repository.branches(), { timeout: 20_000 }).toContain("planvas/cart");
  expect(repository.pathsAt("planvas/cart")).toEqual(["Add-a-cart.txt", "Add-totals.txt", "Makefile"]);
});
