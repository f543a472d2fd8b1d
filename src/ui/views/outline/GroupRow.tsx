import { ChevronDown, ChevronRight } from "lucide-react";
import { memo } from "react";
import { t } from "../../../base/i18n";
import { groupLabelOf, progressText } from "../canvas/group-facts";
import { StateLabel } from "../canvas/StateLabel";
import { Cell, RowFrame, type RowState } from "./RowFrame";
import type { GroupRowFacts } from "./use-rows";

export const GroupRow = memo(function GroupRow(row: GroupRowFacts & RowState) {
  const { facts, continued } = row;
  const { name, folded, done, total, details, badge, look } = facts;
  const Chevron = folded ? ChevronRight : ChevronDown;
  return (
    <RowFrame
      row={row}
      aria-label={groupLabelOf({ ...facts, name: continued ? t("{name}, continued", { name }) : name })}
      aria-expanded={!folded}
      data-group={name}
      data-folded={folded || undefined}
      className="outline-heading"
    >
      <Cell className="flex min-h-9 flex-wrap items-center gap-x-2 py-1 pr-3 pl-1">
        <span className="flex min-w-0 flex-1 basis-28 items-center gap-1.5">
          <Chevron className="text-muted" />
          <span dir="auto" title={name} className="truncate text-[13.5px] font-semibold">
            {name}
          </span>
          {continued && <span className="text-xs text-muted">{t("continued")}</span>}
        </span>
        {folded && details && <span className="text-xs text-muted">{details}</span>}
        {folded && (badge || look === "running") && (
          <span className="text-xs">
            <StateLabel {...facts} />
          </span>
        )}
        <span className="text-xs text-muted tabular-nums">{progressText(facts)}</span>
        <span className="h-1 w-8 overflow-hidden rounded-full bg-line-strong @2xl:w-14">
          <span className="block h-full bg-done" style={{ width: `${(100 * done) / (total || 1)}%` }} />
        </span>
      </Cell>
    </RowFrame>
  );
});
