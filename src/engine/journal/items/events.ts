import * as z from "zod";
import { CALL_EVENTS } from "../call-events";
import { event, optionalText, sources, text, texts } from "../event-fields";
import { TOOL_EVENTS } from "../tool-calls/events";

/** An item records the same steps as a subtask does. */
const itemStep = z.discriminatedUnion("type", [...CALL_EVENTS, ...TOOL_EVENTS]);
export type ItemStep = z.infer<typeof itemStep>;

const item = { target: text, key: text };

export const ITEM_EVENTS = [
  event("item-started", { ...item, index: z.int() }),
  event("item-step", { ...item, step: itemStep }),
  // It has `cells` if it is done, and otherwise the `reason` why it failed.
  event("item-ended", { ...item, cells: texts.optional(), reason: optionalText, sources, caveats: texts.optional() }),
  // The user wants this item done again, and the others left as they are.
  event("item-reopened", item),
] as const;

export type ItemEvent = z.infer<(typeof ITEM_EVENTS)[number]>;
