import { memo } from "../base/memo";
import type { Linked } from "../plan/graph";
import type { Position } from "../plan/schema";
import { type Box, boundingBox, CARD, cardAt, overlap } from "./card-box";

export interface Grouped extends Linked {
  group?: readonly string[];
}

export interface Placed extends Grouped {
  position: Position;
}

export interface Group<Member = Placed> {
  key: string;
  path: readonly string[];
  /** Includes the members of nested groups. */
  members: Member[];
}

export interface Frame extends Group {
  box: Box;
}

/** The padding between a frame and its contents. */
export const FRAME = { side: 14, top: 46 } as const;
const TITLE_CLEARANCE = 8;
/** Groups nested deeper than this are drawn as part of their parent. */
const MAX_DEPTH = 8;

const NONE: readonly string[] = [];
const namesIn = (group: readonly string[]) => group.filter((name) => name.trim()).slice(0, MAX_DEPTH);
const keysIn = memo((group: readonly string[]) => {
  const names = namesIn(group).map((name) => encodeURIComponent(name.toWellFormed()));
  return names.map((_, depth) => `group:${names.slice(0, depth + 1).join("/")}`);
});

/** The keys of the groups that a subtask is in, outermost first. */
export function groupKeysOf({ group = NONE }: Grouped): readonly string[] {
  return keysIn(group);
}

/** Every group by its key, parents before children. */
export function groupsOf<Member extends Grouped>(subtasks: readonly Member[]): Map<string, Group<Member>> {
  const groups = new Map<string, Group<Member>>();
  for (const subtask of subtasks) {
    for (const [depth, key] of groupKeysOf(subtask).entries()) {
      const group = groups.get(key) ?? { key, path: namesIn(subtask.group ?? NONE).slice(0, depth + 1), members: [] };
      group.members.push(subtask);
      groups.set(key, group);
    }
  }
  return groups;
}

export function placedAmong<Item extends Grouped>(subtasks: readonly (Item & Partial<Placed>)[]): (Item & Placed)[] {
  return subtasks.filter((subtask): subtask is Item & Placed => subtask.position !== undefined);
}

/** The bounding box of the cards and their frames, ignoring the first `outer` levels of groups. */
export function extentOf(cards: readonly Placed[], outer: number): Box {
  return boundingBox(
    cards.map((card) => {
      const frames = Math.max(0, groupKeysOf(card).length - outer);
      return {
        x: card.position.x - frames * FRAME.side,
        y: card.position.y - frames * FRAME.top,
        width: CARD.width + frames * 2 * FRAME.side,
        height: CARD.height + frames * (FRAME.top + FRAME.side),
      };
    }),
  );
}

export function frameAround({ path, members }: Group): Box {
  return extentOf(members, path.length - 1);
}

/** The band along the top of a frame that arrows keep out of. It reaches down to the first card. */
export function titleOfFrame({ x, y, width }: Omit<Box, "height">): Box {
  return { x, y: y - TITLE_CLEARANCE, width, height: FRAME.top + TITLE_CLEARANCE };
}

/**
 * The frames that can be drawn, by key. A group whose cards are scattered among others gets no frame, since the frame
 * would enclose cards that are not members.
 */
export function framesOf(cards: readonly Placed[]): Map<string, Frame> {
  const boxes = cards.map((card) => ({ box: cardAt(card.position), keys: groupKeysOf(card) }));
  const frames: Frame[] = [];
  for (const group of groupsOf(cards).values()) {
    const box = frameAround(group);
    const conflicts =
      boxes.some((card) => overlap(box, card.box) && !card.keys.includes(group.key)) ||
      frames.some((other) => overlap(box, other.box) && !group.key.startsWith(`${other.key}/`));
    if (!conflicts) frames.push({ ...group, box });
  }
  return new Map(frames.map((frame) => [frame.key, frame]));
}
