import { english } from "../base/format-message";
import { messageOf } from "../base/text";
import type { KnownTool } from "../engine/executors/model/tool-use/tool";
import type { CriticFinding } from "../engine/journal/finding";
import type { Models } from "../llm/model";
import type { Plan } from "../plan/schema";
import { askForCritique } from "../planning/checks/critic";
import { showProgress } from "./progress";
import { colourise, printStatus, stripControls } from "./terminal";

/** Returns the critic's findings. On failure or Ctrl-C, prints a message and returns undefined. */
export async function criticise(
  plan: Plan,
  { reviewer }: Models,
  signal: AbortSignal,
  tools: readonly KnownTool[],
): Promise<CriticFinding[] | undefined> {
  const progress = showProgress((spinner) => [
    `${colourise("blue", spinner)} Checking the plan with ${stripControls(reviewer.name)}`,
  ]);
  try {
    const { findings } = await askForCritique(plan, { model: reviewer, signal, tools, now: Date.now() }).finally(
      progress.end,
    );
    printStatus(
      english("The critic found {count, plural, =0 {nothing} one {# problem} other {# problems}}.", {
        count: findings.length,
      }),
    );
    return findings;
  } catch (error) {
    printStatus(signal.aborted ? "Stopped before the critic had finished." : `The critic failed. ${messageOf(error)}`);
    return undefined;
  }
}
