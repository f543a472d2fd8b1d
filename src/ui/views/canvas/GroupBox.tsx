import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, use } from "react";
import { t } from "../../../base/i18n";
import { type GroupFacts, progressText } from "./group-facts";
import { StateLabel } from "./StateLabel";
import { FoldingContext } from "./use-folds";

/** `x` and `y` are the group's offset from its first card, used to move the cards when the group is dragged. */
export type GroupNode = Node<GroupFacts & { x: number; y: number }, "frame">;

/** Opaque, in the frame's colour, so that an arrow that cannot go around the title passes behind it. */
const TITLE_PLATE = "bg-[color-mix(in_srgb,var(--color-ink)_2.5%,var(--color-canvas))] in-[.dimmed]:bg-canvas";

/** A group, as a frame around its cards or folded into one box. It is one component so that its button keeps the focus. */
export const GroupBox = memo(
  function GroupBox({ id, data: facts }: NodeProps<GroupNode>) {
    const { name, folded, done, total } = facts;
    const folding = use(FoldingContext);
    const Chevron = folded ? ChevronRight : ChevronDown;
    return (
      <div
        data-group={name}
        data-folded={folded || undefined}
        data-proposed={facts.proposed || undefined}
        className={`flex size-full flex-col ${folded ? `card look-${facts.look} rounded-xl pb-2` : "frame rounded-[18px] in-[.dimmed]:bg-transparent!"}`}
      >
        <div className="pointer-events-auto flex h-9 shrink-0 items-center px-1.5">
          <div className={`flex min-w-0 items-center gap-1 rounded-lg pr-1.5 ${folded ? "" : TITLE_PLATE}`}>
            <button
              type="button"
              aria-label={folded ? t("Unfold {name}", { name }) : t("Fold {name}", { name })}
              aria-expanded={!folded}
              className="nodrag nopan grid size-7 shrink-0 place-items-center rounded-lg text-muted hover:bg-wash hover:text-ink far:size-9"
              onClick={(event) => {
                event.stopPropagation();
                folding?.toggle(id);
              }}
              onDoubleClick={(event) => event.stopPropagation()}
              // The canvas is a single tab stop. Keyboard users fold with G.
              tabIndex={-1}
            >
              <Chevron className="far:size-6" />
            </button>
            <p dir="auto" title={name} className="truncate text-[13.5px] font-semibold far:text-[22px] far:leading-8">
              {name}
            </p>
            {!folded && (
              <p className="ml-1.5 shrink-[99] truncate text-xs text-muted tabular-nums far:hidden">
                {progressText(facts)}
              </p>
            )}
          </div>
        </div>
        {folded && (
          <>
            <Handle type="target" position={Position.Left} isConnectable={false} className="invisible" />
            <p className="truncate px-3 text-xs text-muted tabular-nums far:text-[17px] far:leading-6">
              {[progressText(facts), facts.details].filter(Boolean).join(" · ")}
            </p>
            <div className="mx-3 mt-2 h-1 shrink-0 overflow-hidden rounded-full bg-line far:mt-1">
              <div className="h-full bg-done" style={{ width: `${(100 * done) / (total || 1)}%` }} />
            </div>
            <div className="mt-auto flex h-5 items-center px-3 text-[12px] far:mb-1 far:text-[17px]">
              <StateLabel {...facts} />
            </div>
            <Handle type="source" position={Position.Right} isConnectable={false} className="invisible" />
          </>
        )}
      </div>
    );
  },
  (before, after) => before.data === after.data,
);
