import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { plan } from "./build-plan";
import type { Installation } from "./installation";
import type { ModelServer } from "./model-server";
import { ScriptedDownloads, scriptedGguf } from "./scripted-downloads";

const TSC = fileURLToPath(new URL("../../node_modules/typescript/bin/tsc", import.meta.url));

const SHIPPED =
  /^(package\.json|README(\.[\w-]+)?\.md|LICENSE|docs\/[\w-]+\.md|dist\/.+|dist-cli\/[\w.-]+\.(js|d\.ts|md))$/;

const IMPORTER = `
import { createRequire } from "node:module";
const require = createRequire(import.meta.url);
const hooks = () => process.eventNames().map((name) => [String(name), process.listenerCount(name)]).join();
const before = hooks();
const exported = Object.keys(await import("planvas"));
const sameHooks = hooks() === before;
for (const path of ["package.json", "dist/index.html", "dist-cli/planvas.js"]) require.resolve("planvas/" + path);
console.log(JSON.stringify({ exported, sameHooks }));
`;

const ON_BUILT_IN = `
import { runPlan } from "planvas";
const downloaded = new Set();
const options = { model: "builtin", onDownload: ({ what }) => downloaded.add(what) };
const { answer } = await runPlan({ subtasks: [{ name: "Step a" }] }, options);
console.log(JSON.stringify([answer, ...downloaded]));
`;

const CONSUMER = `
import { checkPlan, generatePlan, ModelFault, type Plan, readPlan, Refusal, runPlan, writePlan } from "planvas";
import { fileStorage, PlanNotebook } from "planvas";

const plan: Plan = readPlan(writePlan({ subtasks: [{ name: "Pack" }] })).plan;
export const ids: string[] = checkPlan(plan).problems.flatMap((problem) => problem.ids);
const result = await runPlan((await generatePlan("A picnic", { model: "big" })).plan, {
  onProgress: (progress) => progress.type === "done" && progress.outcome.length,
});
export const text: string = result.ending === "finished" ? result.answer : result.message;
export const cause = (error: unknown) => (error instanceof ModelFault ? error.kind : error instanceof Refusal);

const notebook = new PlanNotebook({ storage: fileStorage("plans"), hint: (usual, state) => state?.phase ?? usual });
notebook.onChange(({ phase, revision }) => phase === "awaiting-review" && notebook.approve({ revision }));
export const reply: string = (await notebook.call(notebook.tools[0]!.function.name, "{}")).text;

// @ts-expect-error: a state is one of four words.
plan.subtasks[0]!.state = "LATER";
// @ts-expect-error: there is no such option.
await runPlan(plan, { baseURL: "" });
`;

/** What must hold wherever and however the package was installed. */
export const INSTALLED_CHECKS: Record<string, (installation: Installation, model: ModelServer) => Promise<void>> = {
  async "holds the product and its notices, and brings no other package"({ root }) {
    const installed = readdirSync(join(root, "node_modules")).filter((name) => !name.startsWith("."));
    assert.deepEqual(installed, ["planvas"]);
    const folder = join(root, "node_modules/planvas");
    const read = (path: string) => readFileSync(join(folder, path), "utf8");
    const strays = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
      (path) => statSync(join(folder, path)).isFile() && (!SHIPPED.test(path) || /\.(test|spec)\b/.test(path)),
    );
    assert.deepEqual(strays, []);

    const { devDependencies, ...manifest } = JSON.parse(read("package.json"));
    assert.doesNotMatch(Object.keys(manifest).join(), /dependencies/i);
    assert.equal(devDependencies["node-llama-cpp"], undefined);
    for (const notice of ["## react - ", "## @dagrejs/dagre - ", "Open Font License"]) {
      assert.ok(read("dist/third-party-licenses.md").includes(notice), `The licences lack ${notice}`);
    }
    assert.match(read("dist-cli/third-party-licenses.md"), /## openai - .*Apache License/s);
  },

  async "plans and runs"(installation, model) {
    model.on("plan", JSON.stringify(plan("a>c b>c")));
    await installation.planvas(["plan", "A picnic", "-o", "picnic.json"], model.env);
    const { stdout } = await installation.planvas(["run", "picnic.json"], model.env);
    assert.equal(JSON.parse(stdout).outcome, "Outcome of c");
  },

  async "serves the page and every asset"(installation, model) {
    const serving = installation.planvas(["--port", "0", "--no-open"], model.env);
    const origin = await new Promise<string>((resolve, reject) => {
      serving.child.stderr?.on("data", (text: string) => {
        const [, found] = /(http:\S+)#token/.exec(text) ?? [];
        if (found) resolve(found);
      });
      serving.catch(reject);
    });
    const [, script] = /src="\.\/(assets\/.+?)"/.exec(await (await fetch(origin)).text()) ?? [];
    const page = join(installation.root, "node_modules/planvas/dist");
    const assets = readdirSync(join(page, "assets")).map((name) => `assets/${name}`);
    assert.ok(script && assets.includes(script));
    for (const path of assets) {
      const served = Buffer.from(await (await fetch(origin + path)).arrayBuffer());
      assert.ok(served.equals(readFileSync(join(page, path))), path);
    }
  },

  async "can be imported with no side effects"(installation) {
    const { stdout, stderr } = await installation.run(process.execPath, ["--input-type=module", "-e", IMPORTER]);
    const exported = [
      "ModelFault",
      "PlanNotebook",
      "Refusal",
      "checkPlan",
      "fileStorage",
      "generatePlan",
      "memoryStorage",
      "readDocuments",
      "readPlan",
      "revisePlan",
      "runPlan",
      "writeAnswer",
      "writePlan",
    ];
    assert.deepEqual({ ...JSON.parse(stdout), stderr }, { exported, sameHooks: true, stderr: "" });
  },

  async "runs the example in docs/reference.md"(installation, model) {
    const { root } = installation;
    const page = readFileSync(join(root, "node_modules/planvas/docs/reference.md"), "utf8");
    writeFileSync(join(root, "example.mjs"), /```js\n(.*?)```/s.exec(page)?.[1] ?? "");
    model.on("plan", JSON.stringify(plan("a>b"))).on("Translate the recommendation into Welsh", "Te");
    const { stdout, stderr } = await installation.run(process.execPath, ["example.mjs"], model.env);
    assert.equal(stdout, "Te\n");
    assert.match(stderr, /^Done: Step a\nDone: Step b\nDone: Translate/);
    assert.equal(JSON.parse(readFileSync(join(root, "plan.json"), "utf8")).outcome, "Te");
  },

  async "runs a program on the built-in model, which then ends by itself"(installation, model) {
    const downloads = await ScriptedDownloads.start(installation.dir, scriptedGguf({ url: model.url }));
    const { stdout, stderr } = await installation
      .run(process.execPath, ["--input-type=module", "-e", ON_BUILT_IN], downloads.env)
      .finally(() => downloads.close());
    assert.deepEqual([JSON.parse(stdout), stderr], [["Outcome of a", "engine", "model"], ""]);
  },

  async "has types that a strict program can use with nothing else installed"(installation) {
    writeFileSync(join(installation.root, "consumer.mts"), CONSUMER);
    const strict = ["--noEmit", "--strict", "--exactOptionalPropertyTypes", "--skipLibCheck", "false"];
    for (const setting of [
      ["--module", "nodenext", "--lib", "es2022"],
      ["--module", "preserve", "--lib", "es2022,dom"],
    ]) {
      await installation
        .run(process.execPath, [TSC, "consumer.mts", ...strict, ...setting])
        .catch(({ stdout, message }) => assert.fail(stdout || message));
    }
  },
};
