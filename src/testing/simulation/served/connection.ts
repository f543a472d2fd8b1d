import pLimit from "p-limit";
import { Refusal } from "../../../base/refusal";
import { messageOf } from "../../../base/text";
import type { Entry } from "../../../engine/journal/events";
import { type PlainSnapshot, toPlainSnapshot } from "../../../engine/journal/snapshot";
import { isRunning } from "../../../engine/journal/state";
import { entriesFromPage, needsLease } from "../../../library/hosting/page-entries";
import { ALREADY_RUNNING } from "../../../library/hosting/run-lock";
import { DiskFull } from "../disk";
import type { Harness } from "../harness";
import type { SimulatedProcess } from "../world";
import type { Command } from "./command";
import type { Home } from "./home";
import { Channel } from "./socket";

/** `resent` marks the entries that the page kept while it could not store them. */
type Request =
  | { type: "read" | "history" | "follow"; length: number }
  | { type: "append"; length: number; entries: readonly Entry[]; resent: boolean };

interface Answer {
  stored?: boolean;
  snapshot?: PlainSnapshot;
  entries?: Entry[];
}

type FromCommand =
  | { type: "answer"; answer: Answer }
  | { type: "refused"; message: string; temporary: boolean }
  | { type: "entries"; after: number; entries: Entry[] };

export class NotConnected extends Error {}

interface PageEnd {
  process: SimulatedProcess;
  onEntries(after: number, entries: Entry[]): void;
  onLost(): void;
}

/** Both ends of a page's socket to its command. The command's end hands each append to the real `PlanHost`. */
export class Connection {
  readonly id: string;
  /** The page has learned that the socket is closed. */
  isLost = false;
  /** Neither end has closed it yet. */
  isOpen = true;
  /** Called at the moment that the socket breaks, before either end knows. */
  onCut?: () => void;
  /** The socket breaks under the first append that has such an entry. */
  loses?: (entry: Entry) => boolean;
  private readonly up: Channel<Request>;
  private readonly down: Channel<FromCommand>;
  private readonly pending: { resolve(answer: Answer): void; reject(error: Error): void }[] = [];
  private readonly queue = pLimit(1);
  /** How many entries the page has, once it follows the journal. */
  private sent?: number;

  constructor(
    private readonly harness: Harness,
    private readonly home: Home,
    readonly command: Command,
    page: PageEnd,
  ) {
    const { world } = harness;
    this.id = `page ${world.serial()}`;
    const unsubscribe = command.host.live.subscribe(() => void this.queue(() => this.sendNewEntries()));
    const leave = async () => {
      await command.host.pageLeft(this.id);
      command.calls.pageLeft(this.id);
      unsubscribe();
    };
    this.up = new Channel<Request>(world, command.process, {
      onMessage: (request) => void this.queue(() => this.answer(request)),
      onClose: () => void this.queue(leave).catch(harness.onError),
    });
    this.down = new Channel<FromCommand>(world, page.process, {
      onMessage: (message) => {
        if (message.type === "entries") page.onEntries(message.after, message.entries);
        else if (message.type === "answer") this.pending.shift()?.resolve(message.answer);
        else this.pending.shift()?.reject(message.temporary ? new DiskFull() : new Refusal(message.message));
      },
      onClose: () => {
        this.isLost = true;
        for (const { reject } of this.pending.splice(0)) reject(new NotConnected());
        page.onLost();
      },
    });
    for (const process of [page.process, command.process]) process.onKilled(() => this.close(world.random.chance(0.5)));
  }

  request(request: Request): Promise<Answer> {
    if (this.isLost) return Promise.reject(new NotConnected());
    this.up.send(request);
    if (request.type === "append" && request.entries.some((entry) => this.loses?.(entry))) this.cut();
    return new Promise((resolve, reject) => this.pending.push({ resolve, reject }));
  }

  /** Breaks the socket while both ends live. */
  cut(): void {
    if (this.isOpen) this.onCut?.();
    this.close(true);
  }

  private close(cut: boolean): void {
    this.isOpen = false;
    this.up.close(cut);
    this.down.close(cut);
  }

  private async answer(request: Request): Promise<void> {
    try {
      this.down.send({ type: "answer", answer: await this.handle(request) });
    } catch (error) {
      const temporary = error instanceof DiskFull;
      if (!temporary) this.checkRefusal(request, error);
      this.down.send({ type: "refused", message: messageOf(error), temporary });
    }
  }

  private async handle(request: Request): Promise<Answer> {
    const { host } = this.command;
    const { live } = host;
    const { length } = request;
    if (request.type === "read" || request.type === "history") {
      await live.refresh();
      return length > 0 || request.type === "history"
        ? { entries: await live.entries(length) }
        : { snapshot: toPlainSnapshot(live) };
    }
    if (request.type !== "append") {
      this.sent = length;
      await this.sendNewEntries();
      return {};
    }
    const entries = entriesFromPage(request.entries);
    const stored = await host.append(this.id, length, entries);
    this.harness.world.check(
      "kept",
      !stored || this.home.has(length, entries),
      "An append was confirmed, and not stored.",
    );
    if (stored) this.command.calls.stored(this.id, entries);
    if (stored && request.resent) this.harness.world.log("unsaved entries are stored");
    if (stored && this.sent !== undefined) this.sent = Math.max(this.sent, length + entries.length);
    else await this.sendNewEntries();
    return { stored };
  }

  /** An honest page is refused only the lease: for a plan that runs already, or after its socket was lost. */
  private checkRefusal(request: Request, error: unknown): void {
    const { world } = this.harness;
    const message = messageOf(error);
    world.log("refused:", message);
    const mayLackLease =
      request.type === "append" &&
      (request.resent
        ? request.entries.some(needsLease)
        : request.entries.some(({ type }) => type === "run-started") && isRunning(this.home.stateAt(request.length)));
    world.check("agreement", mayLackLease && message === ALREADY_RUNNING, `An honest page was refused: ${message}`);
  }

  private async sendNewEntries(): Promise<void> {
    const { live } = this.command.host;
    const after = this.sent;
    if (after === undefined || after >= live.length) return;
    const entries = await live.entries(after);
    this.sent = after + entries.length;
    this.down.send({ type: "entries", after, entries });
  }
}
