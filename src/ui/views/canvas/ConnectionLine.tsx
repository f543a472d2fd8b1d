import { type ConnectionLineComponentProps, getBezierPath, useReactFlow } from "@xyflow/react";
import { t } from "../../../base/i18n";
import { CARD } from "../../../layout/card-box";
import { graphOf } from "../../../plan/graph";
import { useView } from "../../editor/editor";
import { acceptsArrows, cardUnder, draggedDependency } from "./dragged-dependency";
import type { CanvasNode } from "./use-nodes";

/** The arrow that is being dragged. It shows a warning over a card where dropping it would make a loop. */
export function ConnectionLine({
  fromX,
  fromY,
  toX,
  toY,
  fromPosition,
  toPosition,
  fromHandle,
}: ConnectionLineComponentProps) {
  const plan = useView(({ state }) => state.plan);
  const under = cardUnder(useReactFlow<CanvasNode>().getNodes(), { x: toX, y: toY });
  const dependency =
    under && acceptsArrows(under) && under.id !== fromHandle.nodeId ? draggedDependency(fromHandle, under) : undefined;
  const loops = dependency && graphOf(plan).wouldLoop(dependency.from, dependency.to);
  const [path] = getBezierPath({
    sourceX: fromX,
    sourceY: fromY,
    sourcePosition: fromPosition,
    targetX: toX,
    targetY: toY,
    targetPosition: toPosition,
  });
  return (
    <g fill="none" stroke="currentColor" strokeWidth={2} className={loops ? "text-failed" : "text-accent"}>
      <path d={path} strokeDasharray={loops ? "4 4" : undefined} />
      {dependency && under && (
        <g transform={`translate(${under.position.x} ${under.position.y})`}>
          <rect {...CARD} rx={12} />
          {loops && (
            <g stroke="none">
              <rect y={-30} width={164} height={24} rx={6} fill="currentColor" />
              <text x={82} y={-14} textAnchor="middle" className="fill-surface text-xs font-medium">
                {t("That would make a loop")}
              </text>
            </g>
          )}
        </g>
      )}
    </g>
  );
}
