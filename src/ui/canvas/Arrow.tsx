import {
  BaseEdge,
  type ConnectionLineComponentProps,
  type EdgeProps,
  getBezierPath,
  getSmoothStepPath,
  Position,
} from "@xyflow/react";
import { memo } from "react";

interface Ends {
  sourceX: number;
  sourceY: number;
  targetX: number;
  targetY: number;
}

/** The path of a dependency, and its middle. */
export function arrowPath({ sourceX, sourceY, targetX, targetY }: Ends): { path: string; x: number; y: number } {
  // From edge to edge of the cards, though React Flow gives the outer sides of their handles.
  const ends = { sourceX: sourceX - 4, sourceY, targetX: targetX - 5, targetY };
  const sides = { sourcePosition: Position.Right, targetPosition: Position.Left };
  // An arrow that goes back, as at the end of a wrapped row, runs between the rows instead of across the cards.
  const [path, x, y] =
    targetX < sourceX
      ? getSmoothStepPath({ ...ends, ...sides, borderRadius: 16, offset: 28 })
      : getBezierPath({ ...ends, ...sides });
  // A straight run-in keeps the head square to the card, however steep the curve.
  return { path: `${path} h8 m-4,-3.5 l4,3.5 l-4,3.5`, x, y };
}

export const Arrow = memo(function Arrow(ends: EdgeProps) {
  return <BaseEdge path={arrowPath(ends).path} strokeLinejoin="round" strokeLinecap="round" />;
});

/** The arrow under the pointer. Over a card that would close a loop, it says so before it is dropped. */
export function DrawnArrow(line: ConnectionLineComponentProps) {
  const { fromX, fromY, toX, toY, fromPosition, toPosition, fromNode, toNode, connectionStatus } = line;
  const [path] = getBezierPath({
    sourceX: fromX,
    sourceY: fromY,
    sourcePosition: fromPosition,
    targetX: toX,
    targetY: toY,
    targetPosition: toPosition,
  });
  const refused = connectionStatus === "invalid" && toNode?.id !== fromNode.id;
  return (
    <g className={refused ? "text-failed" : "text-accent"}>
      <path d={path} fill="none" stroke="currentColor" strokeWidth={2} strokeDasharray={refused ? "4 4" : undefined} />
      {refused && (
        <g transform={`translate(${toX} ${toY - 36})`}>
          <rect x={-82} width={164} height={24} rx={6} fill="currentColor" />
          <text y={16} textAnchor="middle" className="fill-surface text-xs font-medium">
            That would make a loop
          </text>
        </g>
      )}
    </g>
  );
}
