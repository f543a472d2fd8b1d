import { useReactFlowStoreApi, useViewportStore } from "@xyflow/react";
import { useEffect, useState } from "react";
import { type Box, covers, STEP } from "../../../layout/card-box";
import { visibleArea } from "./viewport";

/** Below this zoom, a card shows only its name and its state. */
const FAR_ZOOM = 0.58;
/** Below this zoom, well over a hundred cards fit on screen, and only their names are legible. */
const MIN_DETAIL_ZOOM = 0.35;
const DEBOUNCE_MS = 150;

export function useIsFar(): boolean {
  return useViewportStore(({ transform }) => transform[2] < FAR_ZOOM);
}

/**
 * The visible area plus a margin, if the zoom is close enough to read it. When zoomed in, it updates during a pan. When
 * zoomed out, each update would add dozens of cards, so it waits until the view stops moving.
 */
export function useDetailArea(enabled: boolean): Box | undefined {
  const { viewportStore } = useReactFlowStoreApi();
  const [area, setArea] = useState<Box>();
  useEffect(() => {
    if (!enabled) return;
    let latest: Box | undefined;
    let timer: number | undefined;
    const update = (box?: Box) => {
      latest = box;
      setArea(box);
    };
    const onViewportChange = () => {
      const { zoom, ...view } = visibleArea(viewportStore.getState());
      if (view.width === 0) return;
      if (zoom >= FAR_ZOOM && !(latest && covers(latest, view))) update(withMargin(view));
      clearTimeout(timer);
      timer = window.setTimeout(() => update(zoom >= MIN_DETAIL_ZOOM ? withMargin(view) : undefined), DEBOUNCE_MS);
    };
    onViewportChange();
    const unsubscribe = viewportStore.subscribe(onViewportChange);
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [enabled, viewportStore]);
  return area;
}

function withMargin({ x, y, width, height }: Box): Box {
  return { x: x - STEP.x, y: y - STEP.y, width: width + 2 * STEP.x, height: height + 2 * STEP.y };
}
