import { BaseEdge, type EdgeProps, getBezierPath, getSmoothStepPath, Position } from "@xyflow/react";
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
