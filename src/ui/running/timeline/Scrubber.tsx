import type { KeyboardEvent } from "react";
import { t } from "../../../base/i18n";
import type { Moment } from "../../../insights/timeline/timeline";
import type { Axis } from "./axis";
import type { Playhead } from "./use-past";

const STEPS = 1000;
const TICK_GAP_PX = 64;

interface Props {
  axis: Axis;
  width: number;
  moments: readonly Moment[];
  playhead?: Playhead;
  valueText: string;
  goTo(position?: Playhead): void;
}

/** The time axis, which is also a slider. Dragging moves through time, and the keys step from event to event. */
export function Scrubber({ axis, width, moments, playhead, valueText, goTo }: Props) {
  const slide = (value: number) => {
    const at = axis.timeAt(value / STEPS);
    const moment = value === 0 ? moments[0] : moments.findLast((other) => other.at <= at);
    goTo(value < STEPS && moment ? { at, length: moment.length } : undefined);
  };
  const step = (event: KeyboardEvent) => {
    const page = Math.ceil(moments.length / 10);
    const all = moments.length;
    const moves: Record<string, number> = {
      ...{ ArrowLeft: -1, ArrowDown: -1, PageDown: -page, Home: -all },
      ...{ ArrowRight: 1, ArrowUp: 1, PageUp: page, End: all, Escape: all },
    };
    const by = moves[event.key];
    if (by === undefined) return;
    event.preventDefault();
    const here = playhead ? moments.findLastIndex(({ length }) => length <= playhead.length) : all;
    goTo(moments[Math.max(0, here + by)]);
  };

  return (
    <div className="relative h-6">
      {axis.ticks(TICK_GAP_PX / Math.max(width, TICK_GAP_PX)).map(({ position, label }) => (
        <span
          key={position}
          aria-hidden
          style={{ left: `${position * 100}%` }}
          className="absolute bottom-0 border-l border-line-strong pb-0.5 pl-2 text-xs leading-4 whitespace-nowrap text-muted tabular-nums"
        >
          {label}
        </span>
      ))}
      <input
        type="range"
        aria-label={t("Replay the run")}
        aria-valuetext={valueText}
        min={0}
        max={STEPS}
        value={playhead ? Math.round(axis.positionOf(playhead.at) * STEPS) : STEPS}
        onChange={({ currentTarget }) => slide(currentTarget.valueAsNumber)}
        onKeyDown={step}
        className="scrubber absolute -left-1.5 h-6 w-[calc(100%+12px)] touch-pan-y rounded-md"
      />
    </div>
  );
}
