import { useReactFlow } from "@xyflow/react";
import { type KeyboardEvent, useRef } from "react";
import { t } from "../../../base/i18n";
import { type CardCursor, type Direction, moveCursor } from "../../../layout/card-cursor";
import { groupKeysOf, type Placed } from "../../../layout/groups";
import { moveSubtasks } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import type { Plan } from "../../../plan/schema";
import type { Editor } from "../../editor/editor";
import { announce } from "../../editor/key-feedback";
import { pressedKeys } from "../../kit/keys";
import { withShiftedCards } from "./moves";
import { type CanvasNode, DIMMED } from "./use-nodes";
import type { ViewGraph } from "./view-graph";
import { nodeIdOf, subtaskIdsOfNode } from "./view-graph";

/** For the help sheet. These keys act on the focused card, so they are not in the command table. */
export const CARD_KEYS = [
  { label: t("Follow an arrow"), keys: ["←", "→"] },
  { label: t("Go to the card above or below"), keys: ["↑", "↓"] },
  { label: t("Select a card, then edit it"), keys: ["Enter"] },
  { label: t("Move on without selecting"), keys: ["Mod+Arrows"] },
  { label: t("Add to or remove from the selection"), keys: ["Space"] },
  { label: t("Move the selected cards"), keys: ["Shift+Arrows"] },
] as const;

const NUDGE = 20;
const ARROWS: Record<string, { direction: Direction; x: number; y: number; deadEnd: string }> = {
  ArrowLeft: { direction: "left", x: -NUDGE, y: 0, deadEnd: t("It depends on nothing.") },
  ArrowRight: { direction: "right", x: NUDGE, y: 0, deadEnd: t("Nothing depends on it.") },
  ArrowUp: { direction: "up", x: 0, y: -NUDGE, deadEnd: t("No card above.") },
  ArrowDown: { direction: "down", x: 0, y: NUDGE, deadEnd: t("No card below.") },
};

/** Handles the keys that navigate between, select and move cards. */
export function useCardKeys(editor: Editor, viewGraph: ViewGraph): (event: KeyboardEvent) => void {
  const { getNodes } = useReactFlow<CanvasNode>();
  const cursor = useRef<CardCursor>(undefined);
  const selected = () => editor.view.getState().selection.ids;
  const idsOfNode = (nodeId: string) => subtaskIdsOfNode(viewGraph, editor.plan, nodeId);
  const isSelected = (nodeId: string) => idsOfNode(nodeId).some((id) => selected().includes(id));

  function navigableCards(from: string): Placed[] {
    const nodes = getNodes().filter(({ id, handles, className }) => id === from || (handles && className !== DIMMED));
    const cards = new Map(nodes.map(({ id, position }) => [id, { id, position, dependsOn: [] as string[] }]));
    // Don't use React Flow's edges: in a large plan it has only those near the view.
    const visibleNodeIds = new Map(
      viewGraph.cards.map((card) => [card.id, groupKeysOf(card).find((key) => cards.has(key)) ?? card.id]),
    );
    for (const link of viewGraph.links) {
      const [source = "", target = ""] = [visibleNodeIds.get(link.from), visibleNodeIds.get(link.to)];
      const before = cards.get(target)?.dependsOn;
      if (source !== target && cards.has(source) && !before?.includes(source)) before?.push(source);
    }
    return [...cards.values()];
  }

  function goTo(nodeId: string, selecting: boolean): void {
    if (selecting) editor.select({ ids: idsOfNode(nodeId) });
    editor.camera?.reveal(nodeId);
    editor.camera?.focus(nodeId);
  }

  async function nudge(nodeId: string, { x, y, direction }: (typeof ARROWS)[string]): Promise<void> {
    if (!isSelected(nodeId)) editor.select({ ids: idsOfNode(nodeId) });
    const { state, selection, past } = editor.view.getState();
    if (past || selection.ids.length === 0) return;
    const ids = new Set(selection.ids);
    const cards = viewGraph.cards.filter(({ id }) => ids.has(id));
    const moved = (plan: Plan) =>
      cards.map(({ id, position: drawn }) => {
        // A held key repeats before the last move has rendered, so prefer a newer stored position.
        const stored = graphOf(plan).get(id)?.position;
        const from = stored && stored !== graphOf(state.plan).get(id)?.position ? stored : drawn;
        return [id, { x: from.x + x, y: from.y + y }] as const;
      });
    const edit = (plan: Plan) => moveSubtasks(withShiftedCards(viewGraph, state.plan, new Map(moved(plan))))(plan);
    // Nudges of one selection undo together.
    if (!(await editor.edit(edit, selection))) return;
    editor.camera?.reveal(nodeId);
    announce(
      editor,
      t("{direction, select, left {Moved left.} right {Moved right.} up {Moved up.} other {Moved down.}}", {
        direction,
      }),
    );
  }

  function toggle(nodeId: string): void {
    const own = idsOfNode(nodeId);
    const ids = isSelected(nodeId) ? selected().filter((id) => !own.includes(id)) : [...selected(), ...own];
    editor.select({ ids });
    announce(editor, t("{count, plural, one {# subtask} other {# subtasks}} selected.", { count: ids.length }));
  }

  function enter(nodeId: string): void {
    const [only, ...others] = selected();
    if (only === nodeId && others.length === 0 && !editor.view.getState().past) editor.startNaming(only);
    else editor.select({ ids: idsOfNode(nodeId) });
  }

  return (event) => {
    const { target, currentTarget, key } = event;
    const pressed = pressedKeys(event.nativeEvent);
    if (!(target instanceof Element) || pressed === undefined) return;
    const nodeId = nodeIdOf(target);
    const arrow = ARROWS[key];

    if (!arrow) {
      // Leave Enter and Space to a group's fold button.
      if (nodeId === undefined || target.matches("button") || (pressed !== "Enter" && pressed !== "Space")) return;
      event.preventDefault();
      return pressed === "Enter" ? enter(nodeId) : toggle(nodeId);
    }
    if (nodeId === undefined && target !== currentTarget) return;
    event.preventDefault();
    const cards = getNodes().filter(({ handles }) => handles);
    const at = cards.find(({ id }) => id === nodeId)?.id ?? cards.find((card) => card.selected)?.id;
    if (at === undefined) {
      const first = cards.find(({ className }) => className !== DIMMED);
      return first && goTo(first.id, true);
    }
    if (event.shiftKey) return void nudge(at, arrow);
    const next = moveCursor(navigableCards(at), cursor.current?.at === at ? cursor.current : { at }, arrow.direction);
    if (next) cursor.current = next;
    else announce(editor, arrow.deadEnd);
    goTo(next?.at ?? at, pressed === key);
  };
}
