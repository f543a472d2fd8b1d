import { join } from "node:path";
import { TestRepository } from "../../src/testing/git-repository";
import { AgentModel } from "../../src/testing/real-agents/agent-model";
import { AgentWorkspace } from "../../src/testing/real-agents/agent-workspace";
import { test as base, expect } from "../fixtures";

export { expect };

/** TEST_AGENTS may also name `codex`, which needs Node 22, and `qwen`. */
export const AGENTS = (process.env.TEST_AGENTS ?? "claude,opencode").split(",");

export const sumWith = (operator) => `export const sum = (a, b) => a ${operator} b;\n`;

/** Its `npm test` fails until there is a correct sum.js. */
export const PROJECT = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
  "sum.test.js": `import assert from "node:assert";
import test from "node:test";
import { sum } from "./sum.js";
test("adds", () => assert.equal(sum(2, 3), 5));
`,
};

/** Choose the agent with `test.use({ agent })`. For the page, open the link from `workspace.serve()` in `blank`. */
export const test = base.extend({
  agent: ["claude", { option: true }],

  async model({ agent }, use) {
    const model = await AgentModel.start(agent);
    await use(model);
    model.close();
  },

  /** A process that is left once the commands have ended fails the test. */
  async workspace({ agent, model }, use) {
    const workspace = await AgentWorkspace.create(agent, model.url);
    await use(workspace);
    await workspace.close();
    await expect.poll(() => workspace.processes().map(({ pid }) => pid)).toEqual([]);
  },

  async repository({ workspace }, use) {
    await use(new TestRepository(PROJECT, join(workspace.dir, "project")));
  },
});
