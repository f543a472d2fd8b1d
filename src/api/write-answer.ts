import * as z from "zod";
import { initialState } from "../engine/journal/state";
import { withTrustedAnswer } from "../engine/status/answer";
import { answerFile } from "../node/answer-file";
import { ANSWER_FORMATS } from "../sharing/answer-formats";
import { currentAnswerToSave } from "../sharing/answer-to-save";
import { checkOptions, text } from "./options";
import { toEnginePlan } from "./plans";
import type { AnswerFile, AnswerOptions, PlanSource } from "./public";

const optionsSchema = z
  .strictObject(
    { to: z.enum(ANSWER_FORMATS, { error: `must be one of ${ANSWER_FORMATS.join(", ")}` }), subtask: text },
    { error: "must be an object" },
  )
  .partial();

export async function writeAnswer(source: PlanSource, options: AnswerOptions = {}): Promise<AnswerFile> {
  checkOptions(options, optionsSchema);
  const plan = withTrustedAnswer(toEnginePlan(source, "read the answer of"));
  const answer = currentAnswerToSave(initialState(plan), options.subtask);
  const { bytes, notes } = await answerFile(answer, options.to ?? "markdown");
  return { bytes, caveats: [...answer.caveats, ...notes] };
}
