import {
  type AgentCapabilities,
  type ClientConnection,
  client,
  methods,
  type NewSessionRequest,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
  type StopReason,
} from "@agentclientprotocol/sdk";
import { version } from "../../../package.json";
import { msg } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import type { AgentSession, SessionRequest, Turn } from "../../engine/executors/coding/workspace";
import { describeWait } from "../processes/describe-wait";
import { AgentProcess, type Launch, within } from "./agent-process";
import { explainFault, isErrorText } from "./faults";
import { modeOptionOf, type SessionState, setSafeMode } from "./modes";
import { answerWith, questionAbout } from "./permissions";
import { TurnUpdates } from "./updates";

const { session: SESSION } = methods.agent;
const ENDINGS: Record<StopReason, Turn["end"]> = {
  end_turn: "finished",
  cancelled: "cancelled",
  max_tokens: "cut short",
  max_turn_requests: "cut short",
  refusal: "refused",
};
const CANCELLED: RequestPermissionResponse = { outcome: { outcome: "cancelled" } };
/** Agents end their commands within 0.3 s of a cancel. */
const CANCEL_MS = 500;
/** A program that opens with other text may still be an agent with a banner, but is not waited for long. */
const AFTER_GARBAGE_MS = 30_000;

/** One session of the Agent Client Protocol, in a process of its own. */
export class AcpSession implements AgentSession {
  id = "";
  resumed = false;
  private readonly process: AgentProcess;
  private readonly connection: ClientConnection;
  /** Aborts with the reason why the session cannot go on. */
  private readonly broken = new AbortController();
  private turn?: { updates: TurnUpdates; over: AbortController; reply: Promise<unknown> };
  private mode?: string;
  private isAwaited = false;
  private openQuestions = 0;
  private silence?: NodeJS.Timeout;
  private closing?: Promise<void>;

  static async open(launch: Launch, request: SessionRequest): Promise<AcpSession> {
    request.signal.throwIfAborted();
    const session = new AcpSession(launch, request);
    try {
      await session.awaitAgent(session.begin());
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  private constructor(
    private readonly launch: Launch,
    private readonly request: SessionRequest,
  ) {
    this.process = new AgentProcess(launch, () => this.id || this.watchSilence(AFTER_GARBAGE_MS));
    this.connection = client({ name: "planvas" })
      .onNotification(methods.client.session.update, ({ params }) => this.onUpdate(params))
      .onRequest(methods.client.session.requestPermission, ({ params, signal }) => this.onRequest(params, signal))
      .connect(this.process.stream);
    // A child of the agent may hold its output open, and so hide its end.
    this.process.exited.then(() => within(CANCEL_MS, this.connection.closed)).then(() => this.connection.close());
    request.signal.addEventListener("abort", this.onAbort);
  }

  async prompt(text: string): Promise<Turn> {
    this.broken.signal.throwIfAborted();
    const reply = this.connection.agent.request(SESSION.prompt, {
      sessionId: this.id,
      prompt: [{ type: "text", text }],
    });
    const turn = { updates: new TurnUpdates(), over: new AbortController(), reply };
    this.turn = turn;
    try {
      const { stopReason } = await this.awaitAgent(reply);
      this.turn = undefined;
      const { lastMessage, aside, hasFailed } = turn.updates;
      const error = [aside, lastMessage].find(isErrorText) ?? (hasFailed ? aside || lastMessage : undefined);
      if (error !== undefined && stopReason !== "cancelled") throw explainFault(this.launch, error);
      return { text: lastMessage, end: ENDINGS[stopReason] ?? "cut short" };
    } catch (error) {
      // Some agents answer a cancel with an error.
      const wasCancelled = turn.over.signal.aborted && !this.broken.signal.aborted && !this.connection.signal.aborted;
      if (wasCancelled) return { text: "", end: "cancelled" };
      throw error;
    } finally {
      turn.over.abort();
    }
  }

  cancel(): void {
    if (!this.turn || this.turn.over.signal.aborted) return;
    this.connection.agent.notify(SESSION.cancel, { sessionId: this.id }).catch(() => {});
    this.turn.over.abort();
  }

  close(): Promise<void> {
    this.closing ??= (async () => {
      this.request.signal.removeEventListener("abort", this.onAbort);
      this.fail(new Refusal(msg("{title} has been closed.", { title: this.launch.title })));
      await within(CANCEL_MS, this.turn?.reply);
      await this.process.end();
      this.connection.close();
    })();
    return this.closing;
  }

  private async begin(): Promise<void> {
    const { agent } = this.connection;
    const { protocolVersion, agentCapabilities } = await agent.request(methods.agent.initialize, {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: "planvas", version },
      clientCapabilities: {},
    });
    if (protocolVersion !== PROTOCOL_VERSION) {
      throw new Refusal(
        msg(
          "{title} speaks version {theirs} of the Agent Client Protocol, and Planvas speaks version {ours}. Update the older of the two.",
          { title: this.launch.title, theirs: protocolVersion, ours: PROTOCOL_VERSION },
        ),
      );
    }
    this.watchSilence();
    const earlier = await this.resume(agentCapabilities);
    const state = earlier ?? (await agent.request(SESSION.new, this.sessionParams()));
    this.resumed = earlier !== undefined;
    this.id = state.sessionId;
    this.mode = await setSafeMode(agent, this.id, state, this.launch, this.request.readOnly);
  }

  private async resume(can: AgentCapabilities = {}): Promise<(SessionState & { sessionId: string }) | undefined> {
    const sessionId = this.request.session;
    if (!sessionId) return undefined;
    for (const method of [can.sessionCapabilities?.resume && SESSION.resume, can.loadSession && SESSION.load]) {
      try {
        if (!method) continue;
        const state = await this.connection.agent.request(method, { sessionId, ...this.sessionParams() });
        return { ...state, sessionId };
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
      }
    }
    return undefined;
  }

  private sessionParams(): NewSessionRequest {
    return { cwd: this.request.folder, mcpServers: [], _meta: this.launch.meta };
  }

  /** Waits for the agent, unless it falls silent or the session breaks, and explains what went wrong. */
  private async awaitAgent<Result>(work: Promise<Result>): Promise<Result> {
    const { signal } = this.broken;
    this.isAwaited = true;
    this.watchSilence();
    try {
      return await unlessAborted(work, signal);
    } catch (error) {
      if (signal.aborted || error instanceof Refusal) throw error;
      throw error instanceof RequestError ? explainFault(this.launch, error) : await this.process.explainEnd(error);
    } finally {
      this.isAwaited = false;
      this.watchSilence();
    }
  }

  /** Starts the wait for the agent's next sign of life anew. */
  private watchSilence(atMost = Number.POSITIVE_INFINITY): void {
    clearTimeout(this.silence);
    if (!this.isAwaited || this.openQuestions > 0) return;
    const { title, stallMs } = this.launch;
    const ms = Math.min(stallMs, atMost);
    this.silence = setTimeout(() => {
      const silent = msg(
        "{title} gave no answer for {time}, and was stopped. Resume to try again. PLANVAS_STALL_SECONDS sets how long Planvas waits.",
        { title, time: describeWait(ms) },
      );
      this.fail(this.process.explain(silent));
    }, ms);
  }

  private fail(reason: unknown): void {
    this.cancel();
    this.broken.abort(reason);
  }

  private readonly onAbort = () => this.fail(this.request.signal.reason);

  private onUpdate({ sessionId, update }: SessionNotification): void {
    this.watchSilence();
    // `session/load` replays the history before it answers, and so before the session has its id.
    if (sessionId !== this.id || this.closing) return;
    if (update.sessionUpdate === "usage_update") {
      if (update.cost?.currency === "USD" && update.cost.amount >= 0) this.request.onCost(update.cost.amount);
    } else if (update.sessionUpdate === "current_mode_update") this.checkMode(update.currentModeId);
    else if (update.sessionUpdate === "config_option_update") this.checkMode(modeOptionOf(update)?.currentValue);
    else {
      const line = this.turn?.updates.take(update);
      if (line) this.request.onUpdate(line);
    }
  }

  private checkMode(mode: string | undefined): void {
    const { title, modes } = this.launch;
    if (!mode || !this.mode || !this.turn || [...modes.asking, ...modes.readOnly].includes(mode)) return;
    this.fail(
      new Refusal(
        msg("{title} was stopped, as it changed to its {mode} mode, which may not ask. Resume to go on.", {
          title,
          mode: quote(mode),
        }),
      ),
    );
  }

  private async onRequest({ toolCall, options }: RequestPermissionRequest, withdrawn: AbortSignal) {
    const { turn, request } = this;
    if (!turn || turn.over.signal.aborted) return CANCELLED;
    turn.updates.forgetMessage();
    const question = questionAbout(turn.updates.merge(toolCall), request.folder, request.readOnly);
    const signal = AbortSignal.any([turn.over.signal, withdrawn]);
    this.openQuestions++;
    this.watchSilence();
    try {
      if (!question || request.readOnly) return answerWith(options, !question);
      const { allowed } = await unlessAborted(request.permit(question, signal), signal);
      return answerWith(options, allowed);
    } catch (error) {
      if (!signal.aborted) this.fail(error);
      return CANCELLED;
    } finally {
      this.openQuestions--;
      this.watchSilence();
    }
  }
}

export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
