import { useRef, useState } from "react";
import { t, tc } from "../../../base/i18n";
import { answerQuestion, closeQuestions, openQuestions, revisionForAnswers } from "../../../plan/questions";
import type { Plan } from "../../../plan/schema";
import { type Editor, useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { Section } from "../../views/inspector/fields";
import { sendMessage } from "../revise/send-message";
import { useThenFocusBar } from "../revise/use-focus-request";
import { QuestionField } from "./QuestionField";

/** The planner's questions about a vague goal, one at a time. Nothing waits for them. */
export function PlanQuestions({ plan, hasRun }: { plan: Plan; hasRun: boolean }) {
  const editor = useEditor();
  const thenFocusBar = useThenFocusBar();
  const heading = useRef<HTMLHeadingElement>(null);
  const [chosenIndex, setChosenIndex] = useState<number>();
  const [answeredSinceRun, setAnsweredSinceRun] = useState(false);
  const questions = openQuestions(plan);
  if (questions.length === 0) return null;

  const total = questions.length;
  const unanswered = questions.findIndex(({ answer }) => answer === undefined);
  const index = Math.min(chosenIndex ?? (unanswered < 0 ? total : unanswered), total);
  const question = questions[index];
  // Whoever runs the plan has taken it as it is, with the answers given so far.
  const isSettled = hasRun && !answeredSinceRun;
  if (isSettled && !question) return null;
  const isChanged = !isSettled && revisionForAnswers(plan) !== undefined;
  /** Without an index, goes to the first question that has no answer. */
  const goTo = (next?: number) => {
    setChosenIndex(next);
    // The pressed control goes with its question.
    heading.current?.focus();
  };
  const answer = async (text: string, stays = false) => {
    setAnsweredSinceRun(hasRun);
    if (stays) setChosenIndex(index);
    const saved = question !== undefined && (await editor.edit(answerQuestion(question.question, text)));
    if (saved && !stays) goTo(question.answer === undefined ? undefined : index + 1);
    return saved;
  };
  // Closing the questions would also take away the offer to revise.
  const skip = () => (question && isChanged ? goTo(total) : editor.perform(close));

  return (
    <Section>
      <div className="-my-1 -mr-2 flex items-center">
        <h3 ref={heading} tabIndex={-1} aria-live="polite" className="caption mr-auto outline-none">
          {!question
            ? t("Your answers")
            : total > 1
              ? t("Question {number} of {total}", { number: index + 1, total })
              : t("Question")}
        </h3>
        {index > 0 && (
          <Button small tone="quiet" aria-label={t("Back to the previous question")} onClick={() => goTo(index - 1)}>
            {tc("question", "Back")}
          </Button>
        )}
        <Button small tone="quiet" onClick={skip}>
          {question ? t("Skip questions") : t("Close questions")}
        </Button>
      </div>
      {question && <QuestionField key={question.question} {...question} onAnswer={answer} />}
      {(isChanged || !question) && (
        <p role="status" className="text-xs text-muted">
          {isChanged
            ? t("Every subtask will be told your answers, but the plan was made without them.")
            : t("The plan already fits your answers.")}
        </p>
      )}
      {isChanged && (
        <Button small className="self-start" onClick={thenFocusBar(revise)}>
          {t("Revise the plan to match")}
        </Button>
      )}
    </Section>
  );
}

async function close(editor: Editor): Promise<void> {
  const [first] = editor.plan.subtasks;
  // The button goes with the questions, and the focus would be lost with it.
  if ((await editor.edit(closeQuestions)) && first) editor.camera?.focus(first.id);
}

function revise(editor: Editor): unknown {
  const text = revisionForAnswers(editor.plan);
  return text && sendMessage(editor, { kind: "instruction", text });
}
