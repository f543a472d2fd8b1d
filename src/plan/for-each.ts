import * as z from "zod";
import { memo } from "../base/memo";
import { isRecord, type Subtask } from "./schema";

export const MAX_ITEMS = 10_000;

const forEachSchema = z.object({
  /** The name of an attached table or of an input, or the id of a dependency whose outcome is a list or a table. */
  of: z.union([z.string(), z.number().transform(String)]),
  /** The columns that the model fills in for each item. */
  columns: z.union([z.array(z.string()), z.string().transform((one) => [one])]).default([]),
});

/** Makes a subtask run once for each row of a table or item of a list. */
export type ForEach = z.output<typeof forEachSchema>;

const parse = memo((value: object) => forEachSchema.safeParse(value).data);

export function forEachOf({ forEach }: Pick<Subtask, "forEach">): ForEach | undefined {
  return isRecord(forEach) ? parse(forEach) : undefined;
}
