// Sessions with the scripted agent, as a real process.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Refusal } from "../../base/refusal";
import type { TranscriptUpdate } from "../../engine/executors/coding/transcript";
import type { AgentSession, SessionRequest } from "../../engine/executors/coding/workspace";
import { asksToRun, type Script, ScriptedAgent, type Step } from "../../testing/scripted-agents";
import { LocalAgents } from "./local-agents";

let path: string;
let folder: string;
let agent: ScriptedAgent;
let sessions: AgentSession[];
let updates: TranscriptUpdate[];
let stop: AbortController;

beforeEach(() => {
  path = mkdtempSync(join(tmpdir(), "planvas-"));
  folder = join(path, "work");
  mkdirSync(folder);
  [sessions, updates, stop] = [[], [], new AbortController()];
});

afterEach(async () => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  await Promise.all(sessions.map((session) => session.close()));
  expect(agent.running()).toEqual([]);
  rmSync(path, { recursive: true });
});

const turns = (...steps: Step[][]): Script => ({ cards: { "*": steps } });
const answers = () => agent.logged("answer").map(({ answer }) => answer);
const calls = () => agent.logged("call").map(({ method }) => method);

async function open(script: Script, request: Partial<SessionRequest> = {}, entry?: object) {
  agent = new ScriptedAgent(path, script, "robin", entry);
  const session = await new LocalAgents({ path }).open({
    agent: "robin",
    folder,
    signal: stop.signal,
    onUpdate: (update) => updates.push(update),
    onCost() {},
    permit: () => Promise.reject(new Error("Nothing should be asked.")),
    ...request,
  });
  sessions.push(session);
  return session;
}

async function refusalOf(work: Promise<unknown>): Promise<string> {
  const error = await work.catch((error: unknown) => error);
  expect(error).toBeInstanceOf(Refusal);
  return (error as Refusal).message;
}

/** Unlike `expect.poll`, it does not move a fake clock. */
async function until(isSo: () => unknown): Promise<void> {
  while (!isSo()) await sleep(10);
}

test("a turn gives its files, its transcript, its cost and its last message", async () => {
  const onCost = vi.fn();
  const steps = [{ think: "Hm", say: "First" }, { write: { "a.txt": "A" }, cost: 0.25 }, { say: "Summary" }];
  const session = await open(turns(steps, [{ stop: "max_tokens" }], [{ say: "No", stop: "refusal" }]), { onCost });
  expect(await session.prompt("Go")).toEqual({ text: "Summary", end: "finished" });
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("A");
  expect(updates.map(({ type }) => type)).toEqual(["thought", "message", "tool", "tool", "message"]);
  expect(onCost.mock.calls).toEqual([[0.25]]);
  expect(await session.prompt("Go")).toEqual({ text: "", end: "cut short" });
  expect(await session.prompt("Go")).toEqual({ text: "No", end: "refused" });
});

test("an agent gets none of Planvas's keys, and is not started in the worktree", async () => {
  for (const name of ["OPENAI_API_KEY", "TAVILY_API_KEY", "PLANVAS_HOME"]) vi.stubEnv(name, "planvas-secret");
  vi.stubEnv("ANTHROPIC_API_KEY", "its own");
  vi.stubEnv("PATH", `.::/repo/node_modules/.bin:/usr/bin`);
  await open({}, {}, { env: { LEVEL: 3 } });
  const [started] = agent.logged("start");
  expect(JSON.stringify(started)).not.toContain("planvas-secret");
  expect(started?.env).toMatchObject({ ANTHROPIC_API_KEY: "its own", LEVEL: "3", PATH: "/usr/bin" });
  expect(started?.cwd).not.toContain(folder);
});

describe("permission", () => {
  const EDIT: Step = { ask: { kind: "edit", locations: [{ path: "a.txt" }] } };

  test("is given once or refused once, and edits in the worktree are not asked about", async () => {
    const permit = vi.fn(async ({ detail }) => ({ allowed: detail === "make" }));
    const onlyForEver = asksToRun("make", { options: ["allow_always", "reject_always"] });
    const session = await open(turns([EDIT, asksToRun("make"), onlyForEver, { say: "Next" }, asksToRun("rm")]), {
      permit,
    });
    expect(await session.prompt("Go")).toEqual({ text: "", end: "finished" });
    expect(answers()).toEqual(["allow_once", "allow_once", "cancelled", "reject_once"]);
    expect(permit.mock.calls.map(([{ detail }]) => detail)).toEqual(["make", "make", "rm"]);
  });

  test("is judged by what the call's earlier updates said", async () => {
    const permit = vi.fn(async () => ({ allowed: false }));
    const call = { toolCallId: "t", title: "Write", kind: "edit", rawInput: { path: "/etc/hosts" } } as const;
    const ask = { toolCallId: "t", rawInput: {}, locations: [{ path: "a.txt" }] };
    await (await open(turns([{ update: { sessionUpdate: "tool_call", ...call } }, { ask }]), { permit })).prompt("Go");
    expect(permit).toHaveBeenCalledWith(
      { kind: "edit", title: "Write", detail: "a.txt\n/etc/hosts" },
      expect.anything(),
    );
  });

  test("is refused to a planner, except to read", async () => {
    const read: Step = { ask: { ...EDIT.ask, kind: "read" } };
    const session = await open(
      { ...turns([read, EDIT, asksToRun("ls")]), modes: ["auto", "default", "plan"] },
      { readOnly: true },
    );
    await session.prompt("Go");
    expect(answers()).toEqual(["allow_once", "reject_once", "reject_once"]);
    expect(agent.prompts()[0]?.mode).toBe("plan");
  });

  test("is withdrawn when the turn is cancelled, and the session goes on", async () => {
    let asked: AbortSignal | undefined;
    const session = await open(turns([asksToRun("make")], [{ say: "Again" }]), {
      permit(_, signal) {
        asked = signal;
        session.cancel();
        return new Promise(() => {});
      },
    });
    expect(await session.prompt("Go")).toEqual({ text: "", end: "cancelled" });
    expect([asked?.aborted, answers()]).toEqual([true, ["cancelled"]]);
    expect((await session.prompt("Go")).text).toBe("Again");
  });
});

describe("the mode", () => {
  test.each([false, true])("is set so that the agent asks (as an option: %s)", async (modesAsOption) => {
    await (await open({ modes: ["auto", "plan", "default"], modesAsOption })).prompt("Go");
    expect(agent.prompts()[0]?.mode).toBe("default");
  });

  test("may be named in agents.json", async () => {
    await (await open({ modes: ["default", "careful"] }, {}, { mode: "careful" })).prompt("Go");
    expect(agent.prompts()[0]?.mode).toBe("careful");
  });

  test.each<[Script, string]>([
    [{ modes: ["auto", "yolo"] }, 'It offers only “auto” and “yolo”. Update it, or name such a mode as its "mode"'],
    [{ modes: ["auto", "default"], modeIsStuck: true }, "could not be put in its “default” mode"],
    [{ modes: ["auto", "default"], modeIsStuck: true, modesAsOption: true }, "It stayed in “auto”."],
  ])("must be safe, or the agent does not run: %j", async (script, words) => {
    expect(await refusalOf(open(script))).toContain(words);
  });

  test("must stay safe", async () => {
    const leave: Step = { update: { sessionUpdate: "current_mode_update", currentModeId: "yolo" }, hang: true };
    const session = await open({ ...turns([leave]), modes: ["default", "yolo"] });
    expect(await refusalOf(session.prompt("Go"))).toContain("changed to its “yolo” mode");
  });
});

describe("resuming", () => {
  test("uses resume, or load with no replay, or else a new session", async () => {
    const first = await open({});
    await first.prompt("# Your task\nA");
    updates = [];
    const resume = async (script: Script, session = first.id) => {
      const before = calls().length;
      const { id, resumed } = await open(script, { session });
      return [id === first.id, resumed, ...calls().slice(before + 1)];
    };
    expect(await resume({})).toEqual([true, true, "session/resume"]);
    expect(await resume({ resumes: "load" })).toEqual([true, true, "session/load"]);
    expect(await resume({ resumes: "never" })).toEqual([false, false, "session/new"]);
    expect(await resume({}, "lost")).toEqual([false, false, "session/resume", "session/load", "session/new"]);
    expect(updates).toEqual([]);
  });
});

describe("a fault", () => {
  test.each<[Script, RegExp]>([
    [{ loggedOut: true }, /^robin is not logged in/],
    [{ protocolVersion: 2 }, /speaks version 2 .* Planvas speaks version 1/],
    [
      { start: [{ stdout: "Usage: robin FILE\n", die: 2 }] },
      /exit code 2.*“Usage: robin FILE”.*Check that its command/,
    ],
  ])("at the start is explained: %j", async (script, words) => expect(await refusalOf(open(script))).toMatch(words));

  test("of the model is thrown however it is reported, and a summary about limits is none", async () => {
    const _meta = { codex: { threadStatus: { type: "systemError" } } };
    const session = await open(
      turns(
        [{ fail: "limited" }],
        [{ write: { a: "half" } }, { say: "You've hit your limit · resets 3pm" }],
        [{ update: { sessionUpdate: "session_info_update", _meta }, say: "It broke" }],
        [{ fail: "logged out" }],
        [{ stdout: "A stray line\n" }, { say: "Rate limits now give a 429." }],
      ),
    );
    for (const words of [/usage limit/, /usage limit.*resets 3pm/, /reported an error.*It broke/, /not logged in/]) {
      expect(await refusalOf(session.prompt("Go"))).toMatch(words);
    }
    expect((await session.prompt("Go")).end).toBe("finished");
  });

  test("that kills the agent comes with the end of its standard error, without its key", async () => {
    const stderr = `${"noise\n".repeat(5000)}\x1b[31mBad key hunter22\n`;
    // The child holds the agent's output open.
    const session = await open(turns([{ spawn: true, stderr, die: 3 }]), {}, { env: { ROBIN_KEY: "hunter22" } });
    const message = await refusalOf(session.prompt("Go"));
    expect(message).toMatch(
      /^robin ended with exit code 3\. Resume to start it again\. It said:\n(noise\n){19}Bad key •••$/,
    );
  });

  test("of silence takes ten minutes, which do not count while the user is asked", async () => {
    let answer: ((answer: { allowed: boolean }) => void) | undefined;
    const permit = () => new Promise<{ allowed: boolean }>((resolve) => (answer = resolve));
    const session = await open(turns([asksToRun("make"), { say: "Hm", hang: true }]), { permit });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const refusal = refusalOf(session.prompt("Go"));
    await until(() => answer);
    vi.advanceTimersByTime(3_600_000);
    answer?.({ allowed: true });
    await until(() => updates.length);
    vi.advanceTimersByTime(600_000);
    expect(await refusal).toContain("gave no answer for 10 min");
  });

  test("of silence at the start heeds PLANVAS_STALL_SECONDS", async () => {
    vi.stubEnv("PLANVAS_STALL_SECONDS", "0.05");
    expect(await refusalOf(open({ start: [{ hang: true }] }))).toContain("gave no answer");
  });
});

describe("Stop", () => {
  test.each([true, "deaf"] as const)("cancels the turn, and leaves no process (hang: %s)", async (hang) => {
    const session = await open(turns([{ spawn: true, say: "Busy", hang }]), { onUpdate: () => stop.abort("Stopped") });
    await expect(session.prompt("Go")).rejects.toBe("Stopped");
    await session.close();
    expect(calls().at(-1)).toBe("session/cancel");
    expect([agent.logged("child").length, agent.running()]).toEqual([1, []]);
  });

  test("ends an agent that is still starting", async () => {
    const opening = open({ start: [{ spawn: true, hang: true }] });
    await until(() => agent.logged("child").length);
    stop.abort("Stopped");
    await expect(opening).rejects.toBe("Stopped");
  });
});
