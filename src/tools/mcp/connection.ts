import { Client, ProtocolError, SdkError, SdkErrorCode, type Transport } from "@modelcontextprotocol/client";
import { version } from "../../../package.json";
import { msg } from "../../base/messages";
import { excerpt, messageOf } from "../../base/text";
import type { ToolResult } from "../../engine/executors/model/tool-use/tool";
import { type Listing, listTools } from "./list-tools";
import { readResult, truncateResult } from "./read-result";
import { withoutKeys, withoutSecrets } from "./secrets";
import { type McpServer, READ_ONLY_CLAIM, type ServerStatus } from "./server";

/** The largest message that is read from a server. */
export const MAX_MESSAGE_MB = 16;
/** The executor times a call out much sooner. This only overrides the SDK's default of one minute. */
const CALL_TIMEOUT_MS = 3_600_000;

/** An SDK transport for one connection, with what is needed to interpret its failures. */
export interface TransportLink {
  transport: Transport;
  /** Explains a failure to the user, where the transport knows more than the error says. */
  explain(error: unknown): string | undefined | Promise<string | undefined>;
  /** Whether the transport was closed because a message was too large. */
  overflowed(): boolean;
  /** Whether the error proves that the call never started, as when the server has forgotten the session. */
  wasRejected?(error: unknown): boolean;
}

interface ConnectionOptions {
  id: string;
  name: string;
  open(): TransportLink;
  /** Tries the legacy handshake first, since the SDK's version probe makes some older servers exit or hang. */
  legacyHandshakeFirst?: boolean;
  /** Masked in every error message. */
  secrets?: readonly string[];
  /** Masked in tool results too. Masking every secret there would garble a folder name or a word such as "production". */
  keys?: readonly string[];
  /** The timeout for starting the server and listing its tools. */
  startTimeoutMs?: number;
  onChange?(): void;
}

interface Session {
  client: Client;
  link: TransportLink;
  calls: number;
  /** A call was aborted, so the server may still be stuck in it. */
  maybeStuck?: boolean;
}

/** An MCP client for one server. If the server goes away, the next call reconnects. No call is ever retried. */
export class McpConnection implements McpServer {
  readonly id: string;
  readonly name: string;
  status: ServerStatus = { state: "idle" };
  private session?: Session;
  private opening?: Promise<Session>;
  private readonly links = new Set<TransportLink>();
  private readonly startTimeoutMs: number;
  private closed = false;

  constructor(private readonly options: ConnectionOptions) {
    this.id = options.id;
    this.name = options.name;
    this.startTimeoutMs = options.startTimeoutMs ?? 30_000;
  }

  async connect(): Promise<void> {
    this.set({ state: "connecting" });
    if (this.session) this.drop(this.session);
    await this.ensureSession().catch((error) => this.set({ state: "failed", problem: messageOf(error) }));
  }

  async call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult> {
    const session = await this.ensureSession().catch((error: Error) => error);
    signal.throwIfAborted();
    if (session instanceof Error) {
      this.warn(session.message);
      return {
        text: msg("The call was not made: the server {server} is down. {cause}", {
          server: this.name,
          cause: session.message,
        }),
        failed: true,
      };
    }
    const listed = this.status.state === "ready" && this.status.tools.find((tool) => tool.name === name);
    if (!listed)
      return {
        text: msg("The server {server} no longer has the tool {name}.", { server: this.name, name }),
        failed: true,
      };

    // Given a definition, the SDK never resends a call, and never fails a completed one over the shape of its result.
    const toolDefinition = { name, inputSchema: { ...listed.parameters, type: "object" as const } };
    session.calls++;
    try {
      const options = { signal, timeout: CALL_TIMEOUT_MS, toolDefinition };
      const result = await session.client.callTool({ name, arguments: input }, options);
      return withoutKeys(readResult(result, listed.claims.includes(READ_ONLY_CLAIM) ? input : {}), this.options.keys);
    } catch (error) {
      session.maybeStuck ||= signal.aborted;
      signal.throwIfAborted();
      return await this.failureOf(session, error);
    } finally {
      session.calls--;
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    this.session = undefined;
    await Promise.all([...this.links].map((link) => this.closeLink(link)));
  }

  private async failureOf(session: Session, error: unknown): Promise<ToolResult> {
    if (error instanceof ProtocolError) {
      return {
        text: truncateResult(msg("The server answered with an error: {cause}", { cause: this.masked(error.message) })),
        failed: true,
      };
    }
    const { link } = session;
    // With several calls in flight, the oversized reply could belong to any of them.
    if (link.overflowed() && session.calls === 1) {
      return {
        text: msg("The tool ran, but its reply was over {limit} MB. Ask for less.", { limit: MAX_MESSAGE_MB }),
        failed: true,
      };
    }
    const refused = link.wasRejected?.(error);
    if (refused && session.calls === 1) this.drop(session);
    const cause = await this.explain(link, error);
    if (refused) return { text: msg("The server did not take the call. {cause}", { cause }), failed: true };
    throw new Error(msg("The server {server} gave no result. {cause}", { server: this.name, cause }), { cause: error });
  }

  /** Concurrent calls share one connection attempt. */
  private ensureSession(): Promise<Session> {
    this.opening ??= this.workingSession().finally(() => {
      this.opening = undefined;
    });
    return this.opening;
  }

  private async workingSession(): Promise<Session> {
    const { session } = this;
    if (session?.maybeStuck && session.calls === 0) {
      session.maybeStuck = false;
      await listTools(session.client, { timeout: this.startTimeoutMs / 6 }).catch(() => this.drop(session));
    }
    return this.session ?? this.open(this.options.legacyHandshakeFirst ? "legacy" : "auto");
  }

  private async open(mode: "legacy" | "auto"): Promise<Session> {
    if (this.closed) throw new Error(msg("It was closed."));
    const link = this.options.open();
    this.links.add(link);
    const onChanged = () => void this.refreshTools(session);
    const client = new Client(
      { name: "planvas", version },
      { versionNegotiation: { mode }, listChanged: { tools: { autoRefresh: false, onChanged } } },
    );
    const session: Session = { client, link, calls: 0 };
    try {
      const listing = await this.withTimeout(client.connect(link.transport).then(() => listTools(client, {})));
      client.onclose = () => {
        if (this.session !== session) return;
        this.drop(session);
        this.warn(msg("It has stopped, and starts afresh for the next call."));
      };
      this.session = session;
      this.set({ state: "ready", ...listing });
      return session;
    } catch (cause) {
      void this.closeLink(link);
      const refusedTheHandshake = cause instanceof ProtocolError && !client.getServerVersion();
      if (mode === "legacy" && refusedTheHandshake) return this.open("auto");
      throw new Error(await this.explain(link, cause), { cause });
    }
  }

  /** One timeout for the whole startup, since the SDK's timeouts apply to each request. */
  private withTimeout(work: Promise<Listing>): Promise<Listing> {
    return new Promise((resolve, reject) => {
      const late = new SdkError(
        SdkErrorCode.RequestTimeout,
        msg("It did not answer within {seconds} s.", { seconds: this.startTimeoutMs / 1000 }),
      );
      const timer = setTimeout(reject, this.startTimeoutMs, late);
      work.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  private async refreshTools(session: Session): Promise<void> {
    const listing = await listTools(session.client, { timeout: this.startTimeoutMs }).catch(() => undefined);
    if (listing && this.session === session) this.set({ state: "ready", ...listing });
  }

  private drop(session: Session): void {
    if (this.session === session) this.session = undefined;
    void this.closeLink(session.link);
  }

  private async closeLink(link: TransportLink): Promise<void> {
    if (this.links.delete(link)) await link.transport.close().catch(() => undefined);
  }

  private async explain(link: TransportLink, error: unknown): Promise<string> {
    if (link.overflowed()) return msg("It sent a reply of over {limit} MB.", { limit: MAX_MESSAGE_MB });
    return this.masked((await link.explain(error)) ?? excerpt(this.masked(messageOf(error)), 500));
  }

  private masked(text: string): string {
    return withoutSecrets(text, this.options.secrets ?? []);
  }

  private warn(warning: string): void {
    if (this.status.state === "ready") this.set({ ...this.status, warning });
  }

  private set(status: ServerStatus): void {
    this.status = status;
    this.options.onChange?.();
  }
}
