import * as z from "zod";

/** Data that the provider sent with a call and requires back unchanged when the subtask continues. */
const echoSchema = z.object({
  reasoning: z.string().optional(),
  extra: z.unknown().optional(),
  fields: z.record(z.string(), z.unknown()).optional(),
  thinking: z.string().optional(),
  items: z.array(z.record(z.string(), z.unknown())).optional(),
});

const callSchema = z.object({
  id: z.string(),
  round: z.number(),
  tool: z.string(),
  input: z.record(z.string(), z.unknown()),
  // Pending calls are never saved, so a file cannot request a call or grant consent to one.
  status: z.enum(["returned", "failed", "denied", "unknown"]),
  result: z.string().optional(),
  sources: z.array(z.object({ title: z.string(), url: z.string().optional() })).optional(),
  caveats: z.array(z.string()).optional(),
  said: z.string().optional(),
  echo: echoSchema.optional(),
  requestedAt: z.string(),
  repeated: z.boolean().optional(),
});

/** Tool calls as saved in a plan file: those of an unfinished subtask, and any whose effect is unknown. */
export const savedToolCallsSchema = z.object({
  fingerprint: z.string(),
  rounds: z.number(),
  calls: z.array(callSchema),
});

export type SavedToolCalls = z.output<typeof savedToolCallsSchema>;

interface CallHolder {
  toolCallsSoFar?: SavedToolCalls;
}

/** The calls that a plan file holds for a subtask and for its items. */
export function savedCallsOf(subtask: CallHolder & { itemResults?: readonly CallHolder[] }): SavedToolCalls["calls"] {
  return [subtask, ...(subtask.itemResults ?? [])].flatMap(({ toolCallsSoFar }) => toolCallsSoFar?.calls ?? []);
}
