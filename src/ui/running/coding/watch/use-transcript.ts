import { startTransition, useEffect, useRef, useState } from "react";
import { shallow } from "zustand/shallow";
import { messageOf } from "../../../../base/text";
import { fetchFromServer } from "../../../../browser/local-server";
import { TRANSCRIPT_ROUTE, type TranscriptPage } from "../../../../protocol/coding-watch";
import { EMPTY_TRANSCRIPT, type Transcript, withUpdates } from "./transcript-items";

const POLL_MS = 250;
/** A job's last lines are written after the journal has its end, as its processes take a moment to stop. */
const POLLS_AFTER_END = 5;
const SLOW_POLL_MS = 1000;

interface Reading {
  transcript: Transcript;
  isMissing?: boolean;
  problem?: string;
}

/** Reads a transcript, and then its new lines while `isLive`. The component must be keyed by `name`. */
export function useTranscript(name: string, isLive: boolean): Reading {
  const [reading, setReading] = useState<Reading>({ transcript: EMPTY_TRANSCRIPT });
  const read = useRef<{ transcript: Transcript; cursor?: string }>({ transcript: EMPTY_TRANSCRIPT });

  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    const catchUp = async () => {
      for (let more = true; more; ) {
        const query = new URLSearchParams({ after: read.current.cursor ?? "" });
        const response = await fetchFromServer(`${TRANSCRIPT_ROUTE}/${encodeURIComponent(name)}?${query}`, { signal });
        const page: TranscriptPage = await response.json();
        signal.throwIfAborted();
        const before = page.fromStart ? EMPTY_TRANSCRIPT : read.current.transcript;
        read.current = { transcript: withUpdates(before, page.updates), cursor: page.cursor };
        more = page.more;
      }
    };
    const follow = async () => {
      for (let polls = 0; isLive || polls < POLLS_AFTER_END; polls++) {
        const problem = await catchUp().then(() => undefined, messageOf);
        if (signal.aborted) return;
        const { transcript, cursor } = read.current;
        const next = { transcript, problem, isMissing: !problem && !cursor };
        // As a transition, so that React may spread many new rows over several frames.
        startTransition(() => setReading((shown) => (shallow(shown, next) ? shown : next)));
        if (problem) polls = 0;
        await new Promise((resolve) => setTimeout(resolve, isLive && !problem ? POLL_MS : SLOW_POLL_MS));
      }
    };
    void follow();
    return () => stop.abort();
  }, [name, isLive]);
  return reading;
}
