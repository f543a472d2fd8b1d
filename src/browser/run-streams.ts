import { addMessages, type Message, withMessages } from "../base/messages";
import type { LivePlan } from "../engine/journal/live-plan";
import { isRunning } from "../engine/journal/state";
import { StreamDecoder, StreamEncoder, type Texts } from "../library/handover/stream-updates";
import { broadcast } from "./broadcast";
import { libraryConnection } from "./library-connection";
import { isServedLocally } from "./local-server";

export interface Streamed {
  streams: Texts;
  statuses?: Texts;
}

/** Carries what a run streams to every page that has the plan open, this one included. */
export interface StreamChannel {
  post(streamed: Streamed): void;
  close(): void;
}

type Open = (key: string, live: LivePlan, listener: (streamed: Streamed) => void) => StreamChannel;

const tabs = broadcast<Streamed & { key: string; messages?: Message[] }>("planvas-streams");

const betweenTabs: Open = (key, _live, listener) => ({
  post: ({ streams, ...rest }) => tabs.post({ key, streams, ...withMessages(rest) }),
  close: tabs.listen((message) => {
    if (message.key !== key) return;
    addMessages(message.messages);
    listener(message);
  }),
});

/** The run may be in the command, or in another browser. */
const throughServer: Open = (key, live, listener) => {
  const encoder = new StreamEncoder((target) => live.state.active.has(target));
  const decoder = new StreamDecoder();
  let watchers = 0;
  let hasStreamed = false;
  // Streams are only for show, and a lost connection is reported elsewhere.
  const watch = (watching: boolean) =>
    void libraryConnection.request({ type: "watch-streams", key, watching }).catch(() => {});
  const send = (whole: boolean) => {
    const update = hasStreamed && watchers > 0 && encoder.take(whole);
    if (update) libraryConnection.request({ type: "streams", key, update }).catch(() => {});
  };
  const stopListening = libraryConnection.listen({
    onConnected: () => watch(true),
    onMessage(message) {
      if (message.type === "streams" && message.key === key) listener(decoder.apply(message.update));
      if (message.type !== "watchers" || message.key !== key) return;
      watchers = message.count;
      send(true);
    },
  });
  const unsubscribe = live.subscribe((state) => {
    if (isRunning(state) || !hasStreamed) return;
    hasStreamed = false;
    encoder.clear();
  });
  watch(true);
  return {
    post(streamed) {
      listener(streamed);
      for (const [target, text] of streamed.streams) encoder.setText(target, text);
      for (const [target, status] of streamed.statuses ?? []) encoder.setStatus(target, status);
      hasStreamed = true;
      send(false);
    },
    close() {
      stopListening();
      unsubscribe();
      watch(false);
    },
  };
};

export const openStreams: Open = isServedLocally() ? throughServer : betweenTabs;
