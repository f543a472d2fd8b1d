import { createStore } from "zustand/vanilla";
import type { Entry } from "../engine/journal/events";
import type { Journal } from "../engine/journal/journal";
import { libraryConnection, NotConnected } from "./library-connection";
import { ServedJournal } from "./served-journal";

/** How many of this page's appends to agents' plans the server has not acknowledged yet. */
export const pendingAppends = createStore(() => ({ count: 0 }));

/**
 * The journal of an agent's plan. The agent may write while the server is away, so an append waits for the server
 * instead of being held in this page, where it could be overtaken.
 */
export class AgentJournal extends ServedJournal {
  private unacknowledged = 0;
  /** Every entry, since the server may end with its agent, and the plan's history must still open then. */
  private readonly history: Entry[] = [];

  get busy(): boolean {
    return this.unacknowledged > 0;
  }

  override async read(length: number): ReturnType<Journal["read"]> {
    const { snapshot, entries } = await super.read(length);
    if (snapshot) this.keep(0, (await super.entries(0)).slice(0, snapshot.length));
    this.keep(snapshot?.length ?? length, entries);
    return { snapshot, entries };
  }

  override async entries(length: number): Promise<Entry[]> {
    return this.history.slice(length);
  }

  override async append(length: number, entries: readonly Entry[]): Promise<boolean> {
    this.countAppends(1);
    const stored = await untilAnswered(() => super.append(length, entries)).finally(() => this.countAppends(-1));
    if (stored) this.keep(length, entries);
    return stored;
  }

  private keep(after: number, entries: readonly Entry[]): void {
    this.history.length = after;
    for (const entry of entries) this.history.push(entry);
  }

  private countAppends(change: number): void {
    this.unacknowledged += change;
    pendingAppends.setState(({ count }) => ({ count: count + change }));
  }
}

async function untilAnswered<Answer>(request: () => Promise<Answer>): Promise<Answer> {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof NotConnected)) throw error;
      await new Promise<void>((resolve) => {
        const stop = libraryConnection.listen({
          onConnected() {
            stop();
            resolve();
          },
        });
      });
    }
  }
}
