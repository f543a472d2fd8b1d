import type { Models } from "../llm/model";
import type { Draft, PlanEvent, Target } from "./events";
import type { PlanState } from "./state";

/** A draft outcome, awaiting whichever policies have something to say about it. */
export interface Drafted {
  state: PlanState;
  target: Target;
  draft: Draft;
}

/** A rule that stands between a draft and DONE. Policies are asked in order, and the first that is due acts. */
export interface Policy {
  name: string;
  /** Pure. It must stop being true once the event that `act` gives is recorded. */
  due(drafted: Drafted): boolean;
  act(drafted: Drafted, means: { models?: Models; signal: AbortSignal }): Promise<PlanEvent>;
}
