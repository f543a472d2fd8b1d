import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";

/** Call it straight from a click or a key, or the browser will refuse. */
export async function copyText(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);

  // A page on plain HTTP has no `navigator.clipboard`.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Refusal(msg("The browser does not let this page copy. Select the text and copy it yourself."));
}

/** For the Paste menu item. Pasting by keyboard needs no permission, since its event carries the text. */
export async function readText(): Promise<string> {
  try {
    return await navigator.clipboard.readText();
  } catch {
    throw new Refusal(msg("The browser does not let this page read the clipboard. Paste with the keyboard instead."));
  }
}
