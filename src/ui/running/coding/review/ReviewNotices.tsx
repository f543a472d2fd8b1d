import { lazy, Suspense, useEffect, useState } from "react";
import { t, tc, translate } from "../../../../base/i18n";
import { quote } from "../../../../base/text";
import { newId } from "../../../../browser/new-id";
import { addFixingSubtask } from "../../../../engine/executors/coding/fixing-subtask";
import type { CheckResult } from "../../../../engine/journal/coding/events";
import { MERGE } from "../../../../engine/journal/events";
import { awaitsReview } from "../../../../engine/status/coding-status";
import { failedDeliveryCheck, shownChangeOf } from "../../../../engine/status/shown-change";
import { storedChangeOf } from "../../../../plan/code-change";
import { isCodingPlan } from "../../../../plan/coding";
import { shownTitleOf } from "../../../../plan/schema";
import { addAndName } from "../../../editor/edit-commands";
import { useEditor, useView } from "../../../editor/editor";
import { Button } from "../../../kit/Button";
import { Notice } from "../../../kit/Notice";
import { rich } from "../../../kit/rich";
import { ProgramOutput } from "../../tool-calls/ProgramOutput";
import { Verbatim } from "../../tool-calls/Verbatim";
import { showDiff, useDiffStore } from "./review-commands";

const DiffDialog = lazy(async () => ({ default: (await import("./DiffDialog")).DiffDialog }));

/** What a coding plan's work needs from the user, and the diff that they have opened. */
export function ReviewNotices() {
  const isCoding = useView(({ state }) => isCodingPlan(state.plan));
  const failed = useView(({ state }) => failedDeliveryCheck(state));
  if (!isCoding) return null;
  return (
    <>
      {failed ? <FailedDelivery check={failed} /> : <AwaitingReview />}
      <OpenDiff />
    </>
  );
}

function OpenDiff() {
  const editor = useEditor();
  const target = useDiffStore((store) => store.target);
  const state = useView((view) => view.state);
  const latest = target === undefined ? undefined : shownChangeOf(state, target);
  // Otherwise the dialog would open by itself once there is a change again.
  useEffect(() => void (latest || showDiff(editor, undefined)), [editor, latest]);
  if (target === undefined || !latest) return null;
  return (
    <Suspense>
      <DiffDialog key={target} target={target} latest={latest} />
    </Suspense>
  );
}

function AwaitingReview() {
  const editor = useEditor();
  const state = useView((view) => view.state);
  const [first, ...others] = state.plan.subtasks.filter(({ id }) => awaitsReview(state, id));
  if (!first) return null;
  const review = () => {
    editor.show(first.id);
    showDiff(editor, first.id);
  };
  return (
    <Notice banner tone="info" actions={[{ label: tc("user", "Review"), tone: "primary", onClick: review }]}>
      {t(
        "{name} {count, plural, =0 {waits} one {and # other subtask wait} other {and # other subtasks wait}} for your review.",
        { name: quote(shownTitleOf(first)), count: others.length },
      )}
    </Notice>
  );
}

function FailedDelivery({ check }: { check: CheckResult }) {
  const editor = useEditor();
  const [dismissed, setDismissed] = useState<CheckResult>();
  const hasBranch = useView(({ state }) => storedChangeOf(state.plan)?.branch !== undefined);
  if (dismissed === check) return null;
  const addFix = () => {
    const id = newId().slice(0, 8);
    return addAndName(editor, id, addFixingSubtask(id, check));
  };
  const command = (
    <code>
      <Verbatim text={check.command} />
    </code>
  );
  return (
    <Notice banner tone="error" onDismiss={() => setDismissed(check)}>
      <p>
        {hasBranch
          ? rich("The branch was not updated: put together, the subtasks' work fails {command}.", { command })
          : rich("No branch was made: put together, the subtasks' work fails {command}.", { command })}
      </p>
      {check.output && <ProgramOutput label={t("The check's output")} text={translate(check.output)} />}
      <div className="mt-2 flex flex-wrap gap-1.5">
        <Button small tone="primary" onClick={() => editor.perform(addFix)}>
          {t("Add a subtask to fix it")}
        </Button>
        <Button small onClick={() => showDiff(editor, MERGE)}>
          {t("Review the diff")}
        </Button>
      </div>
    </Notice>
  );
}
