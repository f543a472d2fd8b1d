import { Check } from "lucide-react";
import { useId, useState } from "react";
import { count } from "../../../base/text";
import {
  answerQuestion,
  closeQuestions,
  openQuestions,
  type Question,
  revisionForAnswers,
} from "../../../plan/questions";
import type { Plan } from "../../../plan/schema";
import { type Editor, useEditor, useView } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { FrozenWhilePressed } from "../../kit/FrozenWhilePressed";
import { Notice } from "../../kit/Notice";
import { Section } from "../../views/inspector/fields";
import { sendMessage } from "../revise/send-message";
import { useThenFocusBar } from "../revise/use-focus-request";

/** The planner's questions about a vague goal. Nothing waits for them. */
export function PlanQuestions({ plan }: { plan: Plan }) {
  const editor = useEditor();
  const thenFocusBar = useThenFocusBar();
  const questions = openQuestions(plan);
  if (questions.length === 0) return null;
  const isUntouched = questions.every(({ answer }) => answer === undefined);
  const isChanged = revisionForAnswers(plan) !== undefined;
  return (
    <Section>
      <div className="flex items-center justify-between">
        <h3 className="caption">Questions</h3>
        <Button small tone="quiet" className="-my-1 -mr-2" onClick={() => editor.perform(close)}>
          {isUntouched ? "Skip questions" : "Close questions"}
        </Button>
      </div>
      {questions.map((question) => (
        <QuestionField key={question.question} {...question} />
      ))}
      <p role="status" className="text-xs text-muted">
        {isChanged
          ? "Every subtask is told your answers. The subtasks themselves were planned without them."
          : "The plan assumes the ticked answers."}
      </p>
      {isChanged && (
        <Button small className="self-start" onClick={thenFocusBar(revise)}>
          Revise the plan to match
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

function QuestionField({ question, options, assumed, answer = assumed }: Question) {
  const editor = useEditor();
  const id = useId();
  const [typed, setTyped] = useState("");
  const choose = (chosen: string) => editor.edit(answerQuestion(question, chosen));
  const chooseTyped = async () => {
    if (typed.trim() && (await choose(typed))) setTyped("");
  };
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend id={id} dir="auto" className="mb-1.5 font-medium wrap-anywhere">
        {question}
      </legend>
      {/* Leaving the field adds its answer here, which would move whatever is being pressed. */}
      <FrozenWhilePressed>
        {[...new Set([...options, assumed, answer])].map((option) => (
          <button
            key={option}
            type="button"
            dir="auto"
            aria-pressed={option === answer}
            onClick={() => void choose(option)}
            className="flex min-h-7 items-center justify-between gap-2 rounded-lg border border-line-strong px-2.5 py-1 text-start text-xs font-medium wrap-anywhere transition-colors hover:bg-wash aria-pressed:border-accent aria-pressed:bg-accent/10 aria-pressed:text-accent-ink"
          >
            {option}
            {option === answer && <Check className="size-3.5 shrink-0" />}
          </button>
        ))}
      </FrozenWhilePressed>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void chooseTyped();
        }}
      >
        <input
          aria-label="Another answer"
          aria-describedby={id}
          dir="auto"
          placeholder="Another answer…"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onBlur={chooseTyped}
          className="field h-7 px-2.5 py-0 text-xs"
        />
      </form>
    </fieldset>
  );
}

/** On a narrow screen the inspector is closed, so this says that there are questions in it. */
export function QuestionsNotice() {
  const editor = useEditor();
  const open = useView(({ state, panel }) =>
    state.run || panel !== "default" ? 0 : openQuestions(state.plan).filter(({ answer }) => !answer).length,
  );
  if (open === 0) return null;
  return (
    <div className="md:hidden">
      <Notice banner tone="info" actions={[{ label: "Show", onClick: () => editor.showPanel("inspector") }]}>
        The planner has {count(open, "question")}.
      </Notice>
    </div>
  );
}
