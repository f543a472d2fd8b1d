import { Background, ReactFlow, type ReactFlowProps } from "@xyflow/react";
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useMemo, useState } from "react";
import { t } from "../../../base/i18n";
import type { Position } from "../../../plan/schema";
import type { Camera } from "../../editor/camera";
import type { Selection } from "../../editor/editor";
import { Arrow } from "./Arrow";
import { ArrowSketch } from "./ArrowSketch";
import { ARIA_LABELS } from "./aria-labels";
import { Card } from "./Card";
import { GroupBox } from "./GroupBox";
import { Minimap } from "./Minimap";
import type { Scene } from "./scene";
import { useArrows } from "./use-arrows";
import { fitOptions, MAX_ANIMATED_CARDS, MIN_ZOOM, useCamera } from "./use-camera";
import { useIsFar } from "./use-detail-area";
import { FoldingContext, useFolds } from "./use-folds";
import { useLevelOfDetail } from "./use-level-of-detail";
import { type CanvasNode, useCards, useNodes } from "./use-nodes";
import { nodeIdOf, type ViewGraph, viewGraphOf } from "./view-graph";

/** The link would lie over a card. The licences file credits React Flow. */
const PRO_OPTIONS = { hideAttribution: true };
const NODE_TYPES = { card: Card, frame: GroupBox };
const EDGE_TYPES = { default: Arrow };

interface CanvasProps extends ReactFlowProps<CanvasNode>, Scene {
  /** The graph of this plan and diff, if the caller has already computed it. */
  viewGraph?: ViewGraph;
  selection?: Selection;
  /** The current positions of the cards that are being dragged. */
  moving?: ReadonlyMap<string, Position>;
  /** If set, all other subtasks are dimmed. */
  highlighted?: ReadonlySet<string>;
  /** Set while the plan is streaming in, so that the view keeps fitting it. */
  streaming?: boolean;
  /** The card to open at, if the whole plan would be too small to read. */
  opensAt?: string;
  /** "auto" shows it only while part of the plan is out of view. */
  minimap?: "auto" | "always";
  cameraRef?: Ref<Camera>;
}

/** Draws any plan state, whether stored or still streaming in. */
export function Canvas({
  state,
  overlay,
  diff,
  findings,
  viewGraph: given,
  selection,
  moving,
  highlighted,
  streaming,
  opensAt,
  minimap,
  cameraRef,
  className = "",
  children,
  ...flow
}: CanvasProps) {
  const viewGraph = useMemo(() => given ?? viewGraphOf(state.plan, diff), [given, state.plan, diff]);
  const { folded, folding } = useFolds(viewGraph);
  const cards = useCards(state, viewGraph, { overlay, diff, findings });
  const [lastFocused, setLastFocused] = useState<string>();
  const nodes = useNodes(viewGraph, cards, { folded, selected: selection?.ids, moving, lastFocused, highlighted });
  const edges = useArrows(viewGraph, cards, nodes, { folded, selected: selection?.dependencies });
  const { sketch, ...drawn } = useLevelOfDetail(nodes, edges);

  const proposal = diff?.proposed.id;
  const subject = streaming ? `${nodes.length} ${edges.length}` : `${proposal} ${state.proposals.length}`;
  const always = minimap === "always";
  const { camera, onUserMove, hasMoved } = useCamera(subject, folding, { opensAt, roomForMinimap: always });
  const fit = useMemo(() => fitOptions(always), [always]);
  const revealDiff = useEffectEvent(() => camera.reveal(...viewGraph.parts.keys()));
  useEffect(() => {
    if (proposal !== undefined) revealDiff();
  }, [proposal]);
  useImperativeHandle(cameraRef, () => camera, [camera]);
  const far = useIsFar();
  // With no cards, React Flow would defer the fit until one is added. A large plan skips it and opens at `opensAt`.
  const [fitsOnMount] = useState(nodes.length > 0 && !(sketch && opensAt !== undefined));

  return (
    <FoldingContext value={folding}>
      <ReactFlow
        aria-label={t("Canvas")}
        ariaLabelConfig={ARIA_LABELS}
        // With no card to focus, the canvas itself must be a tab stop.
        tabIndex={nodes.length === 0 ? 0 : -1}
        onFocus={({ target }) => {
          const id = nodeIdOf(target);
          if (id === undefined) return;
          setLastFocused(id);
          if (target.matches(":focus-visible")) camera.reveal(id);
        }}
        disableKeyboardA11y
        proOptions={PRO_OPTIONS}
        className={`select-none ${className} ${far ? "canvas-far" : ""} ${far || nodes.length > MAX_ANIMATED_CARDS ? "canvas-still" : ""} ${streaming ? "canvas-arriving" : ""}`}
        {...drawn}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        fitView={fitsOnMount}
        fitViewOptions={fit}
        minZoom={MIN_ZOOM}
        maxZoom={1.75}
        panOnScroll
        zoomOnDoubleClick={false}
        // The first notch of a wheel fires only `onMoveStart`.
        onMoveStart={(event) => event instanceof WheelEvent && onUserMove()}
        onMove={(event) => event && onUserMove()}
        // A raised arrow would cover the handle that new arrows are dragged from.
        elevateEdgesOnSelect={false}
        edgesFocusable={false}
        deleteKeyCode={null}
        {...flow}
      >
        {!far && <Background gap={20} size={1.25} />}
        {sketch && <ArrowSketch {...sketch} />}
        {minimap && nodes.length > 0 && <Minimap {...{ nodes, always, hasMoved }} onMove={onUserMove} />}
        {children}
      </ReactFlow>
    </FoldingContext>
  );
}
