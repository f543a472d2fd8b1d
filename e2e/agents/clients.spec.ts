// The real agents as clients of `planvas mcp` and of the hook.
import { CACHE_PLAN } from "../../src/testing/coding-agent";
import { writeFiles } from "../../src/testing/git-repository";
import { AGENTS, expect, test } from "./fixtures";

/** Opens the editor, and returns the command line of a `planvas` that shows its plans there. */
async function commandFor({ page }, workspace, ...words) {
  const { url } = await workspace.serve();
  await page.goto(url);
  const { command, args } = workspace.commandLine([...words, "--port", new URL(url).port, "--no-open"]);
  return [command, ...args];
}

const CLIENTS = {
  claude([command, ...args], env) {
    const config = JSON.stringify({ mcpServers: { planvas: { command, args, env } } });
    return { args: ["-p", "Plan it", "--allowedTools", "mcp__planvas", "--mcp-config", config] };
  },
  opencode(command, environment) {
    const config = { mcp: { planvas: { type: "local", command, environment } } };
    return { args: ["run", "Plan it"], files: { "opencode.json": JSON.stringify(config) } };
  },
};

for (const agent of AGENTS.filter((name) => name in CLIENTS)) {
  test.describe(agent, () => {
    test.use({ agent });

    test("keeps its plan in planvas mcp, and waits for approval", async ({ blank: editor, workspace, model }) => {
      const about = { description: "Make it fast", expected_outcome: "A cache" };
      model.script = () => [
        { mcp: "create_plan", input: { name: "Cache", ...about, subtasks: [{ name: "Add a cache", ...about }] } },
        { mcp: "wait_for_approval", input: {} },
        { mcp: "update_subtask_state", input: { subtask_idx: 0, state: "in_progress" } },
        { mcp: "finish_subtask", input: { subtask_idx: 0, subtask_outcome: "Cached" } },
        { mcp: "finish_plan", input: { state: "done", outcome: "All cached" } },
      ];
      const { args, files = {} } = CLIENTS[agent](await commandFor(editor, workspace, "mcp"), {
        PLANVAS_HOME: workspace.home,
      });
      writeFiles(workspace.dir, files);
      const client = workspace.startProgram(workspace.client, args);
      client.child.stdin.end();
      await editor.field("Note to the agent").fill("Keep it small");
      await editor.button("Approve").click();

      const { code, stderr } = await client.ended;
      expect(code, stderr).toBe(0);
      expect(model.calls.at(-1).results[1]).toMatch(/Approved.*Keep it small/s);
      await expect(editor.cards).toHaveAttribute("data-state", "DONE");
    });
  });
}

test("Claude Code's plan is reviewed through the hook", async ({ blank: editor, workspace, model }) => {
  test.skip(
    !AGENTS.includes("claude") || process.platform !== "linux",
    "It needs the `script` of Linux for a terminal.",
  );
  const command = (await commandFor(editor, workspace, "hook", "claude-code")).map((word) => `'${word}'`).join(" ");
  const entry = [{ matcher: "ExitPlanMode", hooks: [{ type: "command", command }] }];
  writeFiles(workspace.userHome, {
    ".claude/settings.json": JSON.stringify({ hooks: { PermissionRequest: entry, PostToolUse: entry } }),
    ".claude.json": JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["dummy"], rejected: [] },
      projects: { [workspace.dir]: { hasTrustDialogAccepted: true } },
    }),
  });
  const SUBMIT = { tool: "ExitPlanMode", input: {} };
  model.script = ({ body }) => {
    const write = /\/[^\s"`\\]+\/\.claude\/plans\/[\w-]+\.md/.exec(body)?.[0];
    return [
      { write, text: CACHE_PLAN },
      SUBMIT,
      { write, text: CACHE_PLAN.replace("Write tests", "Measure it") },
      SUBMIT,
    ];
  };
  // Only an interactive session has ExitPlanMode.
  const claude = `exec '${workspace.client}' --permission-mode plan 'Plan it'`;
  workspace.startProgram("script", ["-qfc", claude, "/dev/null"], { TERM: "xterm" });

  await editor.field("Note to the agent").fill("Measure instead");
  await editor.button("Request changes").click();
  await expect(editor.cards.filter({ hasText: "Measure it" })).toBeVisible();
  await editor.button("Approve").click();
  await expect.poll(() => model.calls.at(-1).results).toHaveLength(4);
  const { results } = model.calls.at(-1);
  expect(results[1]).toContain("Measure instead");
  expect(results[3]).toContain("approved");
});
