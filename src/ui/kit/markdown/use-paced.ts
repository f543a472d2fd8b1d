import { useEffect, useState, useSyncExternalStore } from "react";
import { flushSync } from "react-dom";
import { createStore } from "zustand/vanilla";
import type { Stretch } from "../../../formats/answer-pieces";

/** How much new text is drawn before the page gets a turn. About 30 ms of work. */
const CHARACTERS_A_STEP = 5000;

const printing = createStore(() => false);

function watchPrinting(onChange: () => void): () => void {
  // Adding the same listener again does nothing. The browser lays out the pages as soon as the listener returns.
  addEventListener("beforeprint", startPrinting);
  addEventListener("afterprint", endPrinting);
  return printing.subscribe(onChange);
}
const startPrinting = () => flushSync(() => printing.setState(true));
const endPrinting = () => printing.setState(false);

export function useIsPrinting(): boolean {
  return useSyncExternalStore(watchPrinting, printing.getState, printing.getState);
}

/** Catches up with `wanted` a few stretches at a time, so that a long text never holds the page up. Print gets all. */
export function usePaced<Item extends Stretch>(wanted: readonly Item[]): readonly Item[] {
  const [drawn, setDrawn] = useState<readonly Item[]>([]);
  const shown = useIsPrinting() ? wanted : stepTowards(wanted, drawn);
  useEffect(() => {
    if (drawn === wanted) return;
    // Once everything is shown, this only records it. The components are memoised and do not draw again.
    const timer = setTimeout(() => setDrawn(shown));
    return () => clearTimeout(timer);
  }, [drawn, wanted, shown]);
  return shown;
}

function stepTowards<Item extends Stretch>(wanted: readonly Item[], drawn: readonly Item[]): readonly Item[] {
  let room = CHARACTERS_A_STEP;
  const end = wanted.findIndex(({ from, source }, index) => {
    if (from === drawn[index]?.from && source === drawn[index].source) return false;
    if (room <= 0) return true;
    room -= source.length;
    return false;
  });
  if (end < 0) return wanted;
  // After an edit the old rest stays until its turn, so that the reader keeps their place. Another text's does not.
  const isEdit = [0, -1].some((index) => wanted.at(index)?.source === drawn.at(index)?.source);
  return [...wanted.slice(0, end), ...(isEdit ? drawn.slice(end, wanted.length) : [])];
}
