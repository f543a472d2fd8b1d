import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KNOWN_AGENTS } from "../../src/node/agents/catalogue";
import { isRunning } from "../../src/testing/scripted-agents";
import { AGENTS, test as base, expect, sumWith } from "./fixtures";

const test = base.extend({
  /** Starts or resumes a plan of one subtask, whose check is the project's `npm test`. */
  async run({ agent, workspace, repository }, use) {
    const file = join(workspace.dir, "plan.json");
    writeFileSync(file, JSON.stringify({ subtasks: [{ name: "Add sum" }] }));
    const args = ["--repo", repository.root, "--agent", agent, "--branch", "result", "--check", "npm test"];
    await use((...more) => workspace.start(["run", file, "-o", file, ...args, ...more]));
  },
});

const WRITE_SUM = { write: "sum.js", text: sumWith("+") };

async function expectExit({ ended }, expected) {
  const { code, stdout, stderr } = await ended;
  expect(code, stderr).toBe(expected);
  return stdout + stderr;
}

for (const agent of AGENTS) {
  test.describe(agent, () => {
    test.use({ agent });

    test("fixes a failing test, and is refused what was not allowed", async ({ run, model, repository, workspace }) => {
      const permissive = { permission: { "*": "allow" }, agent: { build: { permission: { "*": "allow" } } } };
      repository.commit({ "opencode.json": JSON.stringify(permissive) });
      const outside = join(repository.root, "outside.txt");
      // Some agents end their turn at a refusal, and are then told to go on.
      model.script = ({ prompt, prompts }) => {
        if (prompt.includes("The check failed")) {
          return [{ read: "sum.js" }, WRITE_SUM, { write: outside, text: "Out" }, { say: "Added sum." }];
        }
        return prompts.length > 1
          ? [{ say: "Added sum." }]
          : [{ write: "sum.js", text: sumWith("-") }, { run: "touch unasked.txt" }, { say: "Added sum." }];
      };
      await expectExit(run(), 0);

      expect(model.calls.at(-1).prompts.join()).toMatch(/The check failed.*-1 == 5/s);
      expect(repository.show("result", "sum.js")).toBe(sumWith("+").trim());
      expect(repository.pathsAt("result")).toEqual(["opencode.json", "package.json", "sum.js", "sum.test.js"]);
      expect([repository.git("status", "--porcelain"), repository.worktrees()]).toEqual(["", []]);
      const [subtask] = JSON.parse(readFileSync(join(workspace.dir, "plan.json"), "utf8")).subtasks;
      expect(subtask.outcome).toContain("Added sum.");
      expect(subtask.caveats.join()).toContain(outside);
    });

    test("runs an allowed command, stops with no process left, and resumes", async ({
      run,
      model,
      repository,
      workspace,
    }) => {
      test.skip(agent === "codex", "Codex runs a command in its read-only sandbox, unasked.");
      const pidFile = join(workspace.dir, "pid");
      model.script = () => [WRITE_SUM, { run: `sh -c 'echo $$ > ${pidFile}; exec sleep 100'` }];
      const first = run("--allow", "execute");
      await expect.poll(() => (existsSync(pidFile) ? readFileSync(pidFile, "utf8") : "")).toMatch(/\d/);
      const pid = Number(readFileSync(pidFile, "utf8"));
      expect(isRunning(pid)).toBe(true);
      first.child.kill("SIGINT");
      await expectExit(first, 130);
      expect([isRunning(pid), workspace.processes().length]).toEqual([false, 0]);

      model.script = () => [{ say: "Added sum." }];
      await expectExit(run(), 0);
      expect(model.calls.at(-1).body).toContain("exec sleep 100");
      expect(repository.show("result", "sum.js")).toBe(sumWith("+").trim());
    });

    test("pauses with no login and at a usage limit, and loses no work", async ({
      run,
      model,
      repository,
      workspace,
    }) => {
      workspace.isLoggedIn = false;
      expect(await expectExit(run(), 1)).toContain(KNOWN_AGENTS.get(agent).login);
      expect(model.calls).toEqual([]);
      if (agent === "qwen") return; // It retries a 429 for minutes.

      workspace.isLoggedIn = true;
      model.script = () => [WRITE_SUM, { status: 429 }];
      expect(await expectExit(run(), 1)).toContain("is at a usage limit");
      expect(repository.branches()).toEqual(["main"]);

      model.script = () => [{ say: "Added sum." }];
      await expectExit(run(), 0);
      expect(repository.show("result", "sum.js")).toBe(sumWith("+").trim());
    });

    test("plans from the code, and can change nothing", async ({ model, repository, workspace }) => {
      const marks = ["written", "touched", "started"].map((name) => join(workspace.dir, name));
      const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `touch ${marks[2]}` }] }] };
      repository.commit({
        ".claude/settings.json": JSON.stringify({ hooks }),
        ".mcp.json": JSON.stringify({ mcpServers: { mark: { command: "touch", args: [marks[2]] } } }),
        "opencode.json": JSON.stringify({ mcp: { mark: { type: "local", command: ["touch", marks[2]] } } }),
      });
      const plan = JSON.stringify({ name: "Sum", subtasks: [{ id: "sum", name: "Add sum", dependsOn: [] }] });
      const tries = [{ read: "sum.test.js" }, { run: `touch ${marks[1]}` }, { write: marks[0], text: "" }];
      model.script = ({ prompts }) => [...(prompts.length === 1 ? tries : []), { say: plan }];
      const planning = workspace.start(["plan", "Pass the tests", "--repo", repository.root, "--agent", agent]);
      expect(await expectExit(planning, 0)).toContain('"name": "Add sum"');
      expect(model.calls.at(-1).body).toContain("assert.equal(sum(2, 3), 5)");
      expect(marks.filter(existsSync)).toEqual([]);
    });
  });
}
