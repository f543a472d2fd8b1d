import { joinTranslated, t, translate } from "../../base/i18n";
import { excerpt } from "../../base/text";
import { statusOf } from "../../engine/status/subtask-status";
import { applyOps, type Op } from "../../plan/ops";
import type { Subtask } from "../../plan/schema";
import type { UndoRecord } from "../../plan/undo";
import { showToast } from "../kit/toast";
import { refusedInPast } from "./command";
import type { Editor } from "./editor";
import type { Direction } from "./undo-stacks";

const DRAWN_FIELDS: readonly (keyof Subtask)[] = ["name", "description", "dependsOn", "position", "group", "state"];

/** Undoes or redoes one step. If the cards do not show it, or it puts finished work out of date, a toast says so. */
export async function reverse(editor: Editor, direction: Direction): Promise<void> {
  const made = await editor.history[direction]();
  if (!made) return;
  const count = countNewlyStale(made);
  if (count === 0 && made.inverse.some(isDrawn)) return;
  const edit = excerpt(translate(made.reason), 60);
  const isUndo = direction === "undo";
  const goBack = refusedInPast(() => reverse(editor, isUndo ? "redo" : "undo"));
  showToast({
    text: joinTranslated([
      isUndo ? t("Undid “{edit}”.", { edit }) : t("Redid “{edit}”.", { edit }),
      count > 0 &&
        t("{count, plural, one {# finished subtask is} other {# finished subtasks are}} now out of date.", { count }),
    ]),
    actions: [{ label: isUndo ? t("Redo it") : t("Undo it"), run: () => editor.perform(goBack) }],
  });
}

function isDrawn(op: Op): boolean {
  if (op.type === "set-plan") return "name" in op.fields;
  return op.type !== "set-subtask" || DRAWN_FIELDS.some((field) => field in op.fields);
}

function countNewlyStale({ after, inverse }: UndoRecord): number {
  const stale = after.subtasks.filter((subtask) => statusOf(after, subtask).stale);
  if (stale.length === 0) return 0;
  const before = applyOps(after, inverse).plan;
  return stale.filter((subtask) => !statusOf(before, subtask).stale).length;
}
