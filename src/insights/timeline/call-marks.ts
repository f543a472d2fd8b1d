import { formatDuration } from "../../base/format";
import { t, translate } from "../../base/i18n";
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

  /** Applies an event, and returns a sentence about it. `name` is the subtask's, in quotes. */
  read(event: ToolEvent, at: number, name: string): string | undefined {
    if (event.type === "tools-requested") for (const call of event.calls) this.calls.set(call.id, { call });
    const tracked = "id" in event && this.calls.get(event.id);
    if (!tracked) return undefined;
    const values = { name, tool: toolLabel(tracked.call.tool) };
    switch (event.type) {
      case "tool-asked":
        return event.repeats
          ? t("{name} asked to call {tool} again.", values)
          : t("{name} asked to call {tool}.", values);
      case "tool-decided":
        if (!event.allowed) this.updateMark(tracked, "denied", at, event.note);
        return event.allowed
          ? t("{name} was allowed to call {tool}.", values)
          : t("{name} was not allowed to call {tool}.", values);
      case "tool-started":
        tracked.mark = undefined;
        this.updateMark(tracked, "running", at);
        return t("{name} called {tool}.", values);
      case "tool-returned":
        this.updateMark(tracked, event.denied ? "denied" : event.failed ? "failed" : "returned", at, event.result);
        if (event.denied) return t("{name} was not allowed to call {tool}.", values);
        return event.failed
          ? t("{name} got an error from {tool}.", values)
          : t("{name} got a result from {tool}.", values);
      case "tool-lost":
        this.updateMark(tracked, "unknown", at, event.result);
        return t("{name} never heard back from {tool}.", values);
    }
  }

  /** Marks the running calls as interrupted, because the subtask has stopped. */
  cutOff(): void {
    for (const tracked of this.calls.values()) {
      const { call, startedAt } = tracked;
      if (startedAt === undefined) continue;
      // The real end is unknown, so the call is given no duration.
      tracked.startedAt = undefined;
      this.updateMark(
        tracked,
        call.harmless ? "failed" : "unknown",
        startedAt,
        t("The run stopped before it returned."),
      );
    }
  }

  private updateMark(tracked: TrackedCall, status: CallStatus, at: number, result = ""): void {
    const { call, startedAt } = tracked;
    const values = { label: toolLabel(call.tool), text: translate(CALL_STATUS_LABELS[status]) };
    const fields = {
      kind: KINDS[status] ?? "tool",
      title:
        startedAt === undefined
          ? t("{label}: {text}", values)
          : t("{label}: {text} after {duration}", { ...values, duration: formatDuration(at - startedAt) }),
      reason: [argumentsExcerpt(call), excerpt(translate(result).slice(0, 600), 300)].filter(Boolean).join(" → "),
    };
    tracked.startedAt = status === "running" ? at : undefined;
    if (tracked.mark) Object.assign(tracked.mark, fields);
    else {
      tracked.mark = { ...fields, at };
      this.marks.push(tracked.mark);
    }
  }
}
