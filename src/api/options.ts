import * as z from "zod";
import { Refusal } from "../base/refusal";
import { LENGTHS } from "../plan/length";
import { LIMITS } from "../plan/limits";
import { REVIEW_MODES } from "../plan/review-modes";
import { TOOL_KINDS } from "../plan/tool-kinds";

export const text = z.string({ error: "must be text" });
export const flag = z.boolean({ error: "must be true or false" });
const callback = z.custom((given) => typeof given === "function", { error: "must be a function" });
export const subtaskCount = z
  .int({ error: `must be a whole number from 1 to ${LIMITS.subtasks}` })
  .min(1)
  .max(LIMITS.subtasks);

/** All functions share one schema, so that a program can pass the same object to each. */
const optionsSchema = z
  .strictObject(
    {
      baseUrl: text,
      apiKey: text,
      model: text,
      plannerModel: text,
      executorModel: text,
      reviewerModel: text,
      embeddingModel: text,
      maxSubtasks: subtaskCount,
      explore: flag,
      documents: z
        .array(z.object({ name: text, text }, { error: "must have a name and a text" }), { error: "must be a list" })
        .readonly(),
      length: z.enum(LENGTHS, { error: `must be one of ${LENGTHS.join(", ")}` }),
      review: z.enum(REVIEW_MODES, { error: `must be one of ${REVIEW_MODES.join(", ")}` }),
      maxReplans: z.int({ error: "must be a whole number from 0" }).min(0),
      coverage: flag,
      split: flag,
      fresh: flag,
      budgetTokens: z.int({ error: "must be a whole number from 1" }).min(1),
      budgetDollars: z.number({ error: "must be a number above 0" }).positive(),
      concurrency: subtaskCount,
      tryRows: text,
      repo: text,
      agent: text,
      branch: text,
      check: text,
      setup: text,
      allow: z
        .array(z.enum(TOOL_KINDS, { error: `must be one of ${TOOL_KINDS.join(", ")}` }), { error: "must be a list" })
        .readonly(),
      taskFile: text,
      inputs: z.record(z.string(), text, { error: "must map names to texts" }),
      tools: z.array(z.unknown(), { error: "must be a list" }).readonly(),
      signal: z.instanceof(AbortSignal, { error: "must be an AbortSignal" }),
      onDownload: callback,
      onProgress: callback,
      onCheckpoint: callback,
    },
    { error: "must be an object" },
  )
  .partial();

export type Options = z.output<typeof optionsSchema>;

/** An unknown option is refused: if `baseURL` were ignored, the plan would go to some other endpoint. */
export function checkOptions(options: unknown, schema: z.ZodObject = optionsSchema): void {
  const [issue] = schema.safeParse(options).error?.issues ?? [];
  if (issue?.code === "unrecognized_keys") {
    const known = Object.keys(schema.shape).join(", ");
    throw new Refusal(`There is no option "${issue.keys[0]}". The options are ${known}.`);
  }
  if (issue)
    throw new Refusal(
      `${issue.path.length > 0 ? `The option ${issue.path.join(".")}` : "The options"} ${issue.message}.`,
    );
}
