import { getViewportForBounds, useReactFlow, useReactFlowStoreApi, useViewportStore } from "@xyflow/react";
import { useEffect, useMemo, useRef } from "react";
import { CARD } from "../../layout/card-box";
import type { Position } from "../../plan/schema";

/** What commands may ask of the canvas's view. */
export interface Camera {
  /** Where a card would stand to be in the middle of the view. */
  centre(): Position;
  fit(): void;
  zoomBy(factor: number): void;
  /** Brings a card into view, and close enough to read, if it is not. */
  reveal(id: string): void;
  /** Gives the keyboard's focus to a card, or to the canvas. */
  focus(id?: string): void;
}

export const MIN_ZOOM = 0.02;
const LEGIBLE_ZOOM = 0.25;
export const FIT = { maxZoom: 1, padding: { x: "4%", top: "24px", bottom: "80px" } } as const;

const duration = () => (matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 240);
/** React Flow takes in a change a frame after the editor does. */
const onceDrawn = (callback: () => void) => void requestAnimationFrame(() => requestAnimationFrame(callback));

/**
 * The view keeps the whole plan in sight as the canvas is resized or `subject` changes, until the
 * user pans or zooms. From then on it is theirs, until they ask for Fit to view.
 */
export function useCamera(subject: unknown): { camera: Camera; onUserMove(): void } {
  const flow = useReactFlow();
  const { viewportStore, optionsStore } = useReactFlowStoreApi();
  const following = useRef(true);

  const camera = useMemo((): Camera => {
    const view = () => {
      const { width, height, transform } = viewportStore.getState();
      const [x, y, zoom] = transform;
      return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom, zoom };
    };
    const fit = () => {
      following.current = true;
      onceDrawn(() => {
        const { width, height } = viewportStore.getState();
        const nodes = flow.getNodes();
        if (nodes.length === 0 || width === 0) return;
        const viewport = getViewportForBounds(
          flow.getNodesBounds(nodes),
          width,
          height,
          MIN_ZOOM,
          FIT.maxZoom,
          FIT.padding,
        );
        void flow.setViewport(viewport, { duration: duration(), interpolate: "linear" });
      });
    };
    return {
      fit,
      zoomBy(factor) {
        following.current = false;
        void flow.zoomTo(view().zoom * factor, { duration: duration() });
      },
      centre() {
        const { x, y, width, height } = view();
        return { x: x + (width - CARD.width) / 2, y: y + (height - CARD.height) / 2 };
      },
      reveal: (id) =>
        onceDrawn(() => {
          const { x, y, width, height, zoom } = view();
          const at = flow.getNode(id)?.position;
          if (!at) return;
          const legible = zoom >= LEGIBLE_ZOOM;
          if (legible && at.x > x && at.y > y && at.x + CARD.width < x + width && at.y + CARD.height < y + height)
            return;
          if (legible && following.current) return fit();
          following.current = false;
          void flow.setCenter(at.x + CARD.width / 2, at.y + CARD.height / 2, {
            zoom: legible ? zoom : 0.8,
            duration: duration(),
          });
        }),
      focus(id) {
        const canvas = optionsStore.getState().domNode;
        const card = canvas?.querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(id ?? "")}"]`);
        (card ?? canvas)?.focus({ preventScroll: true });
      },
    };
  }, [flow, viewportStore, optionsStore]);

  const size = useViewportStore(({ width, height }) => `${width}×${height}`);
  // biome-ignore lint/correctness/useExhaustiveDependencies: they are the occasions to fit again, not inputs.
  useEffect(() => {
    if (following.current) camera.fit();
  }, [camera, size, subject]);

  return { camera, onUserMove: () => (following.current = false) };
}
