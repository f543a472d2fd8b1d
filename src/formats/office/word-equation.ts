import { child, childrenNamed, valueAt, type XmlElement } from "./xml";

/** A Word equation in LaTeX's notation. Its symbols stay as the Unicode characters that they are. */
export function equationText(element: XmlElement | undefined): string {
  if (!element) return "";
  const part = (name: string) => equationText(child(element, name));
  const parts = (name: string, separator: string) => childrenNamed(element, name).map(equationText).join(separator);
  const setting = (name: string) => valueAt(element, `${element.name}Pr`, name);
  const script = (mark: string, name: string) => part(name).replace(/.+/s, (text) => `${mark}{${text}}`);
  const scripts = () => script("_", "sub") + script("^", "sup");
  switch (element.name) {
    case "t":
      return element.text;
    case "del":
      return "";
    case "f":
      return `\\frac{${part("num")}}{${part("den")}}`;
    case "sSub":
    case "sSup":
    case "sSubSup":
      return part("e") + scripts();
    case "sPre":
      return `{}${scripts()}${part("e")}`;
    case "rad":
      return `\\sqrt${part("deg").replace(/.+/s, "[$&]")}{${part("e")}}`;
    case "nary":
      return `${setting("chr") ?? "∫"}${scripts()} ${part("e")}`;
    case "d":
      return `${setting("begChr") ?? "("}${parts("e", setting("sepChr") ?? "|")}${setting("endChr") ?? ")"}`;
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "limLow":
      return part("e") + script("_", "lim");
    case "limUpp":
      return part("e") + script("^", "lim");
    case "acc":
      return part("e") + (setting("chr") ?? "\u0302");
    case "bar":
      return `\\${setting("pos") === "top" ? "over" : "under"}line{${part("e")}}`;
    case "m":
      return `\\begin{matrix}${parts("mr", " \\\\ ")}\\end{matrix}`;
    case "mr":
      return parts("e", " & ");
    case "eqArr":
      return parts("e", " \\\\ ");
    default:
      return element.children.map(equationText).join("");
  }
}
