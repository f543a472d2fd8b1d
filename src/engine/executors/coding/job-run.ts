import { joinMessages, msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { excerpt, quote } from "../../../base/text";
import type { CodeChange } from "../../../plan/code-change";
import type { CodingJob, JobHooks, SavedProgress, Success } from "./job";
import type { CommandRole, TranscriptUpdate } from "./transcript";
import type { CommandResult, Commit, Repository, Workspace, Worktree } from "./workspace";

/** The subtask itself has failed, as opposed to a fault of the machine or the agent, which pauses the run. */
export class JobFailed extends Error {}

/** The machine that had the job was lost, so its effects are unknown. */
export class JobInterrupted extends JobFailed {}

/** How much of a command's output is stored in the journal, or quoted in a message. */
const STORED_OUTPUT = 2000;

const STATUS: Record<CommandRole, (command: string) => string> = {
  setup: (command) => msg("Setting up: {command}", { command }),
  command: (command) => msg("Running: {command}", { command }),
  check: (command) => msg("Checking: {command}", { command }),
};

function outputTail({ output }: CommandResult, length = STORED_OUTPUT): string {
  const text = output.trim();
  return text.length > length ? `…${text.slice(-length).toWellFormed()}` : text;
}

/** Such as: “npm test” exited with 1. It ended with: … */
export function whyCommandFailed(command: string, result: CommandResult): string {
  const { problem, exitCode } = result;
  const output = outputTail(result, 600);
  return joinMessages([
    problem
      ? msg("{command} did not finish. {problem}", { command: quote(command), problem })
      : msg("{command} exited with {exitCode}.", { command: quote(command), exitCode: `${exitCode}` }),
    output && msg("It ended with:\n{output}", { output }),
  ]);
}

/** One job's use of a workspace, with the steps that every kind of job shares. */
export class JobRun<Job extends CodingJob = CodingJob> {
  readonly repository: Repository;
  progress: SavedProgress = {};
  /** Whether `progress` comes from an earlier run of the same job. */
  isResumed = false;

  /** `key` is the job's own, or that of a merge on the way to it. */
  constructor(
    readonly job: Job,
    readonly hooks: JobHooks,
    readonly workspace: Workspace,
    private readonly key = job.key,
  ) {
    this.repository = workspace.repository;
  }

  async load(): Promise<void> {
    const { restartedAt } = this.job;
    const saved = await this.repository.readProgress(this.key);
    this.isResumed = saved !== undefined && (restartedAt === undefined || saved.restartedAt === restartedAt);
    this.progress = saved && this.isResumed ? saved : { restartedAt };
  }

  save(fields: SavedProgress): Promise<void> {
    this.progress = { ...this.progress, ...fields };
    return this.repository.writeProgress(this.key, this.progress);
  }

  record = (update: TranscriptUpdate): void => this.workspace.record(this.job.transcript, update);

  step(text: string): void {
    this.hooks.onStatus(text);
    this.record({ type: "step", text });
  }

  /** The worktree is removed if `work` succeeds. Otherwise it stays, for the next try and for the user to look at. */
  async inWorktree<Result>(
    commit: string,
    reuse: boolean,
    work: (worktree: Worktree) => Promise<Result>,
  ): Promise<Result> {
    const { key, job, hooks } = this;
    const owner = key === job.key ? job.owner : key;
    hooks.onStatus(msg("Making a worktree"));
    const worktree = await this.repository.openWorktree({ key, owner, commit, reuse, signal: hooks.signal });
    hooks.onLocated({ folder: worktree.folder });
    const result = await work(worktree).catch(async (error: unknown) => {
      await worktree.close();
      throw error;
    });
    await worktree.remove();
    hooks.onLocated({ folder: null });
    return result;
  }

  /** Returns a saved result. Its worktree is still there if a kill or a fault came just after it was saved. */
  withoutWorktree(result: Success): Promise<Success> {
    this.hooks.onCommitted(result.change);
    return this.inWorktree(result.change.commit, true, async () => result);
  }

  async run(worktree: Worktree, role: CommandRole, command: string): Promise<CommandResult> {
    const { signal, onStatus } = this.hooks;
    signal.throwIfAborted();
    onStatus(STATUS[role](excerpt(command, 80)));
    this.record({ type: "command", role, command });
    const result = await worktree.run(command, { signal, onOutput: (text) => this.record({ type: "output", text }) });
    this.record({ type: "exit", exitCode: result.exitCode, problem: result.problem });
    signal.throwIfAborted();
    return result;
  }

  /** A failing setup would fail every subtask in turn, so it pauses the run instead. */
  async setUp(worktree: Worktree): Promise<void> {
    const { setup, name } = this.job;
    if (!setup || (this.progress.isSetUp && !worktree.isNew)) return;
    await this.save({ isSetUp: false });
    const result = await worktree.withoutCommitting(() => this.run(worktree, "setup", setup));
    if (result.exitCode !== 0) {
      throw new Refusal(
        msg("The setup for {name} failed. Correct the setup command, or try it in {folder}, then resume. {cause}", {
          name: quote(name),
          folder: worktree.folder,
          cause: whyCommandFailed(setup, result),
        }),
      );
    }
    await this.save({ isSetUp: true });
  }

  /** Returns the check's result if it failed. */
  async check(worktree: Worktree): Promise<CommandResult | undefined> {
    const { check: command } = this.job;
    if (!command) return undefined;
    const result = await worktree.withoutCommitting(() => this.run(worktree, "check", command));
    const passed = result.exitCode === 0;
    this.hooks.onChecked({ command, passed, output: joinMessages([outputTail(result), result.problem], "\n") });
    return passed ? undefined : result;
  }

  async changeOf(from: string, { commit, tree }: Commit): Promise<CodeChange> {
    const stat = commit === from ? { files: 0, added: 0, removed: 0 } : await this.repository.stat(from, commit);
    return { commit, tree, from, ...stat };
  }

  /** Makes the subtask's one commit, in place of any earlier one. */
  async commit(worktree: Worktree, from: string, body = ""): Promise<CodeChange> {
    const { job } = this as JobRun;
    const subject = excerpt(job.name, 72);
    const listed = job.kind === "agent" && job.listed;
    const parts = [subject, subject !== job.name && job.name, body, listed && `Task: ${listed.id} in ${listed.path}`];
    const message = parts.filter(Boolean).join("\n\n").trim();
    const change = await this.changeOf(from, await worktree.commit(message, [from], job.commitsAnew));
    this.hooks.onCommitted(change);
    return change;
  }

  /** A change that has passed the job's check, if there is one. */
  passed(change: CodeChange): CodeChange {
    return this.job.check ? { ...change, check: this.job.check } : change;
  }
}
