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
  /** Pure: what it would do about this draft, if anything. It must stop being due once that is recorded. */
  due(drafted: Drafted): Act | undefined;
}

/** A policy's slow part. It ends in one event. */
export type Act = (means: { models?: Models; signal: AbortSignal }) => Promise<PlanEvent>;
