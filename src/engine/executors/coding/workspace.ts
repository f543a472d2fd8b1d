import type { CodeChange } from "../../../plan/code-change";
import type { PermissionRequest } from "../../journal/coding/events";
import type { SavedProgress } from "./job";
import type { TranscriptUpdate } from "./transcript";

// What a coding job needs from a machine. `node/` implements it with git and real processes, and the tests in memory.
// A method that cannot do its work throws a `Refusal` with the way on. That pauses the run and fails no subtask.

export interface Workspace {
  repository: Repository;
  agents: Agents;
  /** Appends to a transcript. It never throws, as a transcript that cannot be written must not stop the work. */
  record(transcript: string, update: TranscriptUpdate): void;
  /** A task file as it is in the user's checkout, and the tag that Task Master has open in it. */
  readTaskFile?(path: string): Promise<{ text?: string; currentTag?: string }>;
}

export interface Commit {
  commit: string;
  tree: string;
}

export interface Merge extends Commit {
  /** Set if the merge is not clean. Its commit then has the conflict markers, and is only for an agent to start from. */
  conflict?: { files: string[]; messages: string };
}

/** The user's repository. Nothing here touches their checkout, index or stash, or a branch that Planvas did not make. */
export interface Repository {
  /** The commit that the user has checked out. */
  head(): Promise<string>;
  /** Those of `commits` that the repository does not have. */
  missing(commits: readonly string[]): Promise<string[]>;
  treeOf(commit: string): Promise<string>;
  /** Merges with no checkout. Returns one of the two if it contains the other, and the saved merge if there is one. */
  merge(ours: string, theirs: string, message?: string): Promise<Merge>;
  /** Keeps a resolved merge, so that every subtask that needs these two commits builds on the same one. */
  saveMerge(ours: string, theirs: string, merged: string): Promise<void>;
  stat(from: string, to: string): Promise<Pick<CodeChange, "files" | "added" | "removed">>;
  /** A unified diff, with renames, and with no content for binary files. */
  diff(from: string, to: string): Promise<string>;
  /** A file's text, or undefined if the commit has no such regular file. */
  readFile(commit: string, path: string): Promise<string | undefined>;
  /** Commits one file's new text on top of `parent`, with no checkout. */
  commitFile(parent: string, path: string, text: string, message: string): Promise<Commit>;
  /** Throws unless `name` is a valid name that is free, or is `previous`'s branch and may be moved. */
  checkBranch(name: string, previous?: DeliveredBranch): Promise<void>;
  /**
   * Points a branch at `commit`, and returns its name. It moves `previous`, the branch of this plan's last delivery, if
   * Planvas made it and nobody has moved it or checked it out. Unless `exact`, a name that is taken gets a number.
   */
  deliver(commit: string, wanted: { name: string; exact: boolean; previous?: DeliveredBranch }): Promise<string>;
  openWorktree(request: WorktreeRequest): Promise<Worktree>;
  /** A job's progress is kept beside its worktree, so that it outlives a kill even when no journal does. */
  readProgress(key: string): Promise<SavedProgress | undefined>;
  writeProgress(key: string, progress: SavedProgress | undefined): Promise<void>;
}

export interface DeliveredBranch {
  branch: string;
  commit: string;
}

export interface WorktreeRequest {
  /** The same key always gives the same folder, which an agent needs in order to resume its session. */
  key: string;
  /** Whose worktree it is. That owner's worktrees with other keys are out of date: they are committed, then removed. */
  owner: string;
  commit: string;
  /** Keep the files of an existing worktree. Otherwise they are committed, and it is made again at `commit`. */
  reuse: boolean;
  signal: AbortSignal;
}

export interface CommandResult {
  /** Null if it was ended for taking too long or by a signal. `problem` then says which, in a sentence. */
  exitCode: number | null;
  problem?: string;
  /** The start and the end of its standard output and error, short enough for a prompt, with no terminal codes. */
  output: string;
}

/** A detached worktree, which one job holds until it calls `close` or `remove`. */
export interface Worktree {
  folder: string;
  /** It has just been made, with the files that `.worktreeinclude` names. */
  isNew: boolean;
  /** Runs a shell command. When it ends or `signal` aborts, no process that it started is left. */
  run(command: string, options: { signal: AbortSignal; onOutput(text: string): void }): Promise<CommandResult>;
  /** Runs `work`, such as a check. What it leaves in the worktree stays out of commits, unless it is changed again. */
  withoutCommitting<Result>(work: () => Promise<Result>): Promise<Result>;
  /**
   * Commits all files, under `refs/planvas/`, whatever the agent has done to HEAD or the index. If the tree is that of a
   * sole parent, it returns that parent. If the worktree or its owner has committed this tree on these parents, it returns that.
   * With `anew`, only the worktree's own commits count.
   */
  commit(message: string, parents: readonly string[], anew?: boolean): Promise<Commit>;
  /** Those of `files` that still have conflict markers. */
  withMarkers(files: readonly string[]): Promise<string[]>;
  /** Writes a file for the agent to read, in the worktree but never committed. Returns its relative path. */
  attach(name: string, text: string): Promise<string>;
  /** Lets go of the worktree, and leaves its files. */
  close(): Promise<void>;
  /** Deletes it. Whatever is not in a commit yet is committed under `refs/planvas/` first. */
  remove(): Promise<void>;
}

export interface PermissionAnswer {
  allowed: boolean;
  note?: string;
}

export interface SessionRequest {
  agent: string;
  folder: string;
  /** A session to resume. If that fails, a new one is made. */
  session?: string;
  /** For planning. The agent may read and search in `folder`. All else is refused, and `permit` is not called. */
  readOnly?: boolean;
  /** Aborting cancels the turn, and makes `open` or `prompt` reject. */
  signal: AbortSignal;
  onUpdate(update: TranscriptUpdate): void;
  /** Receives the session's total cost in dollars, if the agent reports one. */
  onCost(total: number): void;
  /** Not called for reading and editing inside `folder`, which are allowed. `signal` aborts when the turn ends. */
  permit(request: Omit<PermissionRequest, "id">, signal: AbortSignal): Promise<PermissionAnswer>;
}

export interface Agents {
  /** Throws if the agent is unknown or not installed. */
  check(agent: string): Promise<void>;
  open(request: SessionRequest): Promise<AgentSession>;
}

export interface Turn {
  /** The agent's last message. */
  text: string;
  /** "cut short" is a limit on one turn's tokens or requests. A usage limit is not an ending: it is thrown. */
  end: "finished" | "cancelled" | "cut short" | "refused";
}

export interface AgentSession {
  id: string;
  /** It has the history of the session that was asked for. */
  resumed: boolean;
  /** Throws if the agent is logged out, at a usage limit, silent for too long or dead, however it reports that. */
  prompt(text: string): Promise<Turn>;
  /** Ends the current turn early. */
  cancel(): void;
  /** Resolves when the agent and every process that it started have ended. */
  close(): Promise<void>;
}
