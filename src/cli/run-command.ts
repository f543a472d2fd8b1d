import { writePlanJson } from "../formats/plan-json";
import { systemClock } from "../llm/clock";
import { writeWhole } from "../node/files";
import type { ModelFlags } from "../node/model-setup";
import { explain } from "../plan/problems";
import { Refusal } from "../plan/refusal";
import { count, quote } from "../plan/wording";
import { approve, endRun, reopen, startRun } from "../run/actions";
import { summedUp, withTrustedAnswer } from "../run/answer";
import { drive } from "../run/drive";
import type { Ending } from "../run/events";
import { type Journal, memoryJournal } from "../run/journal";
import { LivePlan } from "../run/live-plan";
import { needsModel } from "../run/standing";
import type { PlanState } from "../run/state";
import { progressOf, whatIsLeft } from "../run/what-is-left";
import { modelsFromFlags, noModel } from "./models";
import { deliverPlan, isFile, nameOf, type OutputFlag, readPlanFile } from "./plan-files";
import { showRun } from "./run-progress";
import { EXIT, onInterrupt, say } from "./terminal";

export async function runCommand(file: string, flags: ModelFlags & OutputFlag & { concurrency?: number }) {
  const { plan, repairs } = await readPlanFile(file);
  if (repairs.length > 0) {
    const problems = repairs.slice(0, 20).map(({ problem }) => `  ${explain(problem, quote)}`);
    throw new Refusal(
      [`Cannot run ${nameOf(file)}.`, ...problems, "Edit it, or mend it with planvas convert."].join("\n"),
    );
  }
  const models = await modelsFromFlags(flags, flags.concurrency);
  if (!models && needsModel(plan)) throw noModel();

  const interrupt = onInterrupt();
  const journal = isFile(flags.output) ? await savingTo(flags.output, plan) : memoryJournal();
  const live = await LivePlan.create(journal, systemClock, withTrustedAnswer(plan));
  // Giving the command is the approval.
  await Promise.all([approve(live, live.state.plan), reopen(live), startRun(live)]);
  const stop = () => void endRun(live, "stopped");
  if (interrupt.aborted) stop();
  interrupt.addEventListener("abort", stop);

  const { onText, end } = showRun(live);
  const ending = await drive(live, { models, attended: false, onText }).finally(end);
  await deliverPlan(summedUp(live.state.plan), flags);
  say(summary(live.state, ending));
  if (ending.why === "finished") return EXIT.done;
  return interrupt.aborted ? EXIT.interrupted : EXIT.notDone;
}

/**
 * Writes the file at the start, to find a bad path before any call, and then with each outcome
 * before anything builds on it, so that a kill loses none.
 */
async function savingTo(path: string, first: PlanState["plan"]): Promise<Journal> {
  await writeWhole(path, writePlanJson(first));
  const journal = memoryJournal();
  return {
    ...journal,
    async append(length, entries, result) {
      if (entries.some(({ type }) => type === "accepted" || type === "failed")) {
        // The run goes on: the outcome is still in memory, and the last write has another way out.
        await writeWhole(path, writePlanJson(summedUp(result.plan))).catch((error: Error) => say(error.message));
      }
      return journal.append(length, entries, result);
    },
  };
}

function summary(state: PlanState, ending: Ending): string {
  const { done, total } = progressOf(state.plan);
  const { input, output, estimated } = state.usage;
  const tally = `${done.toLocaleString("en")} of ${count(total, "subtask")} done, ${estimated ? "about " : ""}${count(input + output, "token")}.`;
  if (ending.why === "finished") return `Finished: ${tally} The answer is the plan's "outcome".`;
  const cause =
    ending.why === "fault" ? ending.message : ending.why === "stopped" ? "It was stopped." : whatIsLeft(state);
  return `Not finished: ${tally} ${cause} Run the resulting plan to go on from here.`;
}
