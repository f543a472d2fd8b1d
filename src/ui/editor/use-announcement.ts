import { useEffect, useState } from "react";
import { joinTranslated } from "../../base/i18n";
import type { Entry } from "../../engine/journal/events";
import type { PlanState } from "../../engine/journal/state";
import { useEditor } from "./editor";

/** A screen reader would fall behind a large batch. */
const MAX_SENTENCES = 5;

/** The text for a live region that announces new journal entries. `describe` must have a stable identity. */
export function useAnnouncement(describe: (state: PlanState, entry: Entry) => string | string[] | undefined): string {
  const { live, view } = useEditor();
  const [text, setText] = useState("");
  useEffect(() => {
    const pending: string[] = [];
    // Update together with the cards, since a separate render would cost a frame.
    const flush = () => {
      if (pending.length === 0 || view.getState().state !== live.state) return;
      setText(joinTranslated([...new Set(pending.splice(0))].slice(-MAX_SENTENCES)));
    };
    const cleanups = [
      view.subscribe(flush),
      live.subscribe((state, entries) => {
        pending.push(...entries.flatMap((entry) => describe(state, entry) ?? []));
        flush();
      }),
    ];
    return () => cleanups.forEach((cleanup) => void cleanup());
  }, [live, view, describe]);
  return text;
}
