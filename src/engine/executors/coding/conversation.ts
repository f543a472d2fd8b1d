import { joinMessages, msg } from "../../../base/messages";
import { excerpt } from "../../../base/text";
import { afterDenial, CUT_SHORT, PARTLY_DONE } from "./agent-prompts";
import { JobFailed, type JobRun } from "./job-run";
import type { TranscriptUpdate } from "./transcript";
import type { AgentSession, SessionRequest, Turn, Worktree } from "./workspace";

/** How often an agent that stopped early, after a denial or at a limit on its turn, is told to go on. */
const MAX_NUDGES = 3;

const MAX_DENIAL_CAVEATS = 5;

interface Opening {
  agent: string;
  worktree: Worktree;
  /** All that a session with no history must be told first. */
  brief(): Promise<string>;
  /** Whether the worktree may hold work from an earlier session. */
  hasEarlierWork: boolean;
  /** Whether the user has said something that the agent should hear at once. */
  isInterrupted?(): boolean;
}

/** A job's exchange with its agent. The session opens at the first prompt, as a resumed job may need none. */
export class Conversation {
  private session?: AgentSession;
  private denials: { note?: string }[] = [];
  private overBudget?: unknown;
  private counting?: Promise<unknown>;

  constructor(
    private readonly run: JobRun,
    private readonly opening: Opening,
  ) {}

  /** Has the agent work until it stops of its own accord or is interrupted. An empty prompt means the brief. */
  async ask(text: string): Promise<string> {
    // A message from the user may have ended the last turn before a note could be sent.
    const prompt = this.notes.length > 0 ? `${afterDenial(this.notes)}\n\n${text}` : text;
    await this.run.save({ pending: prompt });
    let turn = await this.takeTurn(prompt);
    for (let nudges = 0; !this.opening.isInterrupted?.(); ) {
      if (turn.end === "refused")
        throw new JobFailed(joinMessages([msg("The agent refused the task."), excerpt(turn.text, 400)]));
      const nudge = this.nudgeAfter(turn);
      if (!nudge) break;
      if (this.notes.length === 0 && nudges++ === MAX_NUDGES)
        throw new JobFailed(msg("The agent kept stopping before it had finished."));
      turn = await this.takeTurn(nudge);
    }
    return turn.text.trim();
  }

  async close(): Promise<void> {
    await this.session?.close();
    await this.counting;
  }

  private get notes(): string[] {
    return this.denials.flatMap(({ note }) => note ?? []);
  }

  /** Some agents end their turn without a word when a request is denied. */
  private nudgeAfter({ end, text }: Turn): string | undefined {
    const { notes } = this;
    const isUnfinished = end !== "finished";
    if (this.denials.length > 0 && (isUnfinished || !text.trim() || notes.length > 0)) return afterDenial(notes);
    return isUnfinished ? CUT_SHORT : undefined;
  }

  private async takeTurn(prompt: string): Promise<Turn> {
    const { hooks, record } = this.run;
    await this.counting;
    await hooks.admit();
    const isFirst = !this.session;
    const session = this.session ?? (await this.open());
    const text = isFirst ? await this.firstPrompt(prompt) : prompt;
    // Another agent may have spent the budget while this one started.
    if (isFirst) await hooks.admit();
    this.denials = [];
    hooks.signal.throwIfAborted();
    hooks.onStatus(msg("Working"));
    record({ type: "prompt", text });
    const unsubscribe = hooks.subscribe(() => this.opening.isInterrupted?.() && session.cancel());
    const turn = await session.prompt(text).finally(unsubscribe);
    hooks.signal.throwIfAborted();
    if (this.overBudget && turn.end === "cancelled") throw this.overBudget;
    this.run.progress.isSessionNew = undefined;
    return turn;
  }

  private async firstPrompt(prompt: string): Promise<string> {
    if (prompt && !this.run.progress.isSessionNew) return prompt;
    const { brief, hasEarlierWork } = this.opening;
    return [await brief(), hasEarlierWork && PARTLY_DONE, prompt].filter(Boolean).join("\n\n");
  }

  private async open(): Promise<AgentSession> {
    const { run } = this;
    const { agent, worktree } = this.opening;
    run.step(msg("Starting {agent}", { agent }));
    const session = await run.workspace.agents.open({
      agent,
      folder: worktree.folder,
      session: run.progress.session,
      signal: run.hooks.signal,
      onUpdate: this.onUpdate,
      onCost: this.onCost,
      permit: this.permit,
    });
    this.session = session;
    await run.save({ session: session.id, ...(!session.resumed && { dollars: 0, isSessionNew: true }) });
    run.hooks.onLocated({ session: session.id, cost: run.progress.dollars });
    return session;
  }

  private readonly onUpdate = (update: TranscriptUpdate): void => {
    const { record, hooks } = this.run;
    record(update);
    if (update.type === "tool" && update.title) hooks.onStatus(excerpt(update.title, 80));
  };

  /** One turn can cost more than the whole budget, so it is cancelled as soon as that is spent. */
  private readonly onCost = (total: number): void => {
    const { run } = this;
    const { dollars: counted = 0, session } = run.progress;
    // Some agents count from zero again when a session is resumed.
    const added = total < counted ? total : total - counted;
    if (added === 0) return;
    const count = () => {
      run.hooks.onCost(this.opening.agent, added);
      run.hooks.onLocated({ session, cost: total });
      run.hooks.admit().catch((error: unknown) => {
        this.overBudget = error;
        this.session?.cancel();
      });
    };
    // The total is saved first, or a kill would have the resumed session's cost counted again.
    this.counting = Promise.all([this.counting, run.save({ dollars: total }).then(count, count)]);
  };

  private readonly permit: SessionRequest["permit"] = async (request, signal) => {
    const { run } = this;
    const answer = await run.hooks.permit(request, signal);
    if (answer.allowed || signal.aborted) return answer;
    this.denials.push(answer);
    const caveat = msg("The agent was not allowed to do this: {action}", {
      action: excerpt(request.detail ?? request.title, 200),
    });
    await run.save({ caveats: [...new Set([...(run.progress.caveats ?? []), caveat])].slice(0, MAX_DENIAL_CAVEATS) });
    // The protocol's answer cannot carry a note, and at the end of a long turn it would come too late.
    if (answer.note && !signal.aborted) this.session?.cancel();
    return answer;
  };
}
