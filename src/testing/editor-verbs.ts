import type { Plan } from "../plan/schema";

interface Control<Locator> {
  click(options?: { modifiers?: "Shift"[] }): Promise<void>;
  fill(text: string): Promise<void>;
  first(): Locator;
  getByText(text: string, options: { exact: boolean }): Locator;
  waitFor(): Promise<unknown>;
}

interface Finder<Locator> {
  getByRole(role: "button" | "textbox" | "complementary", options: { name: string; exact?: boolean }): Locator;
  locator(selector: string): Locator;
  url(): string;
}

const IN_VIEW_MENU = /^(Zoom|Fit|Tidy|Fold|Compact)|minimap/i;

/** The user actions that are the same in a real browser and in the simulated DOM. */
export abstract class EditorVerbs<Page extends Finder<Locator>, Locator extends Control<Locator>> {
  constructor(readonly page: Page) {}

  abstract chooseFile(content: object | string): Promise<void>;

  /** Clicks a menu item, and returns the text of the file that it downloads. */
  abstract download(menuItem: string): Promise<string>;

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  card(id: string): Locator {
    return this.page.locator(`[data-subtask-id="${id}"]`);
  }

  get cards(): Locator {
    return this.page.locator("[data-subtask-id]");
  }

  get answer(): Locator {
    return this.page.getByRole("complementary", { name: "Answer" });
  }

  get inspector(): Locator {
    return this.page.getByRole("complementary", { name: "Inspector" });
  }

  /** Picks an entry from the More menu or the View menu, whichever has it. Zooming leaves its menu open. */
  async choose(entry: string): Promise<void> {
    await this.button(IN_VIEW_MENU.test(entry) ? "View" : "More").click();
    await this.page.locator("[role=menu]").getByText(entry, { exact: true }).click();
  }

  /** Runs a command from the palette. */
  async command(label: string): Promise<void> {
    await this.button("Search and commands").click();
    await this.page.locator("[cmdk-list] [role=option]").getByText(label, { exact: true }).click();
  }

  /** From an open plan or from the start page. */
  openSettings(): Promise<void> {
    return this.page.url().includes("#/plan/") ? this.choose("Settings") : this.button("Settings").click();
  }

  async generate(goal: string): Promise<void> {
    await this.field("Goal").fill(goal);
    await this.button("Generate plan").click();
  }

  async import(plan: object): Promise<void> {
    await this.chooseFile(plan);
    await this.cards.first().waitFor();
  }

  async export(): Promise<Plan> {
    await this.button("Export").click();
    return JSON.parse(await this.download("Plan JSON"));
  }

  async select(...ids: string[]): Promise<void> {
    for (const [index, id] of ids.entries()) await this.card(id).click({ modifiers: index > 0 ? ["Shift"] : [] });
  }
}
