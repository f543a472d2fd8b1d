import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { EditorVerbs } from "./editor-verbs";

/** Drives the page in a real browser, with one method for each user action. */
export class EditorPage extends EditorVerbs<Page, Locator> {
  /** Sends a message to the plan's conversation. */
  async say(text: string) {
    await this.field("Talk to the plan").fill(text);
    await this.field("Talk to the plan").press("Enter");
  }

  async chooseFile(content: object | string): Promise<void> {
    const buffer = Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
    await this.page
      .locator("input[type=file]")
      .setInputFiles({ name: "plan.json", mimeType: "application/json", buffer });
  }

  async download(menuItem: string): Promise<string> {
    const downloading = this.page.waitForEvent("download");
    await this.page.getByRole("menuitem", { name: menuItem }).click();
    return readFile(await (await downloading).path(), "utf8");
  }

  async setSlots(slots: number): Promise<void> {
    await this.openSettings();
    await this.page.getByText("Limits").click();
    await this.field("Calls at once").fill(`${slots}`);
    await this.button("Save").click();
    await this.page.getByRole("dialog").waitFor({ state: "hidden" });
  }

  /** By the page's own clock, the milliseconds from a click on a control, or a button by its name, until something matches `selector`. */
  async timeClick(control: Locator | string, selector: string): Promise<number> {
    await this.page.evaluate(`window.timing = new Promise((resolve) => {
      addEventListener("click", ({ timeStamp }) => {
        new MutationObserver((_, observer) => {
          if (!document.querySelector(${JSON.stringify(selector)})) return;
          observer.disconnect();
          resolve(performance.now() - timeStamp);
        }).observe(document.body, { childList: true, subtree: true });
      }, { capture: true, once: true });
    }); null`);
    await (typeof control === "string" ? this.button(control) : control).click();
    return this.page.evaluate("timing");
  }

  async goToLibrary(): Promise<void> {
    await this.page.getByRole("link", { name: "All plans" }).click();
  }

  /** Zoomed out, a large plan's cards show only their names. This uses the keyboard to zoom in on one with no dependencies. */
  async closeInOn(id: string): Promise<void> {
    await this.card(id).click();
    await this.page.keyboard.press("ArrowLeft");
    await this.card(id).locator(".source").waitFor();
  }

  async selectArrow(from: string, to: string): Promise<void> {
    await this.page.locator(`.react-flow__edge[data-id="${from}/${to}"]`).click({ force: true });
  }

  /** Drags an arrow from one card to another card or a point. The caller releases the mouse. */
  async drawArrow(from: string, to: string | { x: number; y: number }): Promise<void> {
    await this.card(from).locator(".source").hover();
    await this.page.mouse.down();
    const { x, y } = typeof to === "string" ? await this.centreOf(to) : to;
    await this.page.mouse.move(x, y, { steps: 6 });
  }

  async centreOf(id: string): Promise<{ x: number; y: number }> {
    return this.card(id).evaluate((card) => {
      const { x, y, width, height } = card.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    });
  }

  states(): Promise<Record<string, string>> {
    return this.cards.evaluateAll((cards) =>
      Object.fromEntries(cards.map(({ dataset }) => [dataset.subtaskId, dataset.state])),
    );
  }

  /** The arrows on the canvas, as `a>b`. */
  arrows(): Promise<string> {
    return this.page.locator(".react-flow__edge").evaluateAll((edges) =>
      edges
        .map(({ dataset }) => dataset.id?.replace("/", ">"))
        .sort()
        .join(" "),
    );
  }
}
