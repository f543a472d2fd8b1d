import * as z from "zod";
import { memo } from "../base/memo";
import { joinMessages, msg } from "../base/messages";
import { singleLine } from "../base/text";
import { byUser, type Edit } from "./edits";
import type { Plan } from "./schema";

export const MAX_QUESTIONS = 3;

const questionSchema = z.object({
  question: z.string(),
  options: z.array(z.string()).default([]),
  assumed: z.string(),
  answer: z.string().optional(),
});

/** What the planner would ask about a vague goal. Until it has an `answer`, the plan goes on what was `assumed`. */
export type Question = z.output<typeof questionSchema>;

const NONE: Question[] = [];
const parse = memo((value: object) => z.array(questionSchema).safeParse(value).data ?? NONE);

export function questionsOf({ questions }: Pick<Plan, "questions">): Question[] {
  return Array.isArray(questions) ? parse(questions) : NONE;
}

/** A question's line among the plan's assumptions. An answer such as "Yes" means nothing without its question. */
export function assumptionFor({ question, assumed, answer = assumed }: Question): string {
  return singleLine(`${question} ${answer}`);
}

/** The questions with the answers that the assumptions now give, since those can be edited. One with no line there is over. */
export function openQuestions(plan: Plan): Question[] {
  return questionsOf(plan).flatMap((question) => {
    const asked = singleLine(question.question);
    const line = plan.assumptions?.find((text) => text.startsWith(asked));
    const answer = line?.slice(asked.length).trim();
    if (!answer) return [];
    return line === assumptionFor(question) ? question : { ...question, answer };
  });
}

/** Answers a question, and puts the answer in place of what was assumed or answered before. */
export function answerQuestion(asked: string, answer: string): Edit {
  return (plan) => {
    const was = questionsOf(plan).find(({ question }) => question === asked);
    if (!was) return byUser(msg("Answer a question"), []);
    const is = { ...was, answer: singleLine(answer) };
    const { assumptions: earlier = [] } = plan;
    // The line may have been edited since, but it still begins with the question.
    const place = earlier.findIndex((line) => line.startsWith(singleLine(asked)));
    const assumptions = place < 0 ? [...earlier, assumptionFor(is)] : earlier.with(place, assumptionFor(is));
    const questions = questionsOf(plan).map((other) => (other === was ? is : other));
    return byUser(msg("Answer a question"), [{ type: "set-plan", fields: { assumptions, questions } }]);
  };
}

/** Removes the questions. What was answered or assumed stays among the assumptions. */
export const closeQuestions: Edit = () =>
  byUser(msg("Close the questions"), [{ type: "set-plan", fields: { questions: null } }]);

/** One request for a revision that covers every answer which the planner did not assume, if there is any. */
export function revisionForAnswers(plan: Plan): string | undefined {
  const lines = openQuestions(plan)
    .filter(({ assumed, answer = assumed }) => answer !== assumed)
    .map((question) =>
      msg("- {answer} (You assumed: {assumed})", { answer: assumptionFor(question), assumed: question.assumed }),
    );
  return lines.length > 0
    ? joinMessages([msg("Change the subtasks that no longer fit my answers:"), ...lines], "\n")
    : undefined;
}
