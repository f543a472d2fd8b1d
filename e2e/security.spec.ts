import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { plan } from "../src/testing/build-plan";
import { stdioServer, writeMcpConfig } from "../src/testing/mcp-servers";
import { expect, expectStates, test } from "./fixtures";

/** What a flaw that let markup into the page would try. Everything is aimed at the test's own host. */
async function expectPolicy({ page }, { port }, violations) {
  await page.getByRole("textbox", { name: "Goal" }).waitFor();
  const elsewhere = `http://localhost:${port}`;
  await page.evaluate((origin) => {
    document.body.append(
      document.createRange().createContextualFragment(
        `<base href="${origin}/"><script>window.ran = true</script><script src="${origin}/a.js"></script>
         <img src="${origin}/a.png" onerror="window.ran = true"><object data="${origin}/a.svg"></object>
         <iframe src="${origin}/"></iframe>`,
      ),
    );
    setTimeout("window.ran = true");
  }, elsewhere);
  const blocked = [
    "base-uri",
    "script-src-elem",
    "script-src-attr",
    "script-src",
    "img-src",
    "object-src",
    "frame-src",
  ];
  await expect.poll(() => violations.map((line) => line.split(" ")[0])).toEqual(expect.arrayContaining(blocked));
  expect(await page.evaluate("window.ran")).toBeUndefined();
  await page.close();
  violations.length = 0;
}

test("on a static host, the page runs and shows nothing that is not its own", async ({ hosted, host, violations }) => {
  await expectPolicy(hosted, host, violations);
});

test("no key or token is in any export, link, trace, backup or log, though the servers repeat theirs", async ({
  blank: editor,
  model,
  workspace,
  host,
  violations,
}) => {
  const { page } = editor;
  const key = "sk-canary-of-the-model";
  const seen = [];
  page.on("console", (line) => seen.push(line.text()));
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => seen.push(`${payload}`)));
  const replies = [];
  const keepReply = (response) => response.url().includes("/api/") && replies.push(response.text());
  page.on("response", keepReply);
  model.key = key;
  const notes = { ...stdioServer(), env: { NOTES_TOKEN: "canary-of-the-program" } };
  writeMcpConfig(join(workspace.home, "mcp.json"), { notes });
  const server = await workspace.serve({ ...model.env, OPENAI_API_KEY: key });
  const [, token] = server.url.split("#token=");
  model.on("a", { calls: [{ name: "whoami" }] }, { text: `Signed with ${key}.`, pieces: 1 });
  model.on("b", { status: 400, error: { message: `No plan for ${key}` } });

  await page.goto(server.url);

  await test.step("the relay carries more than six streams at once, and adds the key that the page never has", async () => {
    await editor.setSlots(12);
    await editor.import(plan("c d e f g h i j k l m n"));
    const release = model.hold("*", "Streaming");
    await editor.button("Approve and run").click();
    await expect(editor.cards.filter({ hasText: "Streaming" })).toHaveCount(12);
    release();
    await expect(editor.answer).toBeVisible();
    page.off("response", keepReply);
    const received = [...(await Promise.all(replies)), ...seen].join();
    expect(received).toContain("finish_reason");
    expect(received + (await page.evaluate(() => JSON.stringify(localStorage)))).not.toContain(key);
    await editor.goToLibrary();
  });

  await editor.import(plan("a>b", { a: { tools: ["whoami"] } }));
  await editor.button("Approve and run").click();
  await page
    .getByRole("button", { name: /^Allow once/ })
    .first()
    .click();
  await expectStates(editor, { a: "DONE", b: "ABANDONED" });

  async function keep(control) {
    const downloading = page.waitForEvent("download");
    await control.click();
    seen.push(await readFile(await (await downloading).path(), "utf8"));
  }
  const menus = page.getByRole("menu");
  const files = menus
    .last()
    .getByRole("menuitem")
    .filter({ hasNotText: /link|Copy|Save|Other formats/ });
  const openExport = () => editor.button("Export").click();
  const openOtherFormats = async () => {
    await openExport();
    await page.getByRole("menuitem", { name: "Other formats" }).press("ArrowRight");
    await expect(menus).toHaveCount(2);
  };
  let exports = 0;
  for (const open of [openExport, openOtherFormats]) {
    for (let at = 0, count = 1; at < count; at++, exports++) {
      await open();
      await files.first().waitFor();
      count = await files.count();
      await keep(files.nth(at));
      await expect(menus).toHaveCount(0);
    }
  }
  expect(exports).toBeGreaterThan(7);
  await openExport();
  await page.getByRole("menuitem", { name: "Share as a link" }).click();
  await page
    .getByRole("dialog")
    .getByRole("switch", { name: /outcome/ })
    .check();
  const inLink = async () => {
    const link = await editor.field("Link").inputValue();
    return link + inflateSync(Buffer.from(link.split(".").at(-1).slice(0, -1), "base64url"));
  };
  await expect(async () => expect(await inLink()).toContain("Signed with")).toPass();
  seen.push(await inLink());
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Timeline" }).first().click();
  await keep(editor.button("Download the log"));
  await editor.goToLibrary();
  await keep(editor.button("Back up all"));
  // The backup is the whole journal.
  for (const echo of ["NOTES_TOKEN", "Signed with", "No plan for"]) expect(seen.at(-1)).toContain(echo);

  seen.push(page.url());

  await test.step("the local server sends the page's policy with every file, and forbids framing", async () => {
    const meta = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
    const headerOf = async (path) =>
      (await page.request.get(new URL(path, page.url()).href)).headers()["content-security-policy"];
    expect(await headerOf("/")).toBe(`${meta}; frame-ancestors 'none'`);
    const worker = (await readdir("dist/assets")).find((name) => name.startsWith("import.worker"));
    expect(await headerOf(`/assets/${worker}`)).toContain("script-src 'self';");
    await expectPolicy(editor, host, violations);
  });

  server.child.kill();
  const { stdout, stderr } = await server.ended;
  seen.push(stdout, stderr.replace(server.url, ""));
  for (const text of seen) expect(text).not.toMatch(new RegExp(`canary|${token}`));
});
