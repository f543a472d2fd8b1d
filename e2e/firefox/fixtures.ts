import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { launch } from "puppeteer-core";
import { findFirefox, NO_BACKGROUND_TRAFFIC } from "../../scripts/firefox";
import { test as base, DESKTOP, expect } from "../fixtures";
import { FirefoxEditor } from "./firefox-editor";

/** The same fixtures as in Chromium, in a Firefox with a new profile, driven by WebDriver BiDi. */
export const test = base.extend({
  /** What the content security policy blocked. Whatever a test leaves in it fails that test. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async violations({}, use) {
    const violations = [];
    await use(violations);
    expect(violations).toEqual([]);
  },

  /** Not yet at any address. An uncaught error in it fails the test. */
  async blank({ workspace, violations, locale, colorScheme }, use, info) {
    const downloads = join(workspace.dir, "downloads");
    mkdirSync(downloads);
    const browser = await launch({
      browser: "firefox",
      executablePath: findFirefox(),
      defaultViewport: DESKTOP,
      timeout: 90_000,
      extraPrefsFirefox: {
        ...NO_BACKGROUND_TRAFFIC,
        "browser.download.folderList": 2,
        "browser.download.dir": downloads,
        "browser.download.alwaysOpenPanel": false,
        "intl.accept_languages": locale,
        "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
        "ui.prefersReducedMotion": 1,
      },
    });
    const errors = [];
    try {
      const tab = await browser.newPage();
      tab.on("pageerror", (error) => errors.push(error));
      tab.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && violations.push(line.text()));
      await tab.evaluateOnNewDocument(() =>
        addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, sourceFile }) =>
          console.error(`Content Security Policy: ${effectiveDirective} blocked ${blockedURI} in ${sourceFile}`),
        ),
      );
      await use(new FirefoxEditor(tab, { uploads: workspace.dir, downloads }));
      if (info.status === "failed") await tab.screenshot({ path: info.outputPath("failure.png") });
    } finally {
      await browser.close();
    }
    expect(errors).toEqual([]);
  },
});
