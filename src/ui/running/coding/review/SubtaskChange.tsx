import { Check, FileDiff } from "lucide-react";
import { t, tc } from "../../../../base/i18n";
import type { Target } from "../../../../engine/journal/events";
import { isRunning, type PlanState } from "../../../../engine/journal/state";
import { awaitsReview } from "../../../../engine/status/coding-status";
import { shownChangeOf } from "../../../../engine/status/shown-change";
import type { Subtask } from "../../../../plan/schema";
import { worksInRepository } from "../../../../plan/subtask-kind";
import { useEditor } from "../../../editor/editor";
import { Button } from "../../../kit/Button";
import { Section } from "../../../views/inspector/fields";
import { useGuardedPress } from "../../tool-calls/use-guarded-press";
import { ChangeFacts } from "./ChangeFacts";
import { useUnsentCount } from "./comments";
import { acceptAndGoOn, showDiff } from "./review-commands";

/** The inspector's section on a subtask's commit. */
export function SubtaskChange({ state, subtask }: { state: PlanState; subtask: Subtask }) {
  const { id } = subtask;
  const change = shownChangeOf(state, id);
  if (!change) {
    if (subtask.state !== "DONE" || !worksInRepository(subtask)) return null;
    return (
      <Section title={tc("code", "Change")}>
        <p className="text-xs text-muted">
          {t("Planvas made no commit for it and ran no check. Make sure that its code is already in the repository.")}
        </p>
      </Section>
    );
  }
  const waits = awaitsReview(state, id);
  const isEarlier = subtask.state !== "DONE" && change.commit === subtask.commit && !waits;
  return (
    <Section
      title={waits ? t("Change, waiting for your review") : isEarlier ? t("Earlier change") : tc("code", "Change")}
    >
      <ChangeFacts target={id} change={change} />
      {(change.files > 0 || waits) && (
        <div className="flex flex-wrap items-center gap-1.5">
          <DiffButton target={id} />
          {waits && <AcceptButton id={id} commit={change.commit} resumes={!isRunning(state)} />}
        </div>
      )}
    </Section>
  );
}

export function DiffButton({ target }: { target: Target }) {
  const editor = useEditor();
  const unsent = useUnsentCount(target);
  return (
    <Button small icon={FileDiff} onClick={() => showDiff(editor, target)}>
      {unsent > 0
        ? t("Review the diff ({count, plural, one {# unsent comment} other {# unsent comments}})", { count: unsent })
        : t("Review the diff")}
    </Button>
  );
}

function AcceptButton({ id, commit, resumes }: { id: string; commit: string; resumes: boolean }) {
  const editor = useEditor();
  const press = useGuardedPress(commit);
  const accept = () => {
    // The button unmounts, so move the focus to the card first.
    editor.camera?.focus(id);
    editor.perform(() => acceptAndGoOn(editor, id, commit));
  };
  return (
    <Button small icon={Check} className="aria-disabled:opacity-50" {...press(accept)}>
      {resumes ? t("Accept and resume") : t("Accept")}
    </Button>
  );
}
