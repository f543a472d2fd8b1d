import type { Plan } from "../../../../plan/schema";
import { planFrom } from "./draft";
import type { DRAFTS } from "./drafts";

// A separate chunk, which the gallery fetches once the goal box is up, to keep the start-up script within its size limit.
const draftsModule = () => import("./drafts");

export interface Example {
  id: keyof typeof DRAFTS;
  title: string;
  /** What sets this example apart. */
  note: string;
  /** The language of its title, if that is not English. */
  lang?: string;
}

export const EXAMPLES: readonly Example[] = [
  { id: "vector-databases", title: "Compare vector databases", note: "Comes finished" },
  { id: "mortgage-report", title: "Write a long report", note: "4,000 words, finished" },
  { id: "feedback-sheet", title: "Add columns to a sheet", note: "200 rows, finished" },
  { id: "code-review", title: "Review a code change", note: "Paste your own code" },
  { id: "hangzhou-trip", title: "杭州三日游", note: "A trip, in Chinese", lang: "zh" },
  { id: "house-move", title: "Move house", note: "Done by people" },
];

/** The same plan every time, so that a copy which nobody has changed can be recognised. */
export async function planOf(example: Example): Promise<Plan> {
  const draft = (await draftsModule()).DRAFTS[example.id];
  return planFrom(draft, example, await draft.loadAnswer?.());
}

/** Enough of the plan to draw its tile, without loading a long answer. */
export async function previewOf(example: Example): Promise<Plan> {
  const draft = (await draftsModule()).DRAFTS[example.id];
  const plan = planFrom(draft, example);
  return draft.loadAnswer
    ? { ...plan, subtasks: plan.subtasks.map((subtask) => ({ ...subtask, state: "DONE" })) }
    : plan;
}
