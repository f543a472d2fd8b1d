import { singleLine } from "../../base/text";
import { assumptionFor, MAX_QUESTIONS, type Question } from "../../plan/questions";
import { isRecord } from "../../plan/schema";
import { hasSameWords } from "../../plan/words";
import { asList, asText, asTexts, field } from "./loose-fields";
import type { Fields } from "./loose-reply";

const MAX_OPTIONS = 5;
const MAX_ASSUMPTIONS = 3;

/** A plan reply's questions and assumptions. What each question assumed is an assumption too, so every subtask is told. */
export function questionsIn(plan: Fields): { questions?: Question[]; assumptions?: string[] } {
  const questions = asList(field(plan, "questions"))
    .filter(isRecord)
    .flatMap(questionFrom)
    .filter(({ question }, index, all) => all.findIndex((other) => other.question === question) === index)
    .slice(0, MAX_QUESTIONS);
  // A second copy would go on saying the old thing once the question is answered.
  const others = (asTexts(field(plan, "assumptions")) ?? []).filter(
    (line) => !questions.some((question) => repeats(line, question)),
  );
  return {
    questions: questions.length > 0 ? questions : undefined,
    assumptions: asTexts([...questions.map(assumptionFor), ...others.slice(0, MAX_ASSUMPTIONS)]),
  };
}

function repeats(line: string, { question, assumed }: Question): boolean {
  const isPhrase = assumed.includes(" ");
  return (
    line.startsWith(question) ||
    hasSameWords(line, assumed) ||
    (isPhrase && line.toLowerCase().includes(assumed.toLowerCase()))
  );
}

/** A question is dropped if it does not say what the plan was made on. */
function questionFrom(record: Fields): Question[] {
  const question = singleLine(asText(field(record, "question", "text")) ?? "");
  const offered = (asTexts(field(record, "options", "choices")) ?? []).map(singleLine).slice(0, MAX_OPTIONS);
  const stated = singleLine(asText(field(record, "assumed", "assumption", "assumedanswer", "default")) ?? "");
  if (!question || !stated) return [];
  const assumed = offered.find((option) => hasSameWords(option, stated)) ?? stated;
  return [{ question, options: offered.includes(assumed) ? offered : [assumed, ...offered], assumed }];
}
