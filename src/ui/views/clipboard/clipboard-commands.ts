import { ClipboardPaste, Copy, CopyPlus, Scissors } from "lucide-react";
import { joinTranslated, t } from "../../../base/i18n";
import { msg } from "../../../base/messages";
import { Refusal } from "../../../base/refusal";
import { messageOf } from "../../../base/text";
import { copyText, readText } from "../../../browser/clipboard";
import { newId } from "../../../browser/new-id";
import { type Pasted, readClipboardText, writeClipboardText } from "../../../formats/clipboard-text";
import { withGroupTextInline } from "../../../formats/inline-groups";
import { describeRepair } from "../../../formats/read-plan";
import { positionAfter } from "../../../layout/free-space";
import { duplicate, paste } from "../../../layout/paste";
import type { IdSource } from "../../../plan/copies";
import { addDependencies, type Edit } from "../../../plan/edits";
import { graphOf } from "../../../plan/graph";
import { type GroupPath, groupKey, groupsIn } from "../../../plan/group-details";
import type { Position, Subtask } from "../../../plan/schema";
import { exportedPlan } from "../../../sharing/exported-plan";
import { type Command, hasSelection, refusedInPast } from "../../editor/command";
import { describeSubtasks, removeSelection } from "../../editor/edit-commands";
import type { Editor } from "../../editor/editor";
import { showToast } from "../../kit/toast";

const ids = (): IdSource => ({ newId: () => newId().slice(0, 8), now: new Date().toISOString() });
const idsOf = (subtasks: readonly Subtask[]) => subtasks.map(({ id }) => id);

function copySelection({ plan, selected }: Editor): Promise<void> {
  const chosen = new Set(idsOf(selected));
  const isWhole = (path: GroupPath) =>
    groupsIn(plan.subtasks)
      .get(groupKey(path))
      ?.members.every(({ id }) => chosen.has(id)) === true;
  // The clipboard holds only subtasks, so a fully selected group's text is inlined into its first subtask.
  return copyText(writeClipboardText(withGroupTextInline(exportedPlan(plan), isWhole), idsOf(selected)));
}

/** Applies an edit that adds subtasks, then selects, shows and returns them. Returns none if the edit is refused. */
async function addAndSelect(editor: Editor, edit: Edit, gesture?: object): Promise<Subtask[]> {
  let ids: string[] = [];
  const tracked: Edit = (plan) => {
    const change = edit(plan);
    ids = change.ops.flatMap((op) => (op.type === "add-subtask" ? [op.subtask.id] : []));
    return change;
  };
  if (!(await editor.edit(tracked, gesture))) return [];
  editor.select({ ids });
  editor.camera?.reveal(...ids);
  editor.camera?.focus(ids[0]);
  return ids.flatMap((id) => graphOf(editor.plan).get(id) ?? []);
}

function read(text: string): Pasted {
  try {
    return readClipboardText(text);
  } catch (error) {
    throw new Refusal(msg("The clipboard cannot be pasted. {cause}", { cause: messageOf(error) }));
  }
}

export async function pasteText(editor: Editor, text: string, position?: Position): Promise<void> {
  const { subtasks, from, repairs } = read(text);
  const gesture = {};
  const near = position ?? editor.camera?.centre() ?? positionAfter([]);
  const added = await addAndSelect(editor, paste(subtasks, near, ids()), gesture);
  if (added.length === 0) return;

  const chain = added.slice(1).map(({ id }, index) => ({ from: added[index]?.id ?? id, to: id }));
  const inOrder = { label: t("Chain them in order"), run: () => editor.edit(addDependencies(chain), gesture) };
  const [repair] = repairs;
  const repairNote = repair
    ? [
        t("It took {count, plural, one {# repair} other {# repairs}}.", { count: repairs.length }),
        describeRepair(repair),
      ]
    : [];
  showToast({
    text: joinTranslated([t("Pasted {subtasks}.", { subtasks: describeSubtasks(added) }), ...repairNote]),
    actions: from === "lines" && chain.length > 0 ? [inOrder] : [],
  });
}

const pasteFromMenu = (editor: Editor, position?: Position) =>
  refusedInPast(async () => pasteText(editor, await readText(), position))(editor);

export const CLIPBOARD_COMMANDS = {
  cutSubtasks: {
    label: t("Cut"),
    icon: Scissors,
    section: "Edit",
    keys: ["Mod+X"],
    scope: "unless-text-selected",
    menu: "subtask",
    applies: hasSelection,
    run: refusedInPast(async (editor) => {
      await copySelection(editor);
      await removeSelection(editor, "cut");
    }),
  },
  copySubtasks: {
    label: t("Copy"),
    icon: Copy,
    section: "Edit",
    keys: ["Mod+C"],
    scope: "unless-text-selected",
    menu: "subtask",
    applies: hasSelection,
    async run(editor) {
      const { selected } = editor;
      await copySelection(editor);
      showToast({ text: t("Copied {subtasks}.", { subtasks: describeSubtasks(selected) }) });
    },
  },
  pasteSubtasks: {
    label: t("Paste"),
    icon: ClipboardPaste,
    section: "Edit",
    keys: ["Mod+V"],
    scope: "browser",
    menu: "plan",
    run: (editor) => pasteFromMenu(editor),
    runAt: pasteFromMenu,
  },
  duplicateSubtasks: {
    label: t("Duplicate"),
    icon: CopyPlus,
    section: "Edit",
    keys: ["Mod+D"],
    menu: "subtask",
    applies: hasSelection,
    run: refusedInPast(async (editor) => {
      const added = await addAndSelect(editor, duplicate(idsOf(editor.selected), ids()));
      if (added.length > 0) showToast({ text: t("Duplicated {subtasks}.", { subtasks: describeSubtasks(added) }) });
    }),
  },
} satisfies Record<string, Command>;
