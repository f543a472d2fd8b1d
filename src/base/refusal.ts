import { joinMessages } from "./messages";

/** An expected error: the user's request cannot be carried out. The message gives the cause and can be shown as is. */
export class Refusal extends Error {
  override name = "Refusal";
}

/** Puts a sentence, such as "Cannot read plan.json.", before a `Refusal`'s message. Other errors are unchanged. */
export function prefixRefusal(sentence: string, cause: unknown): unknown {
  return cause instanceof Refusal ? new Refusal(joinMessages([sentence, cause.message]), { cause }) : cause;
}
