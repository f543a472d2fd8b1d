import type { Editor } from "../../editor/editor";
import { editorStore } from "../../editor/editor-store";

export const [budgetViewOf, useBudgetView] = editorStore({ open: false });

/** Opens the spending and the budget, which `BudgetButton` renders even while its button is not shown. */
export function openBudget(editor: Editor): void {
  budgetViewOf(editor).setState({ open: true });
}
