import { formatDuration } from "../../base/format";
import { excerpt } from "../../base/text";
import type { CallStatus, RequestedCall } from "../../engine/journal/tool-calls/calls";
import { argumentsExcerpt, CALL_STATUS_LABELS, toolLabel } from "../../engine/journal/tool-calls/describe-call";
import type { ToolEvent } from "../../engine/journal/tool-calls/events";
import type { Mark } from "./lane";

interface TrackedCall {
  call: RequestedCall;
  mark?: Mark;
  startedAt?: number;
}

const KINDS: Partial<Record<CallStatus, Mark["kind"]>> = { denied: "denied", failed: "warning", unknown: "warning" };

/** One target's tool calls, each as a mark that is updated as the call progresses. */
export class CallMarks {
  private readonly calls = new Map<string, TrackedCall>();

  constructor(private readonly marks: Mark[]) {}

  get running(): string[] {
    return [...this.calls.values()].flatMap(({ call, startedAt }) =>
      startedAt === undefined ? [] : toolLabel(call.tool),
    );
  }

  /** Applies an event, and returns a description of it to follow the subtask's name. */
  read(event: ToolEvent, at: number): string | undefined {
    if (event.type === "tools-requested") for (const call of event.calls) this.calls.set(call.id, { call });
    const tracked = "id" in event && this.calls.get(event.id);
    if (!tracked) return undefined;
    const name = toolLabel(tracked.call.tool);
    switch (event.type) {
      case "tool-asked":
        return `asked to call ${name}${event.repeats ? " again" : ""}.`;
      case "tool-decided":
        if (!event.allowed) this.updateMark(tracked, "denied", at, event.note);
        return `was ${event.allowed ? "allowed" : "not allowed"} to call ${name}.`;
      case "tool-started":
        tracked.mark = undefined;
        this.updateMark(tracked, "running", at);
        return `called ${name}.`;
      case "tool-returned":
        this.updateMark(tracked, event.denied ? "denied" : event.failed ? "failed" : "returned", at, event.result);
        if (event.denied) return `was not allowed to call ${name}.`;
        return event.failed ? `got an error from ${name}.` : `got a result from ${name}.`;
      case "tool-lost":
        this.updateMark(tracked, "unknown", at, event.result);
        return `never heard back from ${name}.`;
    }
  }

  /** Marks the running calls as interrupted, because the subtask has stopped. */
  cutOff(): void {
    for (const tracked of this.calls.values()) {
      const { call, startedAt } = tracked;
      if (startedAt === undefined) continue;
      // The real end is unknown, so the call is given no duration.
      tracked.startedAt = undefined;
      this.updateMark(tracked, call.harmless ? "failed" : "unknown", startedAt, "The run stopped before it returned.");
    }
  }

  private updateMark(tracked: TrackedCall, status: CallStatus, at: number, result = ""): void {
    const { call, startedAt } = tracked;
    const took = startedAt === undefined ? "" : ` after ${formatDuration(at - startedAt)}`;
    const fields = {
      kind: KINDS[status] ?? "tool",
      title: `${toolLabel(call.tool)}: ${CALL_STATUS_LABELS[status].toLowerCase()}${took}`,
      reason: [argumentsExcerpt(call), excerpt(result.slice(0, 600), 300)].filter(Boolean).join(" → "),
    };
    tracked.startedAt = status === "running" ? at : undefined;
    if (tracked.mark) Object.assign(tracked.mark, fields);
    else {
      tracked.mark = { ...fields, at };
      this.marks.push(tracked.mark);
    }
  }
}
