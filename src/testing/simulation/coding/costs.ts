import type { Entry } from "../../../engine/journal/events";
import type { CodingWorld } from "./scenario";

/** An independent record of what agents have charged, in whole dollars, against what the engine has counted. */
export class Costs {
  budget?: number;
  /** A session's total could not be saved, so the next run cannot know what has been counted. */
  isTotalLost = false;
  private charged = 0;
  private counted = 0;
  /** What has been counted since the budget began. */
  private spent = 0;
  private spentAt = 0;
  private hasCrashed = false;

  constructor(private readonly world: CodingWorld) {
    this.budget = world.scenario.budget?.dollars;
  }

  charge(dollars: number): void {
    this.charged += dollars;
  }

  resetBudget(): void {
    this.spent = 0;
  }

  crashed(): void {
    this.hasCrashed = true;
  }

  shown(entry: Entry): void {
    const { world } = this;
    if (entry.type === "reopened" ? entry.fresh : entry.type === "run-ended" && entry.ending.why === "finished")
      this.resetBudget();
    if (entry.type !== "spent" || !entry.spend.usage.cost) return;
    this.counted += entry.spend.usage.cost;
    this.spent += entry.spend.usage.cost;
    this.spentAt = world.clock.now();
    const isOnce = this.counted <= this.charged || this.isTotalLost;
    world.check("truth", isOnce, `$${this.counted} is counted, and agents charged $${this.charged}.`);
  }

  checkTurnMayStart(): void {
    const { world, budget = Number.POSITIVE_INFINITY } = this;
    const isSpent = this.spent >= budget && this.spentAt < world.clock.now();
    world.check("limits", !isSpent, `A turn starts with $${this.spent} of $${budget} spent.`);
  }

  checkAllCounted(): void {
    const isWhole = this.hasCrashed || this.counted >= this.charged;
    this.world.check("truth", isWhole, `Only $${this.counted} of $${this.charged} is counted.`);
  }
}
