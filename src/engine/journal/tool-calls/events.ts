import * as z from "zod";
import { event, flag, oneOf, optionalText, sources, text, texts, typed } from "../event-fields";
import type { Concern, RequestedCall } from "./calls";

const requestedCall = z.object({
  id: text,
  tool: text,
  input: z.looseObject({}),
  unreadable: optionalText,
  provider: optionalText,
  said: optionalText,
});
const call = { target: text, id: text };

export const TOOL_EVENTS = [
  event("tools-requested", { target: text, calls: z.array(typed<RequestedCall>(requestedCall)) }),
  // The subtask is suspended, and frees its slot, until the user has answered.
  event("tool-asked", { ...call, repeats: flag, concern: oneOf<Concern>().optional() }),
  event("tool-decided", { ...call, allowed: z.boolean(), note: optionalText }),
  // The user has answered, and the subtask has a slot again.
  event("tools-resumed", { target: text }),
  // Stored before the call is made, so that after a crash the journal shows which calls may have had an effect.
  event("tool-started", call),
  // `denied` means that it failed because the user had already denied the same call.
  event("tool-returned", {
    ...call,
    result: text,
    failed: flag,
    denied: flag,
    reused: flag,
    sources,
    caveats: texts.optional(),
  }),
  // The call timed out or its server died. One that is running when its subtask is released gets no such entry.
  event("tool-lost", { ...call, result: text }),
] as const;

export type ToolEvent = z.infer<(typeof TOOL_EVENTS)[number]>;
