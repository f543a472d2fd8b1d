import { test as base, expect } from "@playwright/test";
import { Workspace } from "../src/testing/command";
import { EditorPage } from "../src/testing/editor-page";
import { ModelServer } from "../src/testing/model-server";
import { StaticHost } from "../src/testing/static-host";

export {
  DESKTOP,
  expectAccessible,
  expectAccessibleInBothThemes,
  expectAccessibleInEveryLook,
  PHONE,
} from "./accessibility";
export { expect };

export const test = base.extend({
  /** What the content security policy blocked, in any tab. Whatever a test leaves in it fails that test. */
  violations: [
    async ({ context }, use) => {
      const violations = [];
      // The browser's own message covers workers, but there is none for an `eval` whose error is caught.
      context.on("console", (line) => /Content Security Policy/i.test(line.text()) && violations.push(line.text()));
      await context.addInitScript(() =>
        addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, sourceFile }) =>
          reportViolation(`${effectiveDirective} blocked ${blockedURI} in ${sourceFile}`),
        ),
      );
      await context.exposeFunction("reportViolation", (violation) => violations.push(violation));
      await use(violations);
      expect(violations).toEqual([]);
    },
    { auto: true },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async model({}, use) {
    const model = await ModelServer.start();
    await use(model);
    model.close();
  },

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  async workspace({}, use, { project }) {
    // Only a real model needs TLS, and reading extra certificates slows the start of each command.
    if (project.name !== "live") delete process.env.NODE_EXTRA_CA_CERTS;
    const workspace = new Workspace(project.name !== "live");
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

  // biome-ignore lint/correctness/noEmptyPattern: as above.
  async host({}, use) {
    const host = await StaticHost.start();
    await use(host);
    host.close();
  },

  /** From a folder of a plain web host, with no model set. It costs no process, so prefer it to `editor`. */
  async hosted({ blank, host }, use) {
    await blank.page.goto(host.publish("/a/folder/"));
    await use(blank);
  },
});

export function expectStates(editor, states) {
  return expect.poll(() => editor.states()).toEqual(states);
}

export function expectArrows(editor, arrows) {
  return expect.poll(() => editor.arrows()).toBe(arrows);
}

/** No part of the page that floats, such as the minimap or a message, lies on the visible part of a card. */
export async function expectNothingOverCards({ page }) {
  const covering = () =>
    page.locator(".react-flow").evaluate((canvas) => {
      const boxes = (selector) => [...document.querySelectorAll(selector)].map((one) => one.getBoundingClientRect());
      const meet = (...all) => {
        const edges = (side) => all.map((box) => box[side]);
        const shares = (start, end) => Math.max(...edges(start)) < Math.min(...edges(end));
        return shares("left", "right") && shares("top", "bottom");
      };
      const [view, cards] = [canvas.getBoundingClientRect(), boxes("[data-subtask-id]")];
      return [...document.querySelectorAll(".floating, .react-flow__panel, button:not(.react-flow__viewport *)")]
        .filter((one) => cards.some((card) => meet(view, card, one.getBoundingClientRect())))
        .map(({ ariaLabel, textContent }) => ariaLabel ?? textContent);
    });
  await expect.poll(covering).toEqual([]);
}

/** Sets the model of a page from a plain web host, as its Settings would. It holds from the next load. */
export function storeModel({ page }, { url, key }) {
  const settings = { baseUrl: url, plannerModel: "big", executorModel: "small" };
  const saved = JSON.stringify({ version: 1, settings, keys: key ? { [url]: key } : {} });
  // A blank page has no storage.
  return page.addInitScript((text) => origin !== "null" && localStorage.setItem("planvas.settings", text), saved);
}

export async function chooseModel(editor, model) {
  const { page } = editor;
  await editor.openSettings();
  await page.getByLabel("Other URL").check();
  await page.getByLabel("Base URL").fill(model.url);
  await page.getByLabel("Base URL").blur();
  await page.getByRole("combobox", { name: "Planner model" }).selectOption("big");
  await page.getByRole("combobox", { name: "Executor model" }).selectOption("small");
  await editor.button("Save").click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
}

export async function secondTab({ page }) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  return new EditorPage(other);
}

/** As a browser does when it blocks a site's data. It holds from the next load. */
export function denyStorage(page) {
  return page.addInitScript(() => {
    const deny = () => {
      throw new DOMException("Access is denied for this document.", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get: deny });
    IDBFactory.prototype.open = deny;
    LockManager.prototype.request = async () => deny();
  });
}
