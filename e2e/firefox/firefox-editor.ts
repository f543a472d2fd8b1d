import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { KeyInput, Page } from "puppeteer-core";
import { EditorVerbs } from "../../src/testing/editor-verbs";
import { expectAccessible } from "../accessibility";
import { type Control, Finder } from "./finder";

type Point = { x: number; y: number };

/** Drives the page in Firefox, with one method for each user action. */
export class FirefoxEditor extends EditorVerbs<Finder, Control> {
  constructor(
    readonly tab: Page,
    private readonly folders: { uploads: string; downloads: string },
  ) {
    super(new Finder(tab));
  }

  async chooseFile(content: object | string): Promise<void> {
    const path = this.write("plan.json", typeof content === "string" ? content : JSON.stringify(content));
    await (await this.tab.waitForSelector("input[type=file]"))?.uploadFile(path);
  }

  async attach(name: string, content: Uint8Array): Promise<void> {
    const choosing = this.tab.waitForFileChooser();
    await this.button("Attach").click();
    await (await choosing).accept([this.write(name, content)]);
  }

  async download(menuItem: string): Promise<string> {
    return `${await this.downloadBytes(menuItem)}`;
  }

  async downloadBytes(menuItem: string): Promise<Buffer> {
    const { downloads } = this.folders;
    await this.page.locator("[role=menu]").getByText(menuItem, { exact: true }).click();
    let bytes = Buffer.alloc(0);
    // Until a download has ended, its file is empty, and its bytes are in a second file.
    await expect(() => {
      const files = readdirSync(downloads);
      expect(files).toEqual([expect.not.stringMatching(/\.part$/)]);
      bytes = readFileSync(join(downloads, files[0]));
      expect(bytes.length).toBeGreaterThan(0);
      rmSync(join(downloads, files[0]));
    }).toPass({ timeout: 30_000, intervals: [100] });
    return bytes;
  }

  async goToLibrary(): Promise<void> {
    await this.page.getByRole("link", { name: "All plans" }).click();
  }

  /** Presses a key with Ctrl, or with Command on a Mac. */
  async shortcut(key: KeyInput): Promise<void> {
    const { keyboard } = this.tab;
    const modifier = process.platform === "darwin" ? "Meta" : "Control";
    await keyboard.down(modifier);
    await keyboard.press(key);
    await keyboard.up(modifier);
  }

  async drag(from: Point, to: Point): Promise<void> {
    const { mouse } = this.tab;
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 8 });
    await mouse.up();
  }

  states(): Promise<Record<string, string>> {
    return this.tab.$$eval("[data-subtask-id]", (cards) =>
      Object.fromEntries(cards.map(({ dataset }) => [dataset.subtaskId, dataset.state])),
    );
  }

  /** The arrows on the canvas, as `a>b`. */
  arrows(): Promise<string> {
    return this.tab.$$eval(".react-flow__edge", (edges) =>
      edges
        .map(({ dataset }) => dataset.id?.replace("/", ">"))
        .sort()
        .join(" "),
    );
  }

  /** The page passes axe and fits the screen, as it is and at the width of a phone. */
  async expectAccessible(): Promise<void> {
    const { tab } = this;
    const page = { evaluate: tab.evaluate.bind(tab), viewportSize: () => tab.viewport() };
    const size = tab.viewport();
    await expectAccessible({ page });
    await tab.setViewport({ width: 390, height: 844 });
    await expectAccessible({ page });
    await tab.setViewport(size);
  }

  private write(name: string, content: string | Uint8Array): string {
    const path = join(this.folders.uploads, name);
    writeFileSync(path, content);
    return path;
  }
}
