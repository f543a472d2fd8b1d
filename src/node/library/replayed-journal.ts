import type { Entry } from "../../engine/journal/events";
import type { Journal } from "../../engine/journal/journal";
import type { PlanState } from "../../engine/journal/state";
import { checkUsable, replayed } from "../journal/good-part";

/** A journal, with the plan's state as of the last entry read. Unlike a `LivePlan`, it reads only when asked. */
export class ReplayedJournal {
  length = 0;
  state: PlanState | undefined;
  /** Absent if the snapshot had every entry. */
  last: Entry | undefined;

  constructor(private readonly journal: Journal) {}

  /** Calls must not overlap. */
  async catchUp(): Promise<void> {
    const { snapshot, entries } = await this.journal.read(this.length);
    Object.assign(this, snapshot);
    for (const entry of entries) {
      this.state = replayed(this.state, entry);
      this.last = entry;
      this.length++;
    }
    if (this.state) checkUsable(this.state);
  }
}
