import { t } from "../../../base/i18n";
import type { Bar, Span } from "../../../insights/timeline/lane";
import type { Axis } from "./axis";
import { durationText, lookOf, MARK_LOOKS, SPAN_TITLES } from "./looks";
import { TimelineButton } from "./TimelineButton";

const MARK_PX = 17;
const MIN_SPAN_PX = 3;

interface Props {
  bar: Bar;
  axis: Axis;
  width: number;
  timeText(at: number): string;
  onPick(): void;
}

/** A bar's spans and marks, sorted by time so that the arrow keys visit them in order. */
export function BarItems({ bar: { spans, marks }, axis, width, timeText, onPick }: Props) {
  const x = (at: number) => axis.positionOf(at) * width;
  const lefts = spread(
    marks.map(({ at }) => x(at) - MARK_PX / 2),
    width,
  );
  const items = [
    ...[...spans.entries()].map(([index, span]) => ({
      at: span.to,
      element: (
        <TimelineButton
          key={`span ${index}`}
          title={SPAN_TITLES[lookOf(span)]}
          when={lengthText(span)}
          reason={span.reason}
          onClick={onPick}
          style={{ left: x(span.from), width: Math.max(MIN_SPAN_PX, x(span.to) - x(span.from) - 1) }}
          className={`span span-${lookOf(span)} absolute inset-y-0.5 ${span.critical ? "span-critical" : ""}`}
        />
      ),
    })),
    ...[...marks.entries()].map(([index, { kind, at, title, reason }]) => {
      const { icon: Icon, ink } = MARK_LOOKS[kind];
      const element = (
        <TimelineButton
          key={`mark ${index}`}
          {...{ title, reason }}
          when={t("at {time}", { time: timeText(at) })}
          onClick={onPick}
          style={{ left: lefts[index] }}
          className={`absolute top-1 z-1 grid size-4 place-items-center rounded-full border border-line-strong bg-raised ${ink}`}
        >
          <Icon className="size-2.5 stroke-[2.75]" />
        </TimelineButton>
      );
      return { at, element };
    }),
  ];
  return items.sort((a, b) => a.at - b.at).map(({ element }) => element);
}

function lengthText({ from, to, critical }: Span): string {
  const duration = durationText(to - from);
  return critical ? t("{duration}, on the critical path", { duration }) : duration;
}

/** Moves marks apart so that they do not overlap, keeping them inside the bar. */
function spread(wanted: readonly number[], width: number): number[] {
  const gap = Math.min(MARK_PX, width / wanted.length);
  let free = -MARK_PX / 2;
  return wanted.map((left, index) => {
    const placed = Math.min(Math.max(left, free), width - MARK_PX / 2 - (wanted.length - 1 - index) * gap);
    free = placed + gap;
    return placed;
  });
}
