import { arrows, plan } from "../src/testing/build-plan";
import { expectAccessibleInBothThemes } from "./accessibility";
import { expect, expectStates, test } from "./fixtures";

test("a goal becomes a graph, is edited, approved, run in parallel, read and exported", async ({
  editor,
  model,
  context,
}) => {
  const questions = [{ question: "For how many?", options: ["Two", "Ten"], assumed: "Two" }];
  const finishPlanning = model.hold("plan", JSON.stringify({ questions, ...plan("a>c b>c"), name: "Picnic" }));
  await editor.generate("Plan a picnic");
  await expect(editor.cards).toHaveCount(3);
  await expect(editor.button("Approve and run")).toBeHidden();
  finishPlanning();

  await editor.button("Approve and run").waitFor();
  await editor.button("Ten").press("Enter");
  await expect(editor.button("Revise the plan to match")).toBeVisible();
  await expectAccessibleInBothThemes(editor);
  await editor.select("b");
  await editor.field("Description").fill("Bring lemonade");
  expect(model.order).toEqual(["plan"]);

  const finishA = model.hold("a", "Sandwiches");
  const finishB = model.hold("b", "Two bottles");
  model.on("c", "## The picnic\n\nAll **set**.");
  await editor.button("Approve and run").click();
  await expectStates(editor, { a: "IN_PROGRESS", b: "IN_PROGRESS", c: "TODO" });
  await expect(editor.card("a")).toContainText("Sandwiches");
  await expect(editor.inspector).toContainText("Two bottles");
  await editor.inspector.getByText("Prompt", { exact: true }).click();
  await expect(editor.inspector.locator("pre")).toHaveCount(2);
  const shown = await editor.inspector.locator("pre").allTextContents();
  expect(shown.join("\n\n")).toBe(model.requestsFor("b")[0].prompt);
  expect(shown[1]).toContain("Bring lemonade");

  finishA();
  finishB();
  await expect(editor.answer.getByRole("heading", { name: "The picnic" })).toBeVisible();
  await expectStates(editor, { a: "DONE", b: "DONE", c: "DONE" });
  const exported = await editor.export();
  expect(exported).toMatchObject({ format: "planvas", name: "Picnic", description: "Plan a picnic", state: "DONE" });
  expect([arrows(exported), exported.outcome]).toEqual(["a>c b>c", "## The picnic\n\nAll **set**."]);

  await test.step("an answer renders no HTML and loads no image, and copies, downloads and prints", async () => {
    await editor.goToLibrary();
    const answer = `**推荐：**使用 <script>alert(1)</script><img src=x> ![pixel](${model.url}/pixel.png) [bad](javascript:alert(1))`;
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await editor.import({ ...plan("a", { a: { state: "DONE", outcome: answer } }), name: "</title><b>Name" });
    await expect(editor.answer.locator("strong")).toHaveText("推荐：");
    await expect(editor.answer.locator("img, script, a[href^=javascript]")).toHaveCount(0);

    await editor.button("Copy").click();
    expect(await editor.page.evaluate(() => navigator.clipboard.readText())).toBe(answer);
    await editor.button("Download").click();
    expect(await editor.download("Markdown")).toBe(`${answer}\n`);
    await editor.button("Download").click();
    const html = await editor.download("Web page");
    expect(html).toContain("<strong>推荐：</strong>");
    expect(html).not.toMatch(/<(script|img|b)\b/);
    await editor.button("Download").click();
    expect(await editor.download("Word")).toContain("word/document.xml");

    await editor.page.emulateMedia({ media: "print" });
    await expect(editor.card("a")).toBeHidden();
    await expect(editor.answer.locator("strong")).toBeVisible();
  });
});

test("the relay carries more than six streams at once, and the key never reaches the page", async ({
  blank,
  model,
  workspace,
}) => {
  model.key = "sk-kept-on-the-server";
  const seen = [];
  blank.page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => seen.push(payload)));
  blank.page.on("response", (response) => response.url().includes("/api/") && seen.push(response.text()));
  await blank.page.goto((await workspace.serve({ ...model.env, OPENAI_API_KEY: model.key })).url);
  await blank.setSlots(12);

  await blank.import(plan("a b c d e f g h i j k l"));
  const release = model.hold("*", "Streaming");
  await blank.button("Approve and run").click();
  await expect(blank.cards.filter({ hasText: "Streaming" })).toHaveCount(12);
  release();
  await expect(blank.answer).toBeVisible();
  expect((await Promise.all(seen)).join()).toContain("finish_reason");
  expect(
    (await Promise.all(seen)).join() + (await blank.page.evaluate(() => JSON.stringify(localStorage))),
  ).not.toContain(model.key);
  expect(blank.page.url()).not.toContain("token");
});
