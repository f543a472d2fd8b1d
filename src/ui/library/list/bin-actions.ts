import { create } from "zustand";
import { joinTranslated, t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { deletePlan, restorePlan } from "../../../browser/library";
import { describeStorageError } from "../../../browser/storage-errors";
import type { PlanSummary } from "../../../library/plan-summary";
import { shownTitleOf } from "../../../plan/schema";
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
      showToast({ text: t("Restored {name}.", { name: quote(shownTitleOf(plan)) }) });
      focusList();
    },
    (cause: unknown) =>
      showError(
        t("{name} stays in the bin: {cause}.", { name: quote(shownTitleOf(plan)), cause: describeStorageError(cause) }),
      ),
  );
}

export function moveToBin(plan: PlanSummary): Promise<void> {
  return deletePlan(plan.key).then(
    () => {
      const moved = t("Moved {name} to the bin.", { name: quote(shownTitleOf(plan)) });
      const told = plan.agent && !plan.agent.closed && t("Its agent is told to stop.");
      const actions = [{ label: t("Restore"), run: () => restore(plan) }];
      showToast({ text: joinTranslated([moved, told]), actions });
      focusList();
    },
    // Moving to the bin also needs storage space, so offer permanent deletion as a way to free some.
    (cause: unknown) =>
      askToErase({
        plans: [plan],
        because: t("It cannot go to the bin: {cause}.", { cause: describeStorageError(cause) }),
      }),
  );
}
