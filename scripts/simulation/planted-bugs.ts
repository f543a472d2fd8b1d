import type { Invariant } from "../../src/testing/simulation/world";
import type { Mutation } from "./load";

export interface PlantedBug extends Mutation {
  bug: string;
  /** The invariant that the simulation must report as violated. */
  breaks: Invariant;
}

export const PLANTED_BUGS: PlantedBug[] = [
  {
    bug: "An approval outlives an edit",
    breaks: "approval",
    file: "src/engine/status/subtask-status.ts",
    from: "approvals.get(subtask.id) === approvalHash(plan, subtask)",
    to: "approvals.has(subtask.id)",
  },
  {
    bug: "A model's change needs no acceptance",
    breaks: "approval",
    file: "src/engine/status/proposals.ts",
    from: "if (attended && !state.autoAccept) return [];",
    to: "",
  },
  {
    bug: "A tool never asks",
    breaks: "approval",
    file: "src/engine/executors/model/tool-use/gate.ts",
    from: "registry?.allows(tool)",
    to: "true",
  },
  {
    bug: "An outcome is shown before it is stored",
    breaks: "kept",
    file: "src/engine/journal/live-plan.ts",
    from: "// Save before showing.",
    to: "for (const { listener } of this.subscribers) listener(transaction.state, entries); //",
  },
  {
    bug: "Recovery reopens finished subtasks",
    breaks: "kept",
    file: "src/engine/journal/reduce.ts",
    from: "return endRun(state, entry.ending, at);",
    to: `return endRun(entry.ending.why === "interrupted" ? state.plan.subtasks.reduce((next, { id }) => reopen(next, id), state) : state, entry.ending, at);`,
  },
  {
    bug: "Stop throws away a draft that awaits its verdict",
    breaks: "paid once",
    file: "src/engine/journal/interrupted.ts",
    from: "resumable: hasProgress(execution),",
    to: "resumable: false,",
  },
  {
    bug: "A tool call that a crash cut off is made again",
    breaks: "paid once",
    file: "src/engine/journal/tool-calls/reduce.ts",
    from: `call.status === "running" && !call.harmless`,
    to: "false",
  },
  {
    bug: "There is one slot too many",
    breaks: "limits",
    file: "src/engine/scheduler/decide.ts",
    from: "startEvents(state, ready, freeSlots, ",
    to: "startEvents(state, ready, freeSlots + 1, ",
  },
  {
    bug: "A retry is not checked against the budget",
    breaks: "limits",
    file: "src/llm/model.ts",
    from: "await admit?.();",
    to: "",
  },
  {
    bug: "Only the call that was refused heeds Retry-After",
    breaks: "limits",
    file: "src/llm/model.ts",
    from: "const retries = new Retries(",
    to: "const limiter = new RateLimiter(clock); const retries = new Retries(",
  },
  {
    bug: "A subtask that has its consent never gets a slot again",
    breaks: "ends",
    file: "src/engine/scheduler/decide.ts",
    from: "if (resumes.length > 0)",
    to: "if (false)",
  },
  {
    bug: "A run that is stuck says that it finished",
    breaks: "truth",
    file: "src/engine/scheduler/decide.ts",
    from: `waitsForUser ? undefined : { why: "unfinished" }`,
    to: `waitsForUser ? undefined : { why: "finished" }`,
  },
  {
    bug: "A stream that closes early counts as a reply",
    breaks: "truth",
    file: "src/llm/stream-reply.ts",
    from: `if (!reason) return failure ?? new ModelFault("dropped", "The reply broke off early.");`,
    to: "if (!reason) return failure;",
  },
];
