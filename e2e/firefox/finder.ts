import { expect } from "@playwright/test";
import type { ElementHandle, Page } from "puppeteer-core";

type Scope = () => Promise<(Page | ElementHandle)[]>;

/** As much of Playwright's way to find things as the editor's verbs use. Roles and names are Firefox's own. */
export class Finder {
  constructor(
    readonly tab: Page,
    protected readonly scope: Scope = async () => [tab],
    protected readonly description = "page",
  ) {}

  locator(selector: string): Control {
    const find = async () => (await Promise.all((await this.scope()).map((root) => root.$$(selector)))).flat();
    return new Control(this.tab, find, `${this.description} › ${selector}`);
  }

  /** The name must match in full. */
  getByRole(role: string, { name }: { name: string }): Control {
    return this.locator(`::-p-aria([name="${name}"][role="${role}"])`);
  }

  /** The innermost elements that have this text. */
  getByText(text: string, { exact = false } = {}): Control {
    const test = exact ? `normalize-space(.)="${text}"` : `contains(., "${text}")`;
    return this.locator(`xpath/.//*[${test}][not(*[${test}])]`);
  }

  url(): string {
    return this.tab.url();
  }
}

export class Control extends Finder {
  first(): Control {
    return new Control(this.tab, async () => (await this.scope()).slice(0, 1), this.description);
  }

  async count(): Promise<number> {
    return (await this.scope()).length;
  }

  /** The first match that is visible, once there is one. */
  async waitFor(): Promise<ElementHandle> {
    let found: ElementHandle | undefined;
    const look = async () => {
      for (const element of (await this.scope()) as ElementHandle[]) if (await element.isVisible()) found ??= element;
      expect(found, this.description).toBeDefined();
    };
    await expect(look).toPass({ timeout: 45_000, intervals: [50, 100, 250] });
    return found as ElementHandle;
  }

  async box() {
    return (await (await this.waitFor()).boundingBox()) as { x: number; y: number; width: number; height: number };
  }

  async centre(): Promise<{ x: number; y: number }> {
    const { x, y, width, height } = await this.box();
    return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  }

  /** It waits until the element is enabled and at rest. */
  async click({ modifiers = [] }: { modifiers?: "Shift"[] } = {}): Promise<void> {
    const element = await this.waitFor();
    for (const key of modifiers) await this.tab.keyboard.down(key);
    await element.asLocator().click();
    for (const key of modifiers) await this.tab.keyboard.up(key);
  }

  /** Types over its text. */
  async fill(text: string): Promise<void> {
    const field = await this.waitFor();
    await field.evaluate((element) => (element as HTMLInputElement).select());
    await field.type(text);
  }
}
