import { once } from "node:events";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { test as base, expect } from "@playwright/test";
import { Hono } from "hono";
import { Workspace } from "../src/testing/command";
import { EditorPage } from "../src/testing/editor-page";
import { ModelServer } from "../src/testing/model-server";

export { expect };

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async model({}, use) {
    const model = await ModelServer.start();
    await use(model);
    model.close();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  async workspace({}, use) {
    const workspace = new Workspace();
    await use(workspace);
    await workspace.close();
  },

  /** Not yet at any address. An uncaught error in it fails the test. */
  async blank({ page }, use) {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(new EditorPage(page));
    expect(errors).toEqual([]);
  },

  /** Served by the command, with the scripted model set. */
  async editor({ blank, model, workspace }, use) {
    await blank.page.goto((await workspace.serve(model.env)).url);
    await use(blank);
  },

  /** From a folder of a plain web host, with no model set. */
  async hosted({ blank }, use) {
    const files = serveStatic({ root: "dist", rewriteRequestPath: (path) => path.replace("/a/folder", "") });
    const host = serve({
      fetch: new Hono().use("/a/folder/*", files).fetch,
      hostname: "127.0.0.1",
      port: 0,
      overrideGlobalObjects: false,
    });
    await once(host, "listening");
    await blank.page.goto(`http://127.0.0.1:${host.address().port}/a/folder/`);
    await use(blank);
    host.close().closeAllConnections();
  },
});

export function expectStates(editor, states) {
  return expect.poll(() => editor.states()).toEqual(states);
}

export function expectArrows(editor, arrows) {
  return expect.poll(() => editor.arrows()).toBe(arrows);
}

export async function secondTab({ page }) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  return new EditorPage(other);
}
