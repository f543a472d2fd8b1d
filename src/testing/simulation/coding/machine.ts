import pLimit from "p-limit";
import { sleep } from "../../../base/clock";
import { Refusal } from "../../../base/refusal";
import type { CodingJob, JobHooks } from "../../../engine/executors/coding/job";
import { LocalRunner } from "../../../engine/executors/coding/local-runner";
import type {
  AgentSession,
  CommandResult,
  Repository,
  SessionRequest,
  Workspace,
  Worktree,
  WorktreeRequest,
} from "../../../engine/executors/coding/workspace";
import type { MemoryWorkspace } from "../../memory-workspace";
import type { SimulatedProcess } from "../world";
import type { SimulatedAgent } from "./agent";
import { type CodingChecker, INJECTED, type Job, type Place } from "./checker";
import type { CodingWorld } from "./scenario";

interface Surroundings {
  world: CodingWorld;
  checker: CodingChecker;
  agent: SimulatedAgent;
  memory: MemoryWorkspace;
}

/** One process's use of the workspace. Any call may take time, fail, or be the moment at which the process is killed. */
export class Machine implements Workspace {
  readonly runner: LocalRunner;
  readonly repository: Repository;
  readonly agents = {
    check: () => this.call("a check of the agent", () => {}),
    open: (request: SessionRequest) => this.call("an agent's start", () => this.openSession(request)),
  };
  private readonly jobs = new WeakMap<AbortSignal, Job>();
  private readonly places = new Map<string, Place>();

  constructor(
    private readonly around: Surroundings,
    private readonly process: SimulatedProcess,
  ) {
    const { world, checker, memory } = around;
    const { repository } = memory;
    const disturbed = this.disturbed<Repository>(repository);
    const inOrder = pLimit(1);
    this.repository = Object.assign(disturbed, {
      writeProgress: (...[key, progress]: Parameters<Repository["writeProgress"]>) =>
        inOrder(() => this.call("writeProgress", () => repository.writeProgress(key, progress))),
      openWorktree: (request: WorktreeRequest) => this.call("openWorktree", () => this.openWorktree(request)),
      // Its answer is whether it throws, so a fault would read as a name that is taken.
      checkBranch: (...[name, previous]: Parameters<Repository["checkBranch"]>) =>
        this.call("checkBranch", () => repository.checkBranch(name, previous), false),
      deliver: (...[commit, wanted]: Parameters<Repository["deliver"]>) => {
        checker.checkCommit(world.plan, undefined, commit);
        return this.call("deliver", () => repository.deliver(commit, wanted));
      },
    });
    const { jobs } = this;
    this.runner = new (class extends LocalRunner {
      override async run(given: CodingJob, hooks: JobHooks) {
        const job = checker.jobBegan(given, hooks.signal);
        jobs.set(hooks.signal, job);
        const result = await super.run(given, hooks);
        checker.jobEnded(job, result);
        return result;
      }
    })(this, world.scenario.codingSlots);
  }

  record(): void {}

  private async call<Result>(name: string, effect: () => Result | Promise<Result>, mayFail = true): Promise<Result> {
    const { world, checker } = this.around;
    await this.moment(`before ${name}`);
    if (mayFail && !world.faultsStopped && world.random.chance(world.scenario.failingCalls)) {
      world.log("the workspace fails", `at ${name}`);
      checker.costs.isTotalLost ||= name === "writeProgress";
      throw new Refusal(`${INJECTED} fault at ${name}.`);
    }
    const result = await effect();
    await this.moment(`after ${name}`);
    return result;
  }

  private async moment(when: string): Promise<void> {
    const { process } = this;
    const { world } = this.around;
    const { random, scenario } = world;
    if (random.chance(scenario.slowCalls / 2)) await process.wait(random.oneOf(1, 5, 40));
    // A run delivers only once, and that is its one change to the user's branches.
    const odds = when === "after deliver" ? 0.25 : scenario.killingCalls / 2;
    if (!process.dead && !world.faultsStopped && random.chance(odds)) {
      world.log("killed at a workspace call", when);
      process.dead = true;
    }
    if (process.dead) await new Promise(() => {});
  }

  /** An object whose methods go through `call`, unless others are assigned to it. */
  private disturbed<Target extends object>(target: Target): Target {
    return new Proxy({} as Target, {
      get: (assigned, name) => {
        const value: unknown = Reflect.get(target, name);
        if (name in assigned || typeof value !== "function") return Reflect.get(assigned, name) ?? value;
        return (...given: unknown[]) => this.call(String(name), () => value.apply(target, given));
      },
    });
  }

  private async openWorktree(request: WorktreeRequest): Promise<Worktree> {
    const { world, checker, memory } = this.around;
    request.signal.throwIfAborted();
    const job = this.jobs.get(request.signal) as Job;
    const worktree = await memory.repository.openWorktree(request);
    const files = memory.repository.worktrees.get(worktree.folder) ?? {};
    const place = { job, files, resolvesConflict: request.key !== job.version.key };
    world.log(place.resolvesConflict ? "a conflict" : "a worktree", `${job.name} ${Object.keys(files)}`);
    this.places.set(worktree.folder, place);
    checker.worktreeOpened(worktree.folder, place);
    return Object.assign(this.disturbed(worktree), {
      withoutCommitting: worktree.withoutCommitting,
      close: () => this.call("close", worktree.close, false),
      run: (command: string) => {
        if (!job.signal.aborted) checker.checkMayWork(place, "commands", command);
        return this.call("a command", () => this.runCommand(place, command));
      },
    });
  }

  private async runCommand(place: Place, command: string): Promise<CommandResult> {
    const { world, checker, agent } = this.around;
    const { random } = world;
    const { job, files } = place;
    const [verb] = command.split(" ");
    const tested = { ...files };
    checker.began(place);
    await sleep(this.process.clock, random.oneOf(1, 30, 300), job.signal).catch(() => this.process.wait(5));
    checker.running.delete(place);
    if (job.signal.aborted) return { exitCode: null, problem: "It was stopped.", output: "" };
    const fails = !world.faultsStopped && random.chance(world.scenario[verb === "setup" ? "faults" : "flaws"]);
    world.log(`${verb} ${fails ? "fails" : "passes"}`, job.name);
    if (verb === "make") agent.write(place, false);
    if (verb === "check" && !fails) checker.checkPassed(command, tested);
    job.isFlawed ||= fails && verb !== "setup";
    return { exitCode: fails ? 1 : 0, output: fails ? `${INJECTED} failure` : "Fine" };
  }

  private async openSession(request: SessionRequest): Promise<AgentSession> {
    const { world, checker, agent, memory } = this.around;
    const { random } = world;
    const place = this.places.get(request.folder) as Place;
    const session = await memory.agents.open(random.chance(0.15) ? { ...request, session: undefined } : request);
    world.log(session.resumed ? "a session resumes" : "a session opens", `${place.job.name} ${session.id}`);
    checker.began(place);
    let isBusy = false;
    return {
      ...session,
      prompt: async (text) => {
        if (!request.signal.aborted) {
          checker.checkMayWork(place, "agents", request.agent);
          checker.costs.checkTurnMayStart();
        }
        isBusy = true;
        agent.attend(session.id, place, this.process);
        const turn = await session.prompt(text);
        isBusy = false;
        checker.heard(place, text);
        return turn;
      },
      close: async () => {
        // An agent that is stopped in mid-turn takes a while to end, and may write one more file.
        if (isBusy) await this.process.wait(random.oneOf(1, 100));
        if (isBusy && random.chance(0.5)) agent.write(place);
        await this.call("an agent's end", session.close, false);
        checker.running.delete(place);
      },
    };
  }
}
