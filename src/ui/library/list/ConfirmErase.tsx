import { joinTranslated, t } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { erasePlans } from "../../../browser/library";
import type { PlanSummary } from "../../../library/plan-summary";
import { shownTitleOf } from "../../../plan/schema";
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
  because,
  erase = erasePlans,
  onClose,
}: EraseRequest & { onClose(erased: boolean): void }) {
  const [only] = plans;
  const name = only && plans.length === 1 ? quote(shownTitleOf(only)) : undefined;
  const count = plans.length;
  const confirm = async () => {
    await erase(plans);
    showToast({
      text: name
        ? t("Deleted {name} for good.", { name })
        : t("Deleted {count, plural, one {# plan} other {# plans}} for good.", { count }),
    });
    onClose(true);
  };
  return (
    <Modal
      title={
        name
          ? t("Delete {name} for good?", { name })
          : t("Delete {count, plural, one {# plan} other {# plans}} for good?", { count })
      }
      description={joinTranslated([because, t("Outcomes and history go too. Only a backup could bring them back.")])}
      onClose={() => onClose(false)}
    >
      <div className="flex justify-end gap-2">
        <Button onClick={() => onClose(false)}>{t("Cancel")}</Button>
        <Button className="text-failed" onClick={() => confirm().catch(showError)}>
          {t("Delete for good")}
        </Button>
      </div>
    </Modal>
  );
}
