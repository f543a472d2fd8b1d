import { toHtml } from "hast-util-to-html";
import { h } from "hastscript";
import { t } from "../base/i18n";
import { diagramSvg } from "./diagram-svg";

/** A wide diagram shrinks to fit, but only so far. Then it scrolls, so that its labels can still be read. */
const MIN_SCALE = 0.6;

/** A diagram as an image for each theme. In an image, SVG can run no script, load nothing and style nothing else. */
export async function diagramHtml(source: string): Promise<string | undefined> {
  const light = await diagramSvg(source, "light");
  const dark = light && (await diagramSvg(source, "dark"));
  if (!light || !dark) return undefined;
  const { width, height } = light;
  return toHtml(
    h("picture", [
      h("source", { media: "screen and (prefers-color-scheme: dark)", srcset: urlOf(dark.svg) }),
      h("img", {
        src: urlOf(light.svg),
        alt: t("Diagram. Its source follows."),
        width: Math.ceil(width),
        height: Math.ceil(height),
        style: `--least:${Math.round(width * MIN_SCALE)}px`,
      }),
    ]),
  );
}

function urlOf(svg: string): string {
  return `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;
}
