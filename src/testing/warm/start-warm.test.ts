import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Workspace } from "../command";
import { startWarm } from "./start-warm";

function program(code) {
  const workspace = new Workspace();
  onTestFinished(() => workspace.close());
  const command = join(workspace.dir, "program.js");
  writeFileSync(command, code);
  return (env = {}) => startWarm({ command, args: [], cwd: workspace.dir, env, input: "" }).ended;
}

test("a command finds nothing of the one before it in the same process", async () => {
  const run = program(`
    import { once } from "node:events";
    import { createServer } from "node:net";
    const found = [process.env.FIRST, globalThis.left, process.exitCode, process.listenerCount("SIGHUP")];
    const server = createServer().unref();
    await once(server.listen(Number(process.env.PORT ?? 0), "127.0.0.1"), "listening");
    console.log(JSON.stringify({ pid: process.pid, port: server.address().port, found }));
    globalThis.left = true;
    process.exitCode = 3;
    process.on("SIGHUP", () => {});
  `);
  const first = JSON.parse((await run({ FIRST: "yes" })).stdout);
  const second = await run({ PORT: `${first.port}` });
  expect(second.code).toBe(3);
  expect(JSON.parse(second.stdout)).toEqual({ ...first, found: [null, null, 0, 0] });
});

test.each([
  ["work that outlasts its entry", "setTimeout(() => console.error('late'), 20)", 0, "late\n"],
  ["an await that nothing settles", "await new Promise(() => {})", 13, ""],
  ["an uncaught error", "setTimeout(() => { throw new Error('Broken') })", 1, expect.stringContaining("Broken")],
])("a command with %s ends as its own process would", async (_, code, exitCode, stderr) => {
  expect(await program(code)()).toEqual({ code: exitCode, stdout: "", stderr });
});
