import type { CodingJob, CodingResult } from "../../../engine/executors/coding/job";
import type { CodingGrant } from "../../../engine/journal/coding/events";
import type { Ending, Entry } from "../../../engine/journal/events";
import type { Plan, Subtask } from "../../../plan/schema";
import type { Files, MemoryRepository } from "../../memory-repository";
import { cardNamed, isSkipped } from "../call";
import { approvedTextOf, codeBefore, marksIn, programsFor, writesCode } from "./cards";
import { Costs } from "./costs";
import type { CodingWorld } from "./scenario";

/** Every fault that the simulation injects has this in its message. */
export const INJECTED = "Injected";

/** What has been written for one version of a card, in all its jobs. */
interface Version {
  key: string;
  marks: string[];
  /** How many edits the user had made when its latest job began. */
  edits: number;
  hasSucceeded?: boolean;
}

/** One call of the runner. */
export interface Job {
  /** The card's name, or "" for the delivery. */
  name: string;
  signal: AbortSignal;
  version: Version;
  /** The agent or a command did something that may rightly fail the card. */
  isFlawed?: boolean;
}

/** A job's use of one worktree. */
export interface Place {
  job: Job;
  files: Files;
  resolvesConflict: boolean;
}

const contentOf = (files: Files) => JSON.stringify(Object.entries(files).sort());

/** Checks what reaches the agents, the shell and the repository against its own record of what the user did. */
export class CodingChecker {
  readonly costs: Costs;
  /** The texts that the user has approved, the commits that they accepted, and the requests that they allowed. */
  readonly approved = new Set<string>();
  /** The messages that no turn has yet had, each with its card's name. */
  private readonly unheard = new Map<string, string>();
  /** The agents and commands that have started and not ended. */
  readonly running = new Set<Place>();
  /** The journal's first entry is never shown. */
  entriesShown = 1;
  private isRunning = false;
  private readonly versions = new Map<string, Version>();
  private readonly redone = new Set<string>();
  private readonly written: string[] = [];
  private readonly passed = new Set<string>();
  /** The cards whose last job failed on its merits, or whose work the reviewer objected to. */
  private readonly mayFail = new Set<string>();
  /** The card that each worktree is for. A conflict's worktree is for none, and is shared. */
  private readonly folders = new Map<string, string>();
  private grant?: CodingGrant;
  private edits = 0;

  constructor(
    private readonly world: CodingWorld,
    private readonly repository: MemoryRepository,
  ) {
    this.costs = new Costs(world);
  }

  get callsOpen(): number {
    return [...this.running].filter(({ job }) => !job.signal.aborted).length;
  }

  /** The user or the reviewer has done something that may call for new work. */
  edited(): void {
    this.edits++;
  }

  /** A redo with no feedback drops the card's work and its messages. */
  redo(name: string): void {
    this.redone.add(name);
    this.dropMessages(name);
  }

  told(name: string, text: string): void {
    this.unheard.set(text, name);
  }

  dropMessages(name: string): void {
    for (const [text, to] of this.unheard) if (to === name) this.unheard.delete(text);
  }

  sentBack(name: string): void {
    this.edited();
    this.mayFail.add(name);
  }

  /** A run on a file begins. What it records first is not shown. */
  started(plan: Plan, grant: CodingGrant): void {
    this.world.plan = plan;
    this.grant = grant;
    this.isRunning = true;
    this.costs.resetBudget();
  }

  crashed(): void {
    this.running.clear();
    this.isRunning = false;
    this.costs.crashed();
  }

  jobBegan({ kind, name: title, key }: CodingJob, signal: AbortSignal): Job {
    const { edits } = this;
    const name = kind === "delivery" ? "" : title;
    const earlier = this.redone.delete(name) ? undefined : this.versions.get(name);
    const isUnedited = earlier?.edits === edits;
    const isDropped = isUnedited && earlier.key !== key && earlier.marks.length > 0;
    this.world.check("kept", !isDropped, `${name} starts over, though nobody has changed anything.`);
    const version = earlier?.key === key ? earlier : { key, marks: [], edits };
    Object.assign(version, { edits, hasSucceeded: isUnedited && version.hasSucceeded });
    this.versions.set(name, version);
    return { name, signal, version };
  }

  jobEnded({ name, version, isFlawed }: Job, result: CodingResult): void {
    const { world } = this;
    if ("failure" in result) {
      world.check("truth", isFlawed, `${name} fails through no fault of its own: ${result.failure}`);
      this.mayFail.add(name);
      return;
    }
    version.hasSucceeded = true;
    this.mayFail.delete(name);
    world.check("limits", this.worktreesOf(name) === 0, `${name || "The delivery"} succeeded, and left a worktree.`);
  }

  /** So there are never more worktrees than cards that are running, have failed or were interrupted. */
  worktreeOpened(folder: string, { job, resolvesConflict }: Place): void {
    if (!resolvesConflict) this.folders.set(folder, job.name);
    this.world.check("limits", this.worktreesOf(job.name) <= 1, `${job.name} has two worktrees.`);
  }

  private worktreesOf(name: string): number {
    return [...this.repository.worktrees.keys()].filter((folder) => this.folders.get(folder) === name).length;
  }

  /** An agent or a command starts. */
  began(place: Place): void {
    const { codingSlots } = this.world.scenario;
    this.running.add(place);
    this.world.check("limits", this.running.size <= codingSlots, `More than ${codingSlots} work at once.`);
  }

  /** An agent is prompted, or a command is run. */
  checkMayWork({ job, files, resolvesConflict }: Place, kind: "agents" | "commands", program: string): void {
    const { world } = this;
    const { plan } = world;
    const card = cardNamed(plan, job.name);
    world.check("approval", this.isRunning, `${program} runs, and the plan does not.`);
    world.check("approval", this.grant?.[kind].includes(program), `${program} runs, and the grant does not name it.`);
    const isApproved = !job.name || !world.scenario.attended || (card && this.approved.has(approvedTextOf(plan, card)));
    world.check("approval", isApproved, `${job.name} runs, and is not approved as it stands.`);
    world.check("paid once", !job.version.hasSucceeded, `${program} runs again for ${job.name}, which had succeeded.`);
    if (resolvesConflict) return;
    const isOwn = Object.values(programsFor(plan, card)).includes(program);
    world.check("approval", isOwn, `${job.name} runs ${program}, which is not one of its programs.`);
    this.checkCode(plan, card, files);
  }

  checkPermitted(kind: string, detail: string): void {
    const isAllowed = this.grant?.kinds.includes(kind) || this.approved.has(detail);
    this.world.check("approval", isAllowed, `The agent may do ${detail}, which nobody has allowed.`);
  }

  wrote({ job, resolvesConflict }: Place, mark: string): void {
    this.written.push(mark);
    if (!resolvesConflict) job.version.marks.push(mark);
  }

  heard({ job, resolvesConflict }: Place, prompt: string): void {
    for (const [text, to] of this.unheard) {
      if (to === job.name && !resolvesConflict && prompt.includes(text)) this.unheard.delete(text);
    }
  }

  checkPassed(command: string, files: Files): void {
    this.passed.add(command + contentOf(files));
  }

  /** Checks a card's commit, or with no card the one that the branch is about to get. */
  checkCommit(plan: Plan, card: Subtask | undefined, commit: unknown): void {
    const files = this.repository.filesAt(String(commit));
    const { check } = programsFor(plan, card);
    const hasPassed = !check || this.passed.has(check + contentOf(files));
    this.world.check("checked", hasPassed, `The commit of ${card?.name ?? "the branch"} has not passed ${check}.`);
    this.checkCode(plan, card, files);
  }

  /** The files must have the base and all the current code before the card, and nobody else's. */
  private checkCode(plan: Plan, card: Subtask | undefined, files: Files): void {
    const { world, repository } = this;
    const name = card?.name ?? "The branch";
    const before = codeBefore(plan, card);
    const undone = before.find(({ state }) => state !== "DONE");
    world.check("code", !undone, `${name} does not wait for ${undone?.name}.`);
    const commits = [plan.baseCommit, ...before.map(({ commit }) => commit)].filter(Boolean);
    const wanted = new Set(commits.flatMap((commit) => marksIn(repository.filesAt(String(commit)))));
    const marks = marksIn(files);
    world.check("code", !marks.some((mark) => mark.startsWith("<<<<<<<")), `${name} has conflict markers.`);
    const missing = [...wanted].filter((mark) => !marks.includes(mark));
    world.check("code", missing.length === 0, `${name} lacks ${missing}.`);
    const extra = marks.filter((mark) => !wanted.has(mark) && !mark.startsWith(`${name}-`) && !/^merge-/.test(mark));
    world.check("code", extra.length === 0, `${name} has ${extra}, which is in no current commit before it.`);
  }

  /** Follows the entries as the engine shows them. `plan` is the result of them all. */
  shown(plan: Plan, entries: readonly Entry[]): void {
    const { world } = this;
    world.plan = plan;
    this.entriesShown += entries.length;
    for (const [index, entry] of entries.entries()) {
      const card = "target" in entry ? plan.subtasks.find(({ id }) => id === entry.target) : undefined;
      this.costs.shown(entry);
      if (entry.type === "coding-allowed") this.grant = entry.grant;
      else if (entry.type === "run-started" || entry.type === "run-ended")
        this.isRunning = entry.type === "run-started";
      else if (entry.type === "failed" && card && writesCode(card)) {
        world.check("truth", this.mayFail.has(card.name), `${card.name} has failed, and should not: ${entry.reason}`);
      } else if ((entry.type === "accepted" || entry.type === "reused") && card && writesCode(card)) {
        const isOutdated = entries.slice(index).some(({ type }) => type === "changed" || type === "reopened");
        if (!isOutdated) this.checkDone(plan, card, entry.type === "accepted");
      }
    }
  }

  private checkDone(plan: Plan, card: Subtask, isNew: boolean): void {
    const { world } = this;
    const { name, commit } = card;
    this.checkCommit(plan, card, commit);
    const [unheard] = [...this.unheard].find(([, to]) => to === name) ?? [];
    world.check("heard", !unheard, `${name} is done, and its agent never got ${unheard}`);
    if (!isNew) return;
    const isReviewed = card.assignee !== "agent" || !card.waitForReview || this.approved.has(String(commit));
    world.check("approval", isReviewed, `${name} is done, and the user has not accepted its commit.`);
    const marks = marksIn(this.repository.filesAt(String(commit)));
    const lost = this.versions.get(name)?.marks.filter((mark) => !marks.includes(mark)) ?? [];
    world.check("kept", lost.length === 0, `${name} is done without ${lost}, which its agent wrote.`);
  }

  ended(ending: Ending): void {
    const { world } = this;
    world.log(`ended: ${ending.why}`, ending.why === "fault" ? ending.message.split("\n")[0] : "");
    this.isRunning = false;
    if (ending.why !== "fault") return;
    const hasCause = ending.message.includes(INJECTED) || this.mayFail.has("");
    world.check("truth", hasCause, `The run ends with a fault that nothing caused: ${ending.message}`);
  }

  /** The runner says that its jobs have ended. */
  settled(): void {
    this.world.check("ends", this.running.size === 0, "An agent or a command outlives the run.");
    this.checkNothingLost();
  }

  checkWhenIdle(): void {
    this.world.check("ends", this.isRunning || this.callsOpen === 0, "The run is over, and its work goes on.");
  }

  private checkNothingLost(): void {
    const { commits, worktrees } = this.repository;
    const kept = new Set(
      [...Array.from(commits.values(), ({ files }) => files), ...worktrees.values()].flatMap(marksIn),
    );
    const lost = this.written.filter((mark) => !kept.has(mark));
    this.world.check("kept", lost.length === 0, `${lost} is in no worktree and no commit.`);
  }

  checkFinished(plan: Plan): void {
    const { world, repository } = this;
    const open = plan.subtasks.find((card) => card.state !== "DONE" && !isSkipped(card));
    world.check("truth", !open, `The run has finished without ${open?.name}.`);
    const cards = codeBefore(plan);
    if (open || cards.length === 0) return;
    for (const card of cards) if (!card.pinned) this.checkCommit(plan, card, card.commit);
    this.checkCommit(plan, undefined, plan.commit);
    const isEmpty =
      contentOf(repository.filesAt(String(plan.commit))) === contentOf(repository.filesAt(String(plan.baseCommit)));
    const isThere = plan.branch ? repository.branches.get(String(plan.branch)) === plan.commit : isEmpty;
    world.check("truth", isThere, `The answer's branch, ${plan.branch}, is not at the answer's commit.`);
  }
}
