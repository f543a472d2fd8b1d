import { t } from "../base/i18n";
import type { Subtask } from "./schema";

const SAMPLE_LABEL = `> ${t("A sample, written for this example. It did not come from a run.")}`;

export function isLabelledAsSample(text = ""): boolean {
  return text.startsWith(SAMPLE_LABEL);
}

/**
 * The outcome with a label if it is a sample, for exports that have no `sampleOutcome` field. The label is not stored
 * in the outcome itself, since a model that was given it might repeat it in a real outcome.
 */
export function labelledOutcome({ outcome, sampleOutcome }: Subtask): string | undefined {
  return sampleOutcome && outcome ? `${SAMPLE_LABEL}\n\n${outcome}` : outcome;
}
