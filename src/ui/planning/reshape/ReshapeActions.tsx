import { Merge, Split } from "lucide-react";
import { t } from "../../../base/i18n";
import type { PlanState } from "../../../engine/journal/state";
import { isWatched } from "../../../engine/status/watched";
import type { Subtask } from "../../../plan/schema";
import { useEditor } from "../../editor/editor";
import { Button } from "../../kit/Button";
import { RequestButton } from "../../running/requests/RequestButton";
import { GroupActions } from "./GroupActions";
import { canSplit, mergeSelection, split, splitRequestKey } from "./reshape-commands";

export function ReshapeActions({ state, subtasks }: { state: PlanState; subtasks: readonly Subtask[] }) {
  const editor = useEditor();
  const only = subtasks.length === 1 ? subtasks[0] : undefined;
  return (
    <>
      {only && !isWatched(state) && canSplit(state, only) && (
        <RequestButton
          requestKey={splitRequestKey(only.id)}
          icon={Split}
          label={t("Split")}
          busyLabel={t("Splitting…")}
          command={() => split(editor, only.id)}
        />
      )}
      {subtasks.length > 1 && (
        <Button small icon={Merge} onClick={() => editor.perform(mergeSelection)}>
          {t("Merge")}
        </Button>
      )}
      <GroupActions plan={state.plan} subtasks={subtasks} />
    </>
  );
}
