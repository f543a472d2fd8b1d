import { addMessages, type Message, withMessages } from "../../base/messages";
import type { Target } from "../../engine/journal/events";

export type Texts = [Target, string][];

/** What has changed in a run's streams. A text is sent as what follows the characters that the receiver has. */
export interface StreamUpdate {
  streams: [target: Target, known: number, rest: string][];
  statuses: Texts;
  /** It has every text and status, from the start. */
  whole?: boolean;
  /** For the statuses. */
  messages?: Message[];
}

/** Collects what a run streams, in the page or the command that runs it. It does no work until an update is taken. */
export class StreamEncoder {
  private readonly texts = new Map<Target, { text: string; sent?: string }>();
  private readonly statuses = new Map<Target, { text: string; sent?: string }>();

  constructor(private readonly isActive: (target: Target) => boolean) {}

  setText(target: Target, text: string): void {
    this.set(this.texts, target, text);
  }

  setStatus(target: Target, text: string): void {
    this.set(this.statuses, target, text);
  }

  clear(): void {
    this.texts.clear();
    this.statuses.clear();
  }

  /** What has changed since the last update, if anything has. With `whole`, all that a new receiver needs. */
  take(whole = false): StreamUpdate | undefined {
    const unsent = (all: typeof this.texts) =>
      [...all].flatMap(([target, latest]) => {
        const { text, sent } = latest;
        latest.sent = text;
        return whole || text !== sent ? [{ target, text, sent: whole ? "" : (sent ?? "") }] : [];
      });
    const streams = unsent(this.texts).map(({ target, text, sent }): StreamUpdate["streams"][number] =>
      text.startsWith(sent) ? [target, sent.length, text.slice(sent.length)] : [target, 0, text],
    );
    const statuses = unsent(this.statuses).map(({ target, text }): Texts[number] => [target, text]);
    if (whole) return { streams, ...withMessages({ statuses }), whole };
    return streams.length + statuses.length > 0 ? { streams, ...withMessages({ statuses }) } : undefined;
  }

  private set(all: typeof this.texts, target: Target, text: string): void {
    const known = all.get(target);
    if (known) known.text = text;
    else {
      for (const other of all.keys()) if (!this.isActive(other)) all.delete(other);
      all.set(target, { text });
    }
  }
}

/** Turns updates back into whole texts. */
export class StreamDecoder {
  private readonly texts = new Map<Target, string>();
  private readonly statuses = new Set<Target>();

  /** The texts and statuses that the update changes. */
  apply(update: StreamUpdate): { streams: Texts; statuses: Texts } {
    addMessages(update.messages);
    const streams = update.streams.flatMap(([target, known, rest]): Texts => {
      const start = known === 0 ? "" : this.texts.get(target);
      // It joined after the start was sent, and a whole update is on its way.
      if (start?.length !== known) return [];
      this.texts.set(target, start + rest);
      return [[target, start + rest]];
    });
    // A status from the run's last host would otherwise stay for good.
    const outdated = update.whole ? [...this.statuses].map((target): Texts[number] => [target, ""]) : [];
    for (const [target, status] of update.statuses) if (status) this.statuses.add(target);
    return { streams, statuses: [...outdated, ...update.statuses] };
  }
}
