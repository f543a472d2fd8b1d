import * as z from "zod";
import type { Plan } from "../../../plan/schema";
import { optionalText, text } from "../../journal/event-fields";
import { digest } from "../../journal/fingerprint";

const commandRole = z.enum(["setup", "command", "check"]);

export const transcriptUpdateSchema = z.discriminatedUnion("type", [
  // A stage of the job, in Planvas's words.
  z.object({ type: z.literal("step"), text }),
  z.object({ type: z.literal("prompt"), text }),
  // A piece of text. It continues the previous update if that has the same type.
  z.object({ type: z.literal(["message", "thought"]), text }),
  // Updates with the same `id` are one call, and each field that is present replaces the earlier value.
  z.object({
    type: z.literal("tool"),
    id: text,
    title: optionalText,
    kind: optionalText,
    status: z.enum(["pending", "in_progress", "completed", "failed"]).optional(),
    input: optionalText,
    output: optionalText,
  }),
  // The agent's own list of things to do, which replaces the previous one.
  z.object({ type: z.literal("todo"), entries: z.array(z.object({ text, status: text })) }),
  z.object({ type: z.literal("command"), role: commandRole, command: text }),
  // These two belong to the latest `command`.
  z.object({ type: z.literal("output"), text }),
  z.object({ type: z.literal("exit"), exitCode: z.number().nullable(), problem: optionalText }),
]);

/** One line of a transcript: what an agent or a command did. Transcripts are files, and never enter the journal. */
export type TranscriptUpdate = z.infer<typeof transcriptUpdateSchema>;

export type CommandRole = z.infer<typeof commandRole>;

/** Every transcript of a plan has a name that starts with this. */
export function transcriptPrefix({ id }: Pick<Plan, "id">): string {
  return `${digest(id)}-`;
}
