import { count, quote } from "../../../base/text";
import { erasePlans } from "../../../browser/library";
import type { PlanSummary } from "../../../library/plan-summary";
import { titleOf } from "../../../plan/schema";
import { Button } from "../../kit/Button";
import { Modal } from "../../kit/Modal";
import { showError, showToast } from "../../kit/toast";

export interface EraseRequest {
  plans: readonly PlanSummary[];
  /** Why the plan cannot be moved to the bin instead. */
  because?: string;
  /** For plans that are not in the library. */
  erase?(plans: readonly PlanSummary[]): Promise<void>;
}

export function ConfirmErase({
  plans,
  because = "",
  erase = erasePlans,
  onClose,
}: EraseRequest & { onClose(erased: boolean): void }) {
  const [only] = plans;
  const what = only && plans.length === 1 ? quote(titleOf(only)) : count(plans.length, "plan");
  const confirm = async () => {
    await erase(plans);
    showToast({ text: `Deleted ${what} for good.` });
    onClose(true);
  };
  return (
    <Modal
      title={`Delete ${what} for good?`}
      description={`${because} Outcomes and history go too. Only a backup could bring them back.`}
      onClose={() => onClose(false)}
    >
      <div className="flex justify-end gap-2">
        <Button onClick={() => onClose(false)}>Cancel</Button>
        <Button className="text-failed" onClick={() => confirm().catch(showError)}>
          Delete for good
        </Button>
      </div>
    </Modal>
  );
}
