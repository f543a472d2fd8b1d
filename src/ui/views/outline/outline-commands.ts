import { Link2, ListTree, PanelRight, Rows4 } from "lucide-react";
import { t } from "../../../base/i18n";
import { type Command, refusedInPast } from "../../editor/command";
import type { Editor } from "../../editor/editor";
import { showsOutline, useLayoutPreferences } from "../../editor/stage-layout";
import { CANVAS_COMMANDS } from "../canvas/canvas-commands";
import { type RowControl, setRowControl } from "./row-control";

export const hasOneEditableRow = ({ selected, view }: Editor) =>
  showsOutline() && selected.length === 1 && !view.getState().past;

const openControl = (kind: RowControl["kind"]) =>
  refusedInPast((editor) => {
    const [subtask] = editor.selected;
    if (!subtask) return;
    editor.camera?.reveal(subtask.id);
    setRowControl(editor, { id: subtask.id, kind });
  });

export const renameRow = openControl("name");

export const OUTLINE_COMMANDS = {
  switchLayout: {
    label: t("Canvas or outline"),
    icon: ListTree,
    section: "View",
    keys: ["O"],
    aliases: t("switch list graph"),
    run: () => useLayoutPreferences.setState({ layout: showsOutline() ? "canvas" : "outline" }),
  },
  ...CANVAS_COMMANDS,
  compactRows: {
    label: t("Compact rows"),
    icon: Rows4,
    section: "View",
    applies: showsOutline,
    isOn: () => useLayoutPreferences.getState().compact === true,
    run: () => useLayoutPreferences.setState(({ compact }) => ({ compact: !compact })),
  },
  inspectRows: {
    label: t("Open in the inspector"),
    icon: PanelRight,
    section: "View",
    applies: ({ selected }) => showsOutline() && selected.length > 0,
    run: (editor) => editor.select(editor.view.getState().selection),
  },
  chooseDependencies: {
    label: t("Choose dependencies"),
    icon: Link2,
    section: "Edit",
    aliases: t("add dependency dependencies depends"),
    menu: "subtask",
    applies: hasOneEditableRow,
    run: openControl("dependencies"),
  },
} satisfies Record<string, Command>;
