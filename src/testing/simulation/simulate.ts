import { arrows } from "../build-plan";
import { CodingHarness } from "./coding/harness";
import { simulateInLibrary } from "./coding/in-library";
import { simulateOnFile } from "./coding/on-file";
import { codingScenarioFrom, isCodingSeed } from "./coding/scenario";
import { simulateCli } from "./command";
import { Harness } from "./harness";
import { simulatePage } from "./page";
import { scenarioFrom } from "./scenario";
import { simulateServed } from "./served/served";
import { type Violation, World } from "./world";

const MAX_STEPS = 5000;

export interface Result {
  seed: number;
  violation?: Violation;
  /** The kinds of event that occurred. */
  eventKinds: ReadonlySet<string>;
  /** The scenario, the event log and any violation, as text. */
  log(): string;
}

/** Runs the real engine through the scenario of a seed. The same seed always gives the same log. */
export async function simulate(seed: number): Promise<Result> {
  const { harness, play } = setUp(seed);
  const { world, checker, disk } = harness;
  let over = false;
  const begin = () => {
    const { process } = harness;
    play().then(() => (over ||= !process.dead && !disk.full), harness.onError);
  };

  begin();
  for (let steps = 0; !world.violation; steps++) {
    await world.clock.settle();
    const { process } = harness;
    if (over) break;
    world.check("ends", steps < MAX_STEPS, "It goes on and on.");
    if (process.dead || disk.full) {
      world.check("ends", process.dead || checker.callsOpen === 0, "Calls go on, though nothing can be stored.");
      harness.restart();
      begin();
      continue;
    }
    checker.checkWhenIdle();
    if (world.violation || world.clock.step()) continue;
    const { onIdle } = process;
    world.check("ends", onIdle, "It waits for something that will never come.");
    process.onIdle = undefined;
    onIdle?.();
  }
  harness.process.dead = true;
  return { seed, violation: world.violation, eventKinds: world.eventKinds, log: () => formatLog(seed, world) };
}

function setUp(seed: number) {
  if (isCodingSeed(seed)) {
    const harness = new CodingHarness(new World(seed, codingScenarioFrom));
    return { harness, play: () => (harness.world.scenario.attended ? simulateInLibrary : simulateOnFile)(harness) };
  }
  const harness = new Harness(new World(seed, scenarioFrom));
  const { served, attended } = harness.world.scenario;
  return { harness, play: () => (served ? simulateServed : attended ? simulatePage : simulateCli)(harness) };
}

function formatLog(seed: number, { scenario: { plan, ...options }, logLines, violation }: World): string {
  const cards = plan.subtasks.map(({ id, tools, assignee, complexity, waitForReview }) =>
    [id, complexity, assignee, waitForReview && "reviewed", tools && `[${tools}]`].filter(Boolean).join(" "),
  );
  return [
    `Seed ${seed}: ${cards.join(", ")}; ${arrows(plan) || "no dependencies"}`,
    JSON.stringify(options),
    ...logLines,
    violation ? `Seed ${seed} breaks "${violation.invariant}": ${violation.message}` : "Every promise was kept.",
  ].join("\n");
}
