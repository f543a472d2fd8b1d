import { type FocusEvent, type KeyboardEvent, type MouseEvent, type RefObject, useRef } from "react";
import { t } from "../../../base/i18n";
import { type Editor, EMPTY_SELECTION } from "../../editor/editor";
import type { Folding } from "../canvas/use-folds";
import { hasOneEditableRow, renameRow } from "./outline-commands";
import { setRowControl } from "./row-control";
import { focusOn, rowElement } from "./use-outline-camera";
import { idsOf, type RowFacts } from "./use-rows";

/** For the help sheet. These keys act on the focused row, so they are not in the command table. */
export const ROW_KEYS = [
  { label: t("Go from row to row"), keys: ["↑", "↓"] },
  { label: t("Fold, unfold or reach the menu"), keys: ["←", "→"] },
  { label: t("Select a row, then edit it"), keys: ["Enter"] },
  { label: t("Move on without selecting"), keys: ["Mod+↑", "Mod+↓"] },
  { label: t("Add to or remove from the selection"), keys: ["Space"] },
  { label: t("Select a range"), keys: ["Shift+↑", "Shift+↓"] },
] as const;

const STEPS: Record<string, number | undefined> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
};

interface RowGestureOptions {
  stage: RefObject<HTMLElement | null>;
  rows: readonly RowFacts[];
  folding: Folding;
  /** Called when a row, or something in it, gets the focus. */
  onRowFocus(rowKey: string): void;
}

/** Pointer and key handlers for selecting and folding. They are set on the list, so rows need none of their own. */
export function useRowGestures(editor: Editor, { stage, rows, folding, onRowFocus }: RowGestureOptions) {
  /** The row where a Shift selection starts. */
  const anchor = useRef<string>(undefined);
  const selected = () => editor.view.getState().selection.ids;
  const focus = (row: RowFacts | undefined) => row && focusOn(rowElement(stage.current, row.rowKey));
  const rowAt = (target: EventTarget) => {
    const rowKey = target instanceof Element && target.closest("[data-row]")?.getAttribute("data-row");
    return rows.find((row) => row.rowKey === rowKey);
  };

  /** Selects without opening the inspector, which takes half the screen on a phone. */
  const pick = (ids: readonly string[]) =>
    ids.length > 0 ? editor.view.setState({ selection: { ...EMPTY_SELECTION, ids } }) : editor.select({});
  const toggled = (row: RowFacts) => {
    anchor.current = row.rowKey;
    const [ids, now] = [new Set(idsOf(row)), new Set(selected())];
    return [...ids].every((id) => now.has(id)) ? [...now].filter((id) => !ids.has(id)) : [...new Set([...now, ...ids])];
  };
  /** Moving to a group heading clears the selection, so that Delete there cannot remove hidden subtasks. */
  const selectOnly = (row: RowFacts) => {
    anchor.current = row.rowKey;
    editor.select({ ids: row.type === "card" ? idsOf(row) : [] });
  };
  const selectRange = (to: RowFacts, fallbackStart: RowFacts) => {
    const chosen = new Set(selected());
    const isChosen = (row: RowFacts) => row.type === "card" && chosen.has(row.id);
    const from =
      rows.find((row) => row.rowKey === anchor.current && (row.type === "group" || isChosen(row))) ??
      rows.find(isChosen) ??
      fallbackStart;
    anchor.current = from.rowKey;
    const ends = [rows.indexOf(from), rows.indexOf(to)];
    const range = rows.slice(Math.min(...ends), Math.max(...ends) + 1);
    editor.select({ ids: range.flatMap((row) => (row.type === "card" || row.facts.folded ? idsOf(row) : [])) });
  };
  const openMenu = (row: RowFacts) => {
    if (row.type !== "card") return;
    if (!selected().includes(row.id)) pick([row.id]);
    setRowControl(editor, { id: row.id, kind: "menu" });
  };
  const rename = (row: RowFacts | undefined) => {
    if (row?.type === "card" && hasOneEditableRow(editor)) editor.perform(renameRow);
  };
  const goTo = (row: RowFacts | undefined) => {
    if (row) selectOnly(row);
    focus(row);
  };

  /** Handles a key pressed on a row, and returns whether it was handled. */
  const handleKey = (row: RowFacts, { key, shiftKey, ctrlKey, metaKey, target }: KeyboardEvent): boolean => {
    const index = rows.indexOf(row);
    const mod = ctrlKey || metaKey;
    const step = STEPS[key];
    if (step !== undefined) {
      const next = rows[Math.max(0, Math.min(rows.length - 1, index + step))] ?? row;
      if (shiftKey) selectRange(next, row);
      else if (!mod) selectOnly(next);
      focus(next);
      return true;
    }
    const element = rowElement(stage.current, row.rowKey);
    if (target !== element) {
      if (key === "ArrowLeft") focus(row);
      return key === "ArrowLeft";
    }
    if (key === " ") editor.select({ ids: toggled(row) });
    else if (mod || shiftKey) return false;
    else if (key === "F2") {
      if (row.type === "card" && selected().join() !== row.id) selectOnly(row);
      rename(row);
    } else if (key === "ArrowLeft") {
      if (row.type === "group" && !row.facts.folded) folding.toggle(row.group);
      else goTo(rows.slice(0, index).findLast(({ depth }) => depth < row.depth));
    } else if (key === "ArrowRight") {
      if (row.type === "card") element?.querySelector<HTMLElement>("[data-opens-menu]")?.focus();
      else if (row.facts.folded) folding.toggle(row.group);
      else goTo(rows[index + 1]);
    } else if (key !== "Enter") return false;
    else if (row.type === "group") folding.toggle(row.group);
    else if (selected().join() === row.id && !editor.view.getState().past) editor.startNaming(row.id);
    else selectOnly(row);
    return true;
  };

  const isTyping = (target: EventTarget) => target instanceof HTMLTextAreaElement;
  return {
    onFocus({ target }: FocusEvent) {
      const row = rowAt(target);
      if (row) onRowFocus(row.rowKey);
    },
    onKeyDown(event: KeyboardEvent) {
      const row = rowAt(event.target);
      if (!row || event.altKey || isTyping(event.target) || !handleKey(row, event)) return;
      event.preventDefault();
      event.stopPropagation();
    },
    onClick({ target, shiftKey, ctrlKey, metaKey }: MouseEvent) {
      const row = rowAt(target);
      if (!row || isTyping(target) || !(target instanceof Element)) return;
      const opener = target.closest("[data-opens-menu]");
      if (opener) return opener.ariaExpanded === "true" ? setRowControl(editor, undefined) : openMenu(row);
      if (shiftKey) selectRange(row, row);
      else if (ctrlKey || metaKey) editor.select({ ids: toggled(row) });
      else if (target.closest("[data-picks]")) pick(toggled(row));
      else if (row.type === "group") folding.toggle(row.group);
      else selectOnly(row);
      focus(row);
    },
    onDoubleClick({ target }: MouseEvent) {
      if (target instanceof Element && !target.closest("button, textarea")) rename(rowAt(target));
    },
  };
}
