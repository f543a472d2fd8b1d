import { readFile } from "node:fs/promises";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import wasm from "@resvg/resvg-wasm/index_bg.wasm?url&inline";
import bold from "pdfjs-dist/standard_fonts/LiberationSans-Bold.ttf?url&inline";
import regular from "pdfjs-dist/standard_fonts/LiberationSans-Regular.ttf?url&inline";
import { diagramSvg } from "../figures/diagram-svg";
import type { DrawDiagram } from "../sharing/word/word-file";

const bytesOf = (dataUrl: string) => Buffer.from(dataUrl.slice(dataUrl.indexOf(",") + 1), "base64");
const ready = initWasm(bytesOf(wasm));

/** Twice the size prints sharply. */
const MAX_SCALE = 2;
const MAX_SIDE = 4096;

/** A letter that the bundled font lacks. */
const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}µ]/u;
/** A font with Chinese, Japanese and Korean is too large to bundle, and WebAssembly cannot look for one. */
const SYSTEM_FONTS = [
  "C:/Windows/Fonts/msyh.ttc",
  "C:/Windows/Fonts/malgun.ttf",
  "C:/Windows/Fonts/arial.ttf",
  "/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
  "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
  "/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc",
  "/usr/share/fonts/google-noto-sans-cjk-fonts/NotoSansCJK-Regular.ttc",
  "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc",
];

/** Undefined if the diagram is broken, or this machine has no font for its labels. */
export const diagramPicture: DrawDiagram = async (source) => {
  const drawing = await diagramSvg(source, "light");
  if (!drawing) return undefined;
  const fontBuffers: Uint8Array[] = [bytesOf(regular), bytesOf(bold)];
  if (OTHER_SCRIPT.test(drawing.svg)) {
    const read = await Promise.allSettled(SYSTEM_FONTS.map((path) => readFile(path)));
    const found = read.flatMap((font) => (font.status === "fulfilled" ? [font.value] : []));
    if (found.length === 0) return undefined;
    fontBuffers.push(...found);
  }
  await ready;
  const { svg, width, height } = drawing;
  const renderer = new Resvg(svg, {
    background: "white",
    fitTo: { mode: "zoom", value: Math.min(MAX_SCALE, MAX_SIDE / Math.max(width, height)) },
    font: { fontBuffers, defaultFontFamily: "Liberation Sans", sansSerifFamily: "Liberation Sans" },
  });
  const image = renderer.render();
  const png = image.asPng();
  image.free();
  renderer.free();
  return { png, width, height };
};
