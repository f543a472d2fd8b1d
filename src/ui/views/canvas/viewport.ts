import type { Transform } from "@xyflow/react";
import type { Box } from "../../../layout/card-box";

/** The part of the plan that the viewport shows, in the plan's coordinates. */
export function visibleArea({
  transform: [x, y, zoom],
  width,
  height,
}: { transform: Transform } & Pick<Box, "width" | "height">) {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom, zoom };
}
