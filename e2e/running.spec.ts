import { join } from "node:path";
import { plan } from "../src/testing/build-plan";
import { EditorPage } from "../src/testing/editor-page";
import { callsIn, HttpMcpServer, stdioServer, writeMcpConfig } from "../src/testing/mcp-servers";
import { expect, secondTab, test } from "./fixtures";

test("another tab follows a run and can stop it, and a run needs no timer or frame", async ({ editor, model }) => {
  let release = () => {};
  const until = new Promise((resolve) => (release = resolve));
  model.on("a", { deltas: [{ reasoning_content: "Hm." }], until }, "Done at last");
  const finishB = model.hold("b");
  await editor.import(plan("a>b>c>d"));
  const follower = await secondTab(editor);
  await follower.card("a").waitFor();
  await editor.button("Approve and run").click();
  for (const tab of [editor, follower]) await expect(tab.card("a")).toContainText("The model is thinking…");
  release();
  for (const tab of [editor, follower]) await expect(tab.card("a")).toContainText("Done at last");

  await expect(follower.card("b")).toContainText("Outcome of b");
  await follower.button("Stop").click();
  await expect.poll(() => model.requestsFor("b")[0].aborted).toBe(true);
  await follower.button("Resume").click();
  await expect.poll(() => model.requestsFor("b")).toHaveLength(2);

  // A hidden tab withholds both.
  await follower.page.evaluate(
    () => Object.assign(window, { setTimeout: () => 0, requestAnimationFrame: () => 0 }) && null,
  );
  finishB();
  await expect.poll(() => model.order).toEqual(["a", "a", "b", "b", "c", "d"]);
});

test.describe("when the tab of a run closes", () => {
  // The command is 25 hours ahead, so its prompts always have another date than the page's.
  test.use({ timezoneId: "Pacific/Pago_Pago" });

  test("the command goes on with the same calls and tools, and another browser follows and steers it", async ({
    blank: editor,
    browser,
    model,
    workspace,
  }) => {
    const log = join(workspace.dir, "calls.log");
    writeMcpConfig(join(workspace.home, "mcp.json"), { notes: stdioServer({ log }) });
    const http = await HttpMcpServer.start({ names: ["translate"], token: "open-sesame-seed" });
    const { url, child, ended } = await workspace.serve({ ...model.env, TZ: "Pacific/Kiritimati" });
    await editor.page.addInitScript((url) => {
      localStorage.setItem("planvas.mcp.servers", JSON.stringify([{ name: "added", url, token: "open-sesame-seed" }]));
      localStorage.setItem(`planvas.mcp.allowed.${url}`, '["translate"]');
    }, http.url);
    await editor.page.goto(url);

    const finishA = model.hold("a", "Streamed to the first tab");
    model.on("b", { calls: [{ name: "save_note", input: { text: "Hello" } }] }, "Saved it");
    model.on("c", { calls: [{ name: "translate", input: { text: "Hello" } }] }, "Translated it");
    model.hold("d", "Streamed to the command");
    await editor.import(plan("a>c b>c c>d", { b: { tools: ["save_note"] }, c: { tools: ["translate"] } }));
    await editor.button("Approve and run").click();
    await expect(editor.card("a")).toContainText("Streamed to the first tab");
    await expect(editor.card("b")).toContainText("Asks to call save_note");
    const link = editor.page.url();
    await editor.page.close();

    const other = new EditorPage(await browser.newPage());
    await other.page.goto(url);
    await other.button("Generate plan").waitFor();
    await other.page.goto(link);
    await expect(other.card("a")).toContainText("Streamed to the first tab");
    expect(callsIn(log)).toEqual([]);
    await other.button("Allow once").click();
    await expect(other.card("b")).toContainText("Saved it");
    finishA();
    await expect(other.card("d")).toContainText("Streamed to the command");
    expect(model.order.toSorted()).toEqual(["a", "b", "b", "c", "c", "d"]);
    expect([callsIn(log).length, http.calls.length]).toEqual([1, 1]);

    child.kill("SIGINT");
    const { code, stderr } = await ended;
    expect(code).toBe(130);
    expect(stderr.split("\n").slice(-4)).toEqual([
      expect.stringContaining("“Test plan” goes on running here"),
      "“Test plan”: Needs you. “Step b” asks to call save_note.",
      expect.stringMatching(/^“Test plan”: Interrupted.*press Resume\.$/),
      "",
    ]);
    await expect(other.page.getByText("The run was interrupted when Planvas stopped")).toBeVisible();
    await other.page.close();
    http.close();
  });
});
