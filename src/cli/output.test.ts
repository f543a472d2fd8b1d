import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../plan/limits";
import { plan, states } from "../testing/build-plan";
import { freshForEachTest, model, workspace } from "../testing/each-test";
import { revision, step } from "../testing/replies";

freshForEachTest();

const RUN = ["run", "plan.json", "--review", "never", "-o", "plan.json"];
const path = (name: string) => join(workspace.dir, name);
const read = (name: string) => readFileSync(path(name), "utf8");
const statesIn = (name: string) => states(JSON.parse(read(name)));
const write = (content: object, options?: object) => writeFileSync(path("plan.json"), JSON.stringify(content), options);
const asked = (about: string) => expect.poll(() => model.order, { timeout: 30_000 }).toContain(about);

/** A run of a>b>c that has saved a, and waits for b. */
async function inMidRun(start: "start" | "startCheaply" = "start") {
  write(plan("a>b>c"));
  const release = model.hold("b");
  const run = workspace[start](RUN, model.env);
  await asked("b");
  return { ...run, release };
}

describe("a second command for the same file", () => {
  test.skipIf(process.platform === "win32")("is refused before any call, however it names the file", async () => {
    const first = await inMidRun();
    symlinkSync("plan.json", path("link.json"));
    // Suspended, as by Ctrl-Z, it still has the file.
    first.child.kill("SIGSTOP");
    for (const args of [
      RUN,
      ["revise", "plan.json", "More", "-o", "link.json"],
      ["plan", "Go", "-o", path("plan.json")],
    ]) {
      expect(await workspace.run(args, model.env)).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/Another planvas command is still writing .*\.json/),
      });
    }
    first.child.kill("SIGCONT");
    first.release();
    expect((await first.ended).code).toBe(0);
    expect([model.order, statesIn("plan.json")]).toEqual([["a", "b", "c"], { a: "DONE", b: "DONE", c: "DONE" }]);
  });

  test("goes on straight after a kill", async () => {
    const first = await inMidRun();
    first.child.kill("SIGKILL");
    model.on("b", "Outcome of b");
    expect((await workspace.run(RUN, model.env)).code).toBe(0);
    expect(model.order).toEqual(["a", "b", "b", "c"]);
  });
});

describe("a file that changes meanwhile", () => {
  test("is left alone by a run, whose outcomes go to a new file", async () => {
    const run = await inMidRun("startCheaply");
    const edited = read("plan.json").replace("Step c", "Step C");
    writeFileSync(path("plan.json"), edited);
    writeFileSync(path("plan.conflict.json"), "Mine too");
    run.release();
    const { code, stderr } = await run.ended;
    expect([code, read("plan.json"), read("plan.conflict.json")]).toEqual([2, edited, "Mine too"]);
    expect(stderr.trim().split("\n").at(-1)).toMatch(/plan\.json changed .* The result is in plan\.conflict-2\.json\./);
    expect(statesIn("plan.conflict-2.json")).toEqual({ a: "DONE", b: "DONE", c: "DONE" });
    expect(readdirSync(workspace.dir).filter((name) => name.includes("tmp"))).toEqual([]);
  });

  test.skipIf(process.platform === "win32")("is left alone on Ctrl-C too", async () => {
    const run = await inMidRun();
    write(plan("x"));
    run.child.kill("SIGINT");
    expect(await run.ended).toMatchObject({ code: 130, stderr: expect.stringContaining("is in plan.conflict.json") });
    expect([statesIn("plan.json"), statesIn("plan.conflict.json").a]).toEqual([{ x: "TODO" }, "DONE"]);
  });

  test.each([
    ["revision", ["revise", "plan.json", "Add a step", "-o", "plan.json"], revision([step("new")]), "plan"],
    ["plan", ["plan", "Go", "-o", "later.json"], JSON.stringify({ name: "Go", subtasks: [step("new")] }), "later"],
  ])("is left alone by a %s", async (about, args, reply, name) => {
    write(plan("a"));
    const release = model.hold(about, reply);
    const ended = workspace.run(args, model.env);
    await asked(about);
    writeFileSync(path(`${name}.json`), "Mine");
    release();
    expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining(`is in ${name}.conflict.json`) });
    expect([read(`${name}.json`), statesIn(`${name}.conflict.json`).new]).toEqual(["Mine", "TODO"]);
  });

  test.each([
    ["touched", () => utimesSync(path("plan.json"), 1, 1)],
    ["deleted", () => rmSync(path("plan.json"))],
  ])("is written as usual if it was only %s", async (_, act) => {
    const run = await inMidRun("startCheaply");
    act();
    run.release();
    expect([(await run.ended).code, statesIn("plan.json").c]).toEqual([0, "DONE"]);
    expect(existsSync(path("plan.conflict.json"))).toBe(false);
  });
});

test.skipIf(process.platform === "win32")("a file keeps its mode, and a link to it stays a link", async () => {
  write(plan("a"), { mode: 0o600 });
  symlinkSync("plan.json", path("link.json"));
  expect((await workspace.run(["run", "link.json", "-o", "link.json"], model.env)).code).toBe(0);
  expect([statesIn("plan.json").a, statSync(path("plan.json")).mode & 0o777]).toEqual(["DONE", 0o600]);
});

test("a run that would outgrow a plan file pauses, and its file can be read", async () => {
  write(plan("a b c ballast", { ballast: { state: "DONE", notes: "x".repeat(LIMITS.bytes - 400_000) } }));
  for (const id of "abc") model.on(id, "word ".repeat(20_000));
  const { code, stderr } = await workspace.run(RUN, model.env);
  expect([code, model.order]).toEqual([1, ["a"]]);
  expect(stderr).toMatch(/Not finished: 2 of 4 .* past 64 MB, the limit for a plan file/);
  expect((await workspace.run(["check", "plan.json"])).code).toBe(0);
}, 120_000);

test("convert leaves out what may not leave, and says so", async () => {
  write({
    ...plan("a b", { a: { addedBecause: { cause: "revision", reason: "You asked: SECRET" } } }),
    recalledForPlanning: [{ from: "plan", title: "SECRET", text: "SECRET" }],
    outcome: "SECRET",
    fingerprint: "old",
  });
  const outputs = await Promise.all([
    ...["json", "report", "agentscope"].map((to) => workspace.run(["convert", "plan.json", "--to", to])),
    workspace.run(["run", "plan.json"], model.env),
  ]);
  expect(outputs.map(({ code, stdout }) => [code, stdout.includes("SECRET")])).toEqual(Array(4).fill([0, false]));
  expect(outputs[0].stderr).toContain("an answer that is out of date, 1 recalled plan and the instructions of earlier");
});
