import type { LivePlan } from "../../engine/journal/live-plan";
import type { Plan } from "../../plan/schema";
import type { World } from "./world";

/** One host's turn at driving a run. Each call is checked against what its own host knows. */
export class Runner {
  /** The Retry-After period. A call at its very start was already in flight, and is allowed. */
  retryAfter?: { from: number; until: number };
  /** The run is no longer this host's, though the host may not know that yet. */
  isOver = false;
  /** When its calls must have ended. Absent while they are its own, or are kept for the next host. */
  private deadline?: number;

  constructor(
    private readonly world: World,
    readonly name = "",
    private readonly live?: LivePlan,
  ) {}

  get plan(): Plan {
    return this.live?.state.plan ?? this.world.plan;
  }

  get mayLoseReplies(): boolean {
    return this.deadline !== undefined;
  }

  /** The run passes to the command, and so must the calls under way. */
  handOver(): void {
    this.isOver = true;
  }

  /** Nothing needs this host's calls any more. They may go on for `graceMs` after it could know that. */
  lose(graceMs = 0): void {
    const { clock, lagMs } = this.world;
    const deadline = clock.now() + lagMs + graceMs;
    this.isOver = true;
    if (this.deadline !== undefined && this.deadline <= deadline) return;
    this.deadline = deadline;
    // Calls that go on are checked between timers.
    clock.after(lagMs + graceMs + 1, () => {});
  }

  /** Replaces the deadline that `lose` has set with a later one. */
  loseLater(graceMs: number): void {
    this.deadline = undefined;
    this.lose(graceMs);
  }

  checkMayLag(what: string): void {
    const { world, deadline = Number.POSITIVE_INFINITY } = this;
    world.check("one host", world.clock.now() <= deadline, `${what}, though ${this.name} has lost the run.`);
  }
}
