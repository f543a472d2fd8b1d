import * as z from "zod";
import { event, figure, prompt, target, text } from "./event-fields";

/** What happens to an execution while it calls a model. */
export const CALL_EVENTS = [
  // `tokens` is the full size of a prompt that is stored without its long documents.
  event("asked", { target, model: text, prompt, tokens: figure.optional() }),
  event("notes-taken", { target, note: z.object({ key: text, title: text, text }) }),
  // A call failed and will be retried.
  event("set-back", { target, message: text, waitMs: figure.optional() }),
  // A worker on another machine has taken a part of the work.
  event("worker-assigned", { target, worker: text }),
  // The execution was cancelled, by Stop or by an edit.
  event("released", { target }),
] as const;
