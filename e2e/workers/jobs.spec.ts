import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { plan, states } from "../../src/testing/build-plan";
import { companyIn, rowsPlan, sizeReply } from "../../src/testing/rows";
import { asksToRun } from "../../src/testing/scripted-agents";
import { until } from "../../src/testing/temporal/program";
import { expect, test } from "./fixtures";
import { asked, command, delivered, effect, exits, inRepository, runBoth, SHELL, secondsFor, subtask } from "./helpers";

test("two workers share calls and rows, each with its own key, and no job stays open", async ({ cluster }) => {
  const { model, user, temporal } = cluster;
  const withKey = (name) => cluster.addWorker(name, { slots: 1, env: { OPENAI_API_KEY: `sk-key-of-${name}` } });
  await Promise.all(["one", "two"].map(withKey));
  const releases = ["a", "b"].map((id) => model.hold(id));
  model.on("item", sizeReply);
  const run = user.runPlan(rowsPlan(6, "a>each b>each"));
  await Promise.all([asked(cluster, "a"), asked(cluster, "b")]);
  for (const release of releases) release();
  const printed = await exits(run);
  for (const id of ["a", "b"]) {
    const name = model.requestsFor(id)[0].headers.get("authorization").replace("Bearer sk-key-of-", "");
    expect(printed).toMatch(new RegExp(`✓ Step ${id} .* on ${name}`));
  }
  expect(model.requests.flatMap((one) => companyIn(one) ?? []).sort()).toEqual(["c1", "c2", "c3", "c4", "c5", "c6"]);
  expect([model.requests.length, subtask(cluster, "each").outcome]).toEqual([8, expect.stringContaining("size of c6")]);
  await expect
    .poll(async () => (await temporal.workflows()).filter(({ status }) => /COMPLETED/.test(status)))
    .toHaveLength(8);
});

test("agents, a command and the check run in the workers' clones, and the branch is made at home", async ({
  cluster,
}) => {
  const { repository, user } = cluster;
  const conflicting = (name) => [[{ waitFor: "both" }, { work: true }, { write: { "shared.txt": name } }]];
  const script = { cards: { "Step a": conflicting("a"), "Step b": conflicting("b") } };
  const workers = await Promise.all(
    ["one", "two"].map((name) => cluster.addWorker(name, { ...SHELL, slots: 1, script })),
  );
  repository.commit({ "unpushed.txt": "Only the user has this" });
  const flags = [...inRepository(cluster), "--agent", "scripted", "--check", "test -f unpushed.txt"];
  const run = user.runPlan(plan("a>c b>c", { c: command("cp shared.txt copy.txt; pwd") }), flags);
  await until(() => workers.every(({ agent }) => agent.prompts().length === 1));
  for (const { agent } of workers) agent.release("both");
  await exits(run);
  const prompts = workers.flatMap(({ agent }) => agent.prompts().map(({ card }) => card));
  expect(prompts.sort()).toEqual(["Resolve a merge conflict", "Step a", "Step b"]);
  expect(repository.show(user.plan.branch, "copy.txt").split("\n").sort()).toEqual(["a", "b"]);
  expect(workers.filter(({ machine }) => subtask(cluster, "c").outcome.includes(machine.dir))).toHaveLength(1);
  expect(repository.worktrees()).toEqual([]);
});

test("a worker does only its kinds, and runs commands only with --allow execute", async ({ cluster }) => {
  const { model, user } = cluster;
  const deploy = effect(cluster, "deploy");
  deploy.finish();
  const script = { cards: { "*": [[asksToRun("make"), { work: true }]] } };
  const { agent } = await cluster.addWorker("editor", { model: false, allow: [], script });
  const flags = [...inRepository(cluster), "--agent", "scripted"];
  const run = user.runPlan(plan("a edit deploy", { a: { assignee: "model" }, deploy: deploy.card }), flags);
  await run.prints("✓ Step edit");
  await run.prints("No worker can take this. Start one with --repo and --allow execute.");
  await run.prints("No worker can take this. Start one that has a model");
  expect([agent.logged("answer").map(({ answer }) => answer), model.order]).toEqual([["reject_once"], []]);
  await cluster.addWorker("caller");
  await run.prints(/✓ Step a .* on caller/);
  expect(deploy.times()).toBe(0);
  await cluster.addWorker("shell", SHELL);
  expect(await exits(run)).toMatch(/✓ Step deploy .* on shell/);
  expect(deploy.times()).toBe(1);
});

test("on SIGTERM a worker finishes what it has, and takes no more", async ({ cluster }) => {
  const [deploy, release] = [effect(cluster, "deploy"), cluster.model.hold("a")];
  const worker = await cluster.addWorker("one", { allow: ["execute"] });
  const run = cluster.user.runPlan(plan("a>b deploy", { deploy: deploy.card }), inRepository(cluster));
  await Promise.all([asked(cluster, "a"), deploy.started()]);
  worker.child.kill("SIGTERM");
  await worker.prints("Finishing the jobs under way");
  release();
  await run.prints("✓ Step a");
  deploy.finish();
  await exits(worker);
  await run.prints("✓ Step deploy");
  expect(cluster.model.order).toEqual(["a"]);
  await cluster.addWorker("two");
  await exits(run);
  expect([cluster.model.requestsFor("a").length, deploy.times()]).toEqual([1, 1]);
  expect(delivered(cluster)).toContain("deploy.txt");
});

test("a second SIGTERM stops a worker's jobs: the call moves on, and the command does not", async ({ cluster }) => {
  const deploy = effect(cluster, "deploy");
  cluster.model.on("a", { fault: "stall" }, "Second");
  const worker = await cluster.addWorker("one", { allow: ["execute"] });
  const run = runBoth(cluster, deploy);
  await Promise.all([asked(cluster, "a"), deploy.started()]);
  await cluster.addWorker("two", { allow: ["execute"] });
  worker.child.kill("SIGTERM");
  await worker.prints("Finishing");
  worker.child.kill("SIGTERM");
  await exits(worker, 130);
  expect(await exits(run, 1)).toContain("The worker one stopped");
  expect([subtask(cluster, "a").outcome, deploy.times(), deploy.isRunning()]).toEqual(["Second", 1, false]);
});

test("Stop ends a call, an agent and a command within five seconds, and the run can go on", async ({ cluster }) => {
  const { model, user } = cluster;
  const deploy = effect(cluster, "deploy");
  model.on("a", { fault: "stall" }, "Resumed");
  const script = { cards: { "*": [[{ hang: true }], [{ work: true }]] } };
  const { agent } = await cluster.addWorker("one", { allow: ["execute"], script });
  const flags = [...inRepository(cluster), "--agent", "scripted"];
  const run = user.runPlan(plan("a edit deploy", { a: { assignee: "model" }, deploy: deploy.card }), flags);
  await Promise.all([asked(cluster, "a"), deploy.started(), until(() => agent.prompts().length)]);
  run.child.kill("SIGINT");
  const hasStopped = () => model.requests[0].aborted && !deploy.isRunning() && agent.running().length === 0;
  expect(await secondsFor(() => until(hasStopped))).toBeLessThan(5);
  await exits(run, 130);
  deploy.finish();
  await exits(user.runPlan(undefined, flags));
  expect(states(user.plan)).toEqual({ a: "DONE", edit: "DONE", deploy: "DONE" });
});

test("a reply, a prompt and commits in both directions may exceed Temporal's limits", async ({ cluster }) => {
  const { model, user, repository } = cluster;
  const large = randomBytes(4_500_000).toString("base64");
  model.on("a", { text: large, pieces: 12 });
  const machine = cluster.addMachine();
  const settings = { baseUrl: model.url, plannerModel: "big", executorModel: "small", contextTokens: 20_000_000 };
  writeFileSync(join(machine.home, "settings.json"), JSON.stringify({ version: 1, settings, keys: {} }));
  await cluster.addWorker("one", { ...SHELL, machine });
  await exits(user.runPlan(plan("a>b")));
  expect([subtask(cluster, "a").outcome === large, model.requestsFor("b")[0].prompt.includes(large)]).toEqual([
    true,
    true,
  ]);

  writeFileSync(join(repository.root, "sent.bin"), randomBytes(4_500_000));
  repository.commit({});
  const card = command("head -c 4500000 /dev/urandom | cat - sent.bin > made.bin; git hash-object made.bin");
  await exits(user.runPlan(plan("make", { make: card }), inRepository(cluster)));
  const made = `${user.plan.branch}:made.bin`;
  expect(repository.git("cat-file", "-s", made)).toBe("9000000");
  expect(subtask(cluster, "make").outcome).toContain(repository.git("rev-parse", made));
});

/** Every workflow's history, with its payloads decoded and the parts of large ones joined. */
async function allThatIsStored(temporal) {
  const texts = new Map();
  for (const { execution } of await temporal.workflows()) {
    const history = await temporal.ask("workflow", "show", "-w", execution.workflowId, "-r", execution.runId);
    const decoded = (key, value) => (key === "data" ? Buffer.from(value, "base64").toString() : value);
    texts.set(execution.workflowId, `${texts.get(execution.workflowId) ?? ""}${JSON.stringify(history, decoded)}`);
  }
  const all = [...texts.values()].join("\n").replaceAll('\\"', '"');
  const partOf = (id) => Buffer.from(/"data":"\\"(.*?)\\""/.exec(texts.get(id))[1], "base64");
  const large = [...all.matchAll(/"parts":(\[.*?\])/g)].map(([, ids]) => Buffer.concat(JSON.parse(ids).map(partOf)));
  return [all, ...large.map((bytes) => gunzipSync(bytes))].join("\n");
}

test("no key is in any history, though a provider quotes it and programs print and commit it", async ({ cluster }) => {
  const { model, user, temporal } = cluster;
  const secret = (name) => `${name}-${randomBytes(16).toString("hex")}`;
  const env = { OPENAI_API_KEY: secret("sk"), TEMPORAL_API_KEY: secret("temporal"), DEPLOY_TOKEN: secret("deploy") };
  const userEnv = { OPENAI_API_KEY: secret("sk-user"), TEMPORAL_API_KEY: secret("temporal-user") };
  const quote = ({ headers }) => `You sent ${headers.get("authorization")}`;
  model.on("a", quote).on("long", (request) => `${randomBytes(300_000).toString("hex")} ${quote(request)} at length`);
  model.on("b", (request) => ({ status: 401, error: { message: quote(request) } }));
  const script = { cards: { "*": [[{ work: true }, { say: `The agent has ${env.DEPLOY_TOKEN}` }]] } };
  await cluster.addWorker("one", { allow: ["execute"], script, env: { ...env, TEMPORAL_TLS: "false" } });
  const run = (drawn, flags) => user.runPlan(drawn, flags, { ...userEnv, TEMPORAL_TLS: "false" });
  expect(await exits(run(plan("a>b long>b")), 1)).toContain("On the worker one");
  const cards = { print: command("env"), commit: command("echo $DEPLOY_TOKEN > token.txt") };
  const coding = run(plan("edit>commit print>commit", cards), [...inRepository(cluster), "--agent", "scripted"]);
  expect(await exits(coding, 1)).toContain("The change holds one of this worker's keys");

  await expect.poll(() => allThatIsStored(temporal)).toContain("The change holds");
  const stored = await allThatIsStored(temporal);
  for (const shown of ["You sent Bearer [key] at length", "DEPLOY_TOKEN=[key]", "The agent has [key]"])
    expect(stored.includes(shown), shown).toBe(true);
  const everywhere = stored + readFileSync(user.planFile, "utf8");
  expect([...Object.values(env), ...Object.values(userEnv)].filter((key) => everywhere.includes(key))).toEqual([]);
});
