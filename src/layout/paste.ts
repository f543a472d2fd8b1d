import { msg } from "../base/messages";
import { copiesFor, type IdSource } from "../plan/copies";
import { byUser, type Edit, moveSubtasks } from "../plan/edits";
import type { Op } from "../plan/ops";
import type { Plan, Position, Subtask } from "../plan/schema";
import { bottomOf, cardAt, GAP, isTooClose, translated } from "./card-box";
import { inColumns } from "./columns";
import { freePositionNear, positionAfter, positionsOf } from "./free-space";
import { extentOf, framesOf, type Placed, placedAmong } from "./groups";
import { layOutNested } from "./nesting";
import { placeNewCards } from "./place-new-cards";

/** A position further from the origin than this cannot have come from dragging, so it is ignored. */
const MAX_DISTANCE = 1e6;
/** Placing hundreds of cards one by one takes seconds, so more than this go below the plan as one block. */
const MAX_PLACED_SINGLY = 50;

const addOps = (subtasks: readonly Subtask[]) => subtasks.map((subtask): Op => ({ type: "add-subtask", subtask }));

/** Adds copies of extracted subtasks as one block, in free space close to `near`. No other card moves. */
export function paste(subtasks: readonly Subtask[], near: Position, ids: IdSource): Edit {
  return (plan) => {
    const copies = asBlock(plan, copiesFor(plan, subtasks, ids), near);
    return byUser(
      msg("Paste {count, plural, one {# subtask} other {# subtasks}}", { count: copies.length }),
      addOps(copies),
    );
  };
}

/** Adds copies next to their originals, with the same groups and dependencies. */
export function duplicate(ids: readonly string[], idSource: IdSource): Edit {
  return (plan) => {
    const chosen = new Set(ids);
    const originals = plan.subtasks.filter(({ id }) => chosen.has(id));
    const reason = msg("Duplicate {count, plural, one {# subtask} other {# subtasks}}", { count: originals.length });
    const made = copiesFor(plan, originals, idSource);
    if (made.length > MAX_PLACED_SINGLY) return byUser(reason, addOps(asBlock(plan, made, positionBelow(plan))));

    const copies = made.map(({ position: _, ...copy }) => copy);
    const after = { ...plan, subtasks: [...plan.subtasks, ...copies] };
    const near = originals.length === 1 ? originals[0]?.position : undefined;
    const moves = moveSubtasks(placeNewCards(plan, after, { near }))(after);
    return byUser(reason, [...addOps(copies), ...moves.ops]);
  };
}

function asBlock(plan: Plan, given: readonly Subtask[], near: Position): Subtask[] {
  const copies = inOwnGroups(plan, given);
  const block = arranged(copies);
  const extent = extentOf(block, 0);
  const cards = placedAmong(plan.subtasks);
  const taken = [...positionsOf(cards).map(cardAt), ...Array.from(framesOf(cards).values(), ({ box }) => box)];
  const corner = freePositionNear(near, taken, extent);
  const positions = new Map(block.map(({ id, position }) => [id, translated(position, extent, corner)]));
  return copies.map((copy) => ({ ...copy, position: positions.get(copy.id) }));
}

function positionBelow({ subtasks }: Plan): Position {
  const cards = placedAmong(subtasks);
  if (cards.length === 0) return positionAfter([]);
  const extent = extentOf(cards, 0);
  return { x: extent.x, y: bottomOf(extent) + 2 * GAP.y };
}

/** Keeps the subtasks' relative positions if they all have one and none overlap. Otherwise lays them out again. */
function arranged(subtasks: readonly Subtask[]): Placed[] {
  const cards = placedAmong(subtasks);
  const isUsable = ({ position }: Placed, index: number) =>
    Math.hypot(position.x, position.y) < MAX_DISTANCE &&
    !cards.some((other, place) => place < index && isTooClose(other.position, position));
  return cards.length === subtasks.length && cards.every(isUsable) ? cards : layOutNested(subtasks, inColumns);
}

/** Renames pasted groups whose titles the plan already uses, or the existing frame would stretch to enclose them. */
function inOwnGroups(plan: Plan, copies: readonly Subtask[]): Subtask[] {
  const outermost = (subtasks: readonly Subtask[]) => new Set(subtasks.flatMap(({ group }) => group?.[0] ?? []));
  const [used, brought] = [outermost(plan.subtasks), outermost(copies)];
  const titleFor = (title: string) => {
    if (!used.has(title)) return title;
    for (let number = 2; ; number++) {
      const numbered = `${title} (${number})`;
      if (!used.has(numbered) && !brought.has(numbered)) return numbered;
    }
  };
  return copies.map((copy) => {
    const [title, ...inner] = copy.group ?? [];
    return title === undefined ? copy : { ...copy, group: [titleFor(title), ...inner] };
  });
}
