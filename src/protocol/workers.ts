import * as z from "zod";
import type { Message } from "../base/messages";
import type { WorkerWait } from "../llm/stream-reply";
import type { PlainError } from "../workers/job-outcome";
import type { CallReport, CallResult } from "../workers/model-call";

/** Only a server that was started with --temporal has these. */
export const WORKER_ROUTES = {
  /** A socket for one call to the workers' models. Closing it cancels the call. */
  call: "/api/workers/call",
  /** GET lists an `AgentView` for each agent that workers have: with `?repository=FOLDER`, in a clone of that. */
  agents: "/api/workers/agents",
} as const;

/** Only a run offers tools, and no run's call comes through the page. */
const callSchema = z.object({
  role: z.enum(["planner", "executor", "reviewer"]),
  prompt: z.strictObject({
    messages: z.array(z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() })),
  }),
  json: z.object({ name: z.string(), schema: z.record(z.string(), z.unknown()) }).optional(),
  room: z.number().nonnegative().optional(),
});

/** "call" comes first, and once. After "stop" the server still reports what the call has cost. */
export const callMessageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("call"), call: callSchema }),
  z.object({ type: z.literal("stop") }),
]);

export type CallMessage = z.infer<typeof callMessageSchema>;

/** The server closes the socket after "result" or "error". */
export type CallUpdate = { messages?: Message[] } & (
  | { type: "worker"; name: string }
  | { type: "waiting"; why?: WorkerWait }
  | { type: "report"; report: CallReport }
  | { type: "result"; result: CallResult }
  | { type: "error"; error: PlainError }
);
