import type { Budget } from "../../engine/journal/events";
import { REVIEW_MODES } from "../../plan/review-modes";
import type { Plan, Subtask } from "../../plan/schema";
import type { Random } from "./random";

/** A read-only tool, a tool that the user has allowed, and a tool that needs consent. */
export const TOOLS = ["reads", "allowed", "asks"] as const;

/** In dollars for a million tokens, so that no run comes near the default budget. */
export const PRICE = 1;
export const TOKENS = { reply: 120, brokenOff: 101, embedding: 10 };

type RateLimit =
  | { kind: "at once"; calls: number }
  | { kind: "window"; calls: number; ms: number; namesWait: boolean }
  /** All calls after the first `calls` are refused, for longer than any retry would wait. */
  | { kind: "quota"; calls: number; namesWait: boolean };

/** A crash before the write, a crash after the write but before its confirmation, or a full disk. */
const CRASHES = ["before", "after", "full"] as const;

export type Scenario = ReturnType<typeof scenarioFrom>;

/** Each seed enables only some kinds of fault, so that the commonest does not hide the rest. */
export function scenarioFrom(random: Random) {
  const attended = random.chance(0.75);
  const toolShare = random.oneOf(0, 0, 0.5);
  const peopleShare = attended ? random.oneOf(0, 0, 0.2) : 0;
  const subtasks: Subtask[] = [];
  for (let left = random.oneOf(1, 1, 2, 2, 2, 3, 3, 4, 7); left > 0; left--) {
    const id = `s${subtasks.length}`;
    subtasks.push({
      ...{ id, name: `Step ${id}`, description: "Wording 0", state: "TODO" },
      dependsOn: random.subset(subtasks, 0.35).map((other) => other.id),
      ...(random.chance(0.25) && { complexity: "high" }),
      ...(random.chance(toolShare) && { tools: random.subset(TOOLS, 0.7) }),
      ...(random.chance(peopleShare) && { assignee: "human" }),
    });
  }
  const settings = {
    review: random.oneOf("hard", ...REVIEW_MODES),
    maxReplans: random.between(0, 2),
    coverage: random.chance(0.2),
    split: random.chance(0.3),
    splitLevels: random.between(1, 2),
  };
  if (random.chance(0.2)) for (const subtask of random.subset(subtasks, 0.7)) subtask.section = `Step ${subtask.id}`;
  const plan: Plan = { id: "plan", name: "Plan", description: "Goal 0", state: "TODO", settings, subtasks };
  const tokens = random.between(100, 900);
  return {
    plan,
    settings,
    /** In the page, with a journal and a user. Otherwise on the command line, with a file. */
    attended,
    /** The local command serves the page, and stores the journal. */
    served: attended && random.chance(0.4) ? servingFrom(random, subtasks.length) : undefined,
    hasTools: toolShare > 0,
    slots: random.between(1, 4),
    autoAccept: random.chance(0.5),
    budget: random.oneOf(
      undefined,
      undefined,
      undefined,
      { tokens },
      { tokens: 1e6, dollars: (tokens * PRICE) / 1e6 },
    ) as Budget | undefined,
    writeMs: random.oneOf(0, 1, 8),
    /** The fractions of calls that fail, and of replies that are invalid. */
    faults: random.oneOf(0, 0, 0.15, 0.6),
    flaws: random.oneOf(0, 0.1, 0.5),
    rateLimit: random.chance(0.3) ? rateLimitFrom(random) : undefined,
    moves: random.between(0, 10),
    edits: attended && random.chance(0.6),
    /** `events` counts from the previous crash. */
    crashes: Array.from({ length: random.oneOf(0, 1, 1, 2, 3) }, () => ({
      events: random.between(1, 4 + 6 * subtasks.length),
      how: random.oneOf(...CRASHES),
    })),
  };
}

/** What may befall the tabs and commands at the very moment of a write. */
export const MISHAPS = [
  "a command is killed before a write",
  "a command is killed after a write",
  "a write fails",
  "an acknowledgement is lost",
  "an append is lost",
  "the running tab closes after a write",
] as const;
export type Mishap = (typeof MISHAPS)[number];

function servingFrom(random: Random, subtasks: number) {
  return {
    /** Each port has a command of its own, on the same home folder. */
    ports: random.between(1, 2),
    /** The longest that a message takes. */
    socketMs: random.oneOf(0, 1, 5),
    /** `events` counts from the previous mishap. */
    mishaps: Array.from({ length: random.oneOf(0, 1, 1, 2, 3) }, () => ({
      events: random.between(1, 2 + 5 * subtasks),
      what: random.oneOf("the running tab closes after a write", ...MISHAPS),
    })),
  };
}

function rateLimitFrom(random: Random): RateLimit {
  const calls = random.between(1, 3);
  const namesWait = random.chance(0.5);
  const window = { kind: "window", calls, ms: random.oneOf(1000, 10_000, 60_000), namesWait } as const;
  return random.oneOf(window, window, { kind: "at once", calls }, { kind: "quota", calls, namesWait });
}
