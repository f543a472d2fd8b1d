import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { ArrowRightFromLine, ArrowRightToLine, type LucideIcon } from "lucide-react";
import { memo } from "react";
import { t, translate } from "../../../base/i18n";
import { excerpt } from "../../../base/text";
import { useStreamedText, useStreamStatus, useTypedName } from "../../editor/stream-store";
import { CardMarks } from "./CardMarks";
import { type CardFacts, stripMarkdown } from "./card-facts";
import { StateLabel } from "./StateLabel";
import { useIsFar } from "./use-detail-area";

export type CardNode = Node<CardFacts & { plain?: boolean }, "card">;

/** Roughly how many characters fit in a card's two lines of text. */
const PREVIEW_LENGTH = 64;
/** How many characters fit in a plain (low detail) card, even in CJK. */
const PLAIN_NAME_LENGTH = 40;

export const Card = memo(
  function Card({ id, data: facts, isConnectable }: NodeProps<CardNode>) {
    return (
      <div
        data-subtask-id={id}
        data-state={facts.state}
        data-critical={facts.criticalStep}
        data-diff={facts.diff}
        data-left-out={facts.leftOut || undefined}
        dir={facts.plain ? "auto" : undefined}
        className={`card look-${facts.look} size-full ${facts.plain ? "plain" : "flex flex-col rounded-xl px-3 pt-2.5 pb-2"}`}
      >
        {facts.plain ? (
          excerpt(`${facts.taskId ?? ""} ${facts.name}`, PLAIN_NAME_LENGTH)
        ) : (
          <CardContent {...{ id, facts, isConnectable }} />
        )}
      </div>
    );
  },
  // Moving and selecting are drawn by React Flow's wrapper.
  (before, after) => before.data === after.data && before.isConnectable === after.isConnectable,
);

function CardContent({ id, facts, isConnectable }: { id: string; facts: CardFacts; isConnectable: boolean }) {
  const name = useTypedName(id) || facts.name;
  const proposing = facts.leftOut ? undefined : facts.diff;
  const struck = facts.look === "dropped" || proposing === "removed";
  return (
    <>
      <Handle type="target" position={Position.Left} isConnectable={isConnectable} />
      <CardMarks facts={facts} />
      <p
        dir="auto"
        className={`far:-mt-1 far:line-clamp-3 far:text-[22px] far:leading-[25px] line-clamp-2 shrink-0 text-[13.5px] leading-[18px] font-semibold tracking-[-0.006em] wrap-anywhere ${struck ? "text-muted line-through far:text-ink" : ""}`}
      >
        {facts.taskId && <span className="mr-0.5 font-medium text-muted tabular-nums">{facts.taskId} </span>}
        {name}
      </p>
      <p dir="auto" className="far:hidden mt-1 line-clamp-2 text-xs text-muted wrap-anywhere">
        {facts.atWork && !facts.calling && proposing !== "changed" ? (
          <StreamPreview id={id} fallback={facts.text} />
        ) : (
          facts.text
        )}
      </p>
      {facts.itemsDone !== undefined && (
        <span aria-hidden className="mt-1 h-1 shrink-0 overflow-hidden rounded-full bg-line-strong/70">
          <span className="block h-full origin-left bg-done" style={{ transform: `scaleX(${facts.itemsDone})` }} />
        </span>
      )}
      <div className="mt-auto flex h-5 shrink-0 items-center justify-between gap-2 text-[12px] far:mb-1 far:text-[17px]">
        {facts.diff === "added" && !facts.compared ? (
          <span className="font-medium text-muted">{t("Proposed")}</span>
        ) : (
          <StateLabel {...facts} />
        )}
        <Details facts={facts} />
      </div>
      <Handle type="source" position={Position.Right} isConnectable={isConnectable} />
    </>
  );
}

/** A separate component, so that streamed text rerenders only this. It unsubscribes when zoomed too far out to read. */
function StreamPreview({ id, fallback }: { id: string; fallback: string }) {
  const streamed = useStreamedText(id, !useIsFar());
  const status = useStreamStatus(id);
  if (status !== undefined) return translate(status);
  return streamed ? tailOf(streamed) : fallback;
}

/** Once a subtask is done, its cost replaces what it consumes and produces. The arrows still show those names. */
function Details({ facts: { consumes, produces, details, state, badge } }: { facts: CardFacts }) {
  const showsData = !(state === "DONE" && details) && badge !== "AwaitsDecision";
  return (
    <span className="far:hidden flex min-w-0 items-center gap-2 overflow-hidden text-muted tabular-nums">
      {showsData && consumes && (
        <DataNames icon={ArrowRightToLine} title={t("Consumes {names}", { names: consumes })} names={consumes} />
      )}
      {showsData && produces && (
        <DataNames icon={ArrowRightFromLine} title={t("Produces {names}", { names: produces })} names={produces} />
      )}
      {details && (
        // A figure that does not fit wraps out of sight, since half of one would mislead.
        <span className="flex h-5 min-w-0 flex-wrap justify-end overflow-hidden leading-5">
          {details.split(/(?= · )/).map((part) => (
            <span key={part} className="overflow-hidden text-ellipsis whitespace-pre">
              {part}
            </span>
          ))}
        </span>
      )}
    </span>
  );
}

function DataNames({ icon: Icon, title, names }: { icon: LucideIcon; title: string; names: string }) {
  return (
    <span title={title} className="flex min-w-3 items-center gap-0.5">
      <Icon className="size-3" />
      <span className="truncate">{names}</span>
    </span>
  );
}

function tailOf(streamed: string): string {
  const tail = stripMarkdown(streamed.slice(-400)).replace(/\s+/g, " ").trim();
  // A CJK character is as wide as two Latin ones.
  const length = /[\u2e80-\ud7ff]/.test(tail) ? PREVIEW_LENGTH / 2 : PREVIEW_LENGTH;
  return tail.length > length
    ? `…${tail
        .slice(-length)
        .replace(/^\w{1,12} /, "")
        .toWellFormed()}`
    : tail;
}
