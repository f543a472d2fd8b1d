// The parts of Temporal's SDK that Planvas uses. They are declared here because the SDK is not a dependency: it takes
// 280 MB, and is installed only for those who give --temporal.

interface Payloads {
  payloads: { data: Uint8Array }[];
}

/** The one field that is set says what kind of event it is. */
export interface HistoryEvent {
  workflowExecutionStartedEventAttributes?: { input: Payloads };
  workflowExecutionSignaledEventAttributes?: { signalName: string; input: Payloads };
  workflowExecutionCancelRequestedEventAttributes?: object;
  workflowExecutionTerminatedEventAttributes?: object;
  activityTaskScheduledEventAttributes?: object;
  activityTaskStartedEventAttributes?: { identity: string };
  activityTaskCompletedEventAttributes?: { result: Payloads; identity: string };
  activityTaskCanceledEventAttributes?: object;
  activityTaskFailedEventAttributes?: object;
  activityTaskTimedOutEventAttributes?: object;
}

export interface Execution {
  workflowId: string;
  /** Without it, the latest run. */
  runId?: string;
}

export interface PendingActivity {
  state: number;
  lastWorkerIdentity: string;
  heartbeatDetails?: Payloads | null;
}

export interface Poller {
  identity: string;
  lastAccessTime: { seconds: { toNumber(): number } };
}

type Call<Request, Reply> = (request: Request & { namespace: string }) => Promise<Reply>;

export interface WorkflowService {
  describeNamespace: Call<object, unknown>;
  describeTaskQueue: Call<{ taskQueue: { name: string }; taskQueueType: number }, { pollers: Poller[] }>;
  describeWorkflowExecution: Call<
    { execution: Execution },
    {
      workflowExecutionInfo: { execution: Required<Execution> };
      pendingActivities: PendingActivity[];
      pendingWorkflowTask?: { state: number } | null;
    }
  >;
  getWorkflowExecutionHistory: Call<
    { execution: Execution; waitNewEvent?: boolean; nextPageToken?: Uint8Array },
    { history?: { events: HistoryEvent[] } | null; nextPageToken?: Uint8Array }
  >;
}

export interface WorkflowHandle {
  signal(name: string, ...args: unknown[]): Promise<void>;
  cancel(): Promise<unknown>;
  terminate(reason: string): Promise<unknown>;
}

export interface Client {
  workflowService: WorkflowService;
  workflow: {
    start(
      name: string,
      options: { workflowId: string; taskQueue: string; args: unknown[] },
    ): Promise<{ firstExecutionRunId: string }>;
    getHandle(workflowId: string, runId?: string): WorkflowHandle;
  };
  activity: { heartbeat(taskToken: Uint8Array, details?: unknown): Promise<void> };
}

export interface Closable {
  close(): Promise<void>;
}

export interface GrpcStatus {
  code: number;
}

export interface GrpcCall {
  cancelWithStatus(code: number, details: string): void;
}

interface GrpcListener {
  onReceiveStatus(status: GrpcStatus, next: (status: GrpcStatus) => void): void;
}

export interface Grpc {
  InterceptingCall: new (
    call: GrpcCall,
    requester: {
      start(metadata: object, listener: object, next: (metadata: object, listener: GrpcListener) => void): void;
    },
  ) => GrpcCall;
}

export interface ActivityContext {
  info: { attempt: number; taskToken: Uint8Array; workflowExecution: Required<Execution> };
  cancellationSignal: AbortSignal;
  heartbeat(details?: unknown): void;
}

export interface Worker {
  run(): Promise<void>;
  shutdown(): void;
}

export interface Packages {
  envconfig: { loadClientConnectConfig(): { namespace?: string; connectionOptions: { apiKey?: string } } };
  client: {
    Connection: { lazy(options: object): Closable };
    Client: new (options: { connection: Closable; namespace: string }) => Client;
    isRetryableError(status: GrpcStatus): boolean;
    makeGrpcRetryInterceptor(options: {
      retryableDecider(attempt: number, status: GrpcStatus): boolean;
      delayFunction(attempt: number): number;
    }): unknown;
  };
  activity: { Context: { current(): ActivityContext } };
  worker: {
    Runtime: { install(options: object): void };
    DefaultLogger: new (level: string, log: (entry: { message: string; meta?: object }) => void) => object;
    NativeConnection: { connect(options: object): Promise<Closable> };
    Worker: { create(options: object): Promise<Worker> };
    bundleWorkflowCode(options: { workflowsPath: string; logger: object }): Promise<{ code: string }>;
  };
  workflow: {
    defineSignal(name: string): object;
    setHandler(signal: object, handler: () => void): void;
    scheduleActivity(name: string, args: unknown[], options: object): Promise<unknown>;
    condition(isMet: () => boolean, timeout: string): Promise<boolean>;
    CancellationScope: { nonCancellable<Result>(work: () => Promise<Result>): Promise<Result> };
  };
}
