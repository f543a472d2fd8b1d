// biome-ignore-all lint/a11y/useSemanticElements: a table cannot place its rows, and only those in view are drawn.
// biome-ignore-all lint/a11y/useFocusableInteractive: the focus goes to the buttons in the cells.

import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { t } from "../../../base/i18n";
import type { Lane } from "../../../insights/timeline/lane";
import { useView } from "../../editor/editor";

const ROW_PX = 24;
const MAX_ROWS = 9;
const OVERSCAN_ROWS = 4;

interface Props {
  lanes: readonly Lane[];
  renderBar(lane: Lane): ReactNode;
  onPick(lane: Lane): void;
}

/** A virtualized grid with a row for each lane. It is a single tab stop, and the arrow keys move within it. */
export function Lanes({ lanes, renderBar, onPick }: Props) {
  const grid = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [current, setCurrent] = useState<Lane["target"]>();
  const [following, setFollowing] = useState(true);
  const selected = useView(({ selection }) => selection.ids);
  const rowOf = (target?: Lane["target"]) => lanes.findIndex((lane) => lane.target === target);
  const currentRow = Math.max(0, rowOf(current));

  const activeRow = following
    ? lanes.findIndex(({ spans }) => spans.some(({ kind, result }) => kind === "try" && !result))
    : -1;
  useEffect(() => {
    if (activeRow >= 0) grid.current?.scrollTo({ top: (activeRow - 2) * ROW_PX });
  }, [activeRow]);
  const selectedRow = rowOf(selected[0]);
  useEffect(() => {
    if (selectedRow >= 0 && grid.current) scrollToRow(grid.current, selectedRow);
  }, [selectedRow]);

  const buttonsIn = (row: number) => [
    ...(grid.current?.querySelectorAll<HTMLElement>(`[aria-rowindex="${row + 1}"] button`) ?? []),
  ];
  const move = (event: KeyboardEvent) => {
    const all = lanes.length;
    const rows = { ArrowUp: -1, ArrowDown: 1, PageUp: -MAX_ROWS, PageDown: MAX_ROWS, Home: -all, End: all }[event.key];
    if (rows === undefined) return moveFocusInRow(event, buttonsIn(currentRow));
    event.preventDefault();
    const row = Math.max(0, Math.min(all - 1, currentRow + rows));
    flushSync(() => setCurrent(lanes[row]?.target));
    buttonsIn(row)[0]?.focus();
  };

  const first = Math.max(0, Math.floor(top / ROW_PX) - OVERSCAN_ROWS);
  const inView = Array.from({ length: MAX_ROWS + 2 * OVERSCAN_ROWS }, (_, offset) => first + offset);
  return (
    <div
      ref={grid}
      role="grid"
      aria-label={t("Subtasks over time")}
      aria-rowcount={lanes.length}
      onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
      onWheel={() => setFollowing(false)}
      onPointerDown={() => setFollowing(false)}
      onFocus={() => setFollowing(false)}
      onKeyDown={move}
      // Half a row shows that there are more.
      style={{ maxHeight: `calc(round(down,min(${MAX_ROWS * ROW_PX}px,24dvh),${ROW_PX}px) + ${ROW_PX / 2}px)` }}
      className="overflow-x-hidden overflow-y-auto"
    >
      <div role="rowgroup" className="relative" style={{ height: lanes.length * ROW_PX }}>
        {[...new Set([...inView, currentRow])]
          .sort((a, b) => a - b)
          .map((row) => {
            const lane = lanes[row];
            if (!lane) return null;
            const { target, title, removedAfter } = lane;
            return (
              <div
                key={JSON.stringify(target)}
                role="row"
                aria-rowindex={row + 1}
                aria-selected={target !== null && selected.includes(target)}
                onFocus={() => setCurrent(target)}
                style={{ top: row * ROW_PX }}
                className="absolute flex h-6 w-full hover:bg-wash aria-selected:bg-accent/10"
              >
                <div role="rowheader" className="flex w-(--titles) shrink-0">
                  <button
                    type="button"
                    tabIndex={row === currentRow ? 0 : -1}
                    title={title}
                    onClick={() => onPick(lane)}
                    className="min-w-0 flex-1 truncate rounded-md pr-3 pl-4 text-left text-xs -outline-offset-2"
                  >
                    {removedAfter === undefined ? title : <s className="text-muted">{title}</s>}
                    {removedAfter !== undefined && <span className="sr-only"> {t("(removed)")}</span>}
                  </button>
                </div>
                <div role="gridcell" className="relative flex-1">
                  {renderBar(lane)}
                </div>
              </div>
            );
          })}
      </div>
    </div>
  );
}

/** Moves the focus among one row's buttons on the left and right arrow keys. */
export function moveFocusInRow(event: KeyboardEvent, buttons: readonly HTMLElement[]): void {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by === undefined) return;
  event.preventDefault();
  buttons[buttons.findIndex((button) => button.isSameNode(document.activeElement)) + by]?.focus();
}

function scrollToRow(grid: HTMLElement, row: number): void {
  const top = row * ROW_PX;
  grid.scrollTo({ top: Math.min(top, Math.max(grid.scrollTop, top + ROW_PX - grid.clientHeight)) });
}
