import type { Prompt } from "../../../../llm/prompt";
import type { Reply } from "../../../../llm/stream-reply";
import type { PlanEvent } from "../../../journal/events";
import { NEW_EXECUTION, type PlanState } from "../../../journal/state";
import { hasEnded, MAX_TOOL_ROUNDS } from "../../../journal/tool-calls/calls";
import { sourcesRead } from "../../../journal/tool-calls/sources-read";
import { type Fit, stripEchoedTag } from "../../../reading/prompt-section";
import type { RunContext } from "../../executor";
import type { Task } from "../executor-prompt";
import { promptToAnswer, promptWithTools, requestedCalls } from "./conversation";
import { gate } from "./gate";
import { makeCall, resumeCall } from "./make-call";
import type { Tool } from "./tool";

interface LoopContext extends RunContext {
  target: string;
  task: Task;
  /** The subtask's tools, which can change during the loop. */
  tools(): readonly Tool[];
  fit: Fit;
  ask(prompt: (room: number) => Prompt): Promise<Reply>;
}

/**
 * Lets the model call tools until it answers, or until a call needs the user's consent. Each step is derived from the
 * stored state, so a stopped or suspended loop resumes through the same code.
 */
export async function toolLoop(start: PlanState, loop: LoopContext): Promise<PlanEvent> {
  const { target, task, commit, ask, fit } = loop;
  for (let state = start; ; ) {
    const { toolCalls: calls, toolRounds } = state.executions.get(target) ?? NEW_EXECUTION;
    const tools = loop.tools();
    const call = calls.find((other) => !hasEnded(other));
    if (call?.status === "running") {
      state = await commit(await resumeCall(call, tools, loop));
      continue;
    }
    if (call) {
      const next = gate(call, { ...loop, state, tools });
      if ("call" in next) {
        const { executions } = await commit({ type: "tool-started", target, id: call.id });
        const started = executions.get(target)?.toolCalls.find(({ id }) => id === call.id) ?? call;
        state = await commit(await makeCall(next, started, loop));
      } else if (next.type === "tool-asked") return next;
      else state = await commit(next);
      continue;
    }

    const mustAnswer = toolRounds >= MAX_TOOL_ROUNDS - 1 || tools.length === 0;
    const reply = await ask((room) =>
      mustAnswer ? promptToAnswer(task, calls, room, fit) : promptWithTools(task, tools, calls, room, fit),
    );
    if (reply.calls && !mustAnswer) {
      state = await commit({ type: "tools-requested", target, calls: requestedCalls(reply, tools, calls) });
      continue;
    }
    // Text that only introduces a tool call is not an outcome. The outcome check then rejects the empty draft.
    const outcome = reply.calls ? "" : stripEchoedTag(reply.text);
    const sources = sourcesRead(calls, outcome);
    const draft = { outcome, cutOff: reply.cutOff, ...(sources.length > 0 && { sources }) };
    return { type: "drafted", target, draft };
  }
}
