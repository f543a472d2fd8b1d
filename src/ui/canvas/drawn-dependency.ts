import type { HandleBounds } from "@xyflow/react";
import { CARD } from "../../layout/card-box";
import type { Dependency } from "../../plan/graph";
import type { Plan, Position, Subtask } from "../../plan/schema";

/** Takes in the dots, which stand out from a card's sides. */
const MARGIN = 12;

/** The whole of a card takes an arrow, not only its dot. */
export function cardUnder({ subtasks }: Plan, { x, y }: Position): Subtask | undefined {
  const within = (point: number, start: number, length: number) =>
    point >= start - MARGIN && point <= start + length + MARGIN;
  return subtasks.findLast(({ position: at }) => at && within(x, at.x, CARD.width) && within(y, at.y, CARD.height));
}

/** An arrow may be drawn from either of its ends. */
export function drawnDependency({ nodeId, type }: HandleBounds, other: Subtask): Dependency {
  return type === "source" ? { from: nodeId, to: other.id } : { from: other.id, to: nodeId };
}
