import { msg } from "../base/messages";
import { ModelFault } from "./fault";
import type { Model, Question } from "./model";
import { addUsage, type Message, NO_USAGE, type Usage } from "./prompt";
import type { Reply } from "./stream-reply";

/** A parsed reply, or a sentence that tells the model and the user why it could not be parsed. */
export type Parsed<Value> = { value: Value } | { problem: string };

export interface JsonQuestion<Value> extends Pick<Question, "signal" | "onText" | "onSetback"> {
  /** `correction` is empty on the first attempt, and afterwards says what was wrong with the previous reply. */
  messages(correction: string, room: number): Message[];
  json: NonNullable<Question["json"]>;
  read(reply: Reply): Parsed<Value>;
}

const MAX_ATTEMPTS = 3;

/** Asks again until a reply parses, telling the model what was wrong each time. */
export async function askForJson<Value>(
  model: Model,
  { messages, read, ...question }: JsonQuestion<Value>,
): Promise<{ value: Value; usage: Usage }> {
  let usage = NO_USAGE;
  let correction = "";
  for (let attempt = 1; ; attempt++) {
    const prompt = (room: number) => ({ messages: messages(correction, room) });
    const reply = await model.ask({ ...question, prompt, repair: attempt > 1 });
    usage = addUsage(usage, reply.usage);
    const result = read(reply);
    if ("value" in result) return { value: result.value, usage };
    if (attempt === MAX_ATTEMPTS) {
      throw new ModelFault(
        "unreadable",
        msg(
          "{kind, select, plan {The model gave no usable plan in {tries} tries.} other {The model gave no usable reply in {tries} tries.}} {problem} Try again, or use a stronger model.",
          { kind: question.json.name, tries: MAX_ATTEMPTS, problem: result.problem },
        ),
      );
    }
    question.onSetback?.(msg("{problem} Asking again.", { problem: result.problem }));
    // The bad reply is not shown back: small models then copy it, or return it with its fields blank.
    correction = `Your last reply could not be used. ${result.problem} Write the whole JSON afresh.`;
  }
}
