// The package ships no declarations. These cover the part that xml.ts uses.
declare module "saxen" {
  export class Parser {
    on(event: "openTag", handle: (name: string, attributes: () => Record<string, string>) => void): this;
    on(event: "closeTag", handle: () => void): this;
    on(event: "text" | "cdata", handle: (text: string) => void): this;
    /** Throws if the XML is not well formed. */
    parse(xml: string): void;
  }
}
