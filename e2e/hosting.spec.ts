import { pathToFileURL } from "node:url";
import { pdf } from "../src/testing/build-pdf";
import { plan } from "../src/testing/build-plan";
import { EditorPage } from "../src/testing/editor-page";
import {
  chooseModel,
  expect,
  expectAccessibleInBothThemes,
  expectStates,
  secondTab,
  storeModel,
  test,
} from "./fixtures";

/** Browsers trust loopback names as they do HTTPS. Under any other name, the same server is plain HTTP. */
const PLAIN_HTTP = "planvas.test";

test("the main job asks nothing of any host but the page's folder and the chosen endpoint", async ({
  blank: editor,
  context,
  host,
  model,
}) => {
  const { page } = editor;
  const asked = [];
  context.on("request", (request) => asked.push(request.url()));
  page.on("websocket", (socket) => asked.push(socket.url()));
  const image = `http://127.0.0.1:${host.port}/elsewhere/pixel.png`;
  const answer = [
    `Привет ![A chart](${image}) <img src="${image}"> $x^2$ and \\(\\includegraphics{${image}}\\)`,
    `~~~mermaid\n%%{init: {"themeCSS": "@import url(${image});"}}%%\nflowchart LR\nA["<img src='${image}'>"] --> B\n~~~`,
    "~~~python\nimport math # A comment\n~~~",
    `${"| A wide column ".repeat(12)}|\n${"|-".repeat(12)}|`,
  ];
  const expectDrawn = async () => {
    await expect(page.locator("math")).toHaveText(/^x2/);
    await expect(page.locator("pre span").first()).toHaveText("import");
    await expect(page.getByRole("img", { name: "Diagram" })).not.toHaveJSProperty("naturalWidth", 0);
    await expect(page.getByRole("group", { name: "Table" })).toHaveAttribute("tabindex", "0");
    await expect.poll(() => page.evaluate("document.fonts.check('italic 1em KaTeX_Math')")).toBe(true);
  };
  model.on("plan", JSON.stringify(plan("x>y"))).on("b", answer.join("\n\n"));
  host.fallsBack = true;
  const folder = host.publish("/deep/in a/földer/v1.2/");

  await page.goto(folder);
  await chooseModel(editor, model);
  await editor.field("Goal").evaluate(
    (target, bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "规则.pdf"));
      target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [...Buffer.from(pdf(["禁止生火。"]))],
  );
  await expect(page.getByRole("list", { name: "Documents" })).toContainText("规则.pdf");
  await editor.generate("Plan a picnic");
  await editor.button("Approve and run").waitFor();
  expect((await editor.export()).attachedDocuments).toEqual([{ name: "规则.pdf", text: "禁止生火。" }]);
  await editor.goToLibrary();
  await editor.import(plan("a>b"));
  await editor.button("Approve and run").click();
  await expect(editor.answer).toContainText("Image: A chart");
  await expectDrawn();
  await expectAccessibleInBothThemes(editor);
  await editor.button("Download").click();
  await editor.download("Markdown");
  await editor.button("Download").click();
  const saved = await editor.download("Web page");
  await page.reload();
  await expect(editor.answer).toBeVisible();
  await page.goto("about:blank");
  await page.setContent(saved);
  await expect(page.getByText("Image: A chart")).toBeVisible();
  await expectDrawn();

  expect(asked.filter((url) => !url.startsWith(folder) && !url.startsWith(`${model.url}/`))).toEqual([]);
  // The record does reach as far as fonts, the worker and the model.
  for (const kind of [/\.woff2$/, /worker/, /chat\/completions$/])
    expect(asked).toContainEqual(expect.stringMatching(kind));
});

test("on plain HTTP, with a folder's last slash dropped, a run outlasts a reload and has one tab", async ({
  blank: editor,
  host,
  model,
}) => {
  const { page } = editor;
  await test.step("a reload shows the run as interrupted, Resume finishes it, and the answer copies", async () => {
    Object.assign(host, { dropsLastSlash: true, fallsBack: true });
    await page.goto(host.publish("/planvas/", PLAIN_HTTP));
    expect(await page.evaluate("[isSecureContext, 'locks' in navigator]")).toEqual([false, false]);
    await chooseModel(editor, model);
    await editor.import(plan("a>b"));
    const finishB = model.hold("b", "The **answer**");
    await editor.button("Approve and run").click();
    await expect(editor.card("b")).toContainText("answer");
    await page.reload();
    await expect(page.getByText("The run was interrupted")).toBeVisible();
    await expectStates(editor, { a: "DONE", b: "TODO" });
    await expect(editor.card("a")).toHaveCSS("font-family", /Inter/);

    finishB();
    await editor.button("Resume").click();
    await editor.button("Copy").click();
    expect(model.order).toEqual(["a", "b", "b"]);
    await expect.poll(() => page.evaluate("indexedDB.databases()")).toMatchObject([{ name: "planvas" }]);
    await editor.goToLibrary();
    await editor.field("Goal").press("ControlOrMeta+v");
    await expect(editor.field("Goal")).toHaveValue("The **answer**");
  });

  model.requests.length = 0;
  await editor.import(plan("a>b"));
  const [early, late] = [await secondTab(editor), await secondTab(editor)];
  const [finishA, finishB] = [model.hold("a"), model.hold("b")];

  await test.step("of several tabs that start it at the same moment, one runs it", async () => {
    const tabs = [editor, early, late];
    for (const tab of tabs) {
      await tab.button("Approve and run").evaluate((button) => {
        window.starter = Object.assign(new BroadcastChannel("go"), { onmessage: () => button.click() });
      });
    }
    await editor.page.evaluate(() => new BroadcastChannel("go").postMessage(null));
    for (const tab of tabs) await expect(tab.card("a")).toContainText("Outcome of a");
    finishA();
    for (const tab of tabs) await expect(tab.card("b")).toContainText("Outcome of b");
    expect(model.order).toEqual(["a", "b"]);
  });

  await test.step("any tab can stop it", async () => {
    // Any tab may have won, so only the second Stop is sure to come from a follower.
    for (const calls of [1, 2]) {
      await early.button("Stop").click();
      await expect.poll(() => model.requestsFor("b").at(-1).aborted).toBe(true);
      await editor.button("Resume").click();
      await expect.poll(() => model.requestsFor("b")).toHaveLength(calls + 1);
    }
  });

  await test.step("Resume is offered only when the runner closes", async () => {
    await late.page.reload();
    await late.button("Stop").waitFor();
    // A tab that goes while it waits for the lock must neither take it nor hold up the others.
    await early.page.close();
    await late.export();
    await expectStates(late, { a: "DONE", b: "IN_PROGRESS" });

    await editor.page.close();
    await expect(late.page.getByText("The run was interrupted")).toBeVisible();
    finishB();
    await late.button("Resume").click();
    await expect(late.answer).toBeVisible();
    expect(model.order).toEqual(["a", "b", "b", "b", "b"]);
  });
});

test("two copies on one origin share their plans, and one follows the other's run", async ({
  blank: editor,
  host,
  model,
}) => {
  const { page } = editor;
  await storeModel(editor, model);

  await test.step("a link from the command says that it needs the local server, and its token goes nowhere", async () => {
    host.fallsBack = true;
    const sent = [];
    page.on("request", (request) => sent.push(request.headers()));
    await page.goto(`${host.publish("/one/")}#token=a-secret&file`);
    await expect(page.getByRole("alert")).toContainText("needs Planvas running on your computer");
    expect(JSON.stringify([sent, page.url(), await page.evaluate("({ ...localStorage })")])).not.toContain("a-secret");
  });

  await editor.import(plan("a"));
  const finishA = model.hold("a");
  await editor.button("Approve and run").click();
  const copy = new EditorPage(await page.context().newPage());

  await test.step("a copy with one of its files missing says so, and Reload mends it", async () => {
    host.lacks = /EditorScreen/;
    await copy.page.goto(`${host.publish("/another/")}index.html`);
    await copy.page.getByRole("link", { name: /Test plan/ }).click();
    await expect(copy.page.getByText("cannot show this screen")).toBeVisible();
    host.lacks = undefined;
    await copy.button("Reload").click();
  });

  await copy.button("Stop").waitFor();
  finishA();
  await expect(copy.answer).toContainText("Outcome of a");
  expect(model.order).toEqual(["a"]);
});

test.describe("where it cannot start, the page says why", () => {
  test("opened as a file, or at an address that is not its folder", async ({ page, host }) => {
    await page.goto(pathToFileURL("dist/index.html").href);
    await expect(page.getByText("cannot run from a file")).toBeVisible();
    host.fallsBack = true;
    await page.goto(`${host.publish("/planvas/")}no/such/page`);
    await expect(page.getByText("could not load its files")).toBeVisible();
  });

  test.describe(() => {
    test.use({ javaScriptEnabled: false });

    test("with scripts off", async ({ page, host }) => {
      await page.goto(host.publish("/planvas/"));
      await expect(page.locator("body")).toHaveText(
        /^Planvas needs JavaScript[^.]*\.[^.]*\.\s+Planvas 需要 JavaScript。[^。]*。$/,
        { useInnerText: true },
      );
    });
  });
});
