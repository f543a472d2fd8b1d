import { Download, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { count, quote } from "../../../base/text";
import { moveToDisk } from "../../../browser/move-check";
import { type MoveState, moveState } from "../../../browser/move-state";
import { allowDestination, eraseFromBrowser } from "../../../browser/move-to-disk";
import type { PlanSummary } from "../../../library/plan-summary";
import { titleOf } from "../../../plan/schema";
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
      {left > 0 && <Notice tone="info">Copying this browser's plans to disk…</Notice>}
      {moved && left === 0 && (
        <Notice tone="success" onDismiss={() => moveState.setState({ moved: undefined })}>
          {describeMove(moved)}
        </Notice>
      )}
      {offered && (
        <Notice tone="info" onDismiss={() => moveState.setState({ offered: undefined })}>
          This browser still holds {count(offered.plans, "plan")} from an earlier Planvas. This library,{" "}
          {offered.folder}, is on another computer or account than before, so nothing was sent to it.
          <div className="mt-2">
            <Button small onClick={() => allowDestination().then(() => moveToDisk(), showError)}>
              Copy to this library
            </Button>
          </div>
        </Notice>
      )}
      {stuck.length > 0 && <StuckPlans stuck={stuck} />}
    </>
  );
}

function describeMove({ added, continued, copied, folder }: NonNullable<MoveState["moved"]>): string {
  return [
    added > 0 &&
      `${count(added, "plan from this browser is", "plans from this browser are")} now in ${folder}, for every browser and the command line.`,
    continued > 0 && `Later work from this browser was added to ${count(continued, "plan")}.`,
    copied > 0 &&
      `${count(copied, "plan differs", "plans differ")} between this browser and the library, so both are kept: look for “(from browser)”.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function StuckPlans({ stuck }: Pick<MoveState, "stuck">) {
  const [erasing, setErasing] = useState<PlanSummary>();
  const erase = ({ key }: PlanSummary) => eraseFromBrowser(key).then(() => moveToDisk());
  return (
    <Notice tone="warning">
      {count(stuck.length, "plan")} could not be copied to disk, and {stuck.length > 1 ? "are" : "is"} still in this
      browser.
      <ul aria-label="Plans that were not copied" className="my-1.5 max-h-48 overflow-y-auto">
        {stuck.map(({ plan, reason }) => (
          <li key={plan.key} className="flex items-center gap-2">
            <p className="min-w-0 flex-1">
              <strong className="font-medium">{quote(titleOf(plan))}:</strong> {reason}
            </p>
            <IconButton icon={Trash2} label={`Delete ${titleOf(plan)} for good`} onClick={() => setErasing(plan)} />
          </li>
        ))}
      </ul>
      <div className="flex flex-wrap gap-1.5">
        <Button small icon={RotateCw} onClick={() => moveToDisk()}>
          Try again
        </Button>
        <Button
          small
          icon={Download}
          onClick={() => downloadFromBrowser(stuck.map(({ plan }) => plan)).catch(showError)}
        >
          Download as a backup
        </Button>
      </div>
      {erasing && <ConfirmErase plans={[erasing]} erase={() => erase(erasing)} onClose={() => setErasing(undefined)} />}
    </Notice>
  );
}
