import { Panel, useReactFlow, useViewportStore } from "@xyflow/react";
import { memo, type PointerEvent, useMemo } from "react";
import { t } from "../../../base/i18n";
import { type Box, boundingBox, CARD, centreOf } from "../../../layout/card-box";
import { MINIMAP, showsMinimap } from "../../../layout/minimap";
import type { Position } from "../../../plan/schema";
import type { CanvasNode } from "./use-nodes";
import { visibleArea } from "./viewport";

const SIZE = { width: MINIMAP.width, height: MINIMAP.height };
const MARGIN = 6;
/** Without a cap, a plan of one card would fill the map. */
const MAX_SCALE = 0.1;
const ZOOM_PER_PIXEL = -0.002;

const boxOf = ({ position, width = CARD.width, height = CARD.height }: CanvasNode) => ({ ...position, width, height });

interface MinimapProps {
  nodes: readonly CanvasNode[];
  always: boolean;
  hasMoved(): boolean;
  onMove(): void;
}

export const Minimap = memo(function Minimap({ nodes, always, hasMoved, onMove }: MinimapProps) {
  const { bounds, cards } = useMemo(
    () => ({ bounds: boundingBox(nodes.map(boxOf)), cards: nodes.filter(({ handles }) => handles).map(boxOf) }),
    [nodes],
  );
  const shown = useViewportStore((viewport) =>
    showsMinimap({ view: visibleArea(viewport), bounds, cards, always, moved: hasMoved() }),
  );
  return shown && <Overview {...{ nodes, bounds, onMove }} />;
});

/** React Flow's minimap has an element per card and measures them all every frame. This draws one path per colour. */
function Overview({ nodes, bounds, onMove }: Pick<MinimapProps, "nodes" | "onMove"> & { bounds: Box }) {
  const flow = useReactFlow();
  const scale = scaleFor(bounds);
  const paths = new Map<string, string>();
  for (const node of nodes) {
    const look = node.handles ? `look-${node.data.look} opacity-55` : "look-todo opacity-10";
    paths.set(look, (paths.get(look) ?? "") + outline(scale.onMap(boxOf(node))));
  }

  function goTo({ buttons, currentTarget, clientX, clientY, pointerId }: PointerEvent): void {
    if (buttons !== 1) return;
    currentTarget.setPointerCapture(pointerId);
    const corner = currentTarget.getBoundingClientRect();
    const { x, y } = scale.inPlan({ x: clientX - corner.x, y: clientY - corner.y });
    onMove();
    void flow.setCenter(x, y, { zoom: flow.getZoom() });
  }

  return (
    <Panel
      position="bottom-left"
      role="img"
      aria-label={t("Minimap")}
      style={{ ...SIZE, margin: MINIMAP.inset }}
      // It fades in late, so that it does not flash while the view moves to fit the plan.
      className="box-content animate-fade cursor-pointer touch-none overflow-hidden rounded-lg border bg-raised shadow-card [animation-delay:300ms]! [animation-fill-mode:backwards]!"
      onPointerDown={goTo}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && goTo(event)}
      onWheel={({ deltaY }) => {
        onMove();
        void flow.zoomTo(flow.getZoom() * 2 ** (deltaY * ZOOM_PER_PIXEL));
      }}
    >
      {/* A separate compositor layer, so that panning does not repaint the cards. */}
      <svg aria-hidden {...SIZE} className="will-change-transform">
        {[...paths].map(([look, path]) => (
          <path key={look} d={path} className={`fill-(--look) ${look}`} />
        ))}
      </svg>
      <ViewportMask onMap={scale.onMap} />
    </Panel>
  );
}

function ViewportMask({ onMap }: { onMap(box: Box): Box }) {
  const view = onMap(visibleArea(useViewportStore((viewport) => viewport)));
  return (
    <svg aria-hidden {...SIZE} className="absolute inset-0">
      <path d={outline({ x: 0, y: 0, ...SIZE }) + outline(view)} fillRule="evenodd" className="fill-wash" />
      <path d={outline(view)} className="fill-none stroke-muted" />
    </svg>
  );
}

function scaleFor(bounds: Box) {
  const [across, down] = [(SIZE.width - 2 * MARGIN) / bounds.width, (SIZE.height - 2 * MARGIN) / bounds.height];
  const factor = Math.min(across, down, MAX_SCALE);
  const middle = centreOf(bounds);
  const [left, top] = [middle.x - SIZE.width / 2 / factor, middle.y - SIZE.height / 2 / factor];
  return {
    onMap: ({ x, y, width, height }: Box): Box => ({
      ...{ x: (x - left) * factor, y: (y - top) * factor },
      ...{ width: width * factor, height: height * factor },
    }),
    inPlan: ({ x, y }: Position): Position => ({ x: left + x / factor, y: top + y / factor }),
  };
}

function outline({ x, y, width, height }: Box): string {
  const [left, top, across, down] = [x, y, width, height].map((length) => Math.round(length * 100) / 100);
  return `M${left},${top}h${across}v${down}h-${across}z`;
}
