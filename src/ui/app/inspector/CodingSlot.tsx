import { lazy, Suspense } from "react";
import type { PlanState } from "../../../engine/journal/state";
import { isWatched } from "../../../engine/status/watched";
import { isCodingPlan } from "../../../plan/coding";
import type { Subtask } from "../../../plan/schema";
import { worksInRepository } from "../../../plan/subtask-kind";
import { preload } from "../../kit/preload";

// Preloaded, since an example has these sections and examples open offline.
const sectionsModule = preload(() => import("./CodingSections"));
const CodingSections = lazy(async () => ({ default: (await sectionsModule()).CodingSections }));

/** Loads the sections about work in a repository, which most plans never need. Without a subtask, they are the plan's. */
export function CodingSlot({ state, subtask }: { state: PlanState; subtask?: Subtask }) {
  if (isWatched(state) || !(subtask ? worksInRepository(subtask) : isCodingPlan(state.plan))) return null;
  return (
    <Suspense>
      <CodingSections state={state} subtask={subtask} />
    </Suspense>
  );
}
