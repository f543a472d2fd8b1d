import { Refusal } from "../../base/refusal";
import { quote } from "../../base/text";
import { sectionEditOps } from "../../engine/executors/model/joined-answer";
import { answerFingerprint } from "../../engine/journal/fingerprint";
import { stripEchoedTag } from "../../engine/reading/prompt-section";
import { answerOf, answerWriter } from "../../engine/status/answer";
import { byModel, type Edit, setSubtaskOp } from "../../plan/edits";
import { applyOps, type Op } from "../../plan/ops";
import type { Plan } from "../../plan/schema";
import { type AskOptions, askAboutOutcomes } from "./ask-outcomes";

/** A range of the answer, with the answer's text at the time that it was selected. */
export interface Passage {
  answer: string;
  from: number;
  to: number;
}

const INSTRUCTIONS = `You rewrite one passage of a finished answer. The rest of the answer stays word for word, so yours must fit between its neighbours.
Reply with the new passage alone, in the same language and Markdown, with no preamble and no quotation marks around it.`;

/** Trims the range, so that the model cannot change the white space that joins the passage to the rest. */
export function passageOf(answer: string, { from, to }: Omit<Passage, "answer">): Passage {
  const text = answer.slice(from, to);
  return { answer, from: to - text.trimStart().length, to: from + text.trimEnd().length };
}

export function textOfPassage({ answer, from, to }: Passage): string {
  return answer.slice(from, to);
}

/** The model is asked for the passage alone, so it has no way to touch the rest. */
export async function redoPassage(
  plan: Plan,
  passage: Passage,
  instruction: string,
  options: AskOptions,
): Promise<string> {
  const request = `Rewrite the passage.\n${instruction.trim() || "Make it more accurate and clearer."}`;
  const sections = [`# The passage\n${textOfPassage(passage)}`, `# Your task\n${request}`];
  const task = `${request}\nThe passage: ${textOfPassage(passage)}`;
  const { text, cutOff } = await askAboutOutcomes(plan, { instructions: INSTRUCTIONS, sections, task }, options);
  if (cutOff) throw new Refusal("The model was cut off before the end of the passage. Choose a shorter one.");
  return stripEchoedTag(text).trim();
}

export function replacePassage({ answer, from, to }: Passage, text: string, instruction: string): Edit {
  return (plan) => {
    if (answerOf(plan) !== answer) throw new Refusal("The answer has changed since the passage was chosen.");
    const reason = `Rewrite a passage of the answer${instruction.trim() ? `: ${quote(instruction)}` : ""}`;
    const inSections = sectionEditOps(plan, { from, to }, text);
    const after = applyOps(plan, inSections).plan;
    const rewritten = answer.slice(0, from) + text + answer.slice(to);
    return byModel(reason, [...inSections, ...opsToSetAnswer(after, answer, rewritten)]);
  };
}

/** The answer may be stored on the last subtask, on the plan, or on both, which must then still agree. */
function opsToSetAnswer(plan: Plan, was: string, is: string): Op[] {
  const last = answerWriter(plan);
  const ops: Op[] = [];
  if (last?.outcome && was.endsWith(last.outcome)) {
    const label = was.slice(0, -last.outcome.length);
    ops.push(setSubtaskOp(last.id, { outcome: is.startsWith(label) ? is.slice(label.length) : is }));
  }
  const after = applyOps(plan, ops).plan;
  if (answerOf(after) !== is)
    ops.push({ type: "set-plan", fields: { outcome: is, fingerprint: answerFingerprint(after) } });
  return ops;
}
