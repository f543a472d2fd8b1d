import { type FormEvent, useState } from "react";
import { describeError } from "../../../base/text";
import type { Budget } from "../../../engine/journal/events";
import { allow } from "../../../engine/scheduler/actions";
import { type Editor, useEditor, useView } from "../../editor/editor";
import { runApproved } from "../run/run-commands";
import { type BudgetDraft, parseBudget, suggestedBudget, type Unit, waitsForBudget } from "./budget-draft";

async function applyBudget(editor: Editor, budget: Budget): Promise<void> {
  await allow(editor.live, { budget });
  // Resume without retrying failed subtasks, which would pay for them again.
  if (waitsForBudget(editor.live.state)) await runApproved(editor, () => false);
}

/** The budget form's state. Submitting it resumes a run that the budget had paused. */
export function useBudgetForm(onSet?: () => void) {
  const editor = useEditor();
  const state = useView((view) => view.state);
  const [edited, setEdited] = useState<Partial<BudgetDraft>>({});
  const [problem, setProblem] = useState<string>();
  const typed = { ...suggestedBudget(state), ...edited };
  return {
    typed,
    problem,
    field: (unit: Unit) => ({
      value: typed[unit],
      autoComplete: "off",
      spellCheck: false,
      onChange({ target }: { target: { value: string } }) {
        setEdited({ ...edited, [unit]: target.value });
        setProblem(undefined);
      },
    }),
    onSubmit(event: FormEvent) {
      event.preventDefault();
      try {
        const budget = parseBudget(typed, state);
        editor.perform(() => applyBudget(editor, budget));
        onSet?.();
      } catch (error) {
        setProblem(describeError(error));
      }
    },
  };
}
