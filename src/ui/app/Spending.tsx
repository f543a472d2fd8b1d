import { budgetLimitMessage } from "../../engine/status/budget";
import { clickControl } from "../editor/controls";
import { type Editor, useView } from "../editor/editor";
import { editorStore } from "../editor/editor-store";
import { BudgetButton } from "../running/budget/BudgetButton";

const [spendingStoreOf, useSpending] = editorStore({ asked: false });

/** The budget opens from its button, which first has to be in the bar. */
export function openBudget(editor: Editor): Promise<void> {
  spendingStoreOf(editor).setState({ asked: true });
  return clickControl('[data-control="budget"]');
}

export function Spending() {
  const asked = useSpending((spending) => spending.asked);
  const spent = useView(({ state: { run, usage } }) => run !== undefined && usage.input + usage.output > 0);
  const atLimit = useView(({ state }) => Boolean(budgetLimitMessage(state)));
  return (asked || spent || atLimit) && <BudgetButton />;
}
