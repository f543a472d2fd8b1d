import { msg } from "../base/messages";
import { Refusal } from "../base/refusal";

/** Reads PLANVAS_STALL_SECONDS, which is how long a model or an agent may be silent. */
export function readStallSeconds(text: string | undefined): number | undefined {
  if (!text) return undefined;
  const seconds = Number(text);
  if (seconds > 0 && seconds <= 86_400) return seconds;
  throw new Refusal(msg('PLANVAS_STALL_SECONDS must be a number of seconds, up to a day, not "{text}".', { text }));
}
