import { type Entry, MERGE, type Target } from "../../engine/journal/events";
import { wroteAnswer } from "../../engine/journal/fingerprint";
import { estimateTokens, promptTokens } from "../../llm/prompt";
import { replyScale } from "../../plan/length";
import type { SubtaskPatch } from "../../plan/ops";
import type { Plan, Subtask } from "../../plan/schema";
import { sectionOf } from "../../plan/sections";
import { strategyOf } from "../../plan/strategy";

/** What a call is for: a subtask of some complexity, the plan's answer, or a verdict on an outcome. */
export type Size = NonNullable<Subtask["complexity"]> | "answer" | "review";

/** The figures of one answered call, with none of its text. They are scaled to the standard length. */
export interface PastCall {
  model: string;
  size: Size;
  /** Includes any waits between retries. */
  ms: number;
  output: number;
  /** The tokens of the outcome, which later prompts include. `output` is larger for a model with hidden reasoning. */
  outcome?: number;
  /** The ratio of the provider's count of the prompt's tokens to Planvas's estimate. */
  counted?: number;
  /** The call retried one whose reply was rejected. */
  again: boolean;
}

export interface PastRun {
  at: string;
  calls: PastCall[];
}

interface OpenExecution {
  size: Size;
  /** When the current call began. */
  since: number;
  prompt?: number;
  /** The prompt has no reply yet. */
  isAsking?: boolean;
  last?: PastCall;
}

/** The runs in a journal, whose middle may be missing. A run without its start counts from its first entry. */
export function runsIn(entries: Iterable<Entry>): PastRun[] {
  const runs: PastRun[] = [];
  const complexities = new Map<string, Subtask["complexity"] | null>();
  const sections = new Set<string>();
  const executions = new Map<Target, OpenExecution>();
  let scale = 1;
  const noteLength = (settings: Plan["settings"]) => {
    scale = replyScale(strategyOf({ settings }).length);
  };
  const noteSubtask = (id: string, fields: Pick<SubtaskPatch, "complexity" | "section">) => {
    if ("complexity" in fields) complexities.set(id, fields.complexity);
    if (sectionOf(fields)) sections.add(id);
    else if ("section" in fields) sections.delete(id);
  };
  const sizeOf = (target: Target, fingerprint: string): Size => {
    if (target === MERGE) return sections.size > 0 ? "medium" : "answer";
    if (sections.has(target)) return "high";
    return wroteAnswer(fingerprint) ? "answer" : (complexities.get(target) ?? "medium");
  };
  for (const entry of entries) {
    const now = Date.parse(entry.at);
    const execution = "target" in entry && entry.target !== undefined ? executions.get(entry.target) : undefined;
    if (entry.type === "created") {
      noteLength(entry.plan.settings);
      for (const subtask of entry.plan.subtasks) noteSubtask(subtask.id, subtask);
    } else if (entry.type === "changed") {
      for (const op of entry.change.ops) {
        if (op.type === "add-subtask") noteSubtask(op.subtask.id, op.subtask);
        if (op.type === "set-subtask") noteSubtask(op.id, op.fields);
        if (op.type === "set-plan" && "settings" in op.fields) noteLength(op.fields.settings ?? undefined);
      }
    } else if (entry.type === "run-started") {
      runs.push({ at: entry.at, calls: [] });
    } else if (entry.type === "started") {
      const { target, fingerprint } = entry;
      if (runs.length === 0) runs.push({ at: entry.at, calls: [] });
      executions.set(target, { size: sizeOf(target, fingerprint), since: now });
    } else if (entry.type === "asked" && execution) {
      const prompt = entry.tokens ?? promptTokens(entry.prompt);
      // A host that takes a run over stores the prompt of a call that is under way again.
      if (!execution.isAsking || prompt !== execution.prompt) execution.since = now;
      execution.prompt = prompt;
      execution.isAsking = true;
    } else if (entry.type === "drafted" && execution?.last) {
      // A joined answer is mostly the text of other calls.
      const isJoined = entry.target === MERGE && sections.size > 0;
      if (!isJoined) execution.last.outcome = estimateTokens(entry.draft.outcome) / scale;
    } else if (entry.type === "spent" && execution && entry.spend.wasted) {
      // A call that broke off says nothing about the length or the duration of a reply.
      execution.since = now;
    } else if (entry.type === "spent" && execution) {
      const { purpose, model, usage, repair = false } = entry.spend;
      const figures = { model, ms: now - execution.since, output: usage.output };
      execution.isAsking = false;
      execution.since = now;
      if (purpose === "verdict") runs.at(-1)?.calls.push({ ...figures, size: "review", again: repair });
      if (purpose !== "outcome" || !execution.prompt) continue;
      execution.last = {
        model,
        ms: figures.ms / scale,
        output: figures.output / scale,
        size: execution.size,
        counted: usage.input / execution.prompt,
        again: execution.last !== undefined,
      };
      runs.at(-1)?.calls.push(execution.last);
    }
  }
  return runs.filter(({ calls }) => calls.length > 0);
}
