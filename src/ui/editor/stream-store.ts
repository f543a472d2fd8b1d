import { createContext, useContext } from "react";
import { createStore, useStore } from "zustand";
import { translate } from "../../base/i18n";
import { openStreams, type StreamChannel } from "../../browser/run-streams";
import type { Target } from "../../engine/journal/events";
import type { LivePlan } from "../../engine/journal/live-plan";

interface StreamState {
  streams: ReadonlyMap<Target, string>;
  statuses?: ReadonlyMap<Target, string>;
  typed?: { id: string; name: string };
}

const FLUSH_MS = 80;

/**
 * Text that is not yet part of the plan: what models are streaming or doing, and the name being typed.
 * Only the card concerned and the inspector read it, so that a token or a keystroke renders nothing else.
 */
export class StreamStore {
  readonly store = createStore<StreamState>(() => ({ streams: new Map() }));
  readonly close: () => void;
  private readonly channel: StreamChannel;
  private readonly unflushed = new Map<Target, string>();
  private readonly unflushedStatuses = new Map<Target, string>();

  /** Every page with this plan open shows the same text, wherever the plan runs. */
  constructor(key: string, live: LivePlan) {
    this.channel = openStreams(key, live, (streamed) => {
      this.store.setState(({ streams, statuses = [] }) => ({
        streams: new Map([...streams, ...streamed.streams]),
        statuses: new Map([...statuses, ...(streamed.statuses ?? [])]),
      }));
    });
    this.close = this.channel.close;
  }

  stream = (target: Target, text: string): void => {
    this.flushSoon();
    this.unflushed.set(target, text);
  };

  setStatus = (target: Target, status: string): void => {
    this.flushSoon();
    this.unflushedStatuses.set(target, status);
  };

  clear(target: Target): void {
    this.unflushed.delete(target);
    const streams = new Map(this.store.getState().streams);
    if (streams.delete(target)) this.store.setState({ streams });
  }

  setTypedName(id: string, name: string | undefined): void {
    this.store.setState({ typed: name === undefined ? undefined : { id, name } });
  }

  private get hasUnflushed(): boolean {
    return this.unflushed.size + this.unflushedStatuses.size > 0;
  }

  private flushSoon(): void {
    if (!this.hasUnflushed) setTimeout(() => this.flush(), FLUSH_MS);
  }

  private flush(): void {
    if (this.hasUnflushed) this.channel.post({ streams: [...this.unflushed], statuses: [...this.unflushedStatuses] });
    this.unflushed.clear();
    this.unflushedStatuses.clear();
  }
}

export const NO_STREAMS = createStore<StreamState>(() => ({ streams: new Map() }));
export const StreamContext = createContext(NO_STREAMS);

export function useStreamedText(target: Target, enabled = true): string | undefined {
  return useStore(useContext(StreamContext), ({ streams }) => (enabled ? streams.get(target) : undefined));
}

/** What a target is doing while it has no text, such as reading or thinking. */
export function useStreamStatus(target: Target): string | undefined {
  const status = useStore(useContext(StreamContext), ({ statuses }) => statuses?.get(target));
  return status ? translate(status) : undefined;
}

/** Selects from every target's status, as `msg` wrote it. */
export function useStatuses<Selected>(select: (statuses: StreamState["statuses"]) => Selected): Selected {
  return useStore(useContext(StreamContext), ({ statuses }) => select(statuses));
}

export function useTypedName(id: string): string | undefined {
  return useStore(useContext(StreamContext), ({ typed }) => (typed?.id === id ? typed.name : undefined));
}
