// The package's public API. The build ships this file unchanged, so it imports nothing. conformance.ts makes `tsc`
// check the source against it.

declare global {
  // Merges with the DOM's or Node's declaration, and is a fallback for a program that has neither.
  interface AbortSignal {
    readonly aborted: boolean;
  }
}

export type State = "TODO" | "IN_PROGRESS" | "DONE" | "ABANDONED";

/** A plan file's JSON, as plain data. Unknown fields are preserved. */
export interface Plan {
  format: "planvas";
  version: number;
  id: string;
  name: string;
  /** The goal. */
  description?: string;
  expectedOutcome?: string;
  summary?: string;
  assumptions?: string[];
  /** What the planner would ask about a vague goal. A run does not wait for answers. */
  questions?: Question[];
  complexityScore?: number;
  /** Input texts by name. A subtask receives the inputs that it `consumes`. */
  inputs?: Record<string, string>;
  notes?: unknown;
  settings?: Record<string, unknown>;
  /** Details shared by all members of a group, such as the text of an imported parent task. */
  groupDetails?: {
    path: string[];
    description?: string;
    expectedOutcome?: string;
    complexity?: "low" | "medium" | "high";
  }[];
  attachedDocuments?: AttachedDocument[];
  /** Records written by the strategies. The plan file's JSON Schema describes them. */
  recalledForPlanning?: unknown[];
  thoughtTrees?: unknown[];
  coverageRounds?: unknown[];
  state: State;
  /** The answer, in Markdown. Valid only when `state` is `DONE`. A stale answer is omitted. */
  outcome?: string;
  createdAt?: string;
  finishedAt?: string;
  fingerprint?: string;
  /** What the outcome lacks, if anything. Entries that you add are preserved. */
  caveats?: string[];
  /** The entries of `caveats` that Planvas wrote, and will replace. */
  generatedCaveats?: string[];
  /** What was missing during the run that produced the outcome. A subset of `caveats`. */
  recordedCaveats?: string[];
  /** The last reply that a check or the reviewer rejected, until an outcome replaces it. */
  rejectedReply?: { text: string; reason: string; fingerprint: string; caveats?: string[] };
  /** Notes taken on long input, stored until there is an outcome so that the next run can resume from them. */
  notesSoFar?: { fingerprint: string; notes: { key: string; title: string; text: string }[] };
  /** The last answer, kept while a `fresh` run has no new one. */
  previousAnswer?: { text: string; finishedAt?: string; caveats?: string[] };
  /** The git commit that the work in a repository started from. */
  baseCommit?: string;
  /** The git branch that holds the result, and its commit. */
  branch?: string;
  commit?: string;
  commitDetails?: CommitDetails;
  subtasks: Subtask[];
}

/** What a commit changed since `from`, the commit that the work started from. */
export interface CommitDetails {
  tree: string;
  from: string;
  files: number;
  /** In lines. */
  added: number;
  removed: number;
  /** The check that the commit passed. */
  check?: string;
  /** The check that it failed, under `checkMayFail`. */
  failedCheck?: string;
}

export interface AttachedDocument {
  name: string;
  text: string;
}

/** The plan's `assumptions` have a line with the question and what was assumed. Replace that line to answer it. */
export interface Question {
  question: string;
  options: string[];
  assumed: string;
  /** The answer that the user gave in the editor. */
  answer?: string;
}

/** How much the results say. A length that the goal states wins. */
export type Length = "brief" | "standard" | "long";

export interface Subtask {
  id: string;
  name: string;
  description?: string;
  expectedOutcome?: string;
  /** The ids of the subtasks that it waits for. */
  dependsOn: string[];
  /** The phase that it belongs to, as a path of names. */
  group?: string[];
  complexity?: "low" | "medium" | "high";
  produces?: string[];
  /** Names of plan inputs, or of what other subtasks produce. */
  consumes?: string[];
  inScope?: string[];
  outOfScope?: string[];
  tools?: string[];
  /** How the subtask uses each attached document, by name. The default is `whole`. */
  documentUse?: Record<string, "whole" | "search" | "none">;
  persona?: string;
  /** Phrases that the outcome must contain, in any letter case. */
  mustInclude?: string[];
  /** A heading. The outcome is that section of the answer, word for word. */
  section?: string;
  /** Runs once for each row or item of an attached table, an input or a dependency. The outcome is a table. */
  forEach?: { of: string; columns: string[] };
  assignee?: "model" | "human" | "agent" | "command";
  /** The name of the coding agent that does it, in place of the plan's. */
  agent?: string;
  /** The shell command that it runs, if `assignee` is `command`. */
  command?: string;
  /** A shell command that must exit 0, in place of the plan's. Empty for none. */
  check?: string;
  /** An agent need not pass a check that its starting code has not passed, as when tests come before their code. */
  checkMayFail?: boolean;
  /** An agent's change is not done until the user has accepted it in the editor. */
  waitForReview?: boolean;
  /** The git commit that holds its work. */
  commit?: string;
  commitDetails?: CommitDetails;
  position?: { x: number; y: number };
  state: State;
  /** Markdown. Valid only when `state` is `DONE`, since an old outcome stays until it is replaced. */
  outcome?: string;
  createdAt?: string;
  finishedAt?: string;
  /** A hash of the outcome's inputs. When they change, the subtask runs again. */
  fingerprint?: string;
  /** What the outcome lacks, if anything. Entries that you add are preserved. */
  caveats?: string[];
  /** The entries of `caveats` that Planvas wrote, and will replace. */
  generatedCaveats?: string[];
  /** What was missing during the run that produced the outcome. A subset of `caveats`. */
  recordedCaveats?: string[];
  /** The last reply that a check or the reviewer rejected, until an outcome replaces it. */
  rejectedReply?: { text: string; reason: string; fingerprint: string; caveats?: string[] };
  /** Notes taken on long input, stored until there is an outcome so that the next run can resume from them. */
  notesSoFar?: { fingerprint: string; notes: { key: string; title: string; text: string }[] };
  /** The outcome is only part of the answer, so a merge follows even if this is the last subtask. */
  partOfAnswer?: boolean;
  /** A person wrote or pinned the outcome, so no run replaces it. */
  pinned?: boolean;
  /** The outcome was written for an example, and did not come from a run. */
  sampleOutcome?: boolean;
  abandonedBy?: "failure" | "user" | "reviewer";
  /** Why it was abandoned, or why its outcome is only a best effort. */
  reason?: string;
  /** Why a model added or rewrote it after the plan was made. Later releases may add causes. */
  addedBecause?: {
    cause: "replan" | "final" | "coverage" | "split" | "explore" | "fix" | "revision";
    reason: string;
    round?: number;
    level?: number;
  };
  /** An outcome that was paid for and still awaits its review. */
  draftOutcome?: { text: string; fingerprint: string; caveats?: string[] };
  /** The user's note on what the next revision should change in this subtask. */
  revisionNote?: string;
  /** Tool calls that the next run must not repeat. The shape is not part of the API. */
  toolCallsSoFar?: unknown;
  /** For `forEach`: the result of each item, which a later run reuses. Keep it as it is. */
  itemResults?: unknown;
  /** The sources that the subtask's tools read. A run writes each as `{ title, url? }`. */
  sources?: unknown[];
}

/** A plan as a program may write it. Like a file, it needs only its subtasks' names. */
export interface PlanInput extends Partial<Omit<Plan, "subtasks">> {
  subtasks: readonly SubtaskInput[];
}

export interface SubtaskInput extends Partial<Subtask> {
  name: string;
}

/** A plan, or the text or bytes of a plan file. It is validated on every call, and never mutated. */
export type PlanSource = PlanInput | string | Uint8Array;

/** An error that prevents a plan from running. */
export interface Problem {
  /** Later releases may add kinds. */
  kind: "loop" | "unknown-dependency" | "repeated-id";
  /** A loop's ids in order; a subtask's id and then its unknown dependency; or the repeated id. */
  ids: string[];
  message: string;
}

/** Advice about a plan. It does not prevent a run. */
export interface Warning {
  /** Later releases may add kinds. */
  kind:
    | "too-many"
    | "no-expected-outcome"
    | "unknown-tool"
    | "never-produced"
    | "duplicate"
    | "unused"
    | "pages-without-text";
  /** The subtasks concerned. Empty for the plan as a whole. */
  ids: string[];
  message: string;
}

export interface Repair extends Problem {
  /** What was done about the problem, in a sentence. */
  remedy: string;
}

export type WriteFormat = "json" | "markdown" | "mermaid" | "taskmaster" | "agentscope" | "csv";
export type ReadFormat = WriteFormat | "speckit" | "kiro" | "cursor" | "beads" | "deerflow";

export interface ReadOptions {
  /** By default the format is detected from the content. */
  from?: ReadFormat;
  /** The tag or diagram to read, by its name or its number from 1, where the file has several. */
  part?: string;
}

export interface Reading {
  plan: Plan;
  repairs: Repair[];
  /** Only for a format other than Planvas JSON. */
  understood?: {
    format: ReadFormat;
    /** How many dependencies come from the order of the file, and are not stated in it. */
    impliedDependencies: number;
    /** A sentence for each kind of thing in the file that is not in the plan. */
    leftOut: string[];
    /** The file's tags or diagrams, if it has several, and the one that was read. */
    parts: string[];
    part?: string;
  };
}

export interface WriteOptions {
  /** Planvas JSON by default. */
  to?: WriteFormat;
  /** Called for each kind of thing that the format cannot hold, such as "the outcomes of 3 subtasks". */
  onLoss?(what: string): void;
}

/**
 * Reads a plan in any supported format, and makes the fewest repairs that its graph needs.
 * @throws {Refusal} if the source is not a plan.
 */
export function readPlan(source: PlanSource, options?: ReadOptions): Reading;

/**
 * Lists the problems that prevent a plan from running, and the warnings from the rule checks.
 * @throws {Refusal} if the source is not a plan.
 */
export function checkPlan(source: PlanSource): { problems: Problem[]; warnings: Warning[] };

/**
 * Serializes a plan to the text of a file.
 * @throws {Refusal} if the source is not a plan, or has problems.
 */
export function writePlan(source: PlanSource, options?: WriteOptions): string;

/**
 * Reads a text, PDF, Word or Excel file. A workbook gives a document of CSV text for each sheet.
 * Rejects with a `Refusal` if the file has no text that can be read.
 */
export function readDocuments(name: string, bytes: Uint8Array): Promise<AttachedDocument[]>;

export interface AnswerOptions {
  /** Markdown by default. `csv` is the first table, and `xlsx` has a sheet for each. */
  to?: "markdown" | "html" | "docx" | "csv" | "xlsx" | undefined;
  /** The id of a subtask, to write its outcome instead of the plan's answer. */
  subtask?: string | undefined;
}

export interface AnswerFile {
  /** The file's content. Text is in UTF-8. */
  bytes: Uint8Array;
  /** What the answer lacks, and what the format leaves out of it. */
  caveats: string[];
}

/**
 * Writes a finished plan's answer as a file.
 * Rejects with a `Refusal` if there is no answer, it is out of date, or it has no table for `csv` or `xlsx`.
 */
export function writeAnswer(source: PlanSource, options?: AnswerOptions): Promise<AnswerFile>;

/** Omitted options come from the environment and then from the editor's Settings, as they do for the CLI. */
export interface ModelOptions {
  /** An OpenAI-compatible endpoint. */
  baseUrl?: string | undefined;
  /** The key for `baseUrl`, which must be given with it. It is sent nowhere else. */
  apiKey?: string | undefined;
  /** The model for every role: a name at the endpoint, `builtin`, or the path of a `.gguf` file. */
  model?: string | undefined;
  /** The model that plans and writes the answer. Overrides `model`. */
  plannerModel?: string | undefined;
  /** The model for the other subtasks. Overrides `model`. */
  executorModel?: string | undefined;
  /** The model that gives verdicts and judges coverage, by default the planner's. Overrides `model`. */
  reviewerModel?: string | undefined;
  /** The endpoint's embedding model, which `review: "drift"` needs. */
  embeddingModel?: string | undefined;
  /** Called before and during a download that the built-in model needs. */
  onDownload?: ((download: Download) => void) | undefined;
}

export interface Download {
  what: string;
  bytes: number;
  totalBytes: number;
}

/** The tokens that one call of `generatePlan`, `revisePlan` or `runPlan` used. */
export interface Usage {
  input: number;
  output: number;
  /** Some counts were estimated from the text, because the provider did not report them. */
  estimated?: boolean;
  /** The part of `input` that the provider read from its cache. */
  cachedInput?: number;
  /** In dollars, for the models whose price is in the catalogue or the editor's Settings. */
  cost?: number;
  /** The tokens that `cost` leaves out, when only some of the calls had a price. */
  unpricedTokens?: number;
}

/** A tool that subtasks can call. Passing a tool allows it, with no confirmation. */
export interface SubtaskTool {
  name: string;
  description: string;
  /** A JSON Schema of the arguments. Only the presence of the required ones is validated. */
  parameters: Record<string, unknown>;
  /** The tool has no side effects, so an interrupted call may be repeated. */
  readOnly?: boolean | undefined;
  /** Throwing means that the effect is unknown, unless `readOnly`. Return `failed` for a failure with no effect. */
  call(input: Record<string, unknown>, signal: AbortSignal): SubtaskToolResult | Promise<SubtaskToolResult>;
}

export type SubtaskToolResult =
  string | { text: string; failed?: boolean; sources?: { title: string; url?: string }[] };

export interface GenerateOptions extends ModelOptions {
  /** The tools that the planner may give to subtasks. */
  tools?: readonly SubtaskTool[] | undefined;
  /** The documents to plan and work from, as `readDocuments` gives them. */
  documents?: readonly AttachedDocument[] | undefined;
  /** The most subtasks to accept, by default 15. */
  maxSubtasks?: number | undefined;
  /** Stored in the plan's `settings`. The default is `standard`. */
  length?: Length | undefined;
  /** Weighs several approaches in a tree of thoughts, and plans the best. */
  explore?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

export interface GenerateResult {
  plan: Plan;
  /** The planner's questions, if the goal is vague. The plan is made on what it assumed. */
  questions: Question[];
  usage: Usage;
}

/**
 * Has a model split a goal into subtasks. Nothing is run.
 * Rejects with a `Refusal`, a `ModelFault`, a failed download's error, or the signal's reason.
 */
export function generatePlan(goal: string, options?: GenerateOptions): Promise<GenerateResult>;

export interface RevisionRequest {
  /** What to change, or a question. If omitted, the subtasks' `revisionNote`s are applied and cleared. */
  instruction?: string | undefined;
  /** The ids of the subtasks to revise. An instruction then cannot rewrite or remove any others. */
  subtasks?: readonly string[] | undefined;
}

export interface ReviseOptions extends ModelOptions {
  /** The tools that the model may give to subtasks. */
  tools?: readonly SubtaskTool[] | undefined;
  signal?: AbortSignal | undefined;
}

export interface ReviseResult {
  plan: Plan;
  /** The model's reply: its answer to a question, what it did, or why it did nothing. */
  reason: string;
  /** One for each subtask that changed. The assumptions and the answer may also have changed, and are not listed. */
  changes: { id: string; kind: "added" | "changed" | "removed" }[];
  usage: Usage;
}

/**
 * Has a model change a plan as instructed. Whatever its patch does not name is unchanged. Nothing is run.
 * Rejects with a `Refusal`, a `ModelFault`, a failed download's error, or the signal's reason.
 */
export function revisePlan(
  source: PlanSource,
  request?: string | RevisionRequest,
  options?: ReviseOptions,
): Promise<ReviseResult>;

/** The kinds of tool in the Agent Client Protocol. */
export type AgentToolKind =
  ("read" | "edit" | "delete" | "move" | "search") | ("execute" | "think" | "fetch" | "switch_mode" | "other");

export interface RunOptions extends ModelOptions {
  /** Overrides the length in the plan's `settings`. Outcomes that were written for another length run again. */
  length?: Length | undefined;
  /** A subtask may call the tools listed in its `tools` field, or all of them if it lists none. */
  tools?: readonly SubtaskTool[] | undefined;
  /** Text for the plan's {{variables}} and named inputs, by name. */
  inputs?: Readonly<Record<string, string>> | undefined;
  /** Runs everything again. Only pinned and people's outcomes stay. To resume such a run, leave this out. */
  fresh?: boolean | undefined;
  /** How many subtasks may run at once. The default depends on the provider. */
  concurrency?: number | undefined;
  /** When the reviewer is asked. This and the next three default to the plan's `settings`, and are stored there. */
  review?: "never" | "hard" | "drift" | "always" | undefined;
  maxReplans?: number | undefined;
  /** Judges how much of the goal the answer covers, and adds subtasks for its gaps. */
  coverage?: boolean | undefined;
  /** Splits a subtask that proves too hard. */
  split?: boolean | undefined;
  /** No call starts once this many tokens are spent. The default limits only models with no price. */
  budgetTokens?: number | undefined;
  /** No call starts once this cost is reached. The default is 10. Setting it requires a price for each model. */
  budgetDollars?: number | undefined;
  /** The id of a `forEach` subtask. Only its first three items run, with what it depends on, so the run ends unfinished. */
  tryRows?: string | undefined;
  /** The git repository that coding agents and commands work in. The result is a new branch, in `plan.branch`. */
  repo?: string | undefined;
  /** The coding agent for the subtasks that have no `assignee`. It runs with your rights: a worktree is no sandbox. */
  agent?: string | undefined;
  /** The result's branch, which must not exist. This and the next two default to the plan's `settings`. */
  branch?: string | undefined;
  /** A shell command that must exit 0 for each agent's subtask, and for the whole. */
  check?: string | undefined;
  /** A shell command that prepares each new worktree. */
  setup?: string | undefined;
  /** What agents may do beyond reading and editing their worktree. A plan's own commands run only with "execute". */
  allow?: readonly AgentToolKind[] | undefined;
  /** The path of the task file that the plan was read from. Its spec is attached, and it is ticked on the branch. */
  taskFile?: string | undefined;
  /** Stops the run, which then resolves with the outcomes so far. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Called with the plan after each outcome or failure. The run awaits it, so what it stores survives a crash. */
  onCheckpoint?: ((plan: Plan) => unknown) | undefined;
}

/** One step of a run. Later releases may add types, so ignore those that you do not know. */
export type Progress = {
  /** The subtask's id, or null for a step on the whole answer, such as the merge. */
  id: string | null;
  name: string;
} & (
  | { type: "started" }
  /** Sent before any call, about something the run must do without, such as a document's scanned pages, or a check. */
  | { type: "warning"; message: string }
  /** All the text that the model has written in this attempt so far. */
  | { type: "text"; text: string }
  /** What is going on while there is no text, such as how many rows, or parts of a long document, are done. */
  | { type: "status"; message: string }
  | { type: "retrying"; message: string }
  /** A strategy's decision on an outcome, a failure or the answer, with its reason. */
  | { type: "decided"; message: string }
  | { type: "done"; outcome: string }
  | { type: "failed"; message: string }
);

/** How an answer differs from the one that it replaced. */
export interface AnswerChanges {
  previous: { text: string; finishedAt?: string };
  /** Such as "2 sections changed, 14 rows added", or "Nothing changed". */
  summary: string;
  /** Only the sections that differ. Text before the first heading has the heading "". */
  sections: {
    heading: string;
    kind: "added" | "removed" | "changed";
    /** Paragraphs, list items and renamed headings. One that was added has no `before`, and one that was removed no `after`. */
    passages: { before?: string; after?: string }[];
    tables: {
      /** The columns that `rows` has cells for. */
      columns: string[];
      addedColumns: string[];
      removedColumns: string[];
      rows: { before?: string[]; after?: string[] }[];
    }[];
    /** The section has moved, or its passages or rows are in another order. */
    reordered: boolean;
  }[];
}

export type RunResult = {
  /** The plan with its outcomes. Running it again resumes the work. */
  plan: Plan;
  usage: Usage;
} & (
  | {
      ending: "finished";
      answer: string;
      /** Every source that the subtasks' tools read. */
      sources: { title: string; url?: string }[];
      /** The links in the answer that no tool returned and no person gave. */
      unverifiedLinks: string[];
      /** What the answer lacks, each naming its subtask. Empty after a clean run. */
      caveats: string[];
      /** Set if this run replaced an earlier answer. */
      changes?: AnswerChanges;
      message?: undefined;
    }
  | {
      /**
       * `unfinished`: a subtask failed, or waits for a person. `stopped`: the signal aborted.
       * `fault`: an error that is not specific to a subtask, such as a bad key. Later releases may add endings.
       */
      ending: "unfinished" | "stopped" | "fault" | "over-budget";
      message: string;
      answer?: undefined;
      sources?: undefined;
      unverifiedLinks?: undefined;
      caveats?: undefined;
    }
);

/**
 * Runs what is left of a plan. The call approves the plan, and any replans within their limits.
 * Rejects with a `Refusal` before any call to a model, a failed download's error, or what a callback threw.
 * A model's failure is not thrown: the result reports it, and holds the outcomes so far.
 */
export function runPlan(source: PlanSource, options?: RunOptions): Promise<RunResult>;

/** Append-only lists of records, by key. A key consists of lowercase letters, digits and hyphens. */
export interface NotebookStorage {
  /** The records under a key, oldest first, starting at index `from`. Empty for an unknown key. */
  read(key: string, from: number): readonly string[] | Promise<readonly string[]>;
  /** Adds a record, which is one line of text. It may return a promise. */
  append(key: string, record: string): unknown;
}

/** In-memory storage, which is lost when the program exits. */
export function memoryStorage(): NotebookStorage;

/** A file for each key, in a folder that several processes may share. */
export function fileStorage(folder: string): NotebookStorage;

export interface NotebookOptions {
  /** By default, a `memoryStorage()` of its own. */
  storage?: NotebookStorage | undefined;
  /** Notebooks in one storage share their history, and each name has its own current plan. */
  name?: string | undefined;
  /** Unless it is `false`, a plan, and each later change to it, waits for `approve`. */
  confirm?: boolean | undefined;
  /** By default there is no cap. */
  maxSubtasks?: number | undefined;
  /** A function receives the full hint and returns a replacement. The user's edits and notes are still sent. */
  hint?: "full" | "brief" | ((usual: string, state: NotebookState | undefined) => string | Promise<string>) | undefined;
  /** The language of the hints: English (the default) or Chinese. */
  language?: "en" | "zh" | undefined;
}

export interface NotebookState {
  plan: Plan;
  /** Later releases may add phases. Subtasks can start only in `approved`. */
  phase: "awaiting-review" | "changes-requested" | "approved" | "paused" | "finished";
  /** The plan with the agent's pending changes applied, if there are any. */
  proposed?: Plan;
  /** Changes whenever the agent submits something new for a decision. */
  revision: string;
}

export interface NotebookDecision {
  /** A note for the agent. */
  note?: string | undefined;
  /** The `revision` of the state that the user saw. The decision is refused if the plan has changed since. */
  revision?: string | undefined;
}

/** A function definition, in the format of the `tools` of OpenAI's chat completions. */
export interface NotebookTool {
  type: "function";
  function: { name: string; description: string; parameters: Record<string, unknown> };
}

/**
 * The tools through which your own agent keeps a plan. The methods from `approve` on are the user's side, and reject
 * with a `Refusal` if there is no current plan.
 */
export class PlanNotebook {
  /** @throws {Refusal} if an option cannot be used. */
  constructor(options?: NotebookOptions);
  /** Later releases may add tools and optional arguments. */
  readonly tools: NotebookTool[];
  /**
   * Executes a model's tool call. `args` is an object or its JSON. `text` is for the model, and also reports its
   * mistakes. Rejects only with the signal's reason, or with what the storage or your hint threw.
   */
  call(
    name: string,
    args?: unknown,
    options?: { signal?: AbortSignal | undefined },
  ): Promise<{ text: string; isError: boolean }>;
  /** Text to insert before the model's next turn. It need not stay in the conversation. */
  hint(): Promise<string>;
  current(): Promise<NotebookState | undefined>;
  /** Calls `listener` after each change to the current plan is stored. Returns a function that unsubscribes. */
  onChange(listener: (state: NotebookState) => void): () => void;
  /** Approves the plan and the agent's pending changes. */
  approve(decision?: NotebookDecision): Promise<void>;
  /** Rejects the agent's pending changes. If there are none, requests changes to the plan. */
  refuse(decision?: NotebookDecision): Promise<void>;
  /** Stores the changes that `edit` makes to a copy of the plan. `edit` must be synchronous, and may be retried. */
  edit(edit: (plan: Plan) => void): Promise<void>;
  /** Sends the agent a note on the plan, or on one subtask. */
  note(text: string, subtaskId?: string): Promise<void>;
  /** No subtask can start until `resume`. */
  pause(): Promise<void>;
  resume(): Promise<void>;
}

/** The plan, an option or the settings cannot be used. The message names the cause, and can be shown to users. */
export class Refusal extends Error {}

/** A model call failed permanently. The message names the cause and the next step, and can be shown to users. */
export class ModelFault extends Error {
  private constructor();
  /** The cause in a word, such as `key`, `credit`, `unknown-model`, `unreachable` or `unreadable`. */
  readonly kind: string;
}
