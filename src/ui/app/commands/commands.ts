import {
  CornerDownRight,
  FoldVertical,
  Maximize,
  Plus,
  Redo2,
  SquareDashed,
  Trash2,
  Undo2,
  Workflow,
  X,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { t } from "../../../base/i18n";
import { type Command, hasSelection, hasSubtasks, refusedInPast } from "../../editor/command";
import { addSubtask, deleteSelection, tidyUp } from "../../editor/edit-commands";
import type { Editor } from "../../editor/editor";
import { showsOutline } from "../../editor/stage-layout";
import { reverse } from "../../editor/undo-command";
import { AGENT_COMMANDS } from "../../external/agent/agent-commands";
import { FOLLOW_COMMANDS } from "../../external/follow/follow-commands";
import { afterTwoFrames } from "../../kit/after-two-frames";
import { EXPORT_COMMANDS } from "../../library/sharing/export-commands";
import { TEMPLATE_COMMANDS } from "../../library/templates/template-commands";
import { VERSION_COMMANDS } from "../../library/versions/version-commands";
import { REVISE_COMMANDS } from "../../planning/revise/revise-commands";
import { ANSWER_COMMANDS } from "../../running/answer/answer-commands";
import { DIFF_COMMANDS } from "../../running/coding/review/review-commands";
import { CODING_SETUP_COMMANDS } from "../../running/coding/setup/setup-commands";
import { ESTIMATE_COMMANDS } from "../../running/estimate/estimate-commands";
import { NOTIFICATION_COMMANDS } from "../../running/notifications/notifications";
import { REHEARSAL_COMMANDS } from "../../running/rehearsal/rehearsal-commands";
import { RERUN_COMMANDS } from "../../running/rerun/rerun-commands";
import { CONSENT_COMMANDS } from "../../running/tool-calls/consent-requests";
import { TOOL_COMMANDS } from "../../settings/tools/tool-commands";
import { CHAIN_FOCUS_COMMANDS, chainFocusStoreOf, idsInView } from "../../views/canvas/chain-focus";
import { CLIPBOARD_COMMANDS } from "../../views/clipboard/clipboard-commands";
import { OUTLINE_COMMANDS } from "../../views/outline/outline-commands";
import { PALETTE_COMMANDS } from "../../views/palette/palette-commands";
import { NAVIGATION_COMMANDS } from "./navigation-commands";
import { SUBTASK_COMMANDS } from "./subtask-commands";

const showsCards = (editor: Editor) => hasSubtasks(editor) && !showsOutline();

/** Buttons, keys, the palette, the context menus and the help sheet all read this table. */
export const COMMANDS = {
  add: {
    label: t("Add subtask"),
    icon: Plus,
    section: "Edit",
    keys: ["N"],
    aliases: t("new card create"),
    menu: "plan",
    run: refusedInPast((editor) => addSubtask(editor)),
    runAt: (editor, position) => refusedInPast(() => addSubtask(editor, [], position))(editor),
  },
  addAfter: {
    label: t("Add a subtask after this"),
    icon: CornerDownRight,
    section: "Edit",
    keys: ["Shift+N"],
    aliases: t("new card dependent next step"),
    menu: "subtask",
    applies: hasSelection,
    run: refusedInPast((editor) => addSubtask(editor, editor.selected)),
  },
  ...CLIPBOARD_COMMANDS,
  ...SUBTASK_COMMANDS,
  delete: {
    label: t("Delete"),
    icon: Trash2,
    section: "Edit",
    keys: ["Delete", "Backspace"],
    aliases: t("remove"),
    menu: "subtask",
    applies: (editor) => hasSelection(editor) || editor.view.getState().selection.dependencies.length > 0,
    run: refusedInPast(deleteSelection),
  },
  undo: {
    label: t("Undo"),
    icon: Undo2,
    section: "Edit",
    keys: ["Mod+Z"],
    repeatable: true,
    run: refusedInPast((editor) => reverse(editor, "undo")),
  },
  redo: {
    label: t("Redo"),
    icon: Redo2,
    section: "Edit",
    keys: ["Mod+Shift+Z", "Mod+Y"],
    isIdle: ({ history }) => history.stacks.getState().redo.length === 0,
    run: refusedInPast((editor) => reverse(editor, "redo")),
  },
  tidy: {
    label: t("Tidy up"),
    icon: Workflow,
    section: "Edit",
    keys: ["T"],
    aliases: t("layout arrange"),
    menu: "plan",
    applies: showsCards,
    run: refusedInPast(tidyUp),
  },
  fold: {
    label: t("Fold or unfold groups"),
    icon: FoldVertical,
    section: "View",
    keys: ["G"],
    aliases: t("collapse expand"),
    applies: ({ plan }) => plan.subtasks.some(({ group }) => group?.length),
    run: ({ camera, view }) => camera?.fold(view.getState().selection.ids),
  },
  zoomOut: {
    label: t("Zoom out"),
    icon: ZoomOut,
    section: "View",
    keys: ["-"],
    repeatable: true,
    applies: showsCards,
    run: ({ camera }) => camera?.zoomBy(1 / 1.4),
  },
  zoomIn: {
    label: t("Zoom in"),
    icon: ZoomIn,
    section: "View",
    keys: ["+", "="],
    repeatable: true,
    applies: showsCards,
    run: ({ camera }) => camera?.zoomBy(1.4),
  },
  fit: {
    label: t("Fit to view"),
    icon: Maximize,
    section: "View",
    keys: ["F"],
    menu: "plan",
    applies: showsCards,
    run: ({ camera }) => camera?.fit(),
  },
  selectAll: {
    label: t("Select all"),
    icon: SquareDashed,
    section: "Edit",
    keys: ["Mod+A"],
    menu: "plan",
    applies: hasSubtasks,
    run: (editor) => editor.select({ ids: idsInView(editor) }),
  },
  deselect: {
    label: t("Close"),
    icon: X,
    section: "View",
    keys: ["Escape"],
    aliases: t("deselect clear selection panel"),
    run(editor) {
      const inPanel = document.activeElement?.closest("aside");
      const [selected] = editor.selected;
      // One thing closes at a time, and a focus on a chain is the last.
      if (!selected && editor.view.getState().panel === "default")
        chainFocusStoreOf(editor).setState({ ids: undefined });
      editor.showPanel("default");
      // The focused button unmounts with its panel.
      if (!inPanel) return;
      const focus = () => editor.camera?.focus(selected?.id);
      // The canvas cannot take the focus until the panel that covers it has gone.
      if (inPanel.hasAttribute("data-page")) afterTwoFrames(focus);
      else focus();
    },
  },
  ...CHAIN_FOCUS_COMMANDS,
  ...PALETTE_COMMANDS,
  ...NAVIGATION_COMMANDS,
  ...REVISE_COMMANDS,
  ...RERUN_COMMANDS,
  ...CODING_SETUP_COMMANDS,
  ...DIFF_COMMANDS,
  ...ESTIMATE_COMMANDS,
  ...REHEARSAL_COMMANDS,
  ...NOTIFICATION_COMMANDS,
  ...OUTLINE_COMMANDS,
  ...VERSION_COMMANDS,
  ...ANSWER_COMMANDS,
  ...EXPORT_COMMANDS,
  ...TEMPLATE_COMMANDS,
  ...CONSENT_COMMANDS,
  ...AGENT_COMMANDS,
  ...FOLLOW_COMMANDS,
  ...TOOL_COMMANDS,
} satisfies Record<string, Command>;
