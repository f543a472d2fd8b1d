import * as z from "zod";

export const previousAnswerSchema = z.object({
  text: z.string(),
  finishedAt: z.string().optional(),
  caveats: z.array(z.string()).optional(),
  withheld: z.boolean().optional().describe("It may quote something that was since removed, so it is not exported."),
});

/** The answer that a fresh run set aside. The new answer is compared with it. */
export type PreviousAnswer = z.output<typeof previousAnswerSchema>;
