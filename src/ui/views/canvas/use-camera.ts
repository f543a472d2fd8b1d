import { getViewportForBounds, useReactFlow, useReactFlowStoreApi, useViewportStore } from "@xyflow/react";
import { useCallback, useEffect, useMemo, useRef } from "react";
import { type Box, boundingBox, CARD, cardAt, covers } from "../../../layout/card-box";
import { MINIMAP } from "../../../layout/minimap";
import { READABLE_ZOOM, readableArea } from "../../../layout/opening-view";
import type { Camera } from "../../editor/camera";
import { afterTwoFrames } from "../../kit/after-two-frames";
import type { Folding } from "./use-folds";
import { visibleArea } from "./viewport";

export const MIN_ZOOM = 0.02;
/** Above this count, automatic animations are off. Each frame restyles every card, which would slow a run. */
export const MAX_ANIMATED_CARDS = 50;
const MAX_FOCUS_RETRIES = 40;
const LEGIBLE_ZOOM = 0.25;
const RETURN_ARROW_MARGIN = 24;
const MARGIN = { side: 0.04, top: 24, bottom: 24 } as const;
const MAX_FIT_ZOOM = 1;

const bottomMargin = (roomForMinimap: boolean) => MARGIN.bottom + (roomForMinimap ? MINIMAP.height : 0);

export function fitOptions(roomForMinimap: boolean) {
  return {
    maxZoom: MAX_FIT_ZOOM,
    padding: { x: `${MARGIN.side * 100}%`, top: `${MARGIN.top}px`, bottom: `${bottomMargin(roomForMinimap)}px` },
  } as const;
}

const duration = () => (matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 240);

/**
 * Keeps the whole plan in view as the canvas is resized or `subject` changes. Panning or zooming turns that off until
 * the user chooses Fit to view. A plan that is too large to read whole starts zoomed in on the card `opensAt`.
 */
export function useCamera(
  subject: unknown,
  folding: Folding,
  { opensAt, roomForMinimap }: { opensAt?: string; roomForMinimap: boolean },
): { camera: Camera; onUserMove(): void; hasMoved(): boolean } {
  const flow = useReactFlow();
  const { viewportStore, optionsStore } = useReactFlowStoreApi();
  const autoFit = useRef(true);

  const anchor = useRef(opensAt);

  const [camera, refit] = useMemo(() => {
    const view = () => visibleArea(viewportStore.getState());
    const viewportFor = (box: Box, maxZoom: number) => {
      const { width, height } = viewportStore.getState();
      return getViewportForBounds(box, width, height, MIN_ZOOM, maxZoom, fitOptions(roomForMinimap).padding);
    };
    const fitViewport = () => {
      const box = flow.getNodesBounds(flow.getNodes());
      // An arrow that goes back to the start of a row turns outside the cards.
      const side = flow.getEdges().some(({ data }) => data?.lane !== undefined) ? RETURN_ARROW_MARGIN : 0;
      return viewportFor({ ...box, x: box.x - side, width: box.width + 2 * side }, MAX_FIT_ZOOM);
    };
    const anchoredViewport = () => {
      const card = anchor.current === undefined ? undefined : flow.getNode(anchor.current);
      if (!card || fitViewport().zoom >= READABLE_ZOOM) return undefined;
      const { width, height } = viewportStore.getState();
      const screen = {
        width: width * (1 - 2 * MARGIN.side),
        height: height - MARGIN.top - bottomMargin(roomForMinimap),
      };
      return viewportFor(
        readableArea(flow.getNodesBounds(flow.getNodes()), cardAt(card.position), screen),
        MAX_FIT_ZOOM,
      );
    };
    const refit = (animated = flow.getNodes().length <= MAX_ANIMATED_CARDS) => {
      afterTwoFrames(() => {
        if (!autoFit.current || flow.getNodes().length === 0 || view().width === 0) return;
        void flow.setViewport(anchoredViewport() ?? fitViewport(), {
          duration: animated ? duration() : 0,
          interpolate: "linear",
        });
      });
    };
    const fit = () => {
      autoFit.current = true;
      anchor.current = undefined;
      refit(true);
    };
    const focus = (id?: string, frames = MAX_FOCUS_RETRIES) => {
      const canvas = optionsStore.getState().domNode;
      const card = canvas?.querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(id ?? "")}"]`);
      (card ?? canvas)?.focus({ preventScroll: true });
      // A new or just unfolded card renders a few frames later, so retry.
      if (card || id === undefined || frames === 0) return;
      requestAnimationFrame(() => document.activeElement === canvas && focus(id, frames - 1));
    };
    const camera: Camera = {
      fit,
      focus: (id) => focus(id),
      fold(ids) {
        const focusId = folding.toggleAround(ids);
        if (focusId !== undefined) afterTwoFrames(() => focus(focusId));
      },
      zoomBy(factor) {
        autoFit.current = false;
        void flow.zoomTo(view().zoom * factor, { duration: duration() });
      },
      centre() {
        const { x, y, width, height } = view();
        return { x: x + (width - CARD.width) / 2, y: y + (height - CARD.height) / 2 };
      },
      reveal(...ids) {
        folding.unfoldAround(ids);
        afterTwoFrames(() => {
          const cards = ids.flatMap((id) => flow.getNode(id)?.position ?? []).map(cardAt);
          if (cards.length === 0 || view().width === 0) return;
          const [box, seen] = [boundingBox(cards), view()];
          const legible = seen.zoom >= LEGIBLE_ZOOM;
          if (legible && covers(seen, box)) {
            // Anchor the view on this card, or opening its panel could push it out of sight.
            if (anchor.current !== undefined && anchoredViewport()) anchor.current = ids[0];
            return;
          }
          if (autoFit.current && !anchoredViewport() && fitViewport().zoom >= LEGIBLE_ZOOM) return fit();
          autoFit.current = false;
          void flow.setViewport(viewportFor(box, legible ? seen.zoom : 0.8), { duration: duration() });
        });
      },
    };
    return [camera, refit] as const;
  }, [flow, viewportStore, optionsStore, folding, roomForMinimap]);

  const size = useViewportStore(({ width, height }) => `${width}×${height}`);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `size` and `subject` only trigger a new fit.
  useEffect(() => {
    if (autoFit.current) refit();
  }, [refit, size, subject]);

  const onUserMove = useCallback(() => {
    autoFit.current = false;
  }, []);
  const hasMoved = useCallback(() => !autoFit.current, []);
  return { camera, onUserMove, hasMoved };
}
