import { Command as CommandIcon, Keyboard, Search, SquareMenu } from "lucide-react";
import { t } from "../../../base/i18n";
import { type Command, hasSubtasks } from "../../editor/command";
import { focusStage, isOnStage } from "../../editor/stage";
import { openMenu } from "./open-menu";
import { openOverlay } from "./overlay";

export const PALETTE_COMMANDS = {
  palette: {
    label: t("Search and commands"),
    icon: CommandIcon,
    section: "Go to",
    keys: ["Mod+K"],
    scope: "everywhere",
    menu: "plan",
    run: (editor) => openOverlay(editor, { kind: "commands" }),
  },
  findSubtask: {
    label: t("Find a subtask"),
    icon: Search,
    section: "Go to",
    keys: ["/"],
    aliases: t("search card jump"),
    applies: hasSubtasks,
    run: (editor) => openOverlay(editor, { kind: "find" }),
  },
  contextMenu: {
    label: t("Context menu"),
    icon: SquareMenu,
    section: "Go to",
    keys: ["Shift+F10", "ContextMenu"],
    run(editor) {
      const onCard = document.activeElement?.closest(".react-flow__node, [data-subtask-id]");
      if (!isOnStage(document.activeElement) || (!onCard && editor.selected.length > 0)) focusStage(editor);
      openMenu(editor, document.activeElement ?? document.body);
    },
  },
  keyboardHelp: {
    label: t("Keyboard shortcuts"),
    icon: Keyboard,
    section: "Go to",
    keys: ["?"],
    aliases: t("help keys"),
    run: (editor) => openOverlay(editor, { kind: "help" }),
  },
} satisfies Record<string, Command>;
