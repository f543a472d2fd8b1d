import { create } from "zustand";
import { quote } from "../../../base/text";
import { deletePlan, restorePlan } from "../../../browser/library";
import { describeStorageError } from "../../../browser/storage-errors";
import type { PlanSummary } from "../../../library/plan-summary";
import { titleOf } from "../../../plan/schema";
import { showError, showToast } from "../../kit/toast";
import type { EraseRequest } from "./ConfirmErase";

/** The element of the list that holds every plan. */
export const PLAN_LIST = "plan-list";

/** The plans that the user is being asked to delete for good. */
export const useEraseRequest = create<{ request?: EraseRequest }>(() => ({}));

export function askToErase(request: EraseRequest | undefined): void {
  useEraseRequest.setState({ request });
}

/** Removing a row would drop the focus, so the list takes it. */
export function focusList(): void {
  document.getElementById(PLAN_LIST)?.focus({ preventScroll: true });
}

export function restore(plan: PlanSummary): Promise<void> {
  return restorePlan(plan.key).then(
    () => {
      showToast({ text: `Restored ${quote(titleOf(plan))}.` });
      focusList();
    },
    (cause: unknown) => showError(`${quote(titleOf(plan))} stays in the bin: ${describeStorageError(cause)}.`),
  );
}

export function moveToBin(plan: PlanSummary): Promise<void> {
  return deletePlan(plan.key).then(
    () => {
      const told = plan.agent && !plan.agent.closed ? " Its agent is told to stop." : "";
      const actions = [{ label: "Restore", run: () => restore(plan) }];
      showToast({ text: `Moved ${quote(titleOf(plan))} to the bin.${told}`, actions });
      focusList();
    },
    // Moving to the bin also needs storage space, so offer permanent deletion as a way to free some.
    (cause: unknown) =>
      askToErase({ plans: [plan], because: `It cannot go to the bin: ${describeStorageError(cause)}.` }),
  );
}
