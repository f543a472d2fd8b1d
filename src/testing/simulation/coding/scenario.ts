import type { Plan, Subtask } from "../../../plan/schema";
import type { Random } from "../random";
import { type Scenario, scenarioFrom } from "../scenario";
import type { World } from "../world";

export function isCodingSeed(seed: number): boolean {
  return seed % 4 === 0;
}

export type CodingWorld = World<ReturnType<typeof codingScenarioFrom>>;

/** A plan that works in a repository. `faults` is then the fraction of agents' turns that end in one. */
export function codingScenarioFrom(random: Random) {
  const common = scenarioFrom(random);
  const { attended } = common;
  const subtasks: Subtask[] = [];
  for (let left = random.oneOf(1, 1, 2, 2, 3, 3, 4, 6); left > 0; left--) {
    const other = random.oneOf("command", "model", attended ? "human" : "command");
    const assignee = subtasks.length === 0 || random.chance(0.6) ? "agent" : other;
    const id = `s${subtasks.length}`;
    subtasks.push({
      ...{ id, name: id, description: "Wording 0", state: "TODO", assignee },
      dependsOn: random.subset(subtasks, 0.45).map((one) => one.id),
      ...(assignee === "command" && { command: `make ${id}` }),
      ...(random.chance(0.15) && { agent: "other" }),
      ...(random.chance(0.2) && { check: random.oneOf("", "check 1") }),
      ...(attended && random.chance(0.2) && { waitForReview: true }),
    });
  }
  const settings = {
    ...common.settings,
    ...{ review: random.oneOf("never", "never", "always"), coverage: false, split: false, agent: "coder" },
    ...(random.chance(0.8) && { check: "check 0" }),
    ...(random.chance(0.3) && { setup: "setup" }),
    ...(random.chance(0.25) && { branch: "named" }),
  };
  const plan: Plan = { ...common.plan, settings, subtasks };
  const shared: Scenario = {
    ...common,
    ...{ plan, settings, served: undefined, hasTools: false, rateLimit: undefined },
    moves: random.between(0, 12),
    edits: attended && random.chance(0.75),
    faults: random.oneOf(0, 0, 0.15),
    budget: random.chance(0.25) ? { dollars: random.between(1, 6) } : undefined,
  };
  return {
    ...shared,
    codingSlots: random.between(1, 3),
    /** The fractions of calls to the workspace that take time, that fail, and around which the process is killed. */
    slowCalls: random.oneOf(0, 0.15, 0.5),
    failingCalls: random.oneOf(0, 0, 0.02),
    killingCalls: random.oneOf(0, 0, 0.03),
    /** The fractions of turns that write to the file that all share, and that ask for permission. */
    conflicts: random.oneOf(0, 0.3, 0.9),
    requests: random.oneOf(0, 0, 0.4),
  };
}
