import * as z from "zod";
import { savedToolCallsSchema } from "./saved-tool-calls";

/** What is known of one item of a `forEach` subtask, as saved in a plan file. */
export const itemResultSchema = z.object({
  /** A digest of the item and of all else in its prompt. */
  key: z.string(),
  /** One for each column to fill in. Present once the item is done. */
  cells: z.array(z.string()).optional(),
  /** Why the item failed. */
  reason: z.string().optional(),
  sources: z.array(z.object({ title: z.string(), url: z.string().optional() })).optional(),
  caveats: z.array(z.string()).optional(),
  toolCallsSoFar: savedToolCallsSchema.optional(),
});

export type ItemResult = z.output<typeof itemResultSchema>;
