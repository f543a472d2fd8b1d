import type { Drawing } from "../sharing/canvas-svg";

/** Mobile Safari's limits, which are the lowest. A canvas over a browser's limit is silently blank. */
const CANVAS_LIMIT = { side: 16_384, pixels: 4096 * 4096 };
const MAX_SCALE = 2;

/** A drawing as a PNG, at twice its size or as near to that as every browser can do. */
export async function rasterise(
  { svg, width, height }: Drawing,
  background = "transparent",
): Promise<{ png: Blob; scale: number }> {
  const scale = Math.min(
    MAX_SCALE,
    CANVAS_LIMIT.side / Math.max(width, height),
    Math.sqrt(CANVAS_LIMIT.pixels / (width * height)),
  );
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const pixels = (length: number) => Math.max(1, Math.floor(length * scale));
  const canvas = new OffscreenCanvas(pixels(width), pixels(height));
  const context = canvas.getContext("2d");
  if (context) {
    context.fillStyle = background;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
  }
  return { png: await canvas.convertToBlob(), scale };
}
