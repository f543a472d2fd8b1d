import { plan } from "../../../testing/build-plan";
import { expect, expectStates, skipUntil, test } from "../../../testing/dom/fixtures";
import { ModelServer } from "../../../testing/model-server";
import { ScriptedDownloads, scriptedGguf } from "../../../testing/scripted-downloads";

async function enterEndpoint({ page }, url, key = "") {
  await page.getByLabel("Other URL").check();
  await page.getByLabel("Base URL").fill(url);
  await page.getByLabel("API key").fill(key);
  await page.getByLabel("API key").blur();
}

test("with no model, Generate plan leads to Settings and goes on; a static host needs no server", async ({
  hosted,
  model,
}) => {
  const { page } = hosted;
  model.key = "sk-typed-by-the-user";
  model.on("plan", JSON.stringify(plan("a>b")));
  await hosted.generate("Plan a picnic");
  await hosted.button("Connect a provider").click();
  await expect(page.getByRole("dialog").getByRole("radio")).toHaveCount(12);
  await page.getByLabel("Gemini").check();
  await expect(page.getByLabel("Base URL")).toHaveValue(/generativelanguage/);

  await enterEndpoint(hosted, `${model.url}/`, model.key);
  await page.getByRole("combobox", { name: "Planner model" }).selectOption("big");
  await page.getByRole("combobox", { name: "Executor model" }).selectOption("small");
  model.on("other", ({ model, tools }) => (model === "big" && tools[0] ? { calls: [{ name: tools[0] }] } : "OK"));
  await hosted.button("Test connection").click();
  await expect(page.getByText(/Connected: big answered .* and small answered.*Tools work with big\./)).toBeVisible();
  await expect(page.getByText("“small” did not call the tool")).toBeVisible();
  await hosted.button("Save and plan").click();

  await hosted.button("Approve and run").click();
  await expectStates(hosted, { a: "DONE", b: "DONE" });
  expect(model.requestsFor("plan")[0].prompt).toContain("Plan a picnic");
  expect(model.requestsFor("a")[0].model).toBe("small");
  expect(JSON.stringify(await hosted.export())).not.toContain(model.key);
});

for (const [fault, reply, message] of [
  ["a bad key", { status: 401 }, /refused the API key.*Settings/],
  ["an unknown model", { status: 404, error: { code: "model_not_found" } }, /no model “big”.*Settings/],
  [
    "a cut-off reply",
    { text: '{"subtasks":[{"id":"a","name":"Wash"},{"id":"b","name":"Dr', finish: "length" },
    /cut off/,
  ],
  ["an unreadable reply", "I would rather not.", /not JSON.*stronger model/],
]) {
  test(`${fault} is named, and the goal is kept`, async ({ editor, model }) => {
    model.on("plan", reply);
    await editor.generate("Plan a picnic");
    await expect(editor.page.getByRole("alert")).toContainText(message);
    await expect(editor.cards).toHaveCount(0);
    await editor.page.reload();
    await expect(editor.field("Goal")).toHaveValue("Plan a picnic");
  });
}

test("cancelling the planner aborts its call and keeps the goal", async ({ editor, model }) => {
  model.hold("plan", '{"subtasks":[{"name":"Pack","description":"All of it');
  await editor.generate("Plan a picnic");
  await expect(editor.cards).toHaveCount(1);
  await editor.button("Cancel").click();
  await expect(editor.field("Goal")).toHaveValue("Plan a picnic");
  await expect.poll(() => model.requests[0].aborted).toBe(true);
});

test("Back during planning returns to the goal", async ({ editor, model }) => {
  model.hold("plan", '{"subtasks":[{"name":"Pack","description":"All of it');
  await editor.generate("Plan a picnic");
  await expect(editor.cards).toHaveCount(1);
  editor.page.goBack();
  await expect(editor.field("Goal")).toHaveValue("Plan a picnic");
  await expect.poll(() => model.requests[0].aborted).toBe(true);
});

test("when the local server goes away in mid-run, the run stops with one message", async ({
  serve,
  model,
  workspace,
}) => {
  const editor = await serve();
  await editor.import(plan("a>b a>c"));
  model.on("b", { fault: "stall" }).on("c", { fault: "stall" });
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "DONE", b: "IN_PROGRESS", c: "IN_PROGRESS" });
  await workspace.close();
  await skipUntil(editor, editor.page.getByRole("alert"));
  await expect(editor.page.getByRole("alert")).toContainText("local Planvas server does not answer");
  await expectStates(editor, { a: "DONE", b: "TODO", c: "TODO" });
});

const drifting = { ...plan("a>b", { a: { expectedOutcome: "Warm socks" } }), settings: { review: "drift" } };

/** The key that each call to `/embeddings` came with. */
function embeddingKeys(model) {
  const keys = [];
  const { fetch } = model;
  model.fetch = (url, init) => {
    if (url.endsWith("/embeddings")) keys.push(new Headers(init.headers).get("authorization"));
    return fetch(url, init);
  };
  return keys;
}

async function typeModel({ page }, name, model) {
  await page.getByRole("combobox", { name }).selectOption("Type a name…");
  await page.getByRole("textbox", { name }).fill(model);
}

test("on a static host, the earlier release's settings load, and drift leads to the embedding model", async ({
  hosted,
  model,
}) => {
  const { page } = hosted;
  const keys = embeddingKeys(model);
  model.key = "sk-saved-earlier";
  model.models.push("judge");
  const settings = { baseUrl: model.url, plannerModel: "big", executorModel: "small" };
  const earlier = JSON.stringify({ version: 1, settings, keys: { [model.url]: model.key } });
  page.profile.localStorage.set("planvas.settings", earlier);
  await page.reload();
  await hosted.import(drifting);
  await hosted.inspector.getByText("Details and settings").click();
  await expect(hosted.inspector).toContainText("needs an embedding model, and none is set");

  await hosted.button("Choose an embedding model").click();
  await page.getByRole("combobox", { name: "Reviewer model" }).selectOption("judge");
  await typeModel(hosted, "Embedding model", "builtin");
  await hosted.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("engine has no embeddings");
  await hosted.field("Embedding model").fill("embedd");
  await hosted.button("Test connection").click();
  await expect(page.getByRole("alert")).toContainText("no model “embedd”");
  await hosted.field("Embedding model").fill("embed");
  await hosted.button("Test connection").click();
  await expect(page.getByText(/judge answered .* and embed answered/)).toBeVisible();
  await hosted.button("Save").click();
  await expect(hosted.inspector).not.toContainText("Drift needs");

  await hosted.button("Approve and run").click();
  await expect(hosted.answer).toBeVisible();
  expect(model.embedded).toContainEqual(["Warm socks", "Outcome of a"]);
  expect(model.requestsFor("verdict a").map((request) => request.model)).toEqual(["judge"]);
  expect(new Set(keys)).toEqual(new Set([`Bearer ${model.key}`]));
});

test("the relay embeds with the environment's key, and takes it to no other endpoint", async ({ serve, model }) => {
  const other = await ModelServer.start();
  const [keys, otherKeys] = [model, other].map(embeddingKeys);
  const env = { OPENAI_API_KEY: "sk-from-the-env", PLANVAS_EMBEDDING_MODEL: "embed", PLANVAS_REVIEWER_MODEL: "small" };
  const editor = await serve(env);
  const { page } = editor;
  const run = async () => {
    await editor.import(drifting);
    await editor.button("Approve and run").click();
    await expect(editor.answer).toBeVisible();
    await editor.goToLibrary();
  };
  await run();
  expect(model.requestsFor("verdict a").map((request) => request.model)).toEqual(["small"]);

  await editor.button("Settings").click();
  await page.getByLabel("Base URL").fill(other.url);
  await editor.button("Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await run();
  other.close();
  expect([keys, otherKeys]).toEqual([Array(2).fill("Bearer sk-from-the-env"), [null, null]]);
});

test("a built-in reviewer is downloaded before the run, and leaves the other roles to the provider", async ({
  serve,
  model,
  workspace,
}) => {
  const engine = await ModelServer.start();
  const downloads = await ScriptedDownloads.start(workspace.dir, scriptedGguf({ url: engine.url }));
  const editor = await serve(downloads.env);
  await editor.button("Settings").click();
  await editor.page.getByText("Reviewing").click();
  await typeModel(editor, "Reviewer model", "builtin");
  await editor.button("Save").click();
  await editor.import(plan("a>b", { a: { complexity: "high" } }));
  await editor.button("Approve and run").click();
  await editor.page.getByRole("button", { name: "Use the built-in model" }).click();
  await expect(editor.answer).toBeVisible();
  expect(model.order).toEqual(["a", "b"]);
  expect(engine.requests[0].prompt).toContain("Outcome of a");

  const env = { ...downloads.env, PLANVAS_MODEL: "builtin", PLANVAS_EMBEDDING_MODEL: "embed" };
  const { code, stderr } = await workspace.run(["run", "-"], env, JSON.stringify(drifting));
  expect([code, stderr]).toEqual([0, expect.stringContaining("The built-in engine has no embeddings")]);
  downloads.close();
  engine.close();
});

test("prices come from the provider's list, and one that was typed outlasts a new list", async ({ editor, model }) => {
  const { page } = editor;
  const { fetch } = model;
  let pricing = { prompt: "0.000003", completion: "0.000015" };
  model.fetch = async (url, init) =>
    url.endsWith("/models") ? Response.json({ data: model.models.map((id) => ({ id, pricing })) }) : fetch(url, init);
  const openPrices = async (listed) => {
    await editor.button("Settings").click();
    await page.getByText("Prices", { exact: true }).click();
    await expect(editor.field("Input price of big")).toHaveAttribute("placeholder", listed);
  };
  await openPrices("3");
  await editor.field("Input price of small").fill("a lot");
  await editor.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("The input price of small, “a lot”, is not an amount");
  await editor.field("Input price of small").fill("$100");
  await editor.field("Output price of small").fill("500");
  await editor.button("Save").click();

  pricing = { prompt: "0.001", completion: "0.005" };
  await openPrices("1,000");
  await expect(editor.field("Input price of small")).toHaveValue("100");
  await editor.button("Save").click();
  await editor.import(plan("a>b"));
  await editor.button("Approve and run").click();
  // A call is 100 tokens in and 20 out: two cents at the typed price, and twenty at the listed one.
  await expect(editor.button("Budget: 240 tokens · $0.22")).toBeVisible();
});
