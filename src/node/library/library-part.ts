import { EventEmitter, once } from "node:events";
import { Hono } from "hono";
import type { WebSocket } from "ws";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import type { LivePlan } from "../../engine/journal/live-plan";
import { isRunning, type PlanState } from "../../engine/journal/state";
import type { PlanSummary } from "../../library/plan-summary";
import { PLAN_KEY, type ServerMessage } from "../../protocol/library";
import { LIBRARY_ROUTES, RETRY_MS } from "../../protocol/library-routes";
import type { ServerPart } from "../server-part";
import { backupOf } from "./backup-route";
import type { FileStore } from "./file-store";
import type { HostedRuns } from "./hosted-runs";
import { OpenPlans } from "./open-plans";
import { PageConnection } from "./page-connection";
import { watchStreamFiles } from "./stream-file";
import { SummaryFeed } from "./summary-feed";

/** A page that outlived the previous server reconnects within this time. */
const RECONNECT_MS = RETRY_MS + 400;
/** How long to wait for a browser that was asked to open, before opening another. */
const BROWSER_OPEN_MS = 15_000;
const INTERNAL_ERROR = 1011;

export interface LibraryOptions {
  /** True in a command that an agent started. */
  exitsWithAgent: boolean;
  runs: HostedRuns;
}

/** Serves the library to the pages, and hosts the runs that they leave. */
export class LibraryPart implements ServerPart {
  private readonly pages = new Set<PageConnection>();
  private readonly arrivals = new EventEmitter().setMaxListeners(0);
  private readonly startedAt = Date.now();
  private readonly feed: SummaryFeed;
  private openedAt = 0;
  private lastPageClosedAt = 0;
  private readonly plans: OpenPlans<PageConnection>;
  private readonly watchedRuns = new Set<string>();
  private stopWatching: (() => void) | undefined;
  private stopWatchingStreams: (() => void) | undefined;

  readonly routes = new Hono()
    .get(LIBRARY_ROUTES.holder, (c) =>
      c.json({
        passing: this.options.exitsWithAgent,
        watchedAt: this.pages.size > 0 ? Date.now() : this.lastPageClosedAt,
      }),
    )
    .get(LIBRARY_ROUTES.backup, (c) => backupOf(this.store, c.req.query("key") ?? ""))
    .post(LIBRARY_ROUTES.show, async (c) =>
      c.json({ shown: await this.show(c.req.query("key") ?? "", c.req.query("opening") === "true") }),
    );

  readonly sockets = {
    [LIBRARY_ROUTES.page]: (socket: WebSocket, page: string) => this.accept(socket, page),
    // A standby process only waits for this socket to close.
    [LIBRARY_ROUTES.guest]: () => {},
  };

  constructor(
    private readonly store: FileStore,
    private readonly options: LibraryOptions,
  ) {
    this.plans = new OpenPlans(store, {
      carryOn: (...run) => options.runs.takeOver(...run),
      pagesBackAt: this.startedAt + RECONNECT_MS,
    });
    this.feed = new SummaryFeed(store, (key, summary) => this.sendSummary(key, summary));
  }

  /** Whether the page with this id holds the lease of a run. */
  runsPlan(id: string): boolean {
    return this.plans.isLeasedTo((page) => page.id === id);
  }

  stateOf(key: string): Promise<PlanState> {
    return this.plans.use(key, async ({ live }) => live.state);
  }

  /** Call before closing: a verdict may end this process, and pages must still get its receipt and the plan list. */
  async flush(): Promise<void> {
    await Promise.all([...this.pages].map((page) => page.flush()));
    await this.feed.flush();
  }

  async close(): Promise<void> {
    this.stopWatching?.();
    this.stopWatchingStreams?.();
    await this.plans.close();
    await this.options.runs.settled();
    await this.store.close();
  }

  private accept(socket: WebSocket, id: string): void {
    const page: PageConnection = new PageConnection(socket, this.store, this.plans, this.options.runs, id, {
      onChanged: (key) => this.feed.onChanged(key),
      flush: () => listed.then(() => this.feed.flush()),
    });
    this.pages.add(page);
    socket.on("close", () => {
      this.pages.delete(page);
      this.lastPageClosedAt = Date.now();
    });
    const listed = this.sendList(page).catch(() =>
      socket.close(INTERNAL_ERROR, msg("The library's folder cannot be read.")),
    );
  }

  private async sendList(page: PageConnection): Promise<void> {
    this.stopWatching ??= this.store.watch((key) => this.pages.size > 0 && this.feed.onChanged(key));
    this.stopWatchingStreams ??= watchStreamFiles(this.store.place().folder, (key, update) =>
      this.options.runs.streams.publish(key, update),
    );
    this.openedAt = 0;
    this.arrivals.emit("page");
    const plans = await this.store.list();
    page.send({ type: "plans", plans, all: true });
    for (const plan of plans) this.watchRun(plan);
  }

  private sendSummary(key: string, summary: PlanSummary | undefined): void {
    this.broadcast(summary ? { type: "plans", plans: [summary] } : { type: "plans", plans: [], gone: key });
    if (summary) this.watchRun(summary);
  }

  /** Keeps a running plan open, so that its host marks it as interrupted if the process that runs it dies. */
  private watchRun({ key, running }: PlanSummary): void {
    if (!running || this.watchedRuns.has(key)) return;
    this.watchedRuns.add(key);
    this.plans
      .use(key, ({ live }) => untilRunEnds(live))
      .catch(() => {})
      .finally(() => this.watchedRuns.delete(key));
  }

  /** Returns false if no page is open or opening. `opening` says that the caller will then open one. */
  private async show(key: string, opening: boolean): Promise<boolean> {
    if (!PLAN_KEY.test(key)) throw new Refusal(msg("That is not the key of a plan."));
    const waitMs = this.startedAt + RECONNECT_MS - Date.now();
    if (this.pages.size === 0 && waitMs > 0) {
      await once(this.arrivals, "page", { signal: AbortSignal.timeout(waitMs) }).catch(() => {});
    }
    if (this.pages.size > 0) {
      this.feed.onChanged(key);
      await this.feed.flush();
      this.broadcast({ type: "show", key });
      return true;
    }
    // The page that is opening will list this plan too.
    if (Date.now() - this.openedAt < BROWSER_OPEN_MS) return true;
    if (opening) this.openedAt = Date.now();
    return false;
  }

  private broadcast(message: ServerMessage): void {
    for (const page of this.pages) page.send(message);
  }
}

function untilRunEnds(live: LivePlan): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      unsubscribe();
      resolve();
    };
    const unsubscribe = live.subscribe((state) => isRunning(state) || end(), end);
    if (!isRunning(live.state)) end();
  });
}
