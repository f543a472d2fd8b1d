import { type UIEvent, useEffect, useLayoutEffect, useRef, useState } from "react";

/** The rows that are drawn at first, and that "Show earlier" adds. */
const ROWS = 50;
/** While the reader is elsewhere, only this many new rows are drawn. */
const NEW_ROWS = 200;
const NEAR_END_PX = 16;

/** Which of a growing list's rows to draw: the last few, kept in view, until the reader scrolls up or opens one. */
export function useFollowEnd(length: number) {
  const box = useRef<HTMLElement>(null);
  const content = useRef<HTMLOListElement>(null);
  const [held, setHeld] = useState<{ start: number; end: number }>();
  const lastTop = useRef(0);
  const fromBottom = useRef<number>(undefined);
  // A transcript that has lost its older half is shorter than what was held.
  const isFollowing = !held || held.start >= length;
  const { start, end } = isFollowing ? { start: Math.max(0, length - ROWS), end: length } : held;
  const hold = (from = start) => setHeld({ start: from, end: isFollowing ? length + NEW_ROWS : end });

  // biome-ignore lint/correctness/useExhaustiveDependencies: rows that come or go at the top move the rest.
  useLayoutEffect(() => {
    const element = box.current;
    if (element && (isFollowing || fromBottom.current !== undefined))
      element.scrollTop = element.scrollHeight - (fromBottom.current ?? 0);
    fromBottom.current = undefined;
  }, [start, isFollowing]);

  useEffect(() => {
    const element = box.current;
    if (!isFollowing || !element || !content.current) return;
    const observer = new ResizeObserver(() => (element.scrollTop = element.scrollHeight));
    observer.observe(content.current);
    return () => observer.disconnect();
  }, [isFollowing]);

  return {
    box,
    content,
    start,
    end,
    isFollowing,
    hold: () => hold(),
    follow: () => setHeld(undefined),
    showEarlier() {
      fromBottom.current = box.current ? box.current.scrollHeight - box.current.scrollTop : undefined;
      hold(Math.max(0, start - ROWS));
    },
    onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent) {
      const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      const wentUp = scrollTop < lastTop.current;
      lastTop.current = scrollTop;
      if (isFollowing && wentUp && !isAtEnd) hold();
      else if (!isFollowing && !wentUp && isAtEnd) setHeld(end < length ? { start, end: end + NEW_ROWS } : undefined);
    },
  };
}
