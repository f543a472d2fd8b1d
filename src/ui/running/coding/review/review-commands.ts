import { FileDiff } from "lucide-react";
import { t } from "../../../../base/i18n";
import { MERGE, type Target } from "../../../../engine/journal/events";
import { isRunning } from "../../../../engine/journal/state";
import { acceptChange } from "../../../../engine/scheduler/coding-actions";
import { shownChangeOf } from "../../../../engine/status/shown-change";
import { type Command, onSingleSubtask } from "../../../editor/command";
import type { Editor } from "../../../editor/editor";
import { editorStore } from "../../../editor/editor-store";
import { runApproved } from "../../run/run-commands";

export const [diffStoreOf, useDiffStore] = editorStore<{ target?: Target }>({});

export function showDiff(editor: Editor, target: Target | undefined): void {
  diffStoreOf(editor).setState({ target });
}

/** Only a run makes an accepted subtask done, so one that was stopped is resumed. */
export async function acceptAndGoOn(editor: Editor, id: string, commit: string): Promise<void> {
  await acceptChange(editor.live, id, commit);
  if (!isRunning(editor.live.state)) await runApproved(editor, () => false);
}

export const DIFF_COMMANDS = {
  showDiff: {
    label: t("Review the subtask's change"),
    icon: FileDiff,
    section: "View",
    keys: ["D"],
    aliases: t("diff code comment commit"),
    menu: "subtask",
    whenWatched: false,
    ...onSingleSubtask(
      (editor, { id }) => showDiff(editor, id),
      (state, { id }) => shownChangeOf(state, id) !== undefined,
    ),
  },
  showPlanDiff: {
    label: t("Review the whole change"),
    icon: FileDiff,
    section: "View",
    keys: ["Shift+D"],
    aliases: t("diff code comment branch"),
    menu: "plan",
    whenWatched: false,
    applies: ({ live }) => shownChangeOf(live.state, MERGE) !== undefined,
    run: (editor) => showDiff(editor, MERGE),
  },
} satisfies Record<string, Command>;
