import type { Entry } from "../../engine/journal/events";
import type { LivePlan } from "../../engine/journal/live-plan";
import type { KeptCalls } from "../../library/handover/kept-calls";
import type { RunRequest } from "../../protocol/runs";
import { type McpSettings, withChange } from "../../tools/mcp/browser-settings";
import type { McpServer } from "../../tools/mcp/server";
import type { ModelSetup } from "../model-setup";
import type { Workers } from "../temporal/connect-workers";
import type { WebTools } from "../web/web-part";
import type { CodingRuns } from "./coding-runs";
import { StreamHub, type Watcher } from "./stream-hub";

export interface RunningPage extends Watcher {
  /** The same on all of the page's sockets. */
  readonly id: string;
}

/** What the command has to run a plan with. */
export interface RunResources {
  setup: ModelSetup;
  calls: KeptCalls;
  web?: WebTools;
  /** If present, they do all the work of runs, and this machine's models and agents do none. */
  workers?: Workers;
  /** The servers in the user's config files. */
  servers: readonly McpServer[];
  /** Prints a line in the terminal. */
  report(line: string): void;
}

/** The MCP settings of the browser that started a run, with the changes that the user has made since, in any page. */
export interface LiveSettings {
  current: McpSettings;
  onChange?(): void;
}

const NO_SETTINGS: McpSettings = { added: [], allowed: [] };

/** Takes runs over from pages, with their tools, and shows every run's streams to the pages that watch. */
export class HostedRuns {
  readonly streams = new StreamHub();
  /** For each page that has started a run, and for each run in the command. */
  private readonly settings = new Map<RunningPage | symbol, LiveSettings>();

  constructor(
    private readonly resources: RunResources,
    private readonly codingRuns: CodingRuns,
  ) {}

  handle(page: RunningPage, request: RunRequest, runsPlan: (key: string) => boolean): void {
    if (request.type === "mcp-settings") this.settings.set(page, { current: request.settings });
    else if (request.type === "watch-streams") this.streams.watch(request.key, page, request.watching);
    else if (request.type === "streams")
      runsPlan(request.key) && this.streams.publish(request.key, request.update, page);
    else {
      for (const settings of this.settings.values()) {
        settings.current = withChange(settings.current, request.change);
        settings.onChange?.();
      }
    }
  }

  /** Call this with the entries that a page has stored, so that no reply that it has dealt with is adopted. */
  stored(page: RunningPage, entries: readonly Entry[]): void {
    this.resources.calls.stored(page.id, entries);
  }

  /** Call this after the page's runs have been passed to `takeOver`. */
  pageLeft(page: RunningPage): void {
    this.resources.calls.pageLeft(page.id);
    this.streams.pageLeft(page);
    this.settings.delete(page);
  }

  /** Drives the run that a page has left, or has started `inCommand`. Resolves when it ends. */
  async takeOver(
    key: string,
    live: LivePlan,
    page: RunningPage,
    signal: AbortSignal,
    inCommand: boolean,
  ): Promise<void> {
    const releaseCalls = this.resources.calls.hold(page.id);
    const run = Symbol(key);
    const settings = { current: this.settings.get(page)?.current ?? NO_SETTINGS };
    this.settings.set(run, settings);
    const { close, ...streams } = this.streams.open(key, live);
    const coding = this.codingRuns.host(key, live, signal);
    try {
      // The scheduler and the model client are slow to load, and most servers never run a plan.
      const { carryOn } = await import("./carry-on");
      await carryOn(live, {
        ...this.resources,
        ...streams,
        page: page.id,
        settings,
        releaseCalls,
        signal,
        coding,
        inCommand,
      });
    } finally {
      releaseCalls();
      close();
      this.settings.delete(run);
    }
  }

  /** Resolves when the runs that have ended have no process left. */
  settled(): Promise<void> {
    return this.codingRuns.settled();
  }
}
