import { t } from "../../../../base/i18n";
import type { Plan } from "../../../../plan/schema";
import { planFrom } from "./draft";
import type { DRAFTS } from "./drafts";

/** The examples' text is a chunk of its own, as it is larger than the rest of the start page. */
export const loadDrafts = () => import("./drafts");

export interface Example {
  id: keyof typeof DRAFTS;
  title: string;
  /** What sets this example apart. */
  note: string;
}

/** One for each thing that Planvas is for. */
export const MAIN_EXAMPLES = {
  report: { id: "mortgage-report", title: t("Compare two mortgages"), note: t("A finished sample, in six sections") },
  table: { id: "feedback-sheet", title: t("Label customer feedback"), note: t("A finished sample, of 200 rows") },
  repository: { id: "risky-code-tests", title: t("Test the riskiest code"), note: t("Needs a coding agent to run") },
} satisfies Record<string, Example>;

export const OTHER_EXAMPLES: readonly Example[] = [
  { id: "vector-databases", title: t("Compare vector databases"), note: t("A finished sample") },
  { id: "code-review", title: t("Review a code change"), note: t("Paste your own code") },
  { id: "hangzhou-trip", title: t("Three days in Hangzhou"), note: t("A trip on a budget") },
  { id: "house-move", title: t("Move house"), note: t("Done by people") },
];

/** The same plan every time, so that a copy which nobody has changed can be recognised. */
export async function planOf(example: Example): Promise<Plan> {
  return planFrom((await loadDrafts()).DRAFTS[example.id](), example);
}
