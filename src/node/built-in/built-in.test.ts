// The built-in model through the built command, with a scripted hub, npm and engine.
import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { totalmem } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { DEFAULT_MODEL } from "../../llm/built-in";
import { plan } from "../../testing/build-plan";
import { Workspace } from "../../testing/command";
import { ModelServer } from "../../testing/model-server";
import { MODEL_BYTES, ScriptedDownloads, scriptedGguf } from "../../testing/scripted-downloads";
import { binariesFor } from "./engine-packages";

let model = null;
let workspace = null;
let downloads = null;
let folder = "";

beforeEach(async () => {
  model = await ModelServer.start();
  model.on("plan", JSON.stringify(plan("a>c b>c")));
  workspace = new Workspace();
  downloads = await ScriptedDownloads.start(workspace.dir, scriptedGguf({ url: model.url }));
  folder = join(workspace.home, "built-in");
});
afterEach(async () => {
  await workspace.close();
  downloads.close();
  model.close();
});

const start = (args, env, input) => workspace.start(args, { ...downloads.env, ...env }, input);
const planvas = (args, env, input) => workspace.run(args, { ...downloads.env, ...env }, input);
const download = (env) => planvas(["builtin", "download"], env);
const part = () => join(folder, `${DEFAULT_MODEL.file}.${downloads.sha256.slice(0, 12)}.part`);
const halfArrived = () =>
  expect.poll(() => existsSync(part()) && statSync(part()).size, { timeout: 15_000 }).toBe(MODEL_BYTES / 2);
const run = (graph, ...more) => planvas(["run", "-", "--model", gguf(), ...more], {}, JSON.stringify(graph));
const enginePid = (request) => Number(request.headers.get("engine-pid"));

function gguf(script = {}, name = "my model.gguf") {
  if (!existsSync(join(workspace.dir, name)))
    writeFileSync(join(workspace.dir, name), scriptedGguf({ url: model.url, ...script }));
  return name;
}

function expectEnded(pid) {
  return expect
    .poll(
      () =>
        Promise.resolve()
          .then(() => process.kill(pid, 0))
          .catch(({ code }) => code),
      { timeout: 10_000 },
    )
    .toBe("ESRCH");
}

describe("choosing it", () => {
  test("builtin states its size, downloads once, plans, runs and can be removed", async () => {
    const planned = await planvas(["plan", "A picnic", "--model", "builtin"]);
    expect(planned.stderr).toMatch(/^Downloading 1\.28 GB for Qwen3\.5 2B and \d+ MB for the engine/);
    const ran = await planvas(["run", "-"], { PLANVAS_MODEL: "builtin" }, planned.stdout);
    expect([ran.code, JSON.parse(ran.stdout).outcome]).toEqual([0, "Outcome of c"]);
    expect(ran.stderr).not.toContain("Download");
    expect([downloads.requests, downloads.installs.length]).toEqual([["HEAD 0", "GET 0"], 1]);
    await expectEnded(enginePid(model.requests.at(-1)));

    writeFileSync(join(folder, "mine.gguf"), "");
    expect((await planvas(["builtin"])).stdout).toContain("is ready");
    expect((await planvas(["builtin", "remove"])).stdout).toMatch(/Removed \d+ MB/);
    expect(readdirSync(folder)).toEqual(["mine.gguf"]);
  });

  test("a file needs only the engine, which handles its calls one at a time in one process", async () => {
    model.on("*", { ms: 50 });
    const { code, stdout } = await run(plan("a>d b>d c>d"), "--concurrency", "3");
    expect([code, JSON.parse(stdout).state, downloads.requests]).toEqual([0, "DONE", []]);
    expect([model.mostAtOnce, new Set(model.requests.map(enginePid)).size]).toEqual([1, 1]);
  });

  test("whoever does not choose it downloads nothing", async () => {
    expect((await planvas(["plan", "A picnic"], model.env)).code).toBe(0);
    expect((await planvas(["plan", "A picnic"])).stderr).toMatch(/--model builtin .* 1\.28 GB/);
    expect((await planvas(["builtin"])).stdout).toContain("needs 1.28 GB");
    await workspace.serve(downloads.env);
    expect([downloads.requests, downloads.installs, existsSync(folder)]).toEqual([[], [], false]);
  });

  test("an endpoint keeps a model that is named like a file, and builtin can take one role beside it", async () => {
    model.models.push(gguf());
    expect((await planvas(["plan", "A picnic", "--model", gguf()], { OPENAI_BASE_URL: model.url })).code).toBe(0);
    expect([model.requests[0].model, downloads.installs]).toEqual([gguf(), []]);

    const env = { ...model.env, PLANVAS_EXECUTOR_MODEL: "builtin" };
    expect((await planvas(["run", "-"], env, JSON.stringify(plan("a>b")))).code).toBe(0);
    expect(["a", "b"].map((id) => model.requestsFor(id)[0].headers.has("engine-pid"))).toEqual([true, false]);
  });

  test("only this computer's binaries are installed, each pinned by its checksum", async () => {
    await download();
    const installed = Object.entries(downloads.installs[0].packages).filter(([path]) => path !== "");
    const binaries = installed.filter(([path]) => path.includes("@node-llama-cpp/"));
    expect(installed.filter(([, { integrity }]) => !integrity)).toEqual([]);
    expect(binaries.length).toBeGreaterThan(0);
    expect(binaries.filter(([, { optional, os }]) => optional || os[0] !== process.platform)).toEqual([]);

    expect(binariesFor({ platform: "linux", arch: "x64", gpu: "none" })).toEqual(["linux-x64"]);
    expect(binariesFor({ platform: "win32", arch: "x64", gpu: "other" })).toEqual(["win-x64", "win-x64-vulkan"]);
    expect(binariesFor({ platform: "linux", arch: "x64", gpu: "nvidia" })).toContain("linux-x64-cuda");
    expect(() => binariesFor({ platform: "aix", arch: "ppc64", gpu: "none" })).toThrow(/no build for aix/);
  });
});

describe("a download", () => {
  test.each([
    ["is cut", "cut", {}, /broke off .* try again to resume/],
    ["stalls", "hold", { PLANVAS_STALL_SECONDS: "1" }, /broke off \(nothing came for 1 s\)/],
  ])("that %s resumes where it stopped", async (_, fault, env, message) => {
    downloads.faults = [fault];
    expect(await download(env)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    const { size } = statSync(part());
    expect(size).toBeGreaterThan(0);
    expect((await download()).stderr).toContain("for the rest of");
    expect([downloads.requests.at(-1), statSync(join(folder, DEFAULT_MODEL.file)).size]).toEqual([
      `GET ${size}`,
      MODEL_BYTES,
    ]);
  });

  test("is paused by Ctrl-C, and is whole even if the hub then ignores the range", async () => {
    downloads.faults = ["hold", "ignore-range"];
    const { child, ended } = start(["plan", "A picnic", "--model", "builtin"]);
    await halfArrived();
    child.kill("SIGINT");
    expect(await ended).toMatchObject({ code: 130, stderr: expect.stringContaining("paused") });
    expect((await planvas(["plan", "A picnic", "--model", "builtin"])).code).toBe(0);
  });

  test("is not joined to the start of a file that has since changed", async () => {
    downloads.faults = ["cut"];
    await download();
    downloads.file = scriptedGguf({ url: model.url, contextSize: 4096 });
    expect((await download()).code).toBe(0);
    expect([downloads.requests.at(-1), readdirSync(folder).filter((name) => name.endsWith(".part"))]).toEqual([
      "GET 0",
      [],
    ]);
  });

  test("that arrives damaged is discarded", async () => {
    downloads.faults = ["damage"];
    expect((await download()).stderr).toContain("checksum is wrong");
    expect(readdirSync(folder).filter((name) => name.includes(".gguf"))).toEqual([]);
  });

  test("by two commands at once leaves one whole file", async () => {
    expect((await Promise.all([download(), download()])).map(({ code }) => code)).toEqual([0, 0]);
    expect((await planvas(["plan", "A picnic", "--model", "builtin"])).code).toBe(0);
  });

  test("that is refused, or cannot fit, is known before the engine is fetched", async () => {
    downloads.claimedBytes = 1e15;
    expect((await download()).stderr).toMatch(/needs 1,000,000 GB in .* free\. Free some space/);
    downloads.status = 403;
    expect((await download()).stderr).toMatch(/HTTP 403.*HF_ENDPOINT.*\.gguf file/);
    downloads.close();
    expect((await download()).stderr).toMatch(/could not be downloaded .*ECONNREFUSED/);
    expect(downloads.installs).toEqual([]);
  });

  test.runIf(existsSync("/dev/full"))("that fills the disk says so", async () => {
    mkdirSync(folder, { recursive: true });
    symlinkSync("/dev/full", part());
    expect((await download()).stderr).toMatch(/disk that holds .* is full.*PLANVAS_HOME/);
  });

  test("of the engine that fails gives npm's reason, and leaves no half of an engine", async () => {
    downloads.npmFails("npm error code ENOTFOUND\nnpm error network request failed");
    expect((await download()).stderr).toContain("npm could not install the engine (network request failed)");
    downloads.npmFails("npm error code ENOSPC");
    expect((await download()).stderr).toContain("is full");
    expect((await download({ PATH: "" })).stderr).toMatch(/npm is needed to install .*, but is not on the PATH/);
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe("a bad model", () => {
  test("is refused by every command before any download", async () => {
    writeFileSync(join(workspace.dir, "page.gguf"), "<!doctype html>");
    mkdirSync(join(workspace.dir, "folder.gguf"));
    truncateSync(join(workspace.dir, gguf({}, "huge.gguf")), totalmem());
    const refusals = await Promise.all([
      planvas(["plan", "A picnic", "--model", "page.gguf"]),
      planvas(["--port", "0", "--no-open", "--model", "absent.gguf"]),
      planvas(["run", "-", "--model", "folder.gguf"], {}, JSON.stringify(plan("a"))),
      planvas(["plan", "A picnic", "--model", "huge.gguf"]),
    ]);
    expect(refusals).toMatchObject(
      [/page\.gguf is not a GGUF model/, /absent\.gguf\. No such file/, /is a folder/, /GB of memory.*smaller/].map(
        (message) => ({ code: 2, stderr: expect.stringMatching(message) }),
      ),
    );
    expect(downloads.installs).toEqual([]);
  });

  test.each([
    [
      "data is not within the file bounds",
      /my model\.gguf could not be loaded \(data is not within.*Download it again/,
    ],
    ["failed to allocate buffer", /too little memory for my model\.gguf.*smaller/],
  ])("that fails to load with “%s” stops the run with one message", async (loadError, message) => {
    gguf({ loadError });
    const { code, stdout, stderr } = await run(plan("a b"));
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(JSON.parse(stdout).subtasks.map(({ state }) => state)).toEqual(["TODO", "TODO"]);
  });
});

describe("the engine", () => {
  test.each([
    ["SIGABRT", /engine crashed \(SIGABRT\)\. Try again/],
    ["SIGKILL", /lack of memory/],
  ])("that dies of %s loses no finished work, and the run goes on afterwards", async (signal, message) => {
    model.on("b", { text: `Half <${signal}>`, pieces: 1 }, "All of b");
    const crashed = await run(plan("a>b"));
    expect([crashed.code, crashed.stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(JSON.parse((await run(JSON.parse(crashed.stdout))).stdout).outcome).toBe("All of b");
    expect(model.order).toEqual(["a", "b", "b"]);
  });

  test("that is too busy to handle an abort is killed", async () => {
    model.on("a", { text: "<busy>", pieces: 1 });
    const { child, ended } = start(["run", "-", "--model", gguf()], {}, JSON.stringify(plan("a")));
    await expect.poll(() => model.requests.length, { timeout: 15_000 }).toBe(1);
    child.kill("SIGINT");
    expect((await ended).code).toBe(130);
    await expectEnded(enginePid(model.requests[0]));
  });

  test("does not outlive a command that is killed", async () => {
    model.hold("a");
    const { child } = start(["run", "-", "--model", gguf()], {}, JSON.stringify(plan("a")));
    await expect.poll(() => model.requests.length, { timeout: 15_000 }).toBe(1);
    child.kill("SIGKILL");
    await expectEnded(enginePid(model.requests[0]));
  });

  test("with a small context gets its input in parts, never a prompt that it would cut", async () => {
    gguf({ contextSize: 1024 });
    model.on("a", "word ".repeat(2000));
    const { code, stderr } = await run(plan("a>b"));
    expect([code, stderr]).toEqual([0, expect.stringContaining("took notes on Step a, part 1 of")]);
    expect(model.requests.filter(({ prompt }) => prompt.length > 1024 * 4)).toEqual([]);
  });
});
