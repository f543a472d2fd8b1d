import { join } from "node:path";
import { plan } from "../src/testing/build-plan";
import { EditorPage } from "../src/testing/editor-page";
import { callsIn, HttpMcpServer, stdioServer, writeMcpConfig } from "../src/testing/mcp-servers";
import { expect, test } from "./fixtures";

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
