import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { english } from "../../base/format-message";
import { Refusal } from "../../base/refusal";
import { excerpt, messageOf } from "../../base/text";
import type { Home } from "../home";
import { Sdk } from "./sdk";
import type { Client, Execution, GrpcStatus, HistoryEvent } from "./sdk-types";

export interface TemporalFlags {
  temporal: string;
  queue?: string;
}

const ANSWER_MS = 6000;
const MAX_RETRY_MS = 1000;
const GRPC = { cancelled: 1, deadlineExceeded: 4, notFound: 5, denied: 7, unauthenticated: 16 };

/** A client of one namespace. Once it is connected, the SDK repeats each request for as long as Temporal is away. */
export class TemporalConnection {
  readonly client: Client;
  readonly namespace: string;
  /** The address, TLS and API key. */
  readonly options: { address: string; apiKey?: string };
  private state: "connecting" | "open" | "closed" = "connecting";
  private readonly closeChannel: () => Promise<void>;

  private constructor(
    readonly sdk: Sdk,
    address: string,
    /** The task queue that all of these workers poll. Each kind of job has its own under it. */
    readonly queue: string,
  ) {
    const { Connection, Client, isRetryableError, makeGrpcRetryInterceptor } = sdk.load("client");
    const { namespace = "default", connectionOptions } = sdk.load("envconfig").loadClientConnectConfig();
    this.namespace = namespace;
    this.options = { ...connectionOptions, address };
    const retries = makeGrpcRetryInterceptor({
      retryableDecider: (_, status) =>
        this.state === "open" &&
        (isRetryableError(status) || status.code === GRPC.cancelled || status.code === GRPC.deadlineExceeded),
      delayFunction: (attempt) => Math.min(MAX_RETRY_MS, 50 * 2 ** attempt) * (0.5 + Math.random() / 2),
    });
    // Temporal's worker uses no web proxy, so the client must not either.
    const channelArgs = { "grpc.max_reconnect_backoff_ms": MAX_RETRY_MS, "grpc.enable_http_proxy": 0 };
    const connection = Connection.lazy({ ...this.options, channelArgs, interceptors: [retries] });
    this.closeChannel = () => connection.close();
    this.client = new Client({ connection, namespace });
  }

  /** Throws a `Refusal` within seconds if Temporal does not answer. */
  static async open(home: Home, flags: TemporalFlags, signal: AbortSignal, report: (line: string) => void) {
    const { host, port } = readAddress(flags.temporal);
    const address = `${host}:${port}`;
    const queue = flags.queue ?? "planvas";
    if (!/^[\w.-]{1,100}$/.test(queue))
      throw new Refusal(english("--queue needs a name of letters, digits, dots and dashes."));
    const sdk = new Sdk(home);
    if (!sdk.isInstalled) {
      // A mistyped address should not cost a download first.
      const socket = connect(port, host.replace(/^\[|\]$/g, ""));
      await answerOf(once(socket, "connect"), address).finally(() => socket.destroy());
      report(`Installing Temporal's SDK, about 280 MB, in ${sdk.folder}. This happens once.`);
      await sdk.install(signal);
    }
    const connection = new TemporalConnection(sdk, address, queue);
    const { namespace, client } = connection;
    await answerOf(client.workflowService.describeNamespace({ namespace }), address, namespace).catch(async (error) => {
      await connection.closeChannel();
      throw error;
    });
    connection.state = "open";
    return connection;
  }

  /** A workflow's events from its start. With `follow`, it waits for new ones until the workflow has closed. */
  async *history(execution: Execution, follow: boolean): AsyncGenerator<HistoryEvent> {
    const { namespace, client } = this;
    let nextPageToken: Uint8Array | undefined;
    do {
      const request = { namespace, execution, waitNewEvent: follow, nextPageToken };
      const page = await client.workflowService.getWorkflowExecutionHistory(request);
      yield* page.history?.events ?? [];
      ({ nextPageToken } = page);
    } while (nextPageToken?.length);
  }

  close(): void {
    this.state = "closed";
    // A retry that is already due would throw on a closed channel.
    setTimeout(() => void this.closeChannel(), MAX_RETRY_MS + 100).unref();
  }
}

function codeOf(error: unknown): number | undefined {
  return (error as Partial<GrpcStatus>).code;
}

/** The workflow has closed, or Temporal has lost it. */
export function isGone(error: unknown): boolean {
  return codeOf(error) === GRPC.notFound || (error as Error).name === "WorkflowNotFoundError";
}

export function unlessGone(error: unknown): undefined {
  if (!isGone(error)) throw error;
}

export function isAlreadyStarted(error: unknown): boolean {
  return (error as Error).name === "WorkflowExecutionAlreadyStartedError";
}

/** The first argument or result in a history event. */
export function firstValue<Value>({ payloads: [first] }: { payloads: { data: Uint8Array }[] }): Value {
  return JSON.parse(new TextDecoder().decode(first?.data));
}

function readAddress(text: string): { host: string; port: number } {
  const [, host, port = "7233"] = /^(?:\w+:\/\/)?(\[[\da-f:]+\]|[\w.-]+)(?::(\d{1,5}))?\/?$/i.exec(text.trim()) ?? [];
  if (host && Number(port) < 65_536) return { host, port: Number(port) };
  throw new Refusal(
    english("--temporal needs an address such as localhost:7233, and not {text}.", { text: JSON.stringify(text) }),
  );
}

async function answerOf(asking: Promise<unknown>, address: string, namespace?: string): Promise<void> {
  const late = delay(ANSWER_MS, undefined, { ref: false }).then(() => Promise.reject(new Error("no reply in time")));
  await Promise.race([asking, late]).catch((cause: unknown) => {
    const code = codeOf(cause);
    const why = excerpt(messageOf(cause), 200);
    let message = `Temporal does not answer at ${address} (${why}). Check the address, and TEMPORAL_TLS. To try it on this computer: temporal server start-dev`;
    if (code === GRPC.notFound)
      message = `Temporal at ${address} has no namespace ${namespace}. Check TEMPORAL_NAMESPACE.`;
    if (code === GRPC.denied || code === GRPC.unauthenticated)
      message = `Temporal at ${address} refused access to the namespace ${namespace}. Check TEMPORAL_API_KEY and TEMPORAL_NAMESPACE.`;
    throw new Refusal(message, { cause });
  });
}
