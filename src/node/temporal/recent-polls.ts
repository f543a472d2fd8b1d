import type { Poller } from "./sdk-types";

/** A worker renews its poll every minute. */
const SEEN_WITHIN_SECONDS = 75;

/** Temporal lists a poller for minutes after it has gone. This keeps those that are still there. */
export class RecentPolls {
  private polls = new Map<string, { byServer: number; byThisClock: number }>();

  /** `now` is in seconds. The server's clock may differ, so a poll that is seen to be renewed counts from `now`. */
  filter(pollers: readonly Poller[], now: number): Poller[] {
    const entries = pollers.map(({ identity, lastAccessTime }) => {
      const byServer = lastAccessTime.seconds.toNumber();
      const known = this.polls.get(identity);
      const byThisClock = known ? now : Math.min(now, byServer);
      return [identity, known?.byServer === byServer ? known : { byServer, byThisClock }] as const;
    });
    this.polls = new Map(entries);
    return pollers.filter(({ identity }) => now - (this.polls.get(identity)?.byThisClock ?? 0) < SEEN_WITHIN_SECONDS);
  }
}
