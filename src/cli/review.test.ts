import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import type { LivePlan } from "../engine/journal/live-plan";
import { change } from "../engine/scheduler/actions";
import { approvePlan, requestChanges } from "../external/supervision/actions";
import { reviseSubtask } from "../plan/edits";
import { plan } from "../testing/build-plan";
import { CACHE_PLAN, ReviewProcess } from "../testing/coding-agent";
import { Workspace } from "../testing/command";
import { NotebookClient } from "../testing/notebook-client";

let workspace: Workspace;
beforeEach(() => {
  workspace = new Workspace();
});
afterEach(() => workspace.close());

const hook = (text = CACHE_PLAN, session?: string) => ReviewProcess.hook(workspace, text, { session });
const hookInOwnProcess = (session?: string) => ReviewProcess.hook(workspace, CACHE_PLAN, { session, ownProcess: true });
const approve = (live: LivePlan, note?: string) => approvePlan(live, live.state, note);
const renameLast = (live: LivePlan, name: string) =>
  change(live, reviseSubtask(live.state.plan.subtasks.at(-1)?.id ?? "", { name }));
const write = (name: string, content: string | Buffer) => writeFileSync(join(workspace.dir, name), content);
const EDITED = CACHE_PLAN.replace("Write tests", "Write unit tests");

test("an approval is an allow that echoes the input, and a running notebook ticks the plan off", async () => {
  const agent = await NotebookClient.start(workspace, { name: "claude-code" });
  await agent.create("An older plan", "Wait");
  const asking = hook();
  const live = await asking.live();
  await approve(live);
  const { code, stdout } = await asking.started.ended;
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    hookSpecificOutput: {
      hookEventName: "PermissionRequest",
      decision: { behavior: "allow", updatedInput: { plan: CACHE_PLAN, planFilePath: "/plans/one.md" } },
    },
  });

  expect((await agent.call("view_subtasks")).text).toContain("Add a cache module");
  expect(await agent.call("finish_subtask", { subtask_idx: 0, outcome: "Added" })).toMatchObject({ isError: false });
  await live.refresh();
  expect(live.state.plan.subtasks[0]).toMatchObject({ state: "DONE", outcome: "Added" });
  expect((await agent.call("view_historical_plans")).text).toContain("An older plan");
  await agent.close();
  expect((await hook().decision()).behavior).toBe("allow");
});

test("an approval with edits is a deny that carries them, and the edited plan passes with no page", async () => {
  const asking = hook();
  const live = await asking.live();
  await renameLast(live, "Write unit tests");
  await approve(live, "Keep it small");
  const { behavior, message } = await asking.decision();
  expect(behavior).toBe("deny");
  expect(message).toMatch(/approved.*from "Write tests" to "Write unit tests".*"Keep it small".*ExitPlanMode again/s);

  const again = hook(EDITED.replaceAll("\n", "\r\n"));
  expect((await again.decision()).behavior).toBe("allow");
  expect((await again.started.ended).stderr).toBe("");

  const later = await NotebookClient.start(workspace);
  const { text } = await later.call("view_subtasks");
  await later.close();
  expect(text).toContain("Write unit tests");
  expect(text).not.toContain("Keep it small");
});

test.each(["SIGKILL", "SIGTERM"] as const)(
  "after %s nothing is decided, and a review given meanwhile goes to the agent's next session",
  async (signal) => {
    const asking = hookInOwnProcess();
    const live = await asking.live();
    expect((await asking.kill(signal)).stdout).toBe("");
    await requestChanges(live, "Use Redis");
    expect(await hook(CACHE_PLAN, "two").decision()).toEqual({
      behavior: "deny",
      message: expect.stringContaining("Use Redis"),
    });
  },
);

test("an answer that nobody was left to read is given again", async () => {
  const asking = hookInOwnProcess();
  const live = await asking.live();
  asking.started.child.stdout?.destroy();
  await approve(live, "Mind the time zone");
  expect((await asking.started.ended).stderr).toContain("The agent has gone");
  expect((await hook().decision()).message).toContain("Mind the time zone");
  expect((await hook().decision()).behavior).toBe("allow");
});

test("two agents with the same plan get a verdict each, and neither's approval undoes the other's", async () => {
  const [one, two] = [hook(), hookInOwnProcess("two")];
  const [first, second] = await Promise.all([one.live(), two.live()]);
  await renameLast(first, "Write unit tests");
  await approve(first);
  expect((await one.decision()).behavior).toBe("deny");
  expect(two.started.child.exitCode).toBeNull();
  await approve(second);
  expect((await two.decision()).behavior).toBe("allow");
  expect((await hook(EDITED).decision()).behavior).toBe("allow");
  // An approval that was used is not there for a stranger to use again.
  await expect(hook(CACHE_PLAN, "three").url).resolves.toContain("agent=");
});

test("a hook that still waits on an earlier version ends with no decision", async () => {
  const stale = hook();
  await stale.url;
  const fresh = hook(EDITED);
  await approve(await fresh.live());
  expect(await stale.started.ended).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("newer") });
  expect((await fresh.decision()).behavior).toBe("allow");
});

test("after a Yes in Claude Code's own dialog, that session's review closes and its hook ends", async () => {
  const [asking, other] = [hook(), hook(EDITED, "two")];
  const [live, otherLive] = await Promise.all([asking.live(), other.live()]);
  const wentOn = (session: string) =>
    ReviewProcess.hook(workspace, CACHE_PLAN, { session, event: "PostToolUse" }).started.ended;
  expect(await wentOn("one")).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(await asking.started.ended).toMatchObject({ code: 0, stdout: "" });
  await live.refresh();
  expect(live.state.supervision?.closed).toBe("answered");
  await expect(requestChanges(live)).rejects.toThrow("nothing more reaches it");

  // The event also follows an approval that the hook gave.
  await approve(otherLive);
  await other.decision();
  await wentOn("two");
  await otherLive.refresh();
  expect(otherLive.state.supervision?.closed).toBeUndefined();
});

test("a plan is in its session's notebook wherever Claude Code has gone with cd", async () => {
  const cwd = join(workspace.dir, "sub");
  mkdirSync(cwd);
  const asking = ReviewProcess.hook(workspace, CACHE_PLAN, { cwd });
  await approve(await asking.live());
  await asking.decision();
  const agent = await NotebookClient.start(workspace);
  const { text } = await agent.call("view_subtasks");
  await agent.close();
  expect(text).toContain("Add a cache module");
});

test("a review with a damaged line is set aside with a message, and the next takes its place in the notebook", async () => {
  const first = hook();
  await approve(await first.live());
  await first.decision();
  const path = join(workspace.home, "agent-plans", `${(await first.url).split("agent=")[1]}.jsonl`);
  writeFileSync(path, readFileSync(path, "utf8").replace(/\n.*/, "\ngarbage"));

  const second = hook();
  await approve(await second.live());
  expect((await second.started.ended).stderr).toContain(`An earlier review was set aside. ${path} is damaged`);
  expect((await hook().started.ended).stderr).toBe("");
  const agent = await NotebookClient.start(workspace);
  const { text } = await agent.call("view_subtasks");
  await agent.close();
  expect(text).toMatch(/Add a cache module.*was set aside/s);
});

test.each([
  ["nothing", "", 2, "It is empty"],
  ["broken JSON", '{"tool_input": {"plan": "# A', 2, "standard input"],
  ["a list", "[1]", 2, "not a JSON object"],
  ["no plan", '{"tool_name":"ExitPlanMode","tool_input":{"plan":7}}', 2, "no plan"],
  ["a missing file", '{"tool_input":{"planFilePath":"gone.md"}}', 2, "gone.md"],
  ["another tool", '{"tool_name":"Bash","tool_input":{"plan":"1. a\\n2. b"}}', 0, "not PermissionRequest for Bash"],
  ["another event", '{"hook_event_name":"PreToolUse","tool_input":{"plan":"x"}}', 0, "not PreToolUse"],
])("given %s, the hook decides nothing and says why", async (_, input, code, said) => {
  expect(await workspace.run(["hook", "claude-code", "--port", "0", "--no-open"], {}, input)).toEqual({
    code,
    stdout: "",
    stderr: expect.stringContaining(said),
  });
});

test("review ends in 1 with the notes, then in 0 with the plan as edited, and leaves the file alone", async () => {
  write("plan.md", `\uFEFF${CACHE_PLAN.replaceAll("\n", "\r\n")}`);
  const first = ReviewProcess.review(workspace, "plan.md");
  await requestChanges(await first.live(), "Say how long");
  const refused = await first.started.ended;
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('Note on the plan: "Say how long"') });
  expect(JSON.parse(refused.stdout).notes).toEqual(['Note on the plan: "Say how long"']);

  const revised = CACHE_PLAN.replace("300", "60");
  write("plan.md", revised);
  const second = ReviewProcess.review(workspace, "plan.md", "-o", "out.json");
  const live = await second.live();
  await renameLast(live, "Write unit tests");
  await approve(live);
  expect(await second.started.ended).toMatchObject({ code: 0, stdout: "" });
  const printed = readFileSync(join(workspace.dir, "out.json"), "utf8");
  expect(JSON.parse(printed).subtasks[3].name).toBe("Write unit tests");
  expect(readFileSync(join(workspace.dir, "plan.md"), "utf8")).toBe(revised);
  expect(await ReviewProcess.review(workspace, "plan.md").started.ended).toMatchObject({ code: 0, stdout: printed });
});

test("review takes a plan file too, and refuses what is no plan", async () => {
  write("plan.json", JSON.stringify(plan("a>b")));
  const asking = ReviewProcess.review(workspace, "plan.json");
  await approve(await asking.live());
  expect(JSON.parse((await asking.started.ended).stdout).subtasks).toMatchObject([{ id: "a" }, { dependsOn: ["a"] }]);

  write("broken.json", '{"subtasks": [');
  write("picture.png", Buffer.from([0x89, 0x50, 0, 0, 1]));
  for (const file of ["broken.json", "picture.png", "gone.md"]) {
    const stderr = expect.stringContaining(`Cannot read ${file}`);
    expect(await ReviewProcess.review(workspace, file).started.ended).toEqual({ code: 2, stdout: "", stderr });
  }
});
