import { Ellipsis } from "lucide-react";
import { memo, useId } from "react";
import { t, translate } from "../../../base/i18n";
import { useStreamedText, useStreamStatus, useTypedName } from "../../editor/stream-store";
import { CardMarks } from "../canvas/CardMarks";
import { stripMarkdown } from "../canvas/card-facts";
import { StateLabel } from "../canvas/StateLabel";
import { Cell, RowFrame, type RowState } from "./RowFrame";
import { RowMenu } from "./RowMenu";
import { useRowControl } from "./row-control";
import { TitleField } from "./TitleField";
import type { ListedDependency, SubtaskRowFacts } from "./use-rows";

/** How much streamed text to render: more than two lines can hold. Older text overflows at the top. */
const TAIL_LENGTH = 400;

export const SubtaskRow = memo(function SubtaskRow(row: SubtaskRowFacts & RowState) {
  const { id, number, label, dependencies, unlisted, inPlan, selected, tabStop } = row;
  const { facts } = row;
  const streamed = useStreamedText(id);
  const status = useStreamStatus(id);
  const name = useTypedName(id) || facts.name;
  const openKind = useRowControl(({ control }) => (control?.id === id ? control.kind : undefined));
  const textId = useId();
  const proposing = facts.leftOut ? undefined : facts.diff;
  const struck = facts.look === "dropped" || proposing === "removed";
  const tail =
    facts.atWork &&
    !facts.calling &&
    proposing !== "changed" &&
    (status === undefined ? streamed && stripMarkdown(streamed.slice(-TAIL_LENGTH)) : translate(status));
  const critical = facts.criticalStep !== undefined && facts.badge !== "Critical";

  return (
    <RowFrame
      row={row}
      aria-label={`${number}. ${label}${critical ? `. ${t("On the critical path")}` : ""}`}
      // A screen reader would read a stream out again at every word.
      aria-describedby={facts.text && !tail ? textId : undefined}
      data-subtask-id={id}
      data-state={facts.state}
      data-critical={facts.criticalStep}
      data-diff={facts.diff}
      data-left-out={facts.leftOut || undefined}
      className={`outline-row card look-${facts.look}`}
    >
      <Cell>
        <button
          type="button"
          data-picks
          tabIndex={-1}
          disabled={!inPlan}
          aria-label={t("Select {number}", { number })}
          aria-pressed={selected}
          className="grid h-10 min-w-10 place-items-center px-1.5"
        >
          <span className="outline-number">{number}</span>
        </button>
      </Cell>
      <Cell className="outline-body">
        {openKind === "name" ? (
          <TitleField id={id} />
        ) : (
          <p dir="auto" className={`outline-title ${struck ? "text-muted line-through" : ""}`}>
            {name}
          </p>
        )}
        {tail ? (
          <p dir="auto" className="outline-text flex h-[2lh] flex-col justify-end overflow-hidden">
            {tail.toWellFormed()}
          </p>
        ) : (
          facts.text && (
            <p id={textId} dir="auto" className="outline-text line-clamp-2">
              {facts.text}
            </p>
          )
        )}
        <div className="outline-status">
          {(facts.diff !== "added" || facts.compared) && <StateLabel {...facts} />}
          {facts.details && <span className="outline-details truncate text-muted tabular-nums">{facts.details}</span>}
          <CardMarks facts={facts} />
        </div>
        {dependencies.length > 0 && (
          <p className="outline-dependencies">
            <span className="shrink-0">{t("Depends on")}</span>
            {dependencies.map((dependency) => (
              <DependencyChip key={dependency.number} {...dependency} />
            ))}
            {unlisted > 0 && <span className="shrink-0">{t("and {count, number} more", { count: unlisted })}</span>}
          </p>
        )}
      </Cell>
      <Cell className="relative w-10">
        {inPlan && (
          <button
            type="button"
            data-opens-menu
            tabIndex={tabStop ? 0 : -1}
            aria-label={t("Actions for {number}", { number })}
            aria-haspopup="menu"
            aria-expanded={openKind === "menu"}
            className="m-1 grid size-8 place-items-center rounded-lg text-muted -outline-offset-2 hover:bg-wash hover:text-ink aria-expanded:bg-wash"
          >
            <Ellipsis />
          </button>
        )}
        {openKind === "menu" && <RowMenu id={id} />}
      </Cell>
    </RowFrame>
  );
});

const CHANGES = { added: t("Added"), removed: t("Removed"), left: t("Left out") };

function DependencyChip({ number, name, look, diff }: ListedDependency) {
  return (
    <span title={name} data-change={diff} className={`outline-dependency look-${look}`}>
      <span className="font-semibold text-(--look) tabular-nums">{number}</span>{" "}
      <span dir="auto" className="truncate">
        {name}
      </span>
      {diff && <span className="sr-only">, {CHANGES[diff]}</span>}
    </span>
  );
}
