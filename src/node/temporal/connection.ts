import { english } from "../../base/format-message";
import { Refusal } from "../../base/refusal";
import { messageOf } from "../../base/text";
import type { Home } from "../home";
import { probe, readAddress } from "./address";
import { codeOf, firstAnswer, GRPC } from "./connect-errors";
import { Sdk } from "./sdk";
import type { Client, Execution, GrpcCall, HistoryEvent } from "./sdk-types";

export interface TemporalFlags {
  temporal: string;
  queue?: string;
}

const MAX_RETRY_MS = 1000;

/** A client of one namespace. Once it is connected, the SDK repeats each request for as long as Temporal is away. */
export class TemporalConnection {
  readonly client: Client;
  readonly namespace: string;
  /** The address, TLS and API key. */
  readonly options: { address: string; apiKey?: string };
  private state: "connecting" | "open" | "closed" = "connecting";
  private readonly requests = new Set<GrpcCall>();

  private constructor(
    readonly sdk: Sdk,
    address: string,
    /** The task queue that all of these workers poll. Each kind of job has its own under it. */
    readonly queue: string,
  ) {
    const { Connection, Client, isRetryableError, makeGrpcRetryInterceptor } = sdk.load("client");
    const { namespace = "default", connectionOptions } = readSettings(sdk);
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
    const connection = Connection.lazy({ ...this.options, channelArgs, interceptors: [retries, this.track] });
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
      await firstAnswer((late) => probe({ host, port }, late), address);
      report(`Installing Temporal's SDK, about 280 MB, in ${sdk.folder}. This happens once.`);
      await sdk.install(signal);
    }
    const connection = new TemporalConnection(sdk, address, queue);
    const { namespace, client } = connection;
    const describe = () => client.workflowService.describeNamespace({ namespace });
    await firstAnswer(describe, address, namespace).catch((error: unknown) => {
      connection.close();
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

  /**
   * Fails every request, as a long poll or a silent server would keep the process alive. The idle channel does not, and
   * it stays open because a retry that is already due would throw on a closed one.
   */
  close(): void {
    this.state = "closed";
    for (const request of this.requests) request.cancelWithStatus(GRPC.cancelled, "The connection was closed.");
  }

  /** A gRPC interceptor. */
  private readonly track = (options: object, nextCall: (options: object) => GrpcCall): GrpcCall => {
    const { InterceptingCall } = this.sdk.loadGrpc();
    // With a deadline in the past, a request fails at once.
    const request = nextCall(this.state === "closed" ? { ...options, deadline: 0 } : options);
    this.requests.add(request);
    return new InterceptingCall(request, {
      start: (metadata, _, start) =>
        start(metadata, {
          onReceiveStatus: (status, next) => {
            this.requests.delete(request);
            next(status);
          },
        }),
    });
  };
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

function readSettings(sdk: Sdk) {
  const { loadClientConnectConfig } = sdk.load("envconfig");
  try {
    return loadClientConnectConfig();
  } catch (cause) {
    const advice = "Check the TEMPORAL_* variables, and temporal.toml.";
    throw new Refusal(`Cannot read Temporal's settings (${messageOf(cause)}). ${advice}`, { cause });
  }
}
