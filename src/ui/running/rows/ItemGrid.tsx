import {
  ArrowDown,
  ArrowUp,
  ChevronLeft,
  ChevronRight,
  Circle,
  CircleCheck,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  ShieldQuestionMark,
} from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { t, translate } from "../../../base/i18n";
import { excerpt } from "../../../base/text";
import { itemLabel } from "../../../engine/status/item-list";
import type { ItemState } from "../../../engine/status/item-progress";
import { IconButton } from "../../kit/Button";
import { type Grid, type GridRow, type Sort, sortedRows } from "./grid-rows";

const PAGE_SIZE = 50;
const MAX_CELL_LENGTH = 200;

const ITEM_LOOKS: Record<ItemState, { label: string; icon: LucideIcon; ink: string }> = {
  waiting: { label: t("To do"), icon: Circle, ink: "text-muted" },
  running: { label: t("In progress"), icon: LoaderCircle, ink: "text-running" },
  asking: { label: t("Needs you"), icon: ShieldQuestionMark, ink: "text-notice" },
  done: { label: t("Done"), icon: CircleCheck, ink: "text-done" },
  failed: { label: t("Failed"), icon: CircleX, ink: "text-failed" },
};

interface ItemGridProps {
  grid: Grid;
  /** The indexes of the columns to show. */
  columns: readonly number[];
  /** Sets its height, and `--cell-width`. */
  className: string;
  selected?: number;
  onSelect(index: number | undefined): void;
}

/** A sortable table of items, a page at a time. */
export function ItemGrid({ grid, columns, className, selected, onSelect }: ItemGridProps) {
  const { list, header } = grid;
  const [sort, setSort] = useState<Sort>();
  const [wantedPage, setWantedPage] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const setPage = (next: number) => {
    setWantedPage(next);
    scroller.current?.scrollTo({ top: 0 });
  };
  const rows = useMemo(() => sortedRows(grid.rows, sort), [grid, sort]);
  const pages = Math.ceil(rows.length / PAGE_SIZE);
  const page = Math.min(wantedPage, pages - 1);
  const shown = rows.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  const sortBy = (by: Sort["by"]) => {
    setSort(sort?.by !== by ? { by, descending: false } : sort.descending ? undefined : { by, descending: true });
    setPage(0);
  };
  const heading = (by: Sort["by"], label: ReactNode) => (
    <SortableHeading key={by} sort={sort?.by === by ? sort : undefined} onClick={() => sortBy(by)}>
      {label}
    </SortableHeading>
  );

  return (
    <div>
      <div
        ref={scroller}
        className={`scroll-shadows relative scroll-pt-8 overflow-auto rounded-lg border ${className}`}
      >
        <table
          aria-label={list.noun === "row" ? t("Rows") : t("Items")}
          className="w-full border-separate border-spacing-0 text-xs"
        >
          <thead>
            <tr>
              {heading("state", t("State"))}
              {columns.map((column) => heading(column, header[column]))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <Row
                key={row.item.index}
                row={row}
                label={translate(itemLabel(list, row.item))}
                columns={columns}
                isSelected={row.item.index === selected}
                onSelect={onSelect}
              />
            ))}
          </tbody>
        </table>
      </div>
      {pages > 1 && (
        <div className="mt-1 flex items-center justify-end text-xs text-muted tabular-nums">
          <IconButton
            repeatable
            icon={ChevronLeft}
            label={t("Previous page")}
            className="size-7!"
            onClick={() => setPage((page + pages - 1) % pages)}
          />
          {t("{first, number} to {last, number}", {
            first: page * PAGE_SIZE + 1,
            last: page * PAGE_SIZE + shown.length,
          })}
          <IconButton
            repeatable
            icon={ChevronRight}
            label={t("Next page")}
            className="size-7!"
            onClick={() => setPage((page + 1) % pages)}
          />
        </div>
      )}
    </div>
  );
}

function SortableHeading({ sort, onClick, children }: { sort?: Sort; onClick(): void; children: ReactNode }) {
  const Arrow = sort?.descending ? ArrowDown : ArrowUp;
  return (
    <th
      scope="col"
      aria-sort={sort && (sort.descending ? "descending" : "ascending")}
      className="sticky top-0 z-10 border-b bg-surface p-0 first:w-0"
    >
      <button
        type="button"
        onClick={onClick}
        className="flex h-7 w-full items-center gap-1 px-2 font-medium text-muted -outline-offset-2 hover:text-ink"
      >
        <bdi className="max-w-40 truncate">{children}</bdi>
        {sort && <Arrow className="size-3" />}
      </button>
    </th>
  );
}

interface RowProps extends Pick<ItemGridProps, "columns" | "onSelect"> {
  row: GridRow;
  label: string;
  isSelected: boolean;
}

function Row({ row: { item, state, cells }, label, columns, isSelected, onSelect }: RowProps) {
  const { icon: Icon, ink, label: stateLabel } = ITEM_LOOKS[state];
  return (
    // The button in the first cell is the keyboard's way in. Its click reaches this handler too.
    <tr
      data-item-state={state}
      onClick={() => onSelect(isSelected ? undefined : item.index)}
      className={`cursor-pointer ${isSelected ? "bg-accent/12" : "hover:bg-wash"}`}
    >
      <th scope="row" className="border-b p-0 font-normal">
        <button
          type="button"
          aria-label={t("{label}: {value}", { label, value: stateLabel })}
          aria-pressed={isSelected}
          title={stateLabel}
          className="flex h-7 w-full items-center gap-1.5 px-2 tabular-nums -outline-offset-2"
        >
          <Icon className={`size-3.5 ${ink}`} />
          {item.index + 1}
        </button>
      </th>
      {columns.map((column) => (
        <td key={column} dir="auto" className="max-w-(--cell-width) truncate border-b px-2">
          {excerpt(cells[column] ?? "", MAX_CELL_LENGTH)}
        </td>
      ))}
    </tr>
  );
}
