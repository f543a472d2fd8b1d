import { ModelFault } from "./fault";
import type { Model, Question } from "./model";
import { addUsage, type Message, NO_USAGE, type Usage } from "./prompt";
import type { Reply } from "./stream-reply";

/** What a reply was read as, or the sentence that tells the model and the user why it could not be. */
export type Read<Value> = { value: Value } | { problem: string };

export interface JsonQuestion<Value> extends Pick<Question, "signal" | "onText" | "onSetback"> {
  messages: Message[];
  json: NonNullable<Question["json"]>;
  read(reply: Reply): Read<Value>;
}

const ASKINGS = 3;
/** A runaway reply is not shown back in full: it would fill the context and invite the same again. */
const LONGEST_ECHO = 6000;

/** Asks until a reply can be read, naming the problem each time. */
export async function askForJson<Value>(
  model: Model,
  { messages, read, ...question }: JsonQuestion<Value>,
): Promise<{ value: Value; usage: Usage }> {
  let usage = NO_USAGE;
  let correction: Message[] = [];
  for (let asking = 1; ; asking++) {
    const reply = await model.ask({ ...question, prompt: () => ({ messages: [...messages, ...correction] }) });
    usage = addUsage(usage, reply.usage);
    const result = read(reply);
    if ("value" in result) return { value: result.value, usage };
    if (asking === ASKINGS) {
      throw new ModelFault(
        "unreadable",
        `The model gave no usable ${question.json.name} in ${ASKINGS} tries. ${result.problem} Try again, or use a stronger model.`,
      );
    }
    question.onSetback?.(`${result.problem} Asking again.`);
    const echo = reply.cutOff || reply.text === "" || reply.text.length > LONGEST_ECHO ? "(left out)" : reply.text;
    correction = [
      { role: "assistant", content: echo },
      { role: "user", content: `That reply cannot be used. ${result.problem} Send the whole JSON again, corrected.` },
    ];
  }
}
