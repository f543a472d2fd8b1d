import { setTimeout as sleep } from "node:timers/promises";
import * as happyDom from "happy-dom";
import { asLocator, getByLabelSelector, getByRoleSelector, getByTextSelector, getByTitleSelector, Ivya } from "ivya";
import { cssEscape, getAriaChecked, getAriaDisabled } from "ivya/utils";
import { displayOf } from "./layout";
import type { Tab } from "./tab";

// Ivya is Playwright's selector engine, and looks for these among the globals. All windows share them.
const { Node, Element, HTMLFormElement, HTMLIFrameElement, HTMLInputElement } = happyDom;
Object.assign(globalThis, {
  Node,
  Element,
  HTMLFormElement,
  HTMLIFrameElement,
  HTMLInputElement,
  CSS: { escape: cssEscape },
});
const engine = Ivya.create({ browser: "webkit", exact: false });

const TIMEOUT_MS = 15_000;

export async function retry<Result>(attempt: () => Result): Promise<Result> {
  const end = Date.now() + TIMEOUT_MS;
  for (let wait = 2; ; wait = Math.min(2 * wait, 40)) {
    try {
      return attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
    await sleep(wait);
  }
}

export function isVisible(element: HTMLElement): boolean {
  const parent = element.parentElement;
  const folded = parent?.matches("details:not([open])") && element.localName !== "summary";
  return !folded && displayOf(element) !== "none" && (!parent || isVisible(parent));
}

type Text = string | RegExp;

/** The part of Playwright's `Locator` that needs no layout. Each use queries the elements again, and waits for them. */
export class Locator {
  private readonly tab: Tab;

  constructor(
    tab: Tab | undefined,
    private readonly selector: string,
  ) {
    this.tab = tab ?? (this as unknown as Tab);
  }

  locator(selector: string): Locator {
    return new Locator(this.tab, this.selector ? `${this.selector} >> ${selector}` : selector);
  }

  getByRole(...args: Parameters<typeof getByRoleSelector>): Locator {
    return this.locator(getByRoleSelector(...args));
  }

  getByText(text: Text, options?: { exact: boolean }): Locator {
    return this.locator(getByTextSelector(text, options));
  }

  getByLabel(text: Text, options?: { exact: boolean }): Locator {
    return this.locator(getByLabelSelector(text, options));
  }

  getByTitle(text: Text): Locator {
    return this.locator(getByTitleSelector(text));
  }

  filter({ hasText }: { hasText: Text }): Locator {
    return this.locator(getByTextSelector(hasText).replace("internal:text", "internal:has-text"));
  }

  nth(index: number): Locator {
    return this.locator(`nth=${index}`);
  }

  first(): Locator {
    return this.nth(0);
  }

  last(): Locator {
    return this.nth(-1);
  }

  /** The current matches, without waiting. */
  elements(): HTMLElement[] {
    return engine.queryLocatorSelectorAll(this.selector, this.tab.window.document) as HTMLElement[];
  }

  /** The only current match, without waiting. */
  element(): HTMLElement {
    const [element, ...others] = this.elements();
    if (element && others.length === 0) return element;
    const found = element ? `${others.length + 1} elements` : "nothing";
    throw new Error(`${this} matches ${found}. The page says: ${this.tab.window.document.body.textContent}`);
  }

  waitFor(): Promise<HTMLElement> {
    return retry(() => this.visible());
  }

  async click({ modifiers = [] }: { modifiers?: string[] } = {}): Promise<void> {
    const target = await this.usable();
    await this.tab.act(async (user) => {
      for (const key of modifiers) await user.keyboard(`{${key}>}`);
      await user.click(target);
      for (const key of modifiers) await user.keyboard(`{/${key}}`);
    });
  }

  async rightClick(): Promise<void> {
    const target = await this.usable();
    await this.tab.act((user) => user.pointer({ target, keys: "[MouseRight]" }));
  }

  async selectText(): Promise<void> {
    const target = await this.waitFor();
    await this.tab.act(() => this.tab.window.document.getSelection()?.selectAllChildren(target));
  }

  async dblclick(): Promise<void> {
    const target = await this.usable();
    await this.tab.act((user) => user.dblClick(target));
  }

  async check(checked = true): Promise<void> {
    if (getAriaChecked(await this.waitFor()) !== checked) await this.click();
  }

  uncheck(): Promise<void> {
    return this.check(false);
  }

  /** Replaces a field's text in one input event. */
  async fill(text: string): Promise<void> {
    const field = (await this.usable()) as HTMLInputElement;
    await this.tab.act(async (user) => {
      field.focus();
      await user.keyboard("{Control>}a{/Control}");
      await (text ? user.paste(text) : user.keyboard("{Delete}"));
    });
  }

  async selectOption(option: string): Promise<void> {
    const select = (await this.usable()) as HTMLSelectElement;
    const chosen = await retry(() => {
      const found = [...select.options].find(({ value, text }) => value === option || text === option);
      if (!found) throw new Error(`${this} has no option “${option}”.`);
      return found;
    });
    await this.tab.act((user) => user.selectOptions(select, chosen));
  }

  async focus(): Promise<void> {
    (await this.usable()).focus();
  }

  async blur(): Promise<void> {
    (await this.waitFor()).blur();
  }

  async press(chord: string): Promise<void> {
    await this.focus();
    await this.tab.keyboard.press(chord);
  }

  /** Dispatches only the event, so the focus does not move. */
  async dispatchEvent(type: string, fields: object = {}): Promise<void> {
    const { KeyboardEvent, MouseEvent } = this.tab.window;
    const event = new (type.startsWith("key") ? KeyboardEvent : MouseEvent)(type, { bubbles: true, cancelable: true });
    (await this.waitFor()).dispatchEvent(Object.assign(event, fields));
  }

  toString(): string {
    return asLocator("javascript", this.selector);
  }

  private visible(): HTMLElement {
    const element = this.element();
    if (!isVisible(element)) throw new Error(`${this} is hidden.`);
    return element;
  }

  /** Lets the page settle first, since an element that has just appeared may still be replaced or lose the focus. */
  private async usable(): Promise<HTMLElement> {
    const element = await retry(() => this.enabled());
    await this.tab.settle();
    return element.isConnected ? element : this.usable();
  }

  private enabled(): HTMLElement {
    const element = this.visible();
    if (getAriaDisabled(element)) throw new Error(`${this} is disabled.`);
    // A modal dialog or menu turns the pointer off on the body, and on again for itself.
    const { style } = element.closest<HTMLElement>("[style*=pointer-events], .pointer-events-auto") ?? element;
    if (style.pointerEvents === "none") throw new Error(`${this} is behind a dialog or a menu.`);
    return element;
  }
}
