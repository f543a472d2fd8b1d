import { english } from "../../../base/format-message";
import { atMost, msg } from "../../../base/messages";
import { excerpt, quote } from "../../../base/text";
import type { CodeChange } from "../../../plan/code-change";
import {
  actOnMessages,
  failedCheckPrompt,
  messagesPrompt,
  missingPhrasesPrompt,
  NOTHING_CHANGED,
  saysNoChangeIsNeeded,
  taskPrompt,
} from "./agent-prompts";
import { Conversation } from "./conversation";
import type { AgentJob, Success } from "./job";
import { JobFailed, type JobRun, whyCommandFailed } from "./job-run";
import { mergeSources } from "./merge-sources";
import type { Worktree } from "./workspace";

/** How often a failed check goes back to the agent. */
const MAX_FIXES = 3;

/** Longer material goes into files, so that it does not fill the agent's context before it has read any code. */
const MAX_MATERIAL = 120_000;

export async function doAgentJob(run: JobRun<AgentJob>): Promise<Success> {
  const { job, hooks, repository } = run;
  const { agent } = job;
  if (!agent) throw new JobFailed(msg("It has no agent. Choose one, then retry."));
  const { result } = run.progress;
  // After a kill the journal may be behind, and it alone knows the session once the subtask is done.
  if (run.progress.session) hooks.onLocated({ session: run.progress.session, cost: run.progress.dollars });
  const { all, heard } = hooks.messages();
  if (result && heard === all.length) return run.withoutWorktree(result);

  const start = await mergeSources(run);
  const fromTree = await repository.treeOf(start.commit);
  const earlier = result?.change ?? (run.isResumed ? undefined : job.previous);
  const resumesWorktree = run.isResumed && !result;
  if (!resumesWorktree) {
    const { session, dollars } = result ? run.progress : (job.previous ?? {});
    const { restartedAt } = job;
    run.progress = { restartedAt, session, dollars, startTree: earlier?.tree ?? fromTree, commit: earlier?.commit };
  }
  return run.inWorktree(run.progress.commit ?? start.commit, resumesWorktree, async (worktree) => {
    // The worktree was deleted before its first commit, so the session remembers changes that are gone.
    if (worktree.isNew && !run.progress.commit) run.progress = { restartedAt: job.restartedAt, startTree: fromTree };
    await run.save({});
    await run.setUp(worktree);
    const work = new AgentWork(run, agent, worktree, { commit: start.commit, tree: fromTree });
    const done = await work.finish().finally(() => work.close());
    const success = { ...done, caveats: [...start.caveats, ...(run.progress.caveats ?? []), ...done.caveats] };
    await run.save({ result: success });
    return success;
  });
}

/** Prompts, commits and checks, until the change passes or the agent has had its tries. */
class AgentWork {
  private readonly conversation: Conversation;
  /** How many messages the agent has been sent. */
  private sent: number;
  private fixes = 0;
  /** The agent's answer to being asked why it changed nothing. */
  private whyUnchanged?: string;
  /** The tree whose failed check the agent has been shown, where the check may fail. */
  private shownFailing?: string;
  private failsCheck = false;

  constructor(
    private readonly run: JobRun<AgentJob>,
    agent: string,
    private readonly worktree: Worktree,
    private readonly from: { commit: string; tree: string },
  ) {
    const { progress, hooks } = run;
    this.sent = hooks.messages().heard;
    this.conversation = new Conversation(run, {
      agent,
      worktree,
      brief: () => this.brief(),
      hasEarlierWork: progress.commit !== undefined || progress.pending !== undefined,
      isInterrupted: () => this.unsent().length > 0,
    });
  }

  async finish(): Promise<Success> {
    const { pending, summary, commit } = this.run.progress;
    // A job that was stopped during its check has nothing to ask.
    const hasWorked = summary !== undefined || (commit !== undefined && this.unsent().length > 0);
    await this.ask(pending ?? (hasWorked ? undefined : ""));
    for (;;) {
      const change = await this.run.commit(this.worktree, this.from.commit, this.run.progress.summary);
      await this.run.save({ commit: change.commit });
      const objection = await this.objectionTo(change);
      if (objection === undefined && this.unsent().length === 0) return this.successOf(change);
      await this.ask(objection);
    }
  }

  close(): Promise<void> {
    return this.conversation.close();
  }

  private unsent() {
    return this.run.hooks.messages().all.slice(this.sent);
  }

  /** Sends `prompt` and the user's messages, including those that come meanwhile. */
  private async ask(prompt: string | undefined): Promise<void> {
    const { run } = this;
    for (let next = prompt; next !== undefined || this.unsent().length > 0; next = undefined) {
      const messages = this.unsent();
      const { session, isSessionNew } = run.progress;
      const lead = next === "" && messages.length > 0 && session && !isSessionNew ? await this.brief() : next;
      this.sent += messages.length;
      const text = [lead, messages.length > 0 && actOnMessages(messages)].filter(Boolean).join("\n\n");
      const reply = await this.conversation.ask(text);
      if (next === NOTHING_CHANGED) this.whyUnchanged = reply;
      if (messages.length > 0) {
        this.fixes = 0;
        this.whyUnchanged = undefined;
        this.shownFailing = undefined;
        await run.hooks.onHeard(this.sent);
      }
      // What an agent found without changing a file is in its earlier reply, and later subtasks need that.
      const onlyExplains = this.whyUnchanged === reply && saysNoChangeIsNeeded(reply);
      const earlier = run.progress.summary ?? "";
      const summary = onlyExplains && earlier !== reply ? `${earlier}\n\n${reply}`.trim() : reply || earlier;
      await run.save({ pending: undefined, summary });
    }
  }

  /** What to tell the agent, if the change cannot be accepted. Throws when it has no try left. */
  private async objectionTo(change: CodeChange): Promise<string | undefined> {
    const { whyUnchanged } = this;
    if (this.isUnchanged(change)) {
      if (whyUnchanged === undefined) return NOTHING_CHANGED;
      if (!saysNoChangeIsNeeded(whyUnchanged)) {
        const said = whyUnchanged
          ? msg("It said: {words}", { words: excerpt(whyUnchanged, 400) })
          : msg("It said nothing.");
        return this.fail(
          "",
          msg("The agent changed nothing, and gave no reason why no change is needed. {said}", { said }),
        );
      }
    }
    const failure = await this.objectionOfCheck(change);
    if (failure) return failure;
    const missing = await this.missingPhrases(change);
    if (missing.length === 0) return undefined;
    return this.sendBack(
      missingPhrasesPrompt(missing),
      msg("It lacks {phrases}, which it must include.", { phrases: atMost(missing.map(quote)) }),
    );
  }

  private async objectionOfCheck({ tree }: CodeChange): Promise<string | undefined> {
    const { check = "", checkMayFail } = this.run.job;
    this.failsCheck = tree === this.shownFailing;
    const failed = !this.failsCheck && (await this.run.check(this.worktree));
    if (!failed) return undefined;
    this.failsCheck = true;
    if (!checkMayFail) {
      const reason = msg("The check still fails after {count, plural, one {# fix} other {# fixes}}. {cause}", {
        count: MAX_FIXES,
        cause: whyCommandFailed(check, failed),
      });
      return this.sendBack(failedCheckPrompt(check, failed), reason);
    }
    // Only the agent can tell its own failures from those of later subtasks, so it is shown them once.
    if (this.shownFailing) return undefined;
    this.shownFailing = tree;
    return failedCheckPrompt(check, failed, true);
  }

  private async sendBack(prompt: string, reason: string): Promise<string> {
    return this.fixes++ < MAX_FIXES ? prompt : this.fail(prompt, reason);
  }

  /** `prompt` is what a retry starts with. */
  private async fail(prompt: string, reason: string): Promise<never> {
    await this.run.save({ pending: prompt });
    throw new JobFailed(reason);
  }

  private isUnchanged({ tree }: CodeChange): boolean {
    return tree === this.from.tree || tree === this.run.progress.startTree;
  }

  private async missingPhrases({ from, commit }: CodeChange): Promise<string[]> {
    const { job, repository, progress } = this.run;
    if (job.mustInclude.length === 0) return [];
    const written = `${progress.summary}\n${await repository.diff(from, commit)}`.toLowerCase();
    return job.mustInclude.filter((phrase) => !written.includes(phrase.toLowerCase()));
  }

  private successOf(change: CodeChange): Success {
    const { run } = this;
    const reason = excerpt(this.whyUnchanged ?? "", 400);
    const unchanged =
      change.tree === this.from.tree
        ? msg("The agent changed nothing: {reason}", { reason })
        : msg("The agent changed nothing after the last message: {reason}", { reason });
    const caveats = this.isUnchanged(change) ? [unchanged] : [];
    const summary =
      run.progress.summary ||
      english("The agent changed {files, plural, one {# file} other {# files}}, and gave no summary.", {
        files: change.files,
      });
    const checked = this.failsCheck ? { ...change, failedCheck: run.job.check } : run.passed(change);
    return { summary, change: checked, caveats };
  }

  private async brief(): Promise<string> {
    const { job, hooks } = this.run;
    const attached = new Map<string, string>();
    let size = job.material.reduce((sum, { text }) => sum + text.length, 0);
    for (const { title, text } of job.material.toSorted((a, b) => b.text.length - a.text.length)) {
      if (size <= MAX_MATERIAL) break;
      attached.set(title, await this.worktree.attach(title, text));
      size -= text.length;
    }
    const { all, heard } = hooks.messages();
    return [taskPrompt(job, attached), messagesPrompt(all.slice(0, heard))].filter(Boolean).join("\n\n");
  }
}
