import { EditorVerbs } from "../editor-verbs";
import { type Locator, retry } from "./locator";
import { Tab } from "./tab";

type Files = Record<string, string>;

const filesOf = (files: Files) => Object.entries(files).map(([name, text]) => new File([text], name));

/** Drives the real app without a browser. It has the same methods as `EditorPage`. */
export class DomEditor extends EditorVerbs<Tab, Locator> {
  /** Sends a message to the plan's conversation. */
  async say(text: string): Promise<void> {
    await this.field("Talk to the plan").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async chooseFile(content: object | string): Promise<void> {
    const input = await retry(() => this.page.locator("input[type=file]").element());
    this.give(input, { "plan.json": typeof content === "string" ? content : JSON.stringify(content) });
  }

  async pickFiles(button: string, files: Files): Promise<void> {
    this.page.fileChooser = undefined;
    await this.button(button).click();
    if (!this.page.fileChooser) throw new Error(`“${button}” opened no file picker.`);
    this.give(this.page.fileChooser, files);
  }

  dropFiles(target: Locator, files: Files): Promise<void> {
    return target.dispatchEvent("drop", { dataTransfer: { files: filesOf(files), types: ["Files"] } });
  }

  /** Clicks a menu item or other control, and returns the text of the file that it downloads. */
  async download(item: string | Locator): Promise<string> {
    const { downloads } = this.page.profile;
    const before = downloads.length;
    await (typeof item === "string" ? this.page.getByRole("menuitem", { name: item }) : item).click();
    return retry(() => {
      const text = downloads[before];
      if (!text) throw new Error(`${item} saved no file.`);
      return text;
    });
  }

  async goToLibrary(): Promise<void> {
    await this.page.getByRole("link", { name: "All plans" }).click();
    await this.button("Generate plan").waitFor();
  }

  async secondTab(): Promise<DomEditor> {
    const other = new Tab(this.page.profile);
    await other.goto(this.page.url());
    return new DomEditor(other);
  }

  states(): Record<string, string> {
    return Object.fromEntries(this.cards.elements().map(({ dataset }) => [dataset.subtaskId, dataset.state]));
  }

  /** The arrows on the canvas, as `a>b`. */
  arrows(): string {
    const edges = this.page.locator(".react-flow__edge").elements();
    return edges
      .map(({ dataset }) => dataset.id?.replace("/", ">"))
      .sort()
      .join(" ");
  }

  private give(input: HTMLElement, files: Files): void {
    Object.defineProperty(input, "files", { value: filesOf(files), configurable: true });
    input.dispatchEvent(new this.page.window.Event("change", { bubbles: true }));
  }
}
