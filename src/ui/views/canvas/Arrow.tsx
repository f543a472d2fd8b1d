import { BaseEdge, type Edge, type EdgeProps, getSmoothStepPath, Position as Side } from "@xyflow/react";
import { memo } from "react";
import { ARROWHEAD, arrowheadBaseOf, forwardCurve } from "../../../layout/arrow-curve";
import { CARD, GAP } from "../../../layout/card-box";
import type { Position } from "../../../plan/schema";
import type { Link } from "./view-graph";

export type ArrowFacts = {
  detours?: readonly Position[];
  /** For an arrow that points backwards, the y coordinate of its horizontal part. */
  lane?: number;
  diff?: Link["diff"];
  /** The names that the source produces and the target consumes. */
  dataNames: readonly string[];
};
export type ArrowEdge = Edge<ArrowFacts>;

/** The path from one card's right side to another's left, and a point in its middle. */
function arrowPath(start: Position, tip: Position, { detours = [], lane }: Partial<ArrowFacts> = {}) {
  const end = arrowheadBaseOf(tip);
  if (end.x < start.x) {
    // An arrow that goes back, as at the end of a wrapped row, runs between the rows instead of across the cards.
    const [path, x, y] = getSmoothStepPath({
      ...{ sourceX: start.x, sourceY: start.y, sourcePosition: Side.Right },
      ...{ targetX: end.x, targetY: end.y, targetPosition: Side.Left },
      centerY: lane,
      borderRadius: 16,
      offset: 28,
    });
    return { path: `${path} ${ARROWHEAD}`, middle: { x, y } };
  }
  return forwardCurve(start, tip, detours);
}

/** `arrowPath` for two cards, given their top left corners. */
export function arrowBetween(from: Position, to: Position, route?: ArrowFacts) {
  const start = { x: from.x + CARD.width, y: from.y + CARD.height / 2 };
  return arrowPath(start, { x: to.x, y: to.y + CARD.height / 2 }, route);
}

/** React Flow reports the outer edges of the handles, which stick out from the cards by this much. */
const HANDLE_OVERHANG = 5;

export const Arrow = memo(function Arrow({ sourceX, sourceY, targetX, targetY, data }: EdgeProps<ArrowEdge>) {
  const { path, middle } = arrowPath(
    { x: sourceX - HANDLE_OVERHANG, y: sourceY },
    { x: targetX + HANDLE_OVERHANG, y: targetY },
    data,
  );
  return (
    <>
      <BaseEdge path={path} strokeLinejoin="round" strokeLinecap="round" />
      {data?.diff
        ? data.diff !== "left" && <DiffSign at={middle} plus={data.diff === "added"} />
        : data?.dataNames[0] && <DataLabel at={middle} names={data.dataNames.join(", ")} />}
    </>
  );
});

function DiffSign({ at, plus }: { at: Position; plus: boolean }) {
  return (
    <g transform={`translate(${at.x} ${at.y})`} className="arrow-sign">
      <circle r={7} />
      <path d={plus ? "M-3.5,0h7M0,-3.5v7" : "M-3.5,0h7"} />
    </g>
  );
}

/** Sized to fit between two columns without covering the arrowhead. */
const LABEL = { width: GAP.x - 14, height: 32 };

function DataLabel({ at, names }: { at: Position; names: string }) {
  return (
    <foreignObject x={at.x - LABEL.width / 2 - 3} y={at.y - LABEL.height / 2} {...LABEL} className="far:hidden">
      <div className="flex size-full items-center justify-center">
        <span
          dir="auto"
          title={names}
          className="line-clamp-2 rounded bg-canvas px-0.5 text-center text-[10px] leading-3 text-muted wrap-anywhere [&:lang(zh)]:text-xs"
        >
          {names.replaceAll("_", " ")}
        </span>
      </div>
    </foreignObject>
  );
}
