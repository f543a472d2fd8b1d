import { formatNumber } from "../../../base/format";
import { t } from "../../../base/i18n";
import type { Timeline } from "../../../insights/timeline/timeline";

/** Maps time to a position from 0 to 1 along the timeline. Long idle periods are folded (drawn narrow). */
export interface Axis {
  positionOf(at: number): number;
  timeAt(position: number): number;
  folds: { from: number; to: number; ms: number }[];
  /** Tick labels, timed from the start of their run and at least `gap` apart. */
  ticks(gap: number): { position: number; label: string }[];
}

interface TimeRange {
  from: number;
  to: number;
}

/** A segment of the axis. Its `width` is in milliseconds, and differs from its duration if it is folded. */
interface Segment extends TimeRange {
  width: number;
  folded: boolean;
}

/** These three are fractions of the total time that models worked. */
const MAX_UNFOLDED_IDLE = 0.5;
const FOLDED_IDLE_WIDTH = 0.15;
const GAP_BETWEEN_RUNS = 0.05;
const MIN_FOLDED_MS = 3000;

export function axisOf(timeline: Timeline): Axis {
  const segments = segmentsOf(timeline);
  let total = 0;
  const placed = segments.map((segment) => {
    total += segment.width;
    return { ...segment, start: total - segment.width };
  });
  const positionOf = (at: number) => {
    const segment = placed.findLast(({ from }) => from <= at);
    return segment
      ? (segment.start + segment.width * fraction(at - segment.from, segment.to - segment.from)) / total
      : 0;
  };
  return {
    positionOf,
    timeAt(position) {
      const segment = placed.findLast(({ start }) => start <= position * total);
      return segment
        ? segment.from + (segment.to - segment.from) * fraction(position * total - segment.start, segment.width)
        : 0;
    },
    folds: placed
      .filter(({ folded }) => folded)
      .map(({ from, to, start, width }) => ({ from: start / total, to: (start + width) / total, ms: to - from })),
    ticks(gap) {
      const step = STEPS_MS.find((ms) => ms >= gap * total) ?? gap * total;
      const ticks: { position: number; label: string }[] = [];
      let runTick: (typeof ticks)[number] | undefined;
      for (const [index, run] of timeline.runs.entries()) {
        const position = positionOf(run.from);
        const crowded = () => position - (ticks.at(-1)?.position ?? -1) < gap;
        if (crowded() && ticks.at(-1) !== runTick) ticks.pop();
        if (!crowded() && position <= 1 - gap) {
          runTick = {
            position,
            label: timeline.runs.length > 1 ? t("Run {number}", { number: index + 1 }) : clockText(0),
          };
          ticks.push(runTick);
        }
        for (const { from, to } of placed.filter(
          (segment) => !segment.folded && run.from <= segment.from && segment.to <= run.to,
        )) {
          for (let ms = Math.ceil((from - run.from) / step) * step; run.from + ms <= to; ms += step) {
            const tick = { position: positionOf(run.from + ms), label: clockText(ms) };
            if (tick.position - (ticks.at(-1)?.position ?? 0) >= gap && tick.position <= 1 - gap / 2) ticks.push(tick);
          }
        }
      }
      return ticks;
    },
  };
}

const STEPS_MS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600].map((seconds) => seconds * 1000);

function fraction(part: number, whole: number): number {
  return whole > 0 ? Math.min(1, part / whole) : 0;
}

function segmentsOf({ runs, plan, lanes }: Timeline): Segment[] {
  const spans = [plan, ...lanes].flatMap((bar) => bar.spans);
  const busy = mergeOverlapping(spans.filter(({ kind }) => ["try", "tool", "verdict", "coverage"].includes(kind)));
  const busyMs = Math.max(
    1,
    busy.reduce((sum, { from, to }) => sum + to - from, 0),
  );
  const longest = Math.max(MIN_FOLDED_MS, busyMs * MAX_UNFOLDED_IDLE);
  const segments: Segment[] = [];
  const unfolded = (from: number, to: number) =>
    segments.push({ from, to, width: Math.max(1, to - from), folded: false });
  for (const [index, run] of runs.entries()) {
    const before = runs[index - 1];
    if (before) segments.push({ from: before.to, to: run.from, width: busyMs * GAP_BETWEEN_RUNS, folded: true });
    let [start, idleFrom] = [run.from, run.from];
    const inRun = busy.filter(({ from, to }) => to >= run.from && from <= run.to);
    for (const { from, to } of [...inRun, { from: run.to, to: run.to }]) {
      if (from - idleFrom > longest) {
        unfolded(start, idleFrom);
        segments.push({ from: idleFrom, to: from, width: Math.max(busyMs * FOLDED_IDLE_WIDTH, 500), folded: true });
        start = from;
      }
      idleFrom = to;
    }
    unfolded(start, run.to);
  }
  return segments;
}

function mergeOverlapping(ranges: readonly TimeRange[]): TimeRange[] {
  const result: TimeRange[] = [];
  for (const { from, to } of ranges.toSorted((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else result.push({ from, to });
  }
  return result;
}

function clockText(ms: number): string {
  if (ms < 60_000) return t("{seconds} s", { seconds: formatNumber(Math.round(ms / 100) / 10) });
  const seconds = Math.round(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (amount: number) => `${amount}`.padStart(2, "0");
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}
