import { History, SkipBack } from "lucide-react";
import { t } from "../../../base/i18n";
import { memo } from "../../../base/memo";
import type { Command } from "../../editor/command";
import type { Editor } from "../../editor/editor";

const openerOf = memo((_: Editor): { element?: Element | null } => ({}));

/** Closes the panel, and gives the focus back to whatever had it before. */
export function closeVersions(editor: Editor): void {
  const { element } = openerOf(editor);
  editor.showPanel("default");
  if (element instanceof HTMLElement && element.isConnected && element !== document.body) element.focus();
  else editor.camera?.focus();
}

export const VERSION_COMMANDS = {
  history: {
    label: t("Version history"),
    icon: History,
    section: "History",
    keys: ["H"],
    aliases: t("versions compare restore"),
    run(editor) {
      if (editor.view.getState().panel === "versions") return closeVersions(editor);
      openerOf(editor).element = document.activeElement;
      editor.showPanel("versions");
    },
  },
  restoreFirst: {
    label: t("Restore the first version"),
    icon: SkipBack,
    section: "History",
    run: async (editor) => (await import("./version-actions")).restore(editor, 1),
  },
} satisfies Record<string, Command>;
