import { renderToString } from "katex";
import { mendedTex } from "./mended-tex";

/** Macros can multiply a short formula into more elements than a page can lay out in time. */
const MAX_HTML_LENGTH = 200_000;
const MAX_SIZE_EM = 20;

/** A formula as HTML for the eye and MathML for screen readers. It needs `FORMULA_STYLES`. */
export function formulaHtml(tex: string, displayMode: boolean): string | undefined {
  try {
    const html = renderToString(mendedTex(tex), {
      displayMode,
      strict: false,
      maxSize: MAX_SIZE_EM,
      // Asked for `\href`, `\includegraphics` and the commands that set HTML attributes.
      trust() {
        throw new Error("A formula may not link to anything or load anything.");
      },
    });
    return html.length <= MAX_HTML_LENGTH ? html : undefined;
  } catch {
    return undefined;
  }
}
