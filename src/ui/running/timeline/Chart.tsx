import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { t } from "../../../base/i18n";
import { type Entry, MERGE } from "../../../engine/journal/events";
import type { Bar, Lane } from "../../../insights/timeline/lane";
import { type Timeline, timelineOf } from "../../../insights/timeline/timeline";
import { graphOf } from "../../../plan/graph";
import { useEditor } from "../../editor/editor";
import { axisOf } from "./axis";
import { BarItems } from "./BarItems";
import { Lanes, moveFocusInRow } from "./Lanes";
import { durationText, lookOf, SPAN_TITLES } from "./looks";
import { Scrubber } from "./Scrubber";
import { useEntries } from "./use-entries";
import { usePast } from "./use-past";
import "./timeline.css";

export function Chart() {
  const journal = useEntries(useEditor());
  return journal ? <LoadedChart {...journal} /> : <p className="px-4 pb-2 text-xs text-muted">{t("Loading…")}</p>;
}

function LoadedChart({ entries, now }: { entries: readonly Entry[]; now: number }) {
  const editor = useEditor();
  const timeline = useMemo(() => timelineOf(entries, now), [entries, now]);
  const axis = useMemo(() => axisOf(timeline), [timeline]);
  const { playhead, goTo } = usePast(editor, entries);
  const [ruler, width] = useWidth();
  const { runs, plan, lanes, moments } = timeline;

  const timeText = (at: number) => {
    const index = runs.findLastIndex(({ from }) => from <= at);
    const { from = at, to = at } = runs[index] ?? {};
    const time = durationText(Math.min(at, to) - from);
    return runs.length > 1 ? t("{time} of run {number}", { time, number: index + 1 }) : time;
  };
  const moment = playhead && moments.findLast(({ length }) => length <= playhead.length);
  const caption = playhead && t("At {time}: {event}", { time: timeText(playhead.at), event: moment?.text ?? "" });

  const showPlan = () => editor.showPanel("inspector");
  const pick = async ({ target, removedAfter }: Lane) => {
    if (target === MERGE) return showPlan();
    const { state, past } = editor.view.getState();
    if (removedAfter === undefined) {
      if (!graphOf((past ?? state).plan).get(target)) await goTo();
      return editor.show(target);
    }
    // The subtask was removed, so go back to the last state that had it.
    editor.select({});
    await goTo({ at: Date.parse(entries[removedAfter - 1]?.at ?? ""), length: removedAfter });
    editor.camera?.reveal(target);
  };
  const items = (bar: Bar, onPick: () => void) => <BarItems {...{ bar, axis, width, timeText, onPick }} />;

  return (
    <>
      <div className="relative [--titles:7rem] md:[--titles:13rem]">
        <div aria-hidden className="pointer-events-none absolute inset-y-0 right-6 left-(--titles)">
          {axis.folds.map(({ from, to }) => (
            <div
              key={from}
              className="fold absolute inset-y-0"
              style={{ left: from * width, width: (to - from) * width }}
            />
          ))}
          {playhead && (
            <div
              className="absolute top-3 bottom-0 z-2 w-px bg-accent"
              style={{ left: axis.positionOf(playhead.at) * width }}
            />
          )}
        </div>
        <div className="flex border-b pr-6">
          <p className="w-(--titles) shrink-0 truncate pr-3 pl-4 text-xs leading-6 text-muted">{t("Drag to replay")}</p>
          <div ref={ruler} className="min-w-0 flex-1">
            <Scrubber {...{ axis, width, moments, playhead, goTo }} valueText={caption ?? t("Now")} />
          </div>
        </div>
        <div
          role="toolbar"
          aria-label={t("The whole plan over time")}
          onKeyDown={(event) => moveFocusInRow(event, [...event.currentTarget.querySelectorAll("button")])}
          className="flex h-6 hover:bg-wash"
        >
          <button
            type="button"
            onClick={showPlan}
            className="w-(--titles) shrink-0 rounded-md pl-4 text-left text-xs font-medium -outline-offset-2"
          >
            {t("Whole plan")}
          </button>
          <div className="relative flex-1">{items(plan, showPlan)}</div>
        </div>
        <Lanes lanes={lanes} onPick={pick} renderBar={(lane) => items(lane, () => pick(lane))} />
      </div>
      <div className="flex h-7 items-center border-t px-4 text-xs">
        {caption ? (
          <p className="truncate font-medium text-accent-ink">{caption}</p>
        ) : (
          <Legend {...{ timeline }} folded={axis.folds.length > 0} />
        )}
      </div>
    </>
  );
}

function Legend({ timeline: { plan, lanes }, folded }: { timeline: Timeline; folded: boolean }) {
  const spans = [...lanes, plan].flatMap((bar) => bar.spans);
  const looks = new Set<string>(spans.map(lookOf));
  const keys = [
    ...(spans.some(({ critical }) => critical) ? [["span-critical", t("Critical path")]] : []),
    ...Object.entries(SPAN_TITLES).flatMap(([look, title]) => (looks.has(look) ? [[`span span-${look}`, title]] : [])),
    ...(folded ? [["fold", t("Idle time, shortened")]] : []),
  ];
  return (
    // Legend items that do not fit on the line are clipped. Each span has its own label anyway.
    <ul aria-hidden className="flex h-7 flex-wrap gap-x-4 overflow-hidden text-xs text-muted">
      {keys.map(([className, title]) => (
        <li key={title} className="flex h-7 items-center gap-1.5">
          <span className={`h-3 w-4 ${className}`} />
          {title}
        </li>
      ))}
    </ul>
  );
}

function useWidth() {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setWidth(element.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return [element, width] as const;
}
