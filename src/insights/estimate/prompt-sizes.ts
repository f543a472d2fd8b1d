import { memo } from "../../base/memo";
import { sum } from "../../base/statistics";
import {
  documentsRead,
  MAX_PASSAGES,
  materialFor,
  outcomesFor,
  writesFrame,
} from "../../engine/executors/model/executor-material";
import { executorPrompt } from "../../engine/executors/model/executor-prompt";
import { inputsOf } from "../../engine/journal/fingerprint";
import { PASSAGE_TOKENS } from "../../engine/reading/passages";
import { totalTokens } from "../../engine/reading/prompt-section";
import { writesAnswer } from "../../engine/status/answer";
import { statusOf } from "../../engine/status/subtask-status";
import { estimateTokens, promptTokens } from "../../llm/prompt";
import type { AttachedDocument } from "../../plan/background";
import { forEachOf } from "../../plan/for-each";
import type { Plan, Subtask } from "../../plan/schema";
import type { ModelInfo } from "./role-models";

/** The tag and title around each outcome. */
const TAG_TOKENS = 12;

const instructionTokens = memo((subtask: Subtask) => {
  const { name, description, expectedOutcome, persona, inScope, outOfScope, mustInclude, tools } = subtask;
  return estimateTokens(
    [name, description, expectedOutcome, persona, inScope, outOfScope, mustInclude, tools].join(""),
  );
});
const outcomeTokens = memo(({ outcome = "" }: Subtask) => estimateTokens(outcome));
const documentTokens = memo(({ text }: AttachedDocument) => estimateTokens(text));

/** The parts of a prompt's size that are known now, which excludes outcomes that are not written yet. */
interface PromptSize {
  /** Without any material. */
  frame: number;
  /** The required material, which is sent whole or as notes. */
  required: number;
  /** The outcomes that are included only if there is room. */
  optional: number;
  /** The subtasks whose outcomes are required but not written yet. */
  awaited: Subtask[];
}

/** Returns a function that sizes a subtask's prompt, or the merge's if it is given no subtask. */
export function promptSizes(plan: Plan): (subtask: Subtask | undefined, modelInfo: ModelInfo) => PromptSize {
  const blank: Subtask = { id: "", name: "", dependsOn: [], state: "TODO" };
  const assignment = { plan, subtask: blank, writesAnswer: false, feedback: [], now: 0 };
  const frameOf = (short: boolean) => promptTokens(executorPrompt({ ...assignment, short }, []));
  const frames = { full: frameOf(false), short: frameOf(true) };
  const inputs = new Map(Object.entries(plan.inputs ?? {}).map(([name, text]) => [name, estimateTokens(text)]));
  const isSettled = (other: Subtask) => statusOf(plan, other).settled;
  const ofOutcomes = (subtasks: readonly Subtask[]) =>
    sum(subtasks.map((other) => TAG_TOKENS + (isSettled(other) ? outcomeTokens(other) : 0)));

  return (subtask, { small }) => {
    const form = small ? "short" : "full";
    const recipient = { plan, subtask, writesAnswer: !subtask || writesAnswer(plan, subtask) };
    const { required, optional } = outcomesFor(recipient);
    if (writesFrame(recipient)) {
      // This call sees only the first rows of a table.
      const awaited = required.filter((other) => !isSettled(other) && !forEachOf(other));
      const known = materialFor(recipient).filter((_, index) => !awaited.includes(required[index] as Subtask));
      return { frame: frames[form], required: totalTokens(known), optional: 0, awaited };
    }
    const given = subtask ? inputsOf(plan, subtask).map(([name]) => TAG_TOKENS + (inputs.get(name) ?? 0)) : [];
    const whole = sum(documentsRead(recipient, "whole").map(documentTokens));
    const searched = sum(documentsRead(recipient, "search").map(documentTokens));
    return {
      frame: frames[form] + (subtask ? instructionTokens(subtask) : 0),
      required: ofOutcomes(required) + sum(given) + whole + Math.min(searched, MAX_PASSAGES[form] * PASSAGE_TOKENS),
      optional: ofOutcomes(optional),
      awaited: required.filter((other) => !isSettled(other)),
    };
  };
}
