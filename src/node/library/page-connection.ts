import { existsSync } from "node:fs";
import pLimit from "p-limit";
import type { WebSocket } from "ws";
import { msg, withMessages } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { messageOf } from "../../base/text";
import { sanitizeHistory } from "../../engine/journal/history";
import type { LivePlan } from "../../engine/journal/live-plan";
import { toPlainSnapshot } from "../../engine/journal/snapshot";
import { DamagedJournal } from "../../external/notebook/damage";
import { checkNewPlan, entriesFromPage } from "../../library/hosting/page-entries";
import { createFromPage } from "../../library/hosting/plan-host";
import { ERASED } from "../../library/plan-store";
import {
  type LibraryAnswers,
  type LibraryRequest,
  type PageMessage,
  pageMessageSchema,
  type ServerMessage,
} from "../../protocol/library";
import { StorageFailure } from "../files";
import { onMessage } from "../server-part";
import type { FileStore } from "./file-store";
import type { HostedRuns } from "./hosted-runs";
import { earlierArrival, moveIn } from "./move-in";
import type { OpenPlans } from "./open-plans";
import type { SummaryFeed } from "./summary-feed";
import { Uploads } from "./uploads";

type Request<Type> = Extract<LibraryRequest, { type: Type }>;

interface Followed {
  live: LivePlan;
  /** How many entries the page has. */
  sent: number;
  stop(): void;
}

/** These may take seconds on a cold cache. They start in their turn, but a plan's requests do not wait for their end. */
const SLOW: readonly LibraryRequest["type"][] = ["sync", "search", "excerpts", "recent"];
const WRITES: readonly LibraryRequest["type"][] = ["append", "add", "move", "bin", "erase", "seen"];
/** Entries, snapshots, summaries and streams carry their own messages, and are too long to search for more. */
const BULK: readonly (ServerMessage | LibraryRequest)["type"][] = ["entries", "plans", "streams", "read", "recent"];

/** One open page: its requests, which are handled in order, and the journals that it follows. */
export class PageConnection {
  private readonly followed = new Map<number, Followed>();
  private readonly uploads = new Uploads();
  private readonly locks = new Map<string, () => void>();
  private readonly queue = pLimit(1);

  constructor(
    private readonly socket: WebSocket,
    private readonly store: FileStore,
    private readonly plans: OpenPlans<PageConnection>,
    private readonly runs: HostedRuns,
    readonly id: string,
    private readonly feed: Pick<SummaryFeed, "onChanged" | "flush">,
  ) {
    onMessage(
      socket,
      pageMessageSchema,
      msg("The local server did not understand this page. Reload the page."),
      (message) => {
        void this.queue(() => (SLOW.includes(message.request.type) ? void this.answer(message) : this.answer(message)));
      },
    );
    // Queued, so that the run is taken over only after all that the page sent has been stored.
    socket.on("close", () => void this.queue(() => this.leave()));
  }

  send(message: ServerMessage, isBulk = BULK.includes(message.type)): void {
    this.socket.send(JSON.stringify(isBulk ? message : withMessages(message)));
  }

  /** Resolves once the page has been sent every stored entry and every pending answer. */
  flush(): Promise<void> {
    return this.queue(async () => {
      for (const [journal, { live }] of this.followed) {
        await live.refresh().catch(() => {});
        await this.sendNewEntries(journal);
      }
    });
  }

  private async answer({ id, request }: PageMessage): Promise<void> {
    try {
      this.send({ type: "answer", id, answer: await this.handle(request) }, BULK.includes(request.type));
    } catch (error) {
      this.send({ type: "refused", id, message: messageOf(error), temporary: error instanceof StorageFailure });
    }
    if (!WRITES.includes(request.type)) return;
    // The folder's watcher may be late, and the page's next listing must have what it has written.
    for (const plan of "plans" in request ? request.plans : [request]) if ("key" in plan) this.feed.onChanged(plan.key);
  }

  private handle(request: LibraryRequest): unknown {
    switch (request.type) {
      case "sync":
        return this.feed.flush();
      case "search":
        return this.feed.flush().then(() => this.store.search(request.query, { mayLag: true }));
      case "excerpts":
        return this.store.excerpts(request.query, request.keys);
      case "seen":
        return this.store.markSeen(request.key);
      case "read":
        return this.read(request);
      case "recent":
        return this.store.recentHistory(request.key, request.length);
      case "follow":
        return this.follow(request);
      case "unfollow":
        return this.unfollow(request.journal);
      case "append":
        return this.append(request);
      case "dismiss-damage":
        return this.store.dismissDamageNotice(request.key);
      case "upload":
        return this.uploads.add(request.upload, request.text);
      case "add":
        return this.add(request);
      case "move":
        if (request.upload === undefined) return earlierArrival(this.store, request);
        return moveIn(this.store, request, this.uploads.take(request.upload));
      case "place":
        return this.store.place();
      case "lock":
        return this.lock(request);
      case "bin":
        return this.store.setInBin(request.key, request.inBin);
      case "erase":
        return this.store.erase(request.plans);
      default:
        return this.runs.handle(this, request, (key) => this.plans.peek(key)?.isRunBy(this) ?? false);
    }
  }

  private read({ key, length, whole }: Request<"read">): Promise<LibraryAnswers["read"]> {
    return this.plans.use(key, async ({ live }) => {
      await live.refresh();
      if (whole || length > 0) return { entries: await live.entries(length) };
      return { snapshot: toPlainSnapshot(live), entries: [] };
    });
  }

  private async follow({ key, journal, length }: Request<"follow">): Promise<LibraryAnswers["follow"]> {
    this.unfollow(journal);
    const { host, release } = await this.plans.hold(key);
    const { live } = host;
    const unsubscribe = live.subscribe(
      () => void this.queue(() => this.sendNewEntries(journal)),
      (error) => {
        if (error instanceof StorageFailure) this.send({ type: "write-failed", journal, message: error.message });
        if (!(error instanceof DamagedJournal)) return;
        this.unfollow(journal);
        this.send({ type: "file-changed", journal });
      },
    );
    const stop = () => {
      unsubscribe();
      release();
    };
    this.followed.set(journal, { live, sent: length, stop });
    await this.sendNewEntries(journal);
    return this.store.damageNotice(key);
  }

  private unfollow(journal: number): void {
    this.followed.get(journal)?.stop();
    this.followed.delete(journal);
  }

  private async append({ key, journal, length, entries: given }: Request<"append">): Promise<boolean> {
    const entries = entriesFromPage(typeof given === "number" ? this.uploads.take(given) : given);
    if (length === 0) await createFromPage(this.store.journal(key), entries);
    else if (!existsSync(this.store.pathOf(key))) throw new Refusal(ERASED);
    const stored = await this.plans.use(key, (host) => host.append(this, length, entries));
    if (stored) this.runs.stored(this, entries);
    const followed = this.followed.get(journal);
    // The page has its own entries. One that lost a race is sent the others first, so that it can retry at once.
    if (stored && followed) followed.sent = Math.max(followed.sent, length + entries.length);
    else await this.sendNewEntries(journal);
    return stored;
  }

  /** A history from a file may not carry approvals, whatever the page has done with it. */
  private add({ key, upload, inBin }: Request<"add">): Promise<void> {
    const { history, state } = sanitizeHistory(entriesFromPage(this.uploads.take(upload)));
    checkNewPlan(state.plan);
    return this.store.add([{ key, history, state, inBin }]);
  }

  /** Never waits, as that would hold up the page's other requests. The page asks again. */
  private async lock({ name, held }: Request<"lock">): Promise<boolean> {
    this.locks.get(name)?.();
    this.locks.delete(name);
    const unlock = held ? await this.store.lock(`page-${encodeURIComponent(name)}`).tryAcquire() : undefined;
    if (unlock) this.locks.set(name, unlock);
    return unlock !== undefined;
  }

  private async sendNewEntries(journal: number): Promise<void> {
    const followed = this.followed.get(journal);
    if (!followed || followed.sent >= followed.live.length) return;
    const after = followed.sent;
    // The page learns why a journal cannot be read from its next request.
    const entries = await followed.live.entries(after).catch(() => []);
    followed.sent += entries.length;
    if (entries.length > 0) this.send({ type: "entries", journal, after, entries });
  }

  private async leave(): Promise<void> {
    for (const unlock of this.locks.values()) unlock();
    await this.plans.pageLeft(this);
    this.runs.pageLeft(this);
    for (const journal of [...this.followed.keys()]) this.unfollow(journal);
  }
}
