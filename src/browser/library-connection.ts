import { wrap } from "comlink";
import { createStore } from "zustand/vanilla";
import { addMessages } from "../base/messages";
import { Refusal } from "../base/refusal";
import type { PlanSummary } from "../library/plan-summary";
import { LIMITS } from "../plan/limits";
import { MESSAGE_TOO_BIG } from "../protocol/api";
import type { LibraryAnswers, LibraryRequest, PageMessage, ServerMessage } from "../protocol/library";
import { LIBRARY_ROUTES, RETRY_MS } from "../protocol/library-routes";
import { fetchFromServer, openSocket, SERVER_UNREACHABLE, UNKNOWN_BROWSER } from "./local-server";
import { ServerFailure } from "./storage-errors";

export class NotConnected extends ServerFailure {}

/** The entries must be uploaded in parts. */
export class AppendTooLong extends Error {}

/** JSON of this length is within the server's limits on both bytes and values. */
const MAX_APPEND_LENGTH = LIMITS.values;
/** How long a request may go unanswered before the server is probed, and how long that probe may take. */
const PATIENCE_MS = 10_000;

interface ConnectionState {
  status: "connecting" | "connected" | "lost";
  /** Why a running server rejects this page. */
  refusal?: string;
  /** The server was started by an agent, and exits with it. */
  passing?: boolean;
  /** The latest summaries by key. Absent until the server first lists them. */
  plans?: ReadonlyMap<string, PlanSummary>;
}

interface ConnectionListener {
  onMessage?(message: ServerMessage): void;
  /** Called on every connection, because a new server knows nothing of what was sent to the last one. */
  onConnected?(): void;
  onLost?(): void;
}

/** The page's socket to the library. It reconnects to whichever process serves the port next. */
class LibraryConnection {
  readonly state = createStore<ConnectionState>(() => ({ status: "connecting" }));
  private readonly listeners = new Set<ConnectionListener>();
  private readonly pending = new Map<number, { resolve(answer: unknown): void; reject(error: Error): void }>();
  private lastId = 0;
  private socket: WebSocket | undefined;
  /** Requests that were made before the first connection. */
  private readonly early: string[] = [];
  private started = false;
  private workerTimer: ((ms: number) => Promise<unknown>) | undefined;

  listen(listener: ConnectionListener): () => void {
    this.listeners.add(listener);
    if (!this.started) void this.stayConnected();
    return () => this.listeners.delete(listener);
  }

  /** Rejects with `NotConnected` if the connection is lost, or is lost before the answer. */
  request<Request extends LibraryRequest>(request: Request): Promise<LibraryAnswers[Request["type"]]> {
    if (!this.started) void this.stayConnected();
    const isOpen = this.socket?.readyState === WebSocket.OPEN;
    if (!isOpen && this.state.getState().status !== "connecting") return Promise.reject(this.notConnected());
    const id = ++this.lastId;
    const text = JSON.stringify({ id, request } satisfies PageMessage);
    if (request.type === "append" && text.length > MAX_APPEND_LENGTH) return Promise.reject(new AppendTooLong());
    if (isOpen) this.socket?.send(text);
    else this.early.push(text);
    return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject }));
  }

  get isLost(): boolean {
    return this.state.getState().status === "lost";
  }

  /** Resolves at once, unless the connection is lost. Then it waits for the next one, however long that takes. */
  async whenBack(): Promise<void> {
    if (!this.isLost) return;
    await new Promise<void>((resolve) => {
      const stop = this.state.subscribe(() => {
        if (this.isLost) return;
        stop();
        resolve();
      });
    });
  }

  /** If the connection is lost, waits for the next one. Rejects at once if the server is still away. */
  async reconnected(): Promise<void> {
    if (!this.isLost) return;
    await probe();
    await new Promise<void>((resolve, reject) => {
      const end = () => {
        stop();
        clearTimeout(timer);
        if (this.state.getState().status === "connected") resolve();
        else reject(this.notConnected());
      };
      const stop = this.state.subscribe(({ status }) => status === "connected" && end());
      const timer = setTimeout(end, this.state.getState().status === "connected" ? 0 : PATIENCE_MS);
    });
  }

  private notConnected(): NotConnected {
    return new NotConnected(this.state.getState().refusal ?? SERVER_UNREACHABLE);
  }

  private async stayConnected(): Promise<void> {
    this.started = true;
    for (let failures = 0; ; failures++) {
      try {
        // Browsers delay a WebSocket by seconds after several failures, so probe with a request first.
        const { passing } = await (await probe()).json();
        this.state.setState({ passing });
        // The worker's script can be fetched only while the server is up.
        this.workerTimer ??= wrap<(ms: number) => unknown>(
          new Worker(new URL("./wait.worker.ts", import.meta.url), { type: "module" }),
        );
        const reason = await this.connect(() => (failures = 0));
        throw new Refusal(reason || SERVER_UNREACHABLE);
      } catch (error) {
        const refusal = error instanceof Refusal && error.message !== SERVER_UNREACHABLE ? error.message : undefined;
        const wasUp = !this.isLost;
        this.state.setState({ status: "lost", refusal });
        this.early.length = 0;
        for (const { reject } of this.pending.values()) reject(this.notConnected());
        this.pending.clear();
        if (wasUp) for (const listener of this.listeners) listener.onLost?.();
        // A missing token may come at any moment, from the link being opened in this tab or another.
        await this.wait(refusal && refusal !== UNKNOWN_BROWSER ? 5 * RETRY_MS : Math.min(RETRY_MS, 50 * 2 ** failures));
      }
    }
  }

  /** Resolves when the connection ends, with the reason that the server gave. */
  private connect(onListed: () => void): Promise<string> {
    const socket = openSocket(LIBRARY_ROUTES.page);
    this.socket = socket;
    socket.onopen = () => {
      for (const text of this.early.splice(0)) socket.send(text);
      for (const listener of this.listeners) listener.onConnected?.();
    };
    socket.onmessage = ({ data }) => {
      const message: ServerMessage = JSON.parse(data);
      addMessages(message.messages);
      if (message.type === "answer" || message.type === "refused") return this.settle(message);
      if (message.type === "plans") this.updatePlanList(message);
      if (message.type === "plans" && message.all) onListed();
      for (const listener of this.listeners) listener.onMessage?.(message);
    };
    return new Promise((resolve) => {
      const end = (reason = "") => {
        stopProbing();
        socket.onclose = socket.onmessage = null;
        socket.close();
        resolve(reason);
      };
      const stopProbing = this.probeWhenStalled(end);
      socket.onclose = ({ code, reason }) => {
        // Sending the same again would only close the next socket too.
        if (code === MESSAGE_TOO_BIG) for (const { reject } of this.pending.values()) reject(new Refusal(reason));
        end(reason);
      };
    });
  }

  /** A forwarded port can die without closing its sockets, and edits would then wait for ever. */
  private probeWhenStalled(onDead: () => void): () => void {
    let oldest: number | undefined;
    const timer = setInterval(() => {
      const [id] = this.pending.keys();
      if (id !== undefined && id === oldest) probe().catch(() => this.pending.has(id) && onDead());
      oldest = id;
    }, PATIENCE_MS / 2);
    return () => clearInterval(timer);
  }

  private settle(message: Extract<ServerMessage, { id: number }>): void {
    const request = this.pending.get(message.id);
    this.pending.delete(message.id);
    if (message.type === "answer") request?.resolve(message.answer);
    else request?.reject(message.temporary ? new ServerFailure(message.message) : new Refusal(message.message));
  }

  private updatePlanList({ plans: changed, all, gone }: Extract<ServerMessage, { type: "plans" }>): void {
    const known = this.state.getState().plans;
    if (!all && !known) return;
    const plans = new Map(all ? [] : known);
    for (const plan of changed) {
      addMessages(plan.messages);
      plans.set(plan.key, plan);
    }
    if (gone) plans.delete(gone);
    this.state.setState({ status: "connected", refusal: undefined, plans });
  }

  /** Uses a worker's timer, because a hidden tab's own timers may fire only once a minute. */
  private wait(ms: number): Promise<unknown> {
    return new Promise((resolve) => {
      // The worker's script may never have loaded.
      setTimeout(resolve, ms);
      void this.workerTimer?.(ms).then(resolve);
    });
  }
}

function probe(): Promise<Response> {
  return fetchFromServer(LIBRARY_ROUTES.holder, { signal: AbortSignal.timeout(PATIENCE_MS) });
}

export const libraryConnection = new LibraryConnection();
