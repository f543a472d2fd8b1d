import { systemClock } from "../base/clock";
import { LivePlan } from "../engine/journal/live-plan";
import { Home } from "../node/home";
import { agentPlansFolder } from "../node/journal/journal-folder";
import type { Running, Workspace } from "./command";

export const CACHE_PLAN = `# Cache the price list

## Context

The price list is read from the database on **every** request. It changes twice a day.

## Steps

1. Add a cache module
   - Keep entries for 300 seconds in \`src/cache.ts\`
2. Read prices through the cache
3. Clear the cache on import
4. Write tests

## Out of scope

Do not touch the billing service.
`;

/** A running command that has submitted a plan for the user's review. */
export class ReviewProcess {
  /** The link that the command printed. Rejects if the command exits without serving a page. */
  readonly url: Promise<string>;

  constructor(
    private readonly workspace: Workspace,
    readonly started: Running,
  ) {
    this.url = new Promise((resolve, reject) => {
      started.child.stderr?.on("data", (text: string) => {
        const [link] = /http:\S+#token\S+/.exec(text) ?? [];
        if (link) resolve(link);
      });
      started.ended.then(({ stdout, stderr }) => reject(new Error(`The user was not asked. ${stdout}${stderr}`)));
    });
    this.url.catch(() => {});
  }

  /**
   * `planvas hook claude-code`, started as Claude Code starts it. A hook that ends with no verdict is known to be gone
   * by its process id, so a test of what follows needs `ownProcess`.
   */
  static hook(
    workspace: Workspace,
    plan: string,
    {
      session = "one",
      port = "0",
      project = workspace.dir,
      cwd = workspace.dir,
      event = "PermissionRequest",
      ownProcess = false,
    } = {},
  ): ReviewProcess {
    const request = {
      session_id: session,
      cwd,
      permission_mode: "plan",
      hook_event_name: event,
      tool_name: "ExitPlanMode",
      tool_input: { plan, planFilePath: `/plans/${session}.md` },
    };
    const args = ["hook", "claude-code", "--port", port, "--no-open"];
    return new ReviewProcess(
      workspace,
      workspace[ownProcess ? "start" : "startCheaply"](args, { CLAUDE_PROJECT_DIR: project }, JSON.stringify(request)),
    );
  }

  static review(workspace: Workspace, ...args: string[]): ReviewProcess {
    return new ReviewProcess(workspace, workspace.startCheaply(["review", ...args, "--port", "0", "--no-open"]));
  }

  /** The plan's journal, so that a test can act as the page does. */
  async live(): Promise<LivePlan> {
    const key = (await this.url).split("agent=")[1] ?? "";
    return LivePlan.open(agentPlansFolder(new Home(this.workspace.home)).journal(key), systemClock);
  }

  async decision(): Promise<{ behavior: string; message?: string; updatedInput?: object }> {
    return JSON.parse((await this.started.ended).stdout).hookSpecificOutput.decision;
  }

  async kill(signal: NodeJS.Signals = "SIGKILL"): Running["ended"] {
    this.started.child.kill(signal);
    return this.started.ended;
  }
}
