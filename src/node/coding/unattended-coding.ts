import { english } from "../../base/format-message";
import { atMost } from "../../base/messages";
import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import type { CodingJob, JobHooks } from "../../engine/executors/coding/job";
import { jobKey, wantedBranch } from "../../engine/executors/coding/job-of";
import { LocalRunner, type RepositoryRunner } from "../../engine/executors/coding/local-runner";
import type { CodingGrant } from "../../engine/journal/coding/events";
import { MERGE } from "../../engine/journal/events";
import type { UnattendedRun } from "../../engine/scheduler/run-to-end";
import { programsInPlan } from "../../engine/status/coding-status";
import {
  commandsOf,
  mayDeliver,
  type PlannedCommand,
  type RunRequest,
  subtasksToRun,
} from "../../engine/status/work-to-run";
import { applyChange } from "../../plan/change";
import { changeOf } from "../../plan/code-change";
import {
  type CodingSettings,
  checkMayFail,
  codingSettingsOf,
  isCodingPlan,
  programsOf,
  runsAgent,
} from "../../plan/coding";
import { assignToAgent, attachTaskDocuments, reviseCodingSettings } from "../../plan/coding-edits";
import type { Edit } from "../../plan/edits";
import { omitUndefined } from "../../plan/records";
import { type Plan, type Subtask, titleOf } from "../../plan/schema";
import { worksInRepository } from "../../plan/subtask-kind";
import type { Workers } from "../temporal/connect-workers";
import { commandLines, shellWord, withVisibleControls } from "./describe-commands";
import { describeRepository } from "./describe-repository";
import { type OpenWorkspace, openWorkspace } from "./open-workspace";
import { type TaskFileContext, taskFileContext } from "./task-file";
import type { CodingOptions, Opening, OptionName } from "./unattended-options";

/** A run's work in a repository, for the command and the API, where the options are the user's only consent. */
export class UnattendedCoding {
  /** The kinds of tool that an agent asked for in vain. */
  readonly deniedKinds = new Set<string>();

  private constructor(
    readonly workspace: OpenWorkspace,
    readonly context: TaskFileContext,
    private readonly options: CodingOptions,
    private readonly opening: Opening,
    private readonly stored?: CodingGrant,
  ) {}

  /** Close its `workspace` after the run. */
  static async open(repo: string, options: CodingOptions, opening: Opening): Promise<UnattendedCoding> {
    const { home, plan, path, library } = opening;
    const workspace = await openWorkspace(repo, home);
    const { root } = workspace.repository;
    const stored = library?.grant?.repository === root ? library.grant : undefined;
    const named = stored?.taskFile ?? plan.settings?.taskFile;
    const file = path ?? (typeof named === "string" ? `${root}/${named}` : undefined);
    const found = file === undefined ? undefined : await taskFileContext(file, root);
    // A plan that only names its task file has the documents already, and new ones would make its outcomes stale.
    const context = found && path ? found : { documents: [], leftOut: [], taskFile: found?.taskFile };
    return new UnattendedCoding(workspace, context, options, opening, stored);
  }

  /** The plan with what the options and its task file add to it. */
  applyTo(given: Plan, run: RunRequest = {}): Plan {
    const { agent, branch, check, setup } = this.options;
    const { documents, taskFile } = this.context;
    // The result's file must name the task file, or a run that is resumed from it would not tick that.
    const settings: CodingSettings & { taskFile?: string } = { branch, check, setup, taskFile };
    const edits: Edit[] = [reviseCodingSettings(settings), attachTaskDocuments(documents)];
    if (agent) edits.push(assignToAgent(agent));
    const plan = agent && !run.fresh ? withAgentsKept(given, agent, run.again?.ids) : given;
    return edits.reduce((current, edit) => applyChange(current, edit(current)).plan, plan);
  }

  /** Refuses whatever is wrong before anything is written or started. `plan` comes from `applyTo`. */
  async prepare(plan: Plan, run: RunRequest, slots?: number, workers?: Workers): Promise<PreparedCoding> {
    const { workspace, options, stored } = this;
    const { name, library } = this.opening;
    const subtasks = subtasksToRun(plan, run).filter(worksInRepository);
    const lacking = subtasks.filter((subtask) => runsAgent(subtask) && !programsOf(plan, subtask).agent);
    if (!isCodingPlan(plan) || lacking.length > 0) throw noAgent(lacking, options, name);

    const delivers = mayDeliver(plan, run);
    const commands = commandsOf(plan, subtasks, delivers);
    const own = [options.check?.trim(), options.setup?.trim(), ...(stored?.commands ?? [])];
    const foreign = commands.filter(({ text }) => !own.includes(text));
    if (foreign.length > 0 && !options.allow?.includes("execute")) throw notAllowed(foreign, name);

    const agents = subtasks.filter(runsAgent).flatMap((subtask) => programsOf(plan, subtask).agent ?? []);
    const local = () => (library ? new LocalRunner(workspace, slots) : new FileRunner(workspace, slots));
    const runner = this.withAllowedKinds((await workers?.runnerFor(workspace, workspace.repository.root)) ?? local());
    for (const agent of new Set(options.agent ? [options.agent, ...agents] : agents))
      await runner.workspace.agents.check(agent);
    const branch = wantedBranch(plan);
    if (delivers && branch.exact) await workspace.repository.checkBranch(branch.name, branch.previous);

    const grant = omitUndefined({
      repository: workspace.repository.root,
      agents: programsInPlan(plan).agents,
      commands: [...new Set([...(stored?.commands ?? []), ...commands.map(({ text }) => text)])],
      kinds: stored?.kinds ?? [],
      taskFile: this.context.taskFile,
    });
    if (run.fresh) await this.forgetResults(plan);
    return { grant, runner, subtasks, commands, agents: [...new Set(agents)] };
  }

  /** What the user should know before the work starts. */
  async warnings(plan: Plan, { subtasks }: PreparedCoding): Promise<string[]> {
    if (subtasks.length === 0) return [];
    const { uncommitted } = await this.workspace.repository.status();
    const { leftOut, taskFile } = this.context;
    const { path } = this.opening;
    const unchecked = subtasks.filter((one) => runsAgent(one) && !programsOf(plan, one).check).map(({ id }) => id);
    const early = subtasks.filter((one) => checkMayFail(one) && programsOf(plan, one).check).map(({ id }) => id);
    return [
      uncommitted.length > 0 &&
        english("The work starts from a commit, so it lacks your uncommitted changes to {files}.", {
          files: atMost(uncommitted),
        }),
      leftOut.length > 0 &&
        english("Not attached, as too large, not text or linked from elsewhere: {files}.", { files: atMost(leftOut) }),
      path && !taskFile && `${path} will not be ticked: it is no checklist, not in the repository, or ignored by git.`,
      unchecked.length > 0 &&
        (codingSettingsOf(plan).check
          ? english(
              "{count, plural, one {# subtask has} other {# subtasks have}} an empty check, as when tests are written before their code: {ids}. The branch must still pass the plan's check.",
              { count: unchecked.length, ids: atMost(unchecked, 12) },
            )
          : `There is no check, so only an agent's word says that its work is done. ${await this.howToCheck(plan)}`),
      early.length > 0 &&
        english(
          "For {count, plural, one {# subtask} other {# subtasks}} the check runs, but may still fail on tests that wait for later code: {ids}.",
          { count: early.length, ids: atMost(early, 12) },
        ),
    ].flatMap((warning) => warning || []);
  }

  private async howToCheck(plan: Plan): Promise<string> {
    const { name, home } = this.opening;
    const { check, setup } = (await describeRepository(this.workspace.repository.root, home)).suggested;
    if (!check) return `To have tests decide, add ${name("check", "CMD")}.`;
    const withSetup = setup && !codingSettingsOf(plan).setup ? ` ${name("setup", shellWord(setup))}` : "";
    return withVisibleControls(`The repository's files suggest ${name("check", shellWord(check))}${withSetup}`);
  }

  /** These kinds stay out of the grant, which a plan in the library would keep for later runs. */
  private withAllowedKinds(runner: LocalRunner): RepositoryRunner {
    const allowing = (hooks: JobHooks): JobHooks => ({
      ...hooks,
      permit: async (request, signal) => {
        if (this.options.allow?.includes(request.kind)) return { allowed: true };
        const answer = await hooks.permit(request, signal);
        if (!answer.allowed) this.deniedKinds.add(request.kind);
        return answer;
      },
    });
    return {
      workspace: runner.workspace,
      get slots() {
        return runner.slots;
      },
      onSlotsChanged: (listener) => runner.onSlotsChanged(listener),
      run: (job, hooks) => runner.run(job, allowing(hooks)),
      forget: (job) => runner.forget(job),
      diff: (from, to) => runner.diff(from, to),
      settled: () => runner.settled(),
    };
  }

  /** Call it once a finished plan is stored. If it fails, a later run of the same job takes the saved result, which is still right. */
  async forgetResults(plan: Plan): Promise<void> {
    if (this.opening.library) return;
    const done = plan.subtasks.filter(changeOf).map(({ id, fingerprint = "" }) => jobKey(id, fingerprint));
    for (const key of [...done, jobKey(MERGE, plan.fingerprint ?? "")]) {
      await this.workspace.repository.writeProgress(key, undefined).catch(() => {});
    }
  }
}

export type PreparedCoding = NonNullable<UnattendedRun["coding"]> & {
  /** What the run may start. */
  subtasks: Subtask[];
  commands: PlannedCommand[];
  agents: string[];
};

/** A file's journal dies with the process. So results stay saved until the plan is finished, and the same command resumes. */
class FileRunner extends LocalRunner {
  override forget(_job: CodingJob): void {}
}

/** Going on with another agent, as after a usage limit, must not make the finished work stale. */
function withAgentsKept(plan: Plan, next: string, redone: readonly string[] = []): Plan {
  const { agent } = codingSettingsOf(plan);
  if (!agent || agent === next) return plan;
  const keeps = (one: Subtask) => runsAgent(one) && changeOf(one) && !one.agent && !redone.includes(one.id);
  return { ...plan, subtasks: plan.subtasks.map((one) => (keeps(one) ? { ...one, agent } : one)) };
}

function noAgent(lacking: readonly Subtask[], { agent }: CodingOptions, name: OptionName): Refusal {
  if (agent)
    return new Refusal(
      english("Every subtask has another assignee, so {agent} has nothing to do.", { agent: quote(agent) }),
    );
  const names = lacking.map((subtask) => quote(titleOf(subtask)));
  const cause =
    names.length > 0
      ? english("No agent is named for {names}.", { names: atMost(names) })
      : "No subtask works in a repository.";
  return new Refusal(
    english("{cause} Add {option}. planvas agents lists the names.", { cause, option: name("agent", "NAME") }),
  );
}

function notAllowed(commands: readonly PlannedCommand[], name: OptionName): Refusal {
  return new Refusal(
    [
      english(
        "The plan has {count, plural, one {# shell command} other {# shell commands}} of its own, which would run with your rights:",
        { count: commands.length },
      ),
      ...commandLines(commands),
      `If you trust what you see, add ${name("allow", "execute")}, which also lets agents run commands. A check or setup needs no leave if you give it yourself, as ${name("check", "CMD")} or ${name("setup", "CMD")}.`,
    ].join("\n"),
  );
}
