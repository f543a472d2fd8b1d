import { join } from "node:path";
import { plan } from "../src/testing/build-plan";
import { callsIn, stdioServer, writeMcpConfig } from "../src/testing/mcp-servers";
import { expect, expectStates, secondTab, test } from "./fixtures";

const question = ({ page }) => page.getByRole("region", { name: "A tool call waits for you" });

test("a press answers only the question that it began on, and any tab can answer or steer", async ({
  blank: editor,
  model,
  workspace,
}) => {
  const log = join(workspace.dir, "calls.log");
  writeMcpConfig(join(workspace.home, "mcp.json"), { notes: stdioServer({ log }) });
  await editor.page.goto((await workspace.serve(model.env)).url);
  const { mouse, keyboard } = editor.page;
  const tools = { tools: ["save_note"] };
  const asks = [..."abcd"].map((id) => {
    let ask = () => {};
    const until = new Promise((resolve) => (ask = resolve));
    model.on(id, { calls: [{ name: "save_note", input: { text: id } }], until }, "Saved");
    return [id, ask];
  });
  await editor.import(plan("a b c d", { a: tools, b: tools, c: tools, d: tools }));
  await editor.button("Approve and run").click();
  for (const [id, ask] of asks) {
    ask();
    await expect(editor.card(id)).toContainText("Needs you");
  }
  await expect(question(editor)).toContainText("1 of 4");
  const other = await secondTab(editor);

  await editor.page.bringToFront();
  await expect(editor.button("Allow once")).toBeEnabled();
  await editor.button("Allow once").hover();
  await mouse.down();
  await other.button("Deny").click();
  await expect(question(editor)).toContainText("“Step b”");
  await expect(editor.button("Allow once")).toBeEnabled();
  await mouse.up();

  await editor.button("Allow once").focus();
  await keyboard.down("Enter");
  await expect(question(editor)).toContainText("“Step c”");
  await expect(editor.button("Allow once")).toBeEnabled();
  await keyboard.down("Enter");
  await keyboard.up("Enter");
  await expectStates(editor, { a: "DONE", b: "DONE", c: "IN_PROGRESS", d: "IN_PROGRESS" });
  await expect(question(editor)).toContainText("1 of 2");
  expect(callsIn(log)).toHaveLength(1);

  await other.button("Always allow this tool").click();
  await expect(editor.answer).toBeVisible();
  expect(callsIn(log)).toHaveLength(3);

  await test.step("the other tab follows a run and can stop it, and a run needs no timer or frame", async () => {
    const before = model.order.length;
    let release = () => {};
    const until = new Promise((resolve) => (release = resolve));
    model.on("p", { deltas: [{ reasoning_content: "Hm." }], until }, "Done at last");
    const finishQ = model.hold("q");
    await editor.goToLibrary();
    await editor.import(plan("p>q>r>s"));
    await other.page.goto(editor.page.url());
    await expectStates(other, { p: "TODO", q: "TODO", r: "TODO", s: "TODO" });
    await editor.button("Approve and run").click();
    for (const tab of [editor, other]) await expect(tab.card("p")).toContainText("The model is thinking…");
    release();
    for (const tab of [editor, other]) await expect(tab.card("p")).toContainText("Done at last");

    await expect(other.card("q")).toContainText("Outcome of q");
    await other.button("Stop").click();
    await expect.poll(() => model.requestsFor("q")[0].aborted).toBe(true);
    await other.button("Resume").click();
    await expect.poll(() => model.requestsFor("q")).toHaveLength(2);

    // A hidden tab withholds both.
    await other.page.evaluate(
      () => Object.assign(window, { setTimeout: () => 0, requestAnimationFrame: () => 0 }) && null,
    );
    finishQ();
    await expect.poll(() => model.order.slice(before)).toEqual(["p", "p", "q", "q", "r", "s"]);
  });
});
