import { Download, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { joinTranslated, t, translate } from "../../../base/i18n";
import { quote } from "../../../base/text";
import { moveToDisk } from "../../../browser/move-check";
import { type MoveState, moveState } from "../../../browser/move-state";
import { allowDestination, eraseFromBrowser } from "../../../browser/move-to-disk";
import type { PlanSummary } from "../../../library/plan-summary";
import { shownTitleOf } from "../../../plan/schema";
import { Button, IconButton } from "../../kit/Button";
import { Notice } from "../../kit/Notice";
import { showError } from "../../kit/toast";
import { ConfirmErase } from "./ConfirmErase";
import { downloadFromBrowser } from "./downloads";

/** What became of the plans that an earlier release kept in this browser. */
export function MoveNotice() {
  const { left, stuck, offered, moved } = useStore(moveState);
  return (
    <>
      {left > 0 && <Notice tone="info">{t("Copying this browser's plans to disk…")}</Notice>}
      {moved && left === 0 && (
        <Notice tone="success" onDismiss={() => moveState.setState({ moved: undefined })}>
          {describeMove(moved)}
        </Notice>
      )}
      {offered && (
        <Notice tone="info" onDismiss={() => moveState.setState({ offered: undefined })}>
          {t(
            "This browser still holds {count, plural, one {# plan} other {# plans}} from an earlier Planvas. This library, {folder}, is on another computer or account than before, so nothing was sent to it.",
            { count: offered.plans, folder: offered.folder },
          )}
          <div className="mt-2">
            <Button small onClick={() => allowDestination().then(() => moveToDisk(), showError)}>
              {t("Copy to this library")}
            </Button>
          </div>
        </Notice>
      )}
      {stuck.length > 0 && <StuckPlans stuck={stuck} />}
    </>
  );
}

function describeMove({ added, continued, copied, folder }: NonNullable<MoveState["moved"]>): string {
  return joinTranslated([
    added > 0 &&
      t(
        "{count, plural, one {# plan from this browser is} other {# plans from this browser are}} now in {folder}, for every browser and the command line.",
        { count: added, folder },
      ),
    continued > 0 &&
      t("Later work from this browser was added to {count, plural, one {# plan} other {# plans}}.", {
        count: continued,
      }),
    copied > 0 &&
      t(
        "{count, plural, one {# plan differs} other {# plans differ}} between this browser and the library, so both are kept: look for “(from browser)”.",
        { count: copied },
      ),
  ]);
}

function StuckPlans({ stuck }: Pick<MoveState, "stuck">) {
  const [erasing, setErasing] = useState<PlanSummary>();
  const erase = ({ key }: PlanSummary) => eraseFromBrowser(key).then(() => moveToDisk());
  return (
    <Notice tone="warning">
      {t(
        "{count, plural, one {# plan could not be copied to disk, and is} other {# plans could not be copied to disk, and are}} still in this browser.",
        { count: stuck.length },
      )}
      <ul aria-label={t("Plans that were not copied")} className="my-1.5 max-h-48 overflow-y-auto">
        {stuck.map(({ plan, reason }) => (
          <li key={plan.key} className="flex items-center gap-2">
            <p className="min-w-0 flex-1">
              <strong className="font-medium">{quote(shownTitleOf(plan))}:</strong> {translate(reason)}
            </p>
            <IconButton
              icon={Trash2}
              label={t("Delete {name} for good", { name: shownTitleOf(plan) })}
              onClick={() => setErasing(plan)}
            />
          </li>
        ))}
      </ul>
      <div className="flex flex-wrap gap-1.5">
        <Button small icon={RotateCw} onClick={() => moveToDisk()}>
          {t("Try again")}
        </Button>
        <Button
          small
          icon={Download}
          onClick={() => downloadFromBrowser(stuck.map(({ plan }) => plan)).catch(showError)}
        >
          {t("Download as a backup")}
        </Button>
      </div>
      {erasing && <ConfirmErase plans={[erasing]} erase={() => erase(erasing)} onClose={() => setErasing(undefined)} />}
    </Notice>
  );
}
