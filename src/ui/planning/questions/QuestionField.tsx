import { Check } from "lucide-react";
import { useId, useRef, useState } from "react";
import { t } from "../../../base/i18n";
import type { Question } from "../../../plan/questions";
import { oncePerDoubleClick } from "../../kit/double-click";
import { Form } from "../../kit/Form";
import { FrozenWhilePressed } from "../../kit/FrozenWhilePressed";

interface QuestionFieldProps extends Question {
  /** Resolves to whether the answer was saved. With `stays`, the question stays on screen. */
  onAnswer(answer: string, stays?: boolean): Promise<boolean>;
}

export function QuestionField({ question, options, assumed, answer, onAnswer }: QuestionFieldProps) {
  const id = useId();
  const [typed, setTyped] = useState("");
  const isSaving = useRef(false);
  const chosen = answer ?? assumed;
  const answerTyped = async (stays: boolean) => {
    // Enter moves the focus on, and that must not answer a second time.
    if (!typed.trim() || isSaving.current) return;
    isSaving.current = true;
    if (await onAnswer(typed, stays)) setTyped("");
    isSaving.current = false;
  };
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend id={id} dir="auto" className="mb-2 font-medium wrap-anywhere">
        {question}
      </legend>
      {/* Leaving the field adds its answer here, which would move whatever is being pressed. */}
      <FrozenWhilePressed>
        {[...new Set([...options, assumed, chosen])].map((option) => (
          <button
            key={option}
            type="button"
            dir="auto"
            aria-pressed={option === chosen}
            // The next question comes up under the pointer, so the second half of a double click must not count.
            onClick={oncePerDoubleClick(() => onAnswer(option))}
            className={`flex min-h-8 items-center justify-between gap-2 rounded-lg border px-2.5 py-1 text-start wrap-anywhere transition-colors ${option === answer ? "border-accent bg-accent/10 text-accent-ink" : "border-line-strong hover:bg-wash"}`}
          >
            <span>{option}</span>
            {option === answer && <Check className="size-3.5" />}
            {answer === undefined && option === assumed && (
              <span aria-hidden className="shrink-0 text-xs text-muted">
                {t("Assumed")}
              </span>
            )}
          </button>
        ))}
      </FrozenWhilePressed>
      <Form onSubmit={() => answerTyped(false)}>
        <input
          aria-label={t("Another answer")}
          aria-describedby={id}
          dir="auto"
          placeholder={t("Another answer…")}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onBlur={() => answerTyped(true)}
          className="field rounded-lg"
        />
      </Form>
    </fieldset>
  );
}
